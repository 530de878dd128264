package mcp

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tidwall/gjson"
)

const (
	maxLineBytes = 8 << 20
	// drainLimit bounds the wait for answers once the client has closed its end.
	drainLimit = 30 * time.Second
)

// stream stands between the client and the SDK, which would end the session at a line
// that is no message, and would drop the calls still running when the input ends.
type stream struct {
	in   *bufio.Reader
	line []byte

	// mu guards the rest.
	mu  sync.Mutex
	out io.Writer
	// open holds the ids of the requests that await an answer, and answered is signalled at each answer.
	open     map[string]bool
	answered chan struct{}
}

func newStream(in io.Reader, out io.Writer) *stream {
	return &stream{in: bufio.NewReader(in), out: out, open: map[string]bool{}, answered: make(chan struct{}, 1)}
}

func (s *stream) Read(p []byte) (int, error) {
	for len(s.line) == 0 {
		line, err := s.readLine()
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); len(line) > 0 {
			s.admit(line)
		} else if err != nil {
			s.drain()
			return 0, err
		}
	}
	n := copy(p, s.line)
	s.line = s.line[n:]
	return n, nil
}

// readLine keeps only so much of a line as to show that it is too long.
func (s *stream) readLine() (line []byte, err error) {
	for {
		part, err := s.in.ReadSlice('\n')
		if len(line) <= maxLineBytes {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func (s *stream) admit(line []byte) {
	id := gjson.GetBytes(line, "id")
	if len(line) > maxLineBytes {
		s.refuse(id, jsonrpc.CodeInvalidRequest, fmt.Sprintf("a message may have at most %d MB", maxLineBytes>>20))
	} else if !gjson.ValidBytes(line) {
		s.refuse(gjson.Result{}, jsonrpc.CodeParseError, "this line is not JSON: claude-mem is running as an MCP server, and `claude-mem --help` lists its commands")
	} else if message, err := jsonrpc.DecodeMessage(line); err != nil {
		s.refuse(id, jsonrpc.CodeInvalidRequest, "this line is not one JSON-RPC 2.0 message")
	} else {
		// A subscription is answered only when the session ends.
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
			s.mu.Lock()
			s.open[id.String()] = true
			s.mu.Unlock()
		}
		s.line = append(line, '\n')
	}
}

func (s *stream) refuse(id gjson.Result, code int, why string) {
	if id.Type != gjson.Number && id.Type != gjson.String || !gjson.Valid(id.Raw) {
		id.Raw = "null"
	}
	// The SDK's next write meets the same fault, and ends the session.
	_, _ = s.Write(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`+"\n", id.Raw, code, why))
}

func (s *stream) Write(message []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.open, gjson.GetBytes(message, "id").String())
	select {
	case s.answered <- struct{}{}:
	default:
	}
	return s.out.Write(message)
}

func (s *stream) drain() {
	for limit := time.After(drainLimit); ; {
		s.mu.Lock()
		open := len(s.open)
		s.mu.Unlock()
		if open == 0 {
			return
		}
		select {
		case <-s.answered:
		case <-limit:
			return
		}
	}
}

// Close leaves the process's own streams open.
func (*stream) Close() error { return nil }
