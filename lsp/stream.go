package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"strconv"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
)

// maxMessageBytes is far above any source file that an editor opens.
const maxMessageBytes = 64 << 20

// stream frames messages. Unlike jsonrpc2's own, it answers a message that it
// cannot read with an error and goes on, where that one ends the connection.
type stream struct {
	in *bufio.Reader

	mutex sync.Mutex
	out   io.Writer
}

// ReadObject reads the next message that is well formed.
func (s *stream) ReadObject(message any) error {
	for {
		header, err := textproto.NewReader(s.in).ReadMIMEHeader()
		if err != nil {
			return err
		}
		size, err := strconv.ParseInt(header.Get("Content-Length"), 10, 64)
		if err != nil || size < 0 {
			return fmt.Errorf("a message has no valid Content-Length: %q", header.Get("Content-Length"))
		}
		body := make([]byte, min(size, maxMessageBytes))
		if _, err := io.ReadFull(s.in, body); err != nil {
			return err
		}
		if _, err := io.CopyN(io.Discard, s.in, size-int64(len(body))); err != nil {
			return err
		}
		problem := &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest}
		if bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) && json.Unmarshal(body, message) == nil {
			return nil
		}
		if !json.Valid(body) {
			problem.Code = jsonrpc2.CodeParseError
		}
		problem.Message = "the message is not a JSON-RPC request of at most 64 MB"
		var request struct{ ID any }
		_ = json.Unmarshal(body, &request) // The id stays null if there is none to be read.
		if err := s.WriteObject(map[string]any{"jsonrpc": "2.0", "id": request.ID, "error": problem}); err != nil {
			return err
		}
	}
}

// WriteObject sends a message.
func (s *stream) WriteObject(message any) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return jsonrpc2.VSCodeObjectCodec{}.WriteObject(s.out, message)
}

// Close leaves the process's standard streams open.
func (s *stream) Close() error { return nil }
