// Package wasm is the interface of the WebAssembly module, which docs/browser.md
// specifies. It is plain Go, so that tests can give the same requests to both builds.
package wasm

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"claude-mem/engine/core/collection"
)

// Version changes whenever a host that was written for the interface would break.
const Version = 1

// Session answers the requests of one host. Its zero value is an empty collection.
type Session struct {
	collection *collection.Collection
	reading    *reading
}

// request holds the parameters of every method.
type request struct {
	Method  string           `json:"method"`
	File    collection.File  `json:"file"`
	Query   collection.Query `json:"query"`
	Offset  int              `json:"offset"`
	Limit   int              `json:"limit"`
	Budget  int              `json:"budget"`
	ID      string           `json:"id"`
	Mark    collection.Mark  `json:"mark"`
	Edit    collection.Edit  `json:"edit"`
	Chats   []string         `json:"chats"`
	Project string           `json:"project"`
}

type reply struct {
	Result any    `json:"result,omitempty"`
	Error  string `json:"error,omitempty"`
}

// Call answers a request. Both are a line of JSON, followed by any bytes that go with it.
func (s *Session) Call(message []byte) (answer []byte) {
	defer func() {
		if cause := recover(); cause != nil {
			s.reading = nil
			answer = encode(nil, fmt.Errorf("internal error: %v; please report it", cause))
		}
	}()
	if s.collection == nil {
		s.collection = collection.New()
	}
	line, data, _ := bytes.Cut(message, []byte("\n"))
	var r request
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&r); err != nil {
		return encode(nil, fmt.Errorf("the request cannot be read (%w): send what interface version %d specifies", err, Version))
	}
	switch r.Method {
	case "markdown":
		file, err := s.collection.Markdown(r.ID)
		return append(encode(nil, err), file...)
	case "zip":
		out := bytes.NewBuffer(encode(nil, nil))
		if err := s.collection.WriteZip(out); err != nil {
			return encode(nil, err)
		}
		return out.Bytes()
	}
	return encode(s.answer(r, data))
}

func (s *Session) answer(r request, data []byte) (any, error) {
	c := s.collection
	if r.Offset < 0 || r.Limit < 0 || r.Budget < 0 {
		return nil, errors.New("an offset, a limit or a budget cannot be negative")
	}
	if err := r.Query.Check(); err != nil {
		return nil, err
	}
	switch r.Method {
	case "open":
		return s.open(r.File)
	case "feed":
		return s.feed(data)
	case "cancel":
		return s.cancel(), nil
	case "summary":
		return c.Summary(), nil
	case "search":
		return c.Search(r.Query, r.Offset, r.Limit), nil
	case "brief":
		b := c.Brief(r.Query, r.Budget)
		return map[string]any{"text": b.Text, "memories": len(b.Memories), "left_out": b.LeftOut, "tokens": b.Tokens}, nil
	case "mark":
		return nil, c.Mark(r.ID, r.Mark)
	case "edit":
		return nil, c.Edit(r.ID, r.Edit)
	case "assign":
		return nil, c.Assign(r.Chats, r.Project)
	}
	return nil, fmt.Errorf("interface version %d has no method %q", Version, r.Method)
}

func encode(result any, err error) []byte {
	line, failed := json.Marshal(reply{Result: result})
	if err = errors.Join(err, failed); err != nil {
		line, _ = json.Marshal(reply{Error: err.Error()}) // A string always encodes.
	}
	return append(line, '\n')
}
