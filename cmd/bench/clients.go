package main

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
)

type object = map[string]any

// hookInput makes an event of a new conversation each time, since nothing is recalled twice in one.
func (h *home) hookInput(event string, fields object) func() string {
	return func() string {
		fields["hook_event_name"], fields["cwd"], fields["session_id"] = event, h.repo, rand.Text()
		return string(must(json.Marshal(fields)))
	}
}

func (h *home) hookInputs(file, prompt string) (start, onFile, onPrompt func() string) {
	return h.hookInput("SessionStart", object{"source": "startup"}),
		h.hookInput("PreToolUse", object{"tool_name": "Edit", "tool_input": object{"file_path": filepath.Join(h.repo, file)}}),
		h.hookInput("UserPromptSubmit", object{"prompt": prompt})
}

func rpc(id int, method string, params object) string {
	message := object{"jsonrpc": "2.0", "method": method, "params": params}
	if id > 0 {
		message["id"] = id
	}
	return string(must(json.Marshal(message)))
}

// mcpTalk is the handshake and one search. Each message is a line.
func mcpTalk(tool, query string) []exchange {
	hello := object{"protocolVersion": "2025-11-25", "capabilities": object{}, "clientInfo": object{"name": "bench", "version": "1"}}
	return []exchange{
		{rpc(1, "initialize", hello) + "\n", "\n"},
		{rpc(0, "notifications/initialized", object{}) + "\n", ""},
		{rpc(2, "tools/call", object{"name": tool, "arguments": object{"query": query}}) + "\n", `"content"`},
	}
}

// lspTalk opens a file and waits for a lens.
func (h *home) lspTalk(file string) []exchange {
	uri := func(path string) string { return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String() }
	frame := func(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }
	path := filepath.Join(h.repo, file)
	document := object{"uri": uri(path), "languageId": "go", "version": 1, "text": string(must(os.ReadFile(path)))}
	return []exchange{
		{frame(rpc(1, "initialize", object{"rootUri": uri(h.repo), "capabilities": object{}})), `"capabilities"`},
		{frame(rpc(0, "initialized", object{})) + frame(rpc(0, "textDocument/didOpen", object{"textDocument": document})), ""},
		{frame(rpc(2, "textDocument/codeLens", object{"textDocument": document})), `"range"`},
	}
}
