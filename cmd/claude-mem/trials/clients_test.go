//go:build e2e && linux

package trials

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/sourcegraph/jsonrpc2"
)

// hook sends an event of a new conversation, and returns what goes to the model and to the user.
func (w *world) hook(event string, fields object) (toModel, toUser string, err error) {
	input := object{"hook_event_name": event, "cwd": w.repo, "session_id": rand.Text(), "source": "startup"}
	maps.Copy(input, fields)
	command := w.command("hook")
	command.Stdin = strings.NewReader(jsonOf(input))
	out, err := command.Output()
	var reply struct {
		HookSpecificOutput struct{ AdditionalContext string }
		SystemMessage      string
	}
	if err == nil && len(out) > 0 {
		err = json.Unmarshal(out, &reply)
	}
	return reply.HookSpecificOutput.AdditionalContext, reply.SystemMessage, err
}

// mcp starts the MCP server, and returns a function that calls one of its tools.
func (w *world) mcp() func(tool string, arguments object) (string, error) {
	w.t.Helper()
	client := sdk.NewClient(&sdk.Implementation{Name: "trials", Version: "1"}, nil)
	session, err := client.Connect(w.t.Context(), &sdk.CommandTransport{Command: w.command("mcp")}, nil)
	w.check(err)
	w.t.Cleanup(func() { _ = session.Close() })
	return func(tool string, arguments object) (text string, err error) {
		result, err := session.CallTool(w.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
		if err != nil {
			return "", err
		}
		for _, content := range result.Content {
			text += content.(*sdk.TextContent).Text
		}
		if result.IsError {
			return "", errors.New(text)
		}
		return text, nil
	}
}

// editor is a client of the language server.
type editor struct {
	*jsonrpc2.Conn
	world *world
}

func (w *world) lsp() editor {
	w.t.Helper()
	server := w.command("lsp")
	in, err := server.StdinPipe()
	w.check(err)
	out, err := server.StdoutPipe()
	w.check(err)
	w.check(server.Start())
	pipes := struct {
		io.Reader
		io.WriteCloser
	}{out, in}
	agree := jsonrpc2.HandlerWithError(func(context.Context, *jsonrpc2.Conn, *jsonrpc2.Request) (any, error) { return nil, nil })
	e := editor{jsonrpc2.NewConn(w.t.Context(), jsonrpc2.NewBufferedStream(pipes, jsonrpc2.VSCodeObjectCodec{}), agree), w}
	w.t.Cleanup(func() {
		_ = e.Close()
		_ = server.Wait()
	})
	markdown := object{"textDocument": object{"hover": object{"contentFormat": []string{"markdown"}}}}
	w.check(e.Call(w.t.Context(), "initialize", object{"rootUri": "file://" + w.repo, "capabilities": markdown}, nil))
	w.check(e.Notify(w.t.Context(), "initialized", object{}))
	return e
}

func (e editor) execute(command string, arguments object) (string, error) {
	var result json.RawMessage
	err := e.Call(e.world.t.Context(), "workspace/executeCommand", object{"command": "claudeMem." + command, "arguments": []any{arguments}}, &result)
	return string(result), err
}

// hover opens a file, and returns what shows at a place in it.
func (e editor) hover(path string, line, column int) string {
	w := e.world
	w.t.Helper()
	document := object{"uri": "file://" + path, "languageId": "go", "version": 1, "text": w.read(path)}
	w.check(e.Notify(w.t.Context(), "textDocument/didOpen", object{"textDocument": document}))
	var shown struct{ Contents struct{ Value string } }
	w.check(e.Call(w.t.Context(), "textDocument/hover", object{"textDocument": document, "position": object{"line": line, "character": column}}, &shown))
	return shown.Contents.Value
}
