package lsp

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"claude-mem/cmd/testenv"
	"claude-mem/engine"
)

func (e *editor) refuses(code int, method string, params any) {
	e.t.Helper()
	if answer := e.answer(e.ask(method, params)); int(answer.Get("error.code").Int()) != code {
		e.t.Errorf("%s %v gets %s, want error %d", method, params, answer, code)
	}
}

func (e *editor) end() error {
	e.t.Helper()
	select {
	case err := <-e.ended:
		return err
	case <-time.After(patience):
		e.t.Fatal("the server does not end")
		return nil
	}
}

func TestLifeCycle(t *testing.T) {
	w := newWorld(t, shop)
	e := w.start(engine.Options{})
	e.refuses(-32002, "textDocument/hover", object{})
	capabilities := e.call("initialize", object{"rootUri": nil, "capabilities": object{}, "initializationOptions": []any{}}).Get("capabilities")
	holds(t, capabilities.Raw, `"change":2`, `"hoverProvider":true`, "codeLensProvider", "claudeMem.recall", "claudeMem.digest")
	e.refuses(-32600, "initialize", object{})
	e.call("shutdown", nil)
	e.refuses(-32600, "textDocument/hover", object{})
	e.notify("exit", nil)
	check(t, e.end())

	e = w.connect()
	e.notify("exit", nil)
	if e.end() == nil {
		t.Error("an exit without shutdown counts as clean")
	}

	e = w.connect()
	check(t, e.in.Close())
	check(t, e.end())
}

func TestProcessExitsWithItsInputOpen(t *testing.T) {
	w := newWorld(t, shop)
	command := w.Command(w.root, testenv.Binary(t), "lsp", "--stdio")
	var output strings.Builder
	command.Stdout, command.Stderr = &output, &output
	in, err := command.StdinPipe()
	check(t, err)
	check(t, command.Start())
	e := &editor{world: w, in: in}
	e.ask("initialize", object{"rootUri": uriOf(w.root)})
	e.notify("initialized", object{})
	e.ask("shutdown", nil)
	e.notify("exit", nil)
	if err := command.Wait(); err != nil || !strings.HasPrefix(output.String(), "Content-Length: ") || !strings.HasSuffix(output.String(), "}") {
		t.Errorf("the server ended with %v after %q", err, &output)
	}
}

func TestBadRequestsGetErrors(t *testing.T) {
	w := newWorld(t, shop)
	w.remember("db/pool.go:OpenPool", "The pool holds ten connections.")
	e := w.connect()
	e.refuses(-32601, "textDocument/rename", object{})
	e.refuses(-32602, "textDocument/hover", []int{1})
	e.refuses(-32602, "textDocument/hover", object{"textDocument": e.document("db/pool.go"), "position": position(-1, 0)})
	for name, argument := range map[string]any{
		"nothing": nil, "search": 7, "show": object{}, "forget": object{}, "pin": nil, "remember": object{"text": "A rule.", "kind": "rumour"},
	} {
		e.refuses(-32602, "workspace/executeCommand", object{"command": "claudeMem." + name, "arguments": []any{argument}})
	}
	for body, code := range map[string]int64{`{"id": 1,`: -32700, "": -32700, "[]": -32600, "null": -32600, `{"id": 900, "method": 5}`: -32600, "{}": -32600} {
		e.sendRaw(body)
		if answer := e.await("an error", func(m gjson.Result) bool { return m.Get("error").Exists() }); answer.Get("error.code").Int() != code {
			t.Errorf("%q gets %s", body, answer)
		}
	}
	e.send(object{"id": "unasked", "result": 1})
	e.notify("$/unknown", nil)
	e.notify("textDocument/didOpen", 5)
	e.change("never-opened.go", object{"text": "x"})
	e.open("main.go", "package main\n")
	e.change("main.go", object{"range": span(70, 9, 0, 400), "text": "\x00"})
	for _, uri := range []string{"", "untitled:1", "file:", "file:relative.go", uriOf(w.Dir), uriOf(w.root)} {
		if got := e.call("textDocument/hover", object{"textDocument": object{"uri": uri}, "position": position(0, 0)}).Raw; got != "null" {
			t.Errorf("%q has the hover %s", uri, got)
		}
	}
	e.actions(span(900, 0, 4_000_000_000, 1), object{})
	e.command("remember", object{"uri": e.uri("db/pool.go"), "range": span(900, 0, 4_000_000_000, 1)})
	e.hovers("db/pool.go", 2, 6, "ten connections")
}

// startWithClock connects to a server whose next look at the clock runs a function, in the middle of a request.
func (w *world) startWithClock() (*editor, *atomic.Pointer[func()]) {
	var next atomic.Pointer[func()]
	e := w.start(engine.Options{Now: func() time.Time {
		if do := next.Swap(nil); do != nil {
			(*do)()
		}
		return time.Now()
	}})
	e.initialize()
	return e, &next
}

func TestServerOutlivesAPanic(t *testing.T) {
	e, next := newWorld(t, shop).startWithClock()
	note := object{"text": "The pool holds ten connections.", "uri": e.uri("db/pool.go"), "range": span(2, 0, 2, 0)}
	next.Store(new(func() { panic("a broken clock") }))
	e.refuses(-32603, "workspace/executeCommand", object{"command": "claudeMem.remember", "arguments": []any{note}})
	e.command("remember", note)
	e.hovers("db/pool.go", 2, 6, "ten connections")
}

func TestSlowRequestHoldsNothingUpAndCanBeCancelled(t *testing.T) {
	w := newWorld(t, shop)
	w.remember("db/pool.go:OpenPool", "The pool holds ten connections.")
	e, next := w.startWithClock()
	e.open("db/pool.go", pool)
	e.hasLenses("db/pool.go", "2 1 decision")

	entered, release := make(chan bool), make(chan bool)
	next.Store(new(func() {
		entered <- true
		<-release
	}))
	slow := e.ask("workspace/executeCommand", object{"command": "claudeMem.search", "arguments": []any{"pool"}})
	<-entered
	e.change("db/pool.go", object{"range": span(1, 0, 1, 0), "text": "\n"})
	e.notify("$/cancelRequest", object{"id": 12345})
	e.notify("$/cancelRequest", object{"id": slow})
	e.hovers("db/pool.go", 3, 6, "ten connections")
	close(release)
	if answer := e.answer(slow); answer.Get("error.code").Int() != -32800 {
		t.Errorf("the cancelled request gets %s", answer)
	}
}
