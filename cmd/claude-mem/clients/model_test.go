//go:build e2e

package clients

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

type object = map[string]any

// step is one answer of the model: a call of a tool, or else text.
type step struct {
	tool  string
	input object
	text  string
}

// model stands in for the Messages API. It plays a script, and keeps what it is sent.
type model struct {
	mu       sync.Mutex
	script   []step
	requests []string
	answers  int
}

func (m *model) play(script ...step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script, m.requests = script, nil
}

// heard returns the text of each request since play.
func (m *model) heard() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return append([]string{}, m.requests...)
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/v1/messages" {
		http.NotFound(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body)
	request := gjson.ParseBytes(body)
	m.mu.Lock()
	m.answers++
	n, next := m.answers, step{text: "ok"}
	// Requests without tools are Claude Code's own, such as for a title.
	if len(request.Get("tools").Array()) > 0 {
		m.requests = append(m.requests, textIn(request.Get("system"))+textIn(request.Get("messages")))
		if len(m.script) > 0 {
			next, m.script = m.script[0], m.script[1:]
		}
	}
	m.mu.Unlock()

	w.Header().Set("Content-Type", "text/event-stream")
	send := func(kind string, fields object) {
		fields["type"] = kind
		data, _ := json.Marshal(fields)
		_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, data)
	}
	block, delta, reason := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": next.text}, "end_turn"
	if next.tool != "" {
		input, _ := json.Marshal(next.input)
		block = object{"type": "tool_use", "id": fmt.Sprint("toolu_", n), "name": next.tool, "input": object{}}
		delta, reason = object{"type": "input_json_delta", "partial_json": string(input)}, "tool_use"
	}
	send("message_start", object{"message": object{
		"id": fmt.Sprint("msg_", n), "type": "message", "role": "assistant", "model": request.Get("model").Str,
		"content": []any{}, "usage": object{"input_tokens": 10, "output_tokens": 1},
	}})
	send("content_block_start", object{"index": 0, "content_block": block})
	send("content_block_delta", object{"index": 0, "delta": delta})
	send("content_block_stop", object{"index": 0})
	send("message_delta", object{"delta": object{"stop_reason": reason}, "usage": object{"output_tokens": 5}})
	send("message_stop", object{})
}

func textIn(value gjson.Result) string {
	if !value.IsObject() && !value.IsArray() {
		return value.Str + "\n"
	}
	var text strings.Builder
	for _, part := range value.ForEach {
		text.WriteString(textIn(part))
	}
	return text.String()
}
