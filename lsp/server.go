// Package lsp is the language server: hover, code lenses, code actions and commands.
package lsp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"claude-mem/engine"
)

// Error codes that the language server protocol adds to those of JSON-RPC.
const (
	codeNotInitialized = -32002
	codeCancelled      = -32800
	codeRequestFailed  = -32803
)

// restAfter is how long after its last request the server gives memory back.
const restAfter = 5 * time.Second

type phase int

const (
	starting phase = iota
	running
	shutDown
)

// server handles notifications in order as they arrive, and each request in a
// goroutine of its own. A notification never waits for the store or a parser.
type server struct {
	engine  *engine.Engine
	conn    *jsonrpc2.Conn
	options Options
	// ctx ends with the connection, and work counts the goroutines that it ends.
	ctx  context.Context
	stop context.CancelFunc
	work sync.WaitGroup
	rest *time.Timer
	// client is written once, before any other request is taken.
	client client

	// mutex guards all below, and is never held for longer than an assignment takes.
	mutex      sync.Mutex
	phase      phase
	exited     bool
	lenses     bool
	folders    []string
	documents  map[string]*document
	cancels    map[jsonrpc2.ID]context.CancelFunc
	workspaces map[[2]string]*workspace
	// byFolder remembers which workspace each folder belongs to.
	byFolder map[string]*workspace
}

// Options are the surroundings of a server.
type Options struct {
	In  io.Reader
	Out io.Writer
	// Log takes the problems that no request can report.
	Log io.Writer
	// Project names the project of every folder. If it is empty, each folder has its own.
	Project string
}

// Serve speaks the protocol until the client exits or goes away.
func Serve(ctx context.Context, e *engine.Engine, o Options) error {
	s := &server{
		engine: e, options: o, lenses: true, documents: map[string]*document{}, cancels: map[jsonrpc2.ID]context.CancelFunc{},
		workspaces: map[[2]string]*workspace{}, byFolder: map[string]*workspace{},
	}
	s.ctx, s.stop = context.WithCancel(ctx)
	s.rest = time.AfterFunc(restAfter, s.giveMemoryBack)
	s.mutex.Lock()
	s.conn = jsonrpc2.NewConn(s.ctx, &stream{in: bufio.NewReader(o.In), out: o.Out}, s, jsonrpc2.SetLogger(s))
	s.mutex.Unlock()
	select {
	case <-s.conn.DisconnectNotify():
	case <-s.ctx.Done():
	}
	s.mutex.Lock()
	s.stop()
	s.mutex.Unlock()
	_ = s.conn.Close() // It only fails if it is closed already.
	s.work.Wait()
	s.rest.Stop()
	for _, w := range s.allWorkspaces() {
		w.Close()
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.exited && s.phase != shutDown {
		return errors.New("the editor sent exit without shutdown")
	}
	return nil
}

// Printf writes a line to the log.
func (s *server) Printf(format string, arguments ...any) {
	fmt.Fprintf(s.options.Log, "claude-mem: "+format+"\n", arguments...)
}

// Handle takes one message from the connection.
func (s *server) Handle(_ context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
	params := json.RawMessage("null")
	if request.Params != nil {
		params = *request.Params
	}
	s.mutex.Lock()
	current := s.phase
	s.mutex.Unlock()
	if request.Notif {
		if current == running || request.Method == "exit" {
			s.report(request.Method, func() error { return s.notified(request.Method, params) })
		}
		return
	}
	ctx, cancel := context.WithCancel(s.ctx)
	answer := func() {
		var result any
		err := s.survive(func() (err error) {
			result, err = s.requested(ctx, current, request.Method, params)
			return err
		})
		// What was done in spite of a cancellation is reported as done.
		if err != nil && ctx.Err() != nil {
			err = &jsonrpc2.Error{Code: codeCancelled, Message: "the request was cancelled"}
		}
		s.locked(func() { delete(s.cancels, request.ID) })
		cancel()
		// A reply fails only when the client is gone.
		if err != nil {
			_ = conn.ReplyWithError(s.ctx, request.ID, protocolError(err))
		} else {
			_ = conn.Reply(s.ctx, request.ID, result)
		}
	}
	// These two decide how every later message is taken.
	if request.Method == "initialize" || request.Method == "shutdown" {
		answer()
		return
	}
	s.locked(func() { s.cancels[request.ID] = cancel })
	s.spawn(answer)
}

func (s *server) requested(ctx context.Context, current phase, method string, params json.RawMessage) (any, error) {
	switch {
	case current == starting && method == "initialize":
		return request(ctx, params, s.initialize)
	case current == starting:
		return nil, &jsonrpc2.Error{Code: codeNotInitialized, Message: "send initialize first"}
	case current == shutDown || method == "initialize":
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: method + " is not allowed now"}
	}
	switch method {
	case "shutdown":
		s.locked(func() { s.phase = shutDown })
		return nil, nil
	case "textDocument/hover":
		return request(ctx, params, s.hover)
	case "textDocument/codeLens":
		return request(ctx, params, s.codeLenses)
	case "textDocument/codeAction":
		return request(ctx, params, s.codeActions)
	case "workspace/executeCommand":
		return request(ctx, params, s.execute)
	}
	return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "unknown method " + method}
}

func (s *server) notified(method string, params json.RawMessage) error {
	switch method {
	case "initialized":
		s.spawn(s.openFolders)
	case "exit":
		s.locked(func() { s.exited = true })
		s.stop()
	case "$/cancelRequest":
		return notification(params, s.cancel)
	case "textDocument/didOpen":
		return notification(params, s.didOpen)
	case "textDocument/didChange":
		return notification(params, s.didChange)
	case "textDocument/didClose":
		return notification(params, s.didClose)
	case "textDocument/didSave":
		return notification(params, s.didSave)
	case "workspace/didChangeWatchedFiles", "workspace/didRenameFiles":
		s.notice(engine.FilesChanged)
	case "workspace/didChangeWorkspaceFolders":
		return notification(params, s.didChangeFolders)
	case "workspace/didChangeConfiguration":
		return notification(params, s.didChangeConfiguration)
	}
	return nil
}

func (s *server) cancel(params struct{ ID jsonrpc2.ID }) {
	s.locked(func() {
		if cancel := s.cancels[params.ID]; cancel != nil {
			cancel()
		}
	})
}

func request[P, R any](ctx context.Context, raw json.RawMessage, handle func(context.Context, P) (R, error)) (any, error) {
	var params P
	if err := json.Unmarshal(raw, &params); err != nil {
		return nil, engine.Usagef("the parameters are malformed: %w", err)
	}
	return handle(ctx, params)
}

func notification[P any](raw json.RawMessage, handle func(P)) error {
	var params P
	err := json.Unmarshal(raw, &params)
	if err == nil {
		handle(params)
	}
	return err
}

func protocolError(err error) *jsonrpc2.Error {
	if known, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return known
	}
	if _, isUsage := errors.AsType[engine.UsageError](err); isUsage {
		return &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()}
	}
	return &jsonrpc2.Error{Code: codeRequestFailed, Message: err.Error()}
}

// survive turns a panic into an error.
func (s *server) survive(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			s.Printf("%v\n%s", cause, debug.Stack())
			err = &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: fmt.Sprint("internal error: ", cause)}
		}
	}()
	return do()
}

// report logs the failure of work that has no request to answer.
func (s *server) report(what string, do func() error) {
	if err := s.survive(do); err != nil && s.ctx.Err() == nil {
		s.Printf("%s: %v", what, err)
	}
}

// spawn runs work in the background, unless the server is ending.
func (s *server) spawn(do func()) {
	s.locked(func() {
		if s.ctx.Err() == nil {
			s.work.Go(func() {
				do()
				s.rest.Reset(restAfter)
			})
		}
	})
}

func (s *server) locked(do func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	do()
}

func (s *server) giveMemoryBack() {
	for _, w := range s.allWorkspaces() {
		w.Rest()
	}
	debug.FreeOSMemory()
}
