package lsp

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"claude-mem/cmd/testenv"
)

func TestCommands(t *testing.T) {
	w := newWorld(t, shop)
	e := w.connect()
	holds(t, e.command("recall", object{}).Get("markdown").Str, "no memories yet")

	added := e.command("remember", object{"text": "The pool holds ten connections.", "kind": "decision", "uri": e.uri("db/pool.go"), "range": span(3, 1, 4, 2)})
	id := added.Get("id").Str
	if got := added.Get("anchors.0.[file,symbol]").Raw; got != `["db/pool.go","OpenPool"]` {
		t.Errorf("the selection became the anchor %s", got)
	}
	e.hasLenses("db/pool.go", "2 1 decision")
	e.command("remember", "Invoices are rounded half-even to match the ledger.")
	holds(t, e.command("recall", object{}).Get("markdown").Str, "ten connections", "half-even")
	holds(t, e.command("status", []any{}).Raw, `"project":"shop"`, `"memories":2`)
	holds(t, e.command("list", object{}).Get("#.text").Raw, "ten connections", "half-even")
	if got := e.command("list", object{"uri": e.uri("db/pool.go"), "fileOnly": true}).Get("#.id").Raw; got != `["`+id+`"]` {
		t.Errorf("the file has the memories %s", got)
	}
	holds(t, e.command("search", "connections").Get("0.location").Raw, e.uri("db/pool.go"), `"line":2`)

	lens := e.call("textDocument/codeLens", object{"textDocument": e.document("db/pool.go")}).Get("0.command").Value()
	holds(t, e.call("workspace/executeCommand", lens).Get("markdown").Str, "ten connections", "db/pool.go:3 OpenPool")
	holds(t, e.expect("window/showDocument").Get("params.uri").Str, uriOf(added.Get("path").Str))

	e.command("forget", id)
	e.hasLenses("db/pool.go")
	if listed := w.cli("list").Get("#.id").Raw; strings.Contains(listed, id) {
		t.Errorf("the forgotten memory is in %s", listed)
	}
	holds(t, e.answer(e.ask("workspace/executeCommand", lens)).Get("error.message").Str, "not found")
}

func TestSearchOrderIsThatOfTheCommandLine(t *testing.T) {
	w := newWorld(t, shop)
	for _, text := range []string{
		"The pool holds ten connections.", "A connection is retried once after a timeout.", "Timeouts come from the proxy, not from the pool.",
		"连接池最多十个连接。", "连接超时以后只重试一次。", "Invoices are rounded half-even.",
	} {
		w.cli("remember", text)
	}
	e := w.connect()
	for _, query := range []string{"pool", "connection timeout", "why does the pool time out", "连接"} {
		got, want := e.command("search", object{"query": query}).Get("#.id"), w.cli("search", query).Get("#.id")
		if got.Raw != want.Raw || len(want.Array()) < 2 {
			t.Errorf("%q finds %s, and on the command line %s", query, got, want)
		}
	}
	if got := e.command("search", object{"query": "pool", "top": 1}).Get("#").Int(); got != 1 {
		t.Errorf("top 1 gives %d", got)
	}
}

func (e *editor) actions(selection, context object) gjson.Result {
	e.t.Helper()
	return e.call("textDocument/codeAction", object{"textDocument": e.document("db/pool.go"), "range": selection, "context": context})
}

// act runs the code action whose title starts so.
func (e *editor) act(selection object, title string) {
	e.t.Helper()
	actions := e.actions(selection, object{})
	action := actions.Get(`#(title%"` + title + `*").command`)
	if !action.Exists() {
		e.t.Fatalf("no action %q is in %s", title, actions.Get("#.title"))
	}
	e.call("workspace/executeCommand", action.Value())
}

func TestCodeActions(t *testing.T) {
	w := newWorld(t, shop)
	e := w.connect()
	e.open("db/pool.go", pool)
	body := span(3, 1, 3, 1)
	e.act(body, "Remember something about OpenPool")
	holds(t, e.expect("window/showMessage").Get("params.message").Str, "as a comment")

	e.change("db/pool.go", object{"range": span(3, 0, 3, 0), "text": "\t// The proxy drops idle\n\t// connections.\n"})
	e.act(span(3, 0, 5, 0), "Remember something about OpenPool")
	e.hovers("db/pool.go", 2, 6, "The proxy drops idle connections.")

	e.act(body, "Pin memory: The proxy")
	e.hovers("db/pool.go", 2, 6, "pinned")
	e.act(body, "Unpin memory")
	e.act(body, "Edit memory")
	uri := e.expect("window/showDocument").Get("params.uri").Str
	text, err := os.ReadFile(pathOf(uri))
	check(t, err)
	w.write(pathOf(uri), strings.ReplaceAll(string(text), "The proxy", "The load balancer"))
	e.inbox = nil
	e.notify("textDocument/didSave", object{"textDocument": object{"uri": uri}})
	for e.expect("claudeMem/changed"); !strings.Contains(e.hover("db/pool.go", 2, 6).Raw, "load balancer"); {
		e.expect("claudeMem/changed")
	}
	e.act(body, "Show 1 ")
	for _, context := range []object{{"triggerKind": 2}, {"only": []string{"quickfix"}}} {
		if got := e.actions(body, context).Raw; got != "[]" {
			t.Errorf("%v gets the actions %s", context, got)
		}
	}
	e.act(body, "Forget memory")
	e.hovers("db/pool.go", 2, 6)
}

func TestMemoriesArriveFromAnotherProcess(t *testing.T) {
	w := newWorld(t, shop)
	e := w.connect()
	e.hasLenses("db/pool.go")
	id := w.remember("db/pool.go:OpenPool", "The pool holds ten connections.")
	e.getsLenses("db/pool.go", "2 1 decision")
	w.remember("db/pool.go:Close", "Closing twice is harmless.")
	e.getsLenses("db/pool.go", "2 1 decision", "8 1 decision")
	w.cli("archive", id)
	e.getsLenses("db/pool.go", "8 1 decision")
	w.cli("reindex")
	w.cli("restore", id)
	e.getsLenses("db/pool.go", "2 1 decision", "8 1 decision")
	w.cli("reset", "--yes")
	e.getsLenses("db/pool.go")
	w.remember("main.go:main", "Flags are read before the pool opens.")
	e.getsLenses("main.go", "4 1 decision")
}

func newExample(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	w := &world{Home: testenv.NewHome(t), t: t}
	w.root = w.Example()
	return w
}

func TestDigestIsOfferedOnce(t *testing.T) {
	w := newExample(t)
	e := w.connect()
	e.reply(e.expect("window/showMessageRequest"), nil)
	if got := e.command("status", object{}).Get("memories").Int(); got != 0 {
		t.Errorf("%d memories were digested without leave", got)
	}

	e = w.connect()
	e.hasLenses("pool.go")
	holds(t, e.command("digest", object{}).Get("summary").Str, "memories")
	e.hovers("pool.go", 9, 6, "[conversation](file://")
	if slices.ContainsFunc(e.inbox, func(m gjson.Result) bool { return m.Get("method").Str == "window/showMessageRequest" }) {
		t.Error("the offer came again")
	}
}

func TestAcceptedOfferShowsProgress(t *testing.T) {
	e := newExample(t).connect()
	offer := e.expect("window/showMessageRequest")
	e.reply(offer, offer.Get("params.actions.0").Value())
	holds(t, e.expect("window/showMessage").Get("params.message").Str, "memories")
	holds(t, e.expect("$/progress").Raw, `"begin"`)
	e.await("the end of the progress", func(m gjson.Result) bool { return m.Get("params.value.kind").Str == "end" })
	if len(e.lenses("pool.go")) == 0 {
		t.Error("the digest brought no lens")
	}
}

func TestAutoDigestFollowsTranscripts(t *testing.T) {
	w := newExample(t)
	w.cli("config", "set", "auto-digest", "true")
	later, err := filepath.Glob(filepath.Join(w.Dir, ".claude", "projects", "*", "timeouts.jsonl"))
	check(t, err)
	aside := filepath.Join(w.Dir, "aside")
	check(t, os.Rename(later[0], aside))
	e := w.connect()
	for len(e.lenses("payment.go")) == 0 {
		e.expect("workspace/codeLens/refresh")
	}
	e.hovers("pool.go", 9, 6)
	check(t, os.Rename(aside, later[0]))
	for !e.hover("pool.go", 9, 6).IsObject() {
		e.expect("workspace/codeLens/refresh")
	}
}
