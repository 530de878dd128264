package lsp

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/tools/txtar"

	"claude-mem/cmd/testenv"
	"claude-mem/engine"
)

type object = map[string]any

// patience only ends a test that would otherwise hang.
const patience = time.Minute

// world is a scratch home with a project in it.
type world struct {
	*testenv.Home
	t    *testing.T
	root string
}

func newWorld(t *testing.T, files string) *world {
	t.Helper()
	t.Parallel()
	w := &world{Home: testenv.NewHome(t), t: t}
	w.root = w.repository("shop", files)
	return w
}

func (w *world) repository(name, files string) string {
	w.t.Helper()
	root := filepath.Join(w.Dir, name)
	w.Run(w.Dir, "git", "init", "-q", root)
	for _, file := range txtar.Parse([]byte(files)).Files {
		w.write(filepath.Join(root, file.Name), string(file.Data))
	}
	return root
}

func (w *world) write(path, text string) {
	w.t.Helper()
	check(w.t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(w.t, os.WriteFile(path, []byte(text), 0o600))
}

// cli runs the command line in the project, as another process.
func (w *world) cli(arguments ...string) gjson.Result {
	w.t.Helper()
	return gjson.Parse(w.Run(w.root, testenv.Binary(w.t), append(arguments, "--json")...))
}

// remember adds a decision about "FILE:SYMBOL" or "FILE", and returns its id.
func (w *world) remember(target, text string, flags ...string) string {
	w.t.Helper()
	return w.cli(append([]string{"remember", text, "--kind", "decision", "--file", target}, flags...)...).Get("id").Str
}

func (w *world) getenv(name string) (value string) {
	for _, entry := range w.Env {
		if rest, found := strings.CutPrefix(entry, name+"="); found {
			value = rest
		}
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// editor talks to a server in bytes, with none of the server's own types.
type editor struct {
	*world
	in     io.WriteCloser
	lastID int
	// ended gives the result of Serve.
	ended chan error
	// messages brings all that the server sends, and inbox holds those not yet asked for.
	messages chan gjson.Result
	inbox    []gjson.Result
}

// start runs a server that has been sent nothing.
func (w *world) start(options engine.Options) *editor {
	w.t.Helper()
	options.Getenv = w.getenv
	store, err := engine.Open(options)
	check(w.t, err)
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	e := &editor{world: w, in: in, ended: make(chan error, 1), messages: make(chan gjson.Result, 1000)}
	var running sync.WaitGroup
	running.Go(func() {
		e.ended <- Serve(context.Background(), store, Options{In: serverIn, Out: serverOut, Log: w.t.Output()})
		store.Close()
		_ = serverOut.Close()
	})
	running.Go(func() {
		defer close(e.messages)
		for reader := bufio.NewReader(out); ; {
			header, err := textproto.NewReader(reader).ReadMIMEHeader()
			size, _ := strconv.Atoi(header.Get("Content-Length"))
			body := make([]byte, size)
			if _, cut := io.ReadFull(reader, body); err != nil || cut != nil {
				return
			}
			e.messages <- gjson.ParseBytes(body)
		}
	})
	w.t.Cleanup(func() {
		_ = in.Close()
		running.Wait()
	})
	return e
}

// connect starts and initializes a server, as an editor that can do everything.
func (w *world) connect(folders ...string) *editor {
	w.t.Helper()
	e := w.start(engine.Options{})
	e.initialize(folders...)
	return e
}

func (e *editor) initialize(folders ...string) {
	e.t.Helper()
	var named []object
	for _, folder := range append([]string{e.root}, folders...) {
		named = append(named, object{"uri": uriOf(folder), "name": filepath.Base(folder)})
	}
	e.call("initialize", object{"workspaceFolders": named, "capabilities": object{
		"workspace": object{"codeLens": object{"refreshSupport": true}},
		"window":    object{"workDoneProgress": true, "showDocument": object{"support": true}},
	}})
	e.notify("initialized", object{})
}

func (e *editor) sendRaw(body string) {
	e.t.Helper()
	_, err := fmt.Fprintf(e.in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	check(e.t, err)
}

func (e *editor) send(message object) {
	e.t.Helper()
	message["jsonrpc"] = "2.0"
	body, err := json.Marshal(message)
	check(e.t, err)
	e.sendRaw(string(body))
}

func (e *editor) notify(method string, params any) {
	e.t.Helper()
	e.send(object{"method": method, "params": params})
}

// ask sends a request, and returns its id.
func (e *editor) ask(method string, params any) int {
	e.t.Helper()
	e.lastID++
	e.send(object{"id": e.lastID, "method": method, "params": params})
	return e.lastID
}

// await takes the first message that passes a test, and agrees to progress bars meanwhile.
func (e *editor) await(what string, wanted func(gjson.Result) bool) gjson.Result {
	e.t.Helper()
	for deadline := time.After(patience); ; {
		if i := slices.IndexFunc(e.inbox, wanted); i >= 0 {
			message := e.inbox[i]
			e.inbox = slices.Delete(e.inbox, i, i+1)
			return message
		}
		select {
		case message, open := <-e.messages:
			if !open {
				e.t.Fatalf("the server ended before %s", what)
			}
			if e.inbox = append(e.inbox, message); message.Get("method").Str == "window/workDoneProgress/create" {
				e.reply(message, nil)
			}
		case <-deadline:
			e.t.Fatalf("%s never came, only %v", what, e.inbox)
		}
	}
}

func (e *editor) reply(request gjson.Result, result any) {
	e.t.Helper()
	e.send(object{"id": request.Get("id").Value(), "result": result})
}

func (e *editor) answer(id int) gjson.Result {
	e.t.Helper()
	return e.await(fmt.Sprint("answer ", id), func(m gjson.Result) bool { return !m.Get("method").Exists() && int(m.Get("id").Int()) == id })
}

// expect takes the server's next request or notification of a method.
func (e *editor) expect(method string) gjson.Result {
	e.t.Helper()
	return e.await(method, func(m gjson.Result) bool { return m.Get("method").Str == method })
}

// call returns the result of a request that must succeed.
func (e *editor) call(method string, params any) gjson.Result {
	e.t.Helper()
	answer := e.answer(e.ask(method, params))
	if !answer.Get("result").Exists() {
		e.t.Fatalf("%s: %s", method, answer)
	}
	return answer.Get("result")
}

func (e *editor) command(name string, argument any) gjson.Result {
	e.t.Helper()
	return e.call("workspace/executeCommand", object{"command": "claudeMem." + name, "arguments": []any{argument}})
}

func (e *editor) uri(file string) string { return uriOf(filepath.Join(e.root, file)) }

func (e *editor) document(file string) object { return object{"uri": e.uri(file)} }

func position(line, character int) object { return object{"line": line, "character": character} }

func span(line, character, endLine, endCharacter int) object {
	return object{"start": position(line, character), "end": position(endLine, endCharacter)}
}

func (e *editor) open(file, text string) {
	e.t.Helper()
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.uri(file), "languageId": "any", "version": 1, "text": text}})
}

func (e *editor) change(file string, changes ...object) {
	e.t.Helper()
	e.notify("textDocument/didChange", object{"textDocument": object{"uri": e.uri(file), "version": 2}, "contentChanges": changes})
}

func (e *editor) hover(file string, line, character int) gjson.Result {
	e.t.Helper()
	return e.call("textDocument/hover", object{"textDocument": e.document(file), "position": position(line, character)})
}

// hovers checks that a hover holds each of the texts, or is null if there are none.
func (e *editor) hovers(file string, line, character int, texts ...string) {
	e.t.Helper()
	hover := e.hover(file, line, character)
	if len(texts) == 0 && hover.Raw != "null" {
		e.t.Errorf("%s:%d:%d has the hover %s", file, line, character, hover)
	}
	holds(e.t, hover.Get("contents.value").Str, texts...)
}

// lenses returns each lens as "line title".
func (e *editor) lenses(file string) (lenses []string) {
	e.t.Helper()
	for _, lens := range e.call("textDocument/codeLens", object{"textDocument": e.document(file)}).Array() {
		lenses = append(lenses, lens.Get("range.start.line").Raw+" "+lens.Get("command.title").Str)
	}
	return lenses
}

func (e *editor) hasLenses(file string, want ...string) {
	e.t.Helper()
	if got := e.lenses(file); !slices.Equal(got, want) {
		e.t.Errorf("%s has the lenses %q, want %q", file, got, want)
	}
}

// getsLenses asks for lenses as an editor does, whenever the server says so, until they are as wanted.
func (e *editor) getsLenses(file string, want ...string) {
	e.t.Helper()
	for e.expect("workspace/codeLens/refresh"); !slices.Equal(e.lenses(file), want); {
		e.expect("workspace/codeLens/refresh")
	}
}

func holds(t *testing.T, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(got, text) {
			t.Errorf("%q is not in %q", text, got)
		}
	}
}
