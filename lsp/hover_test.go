package lsp

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const pool = `package db

func OpenPool(size int) *Pool {
	pool := newPool(defaultAddress, size)
	pool.SetLifetime(4 * minute)
	return pool
}

func Close() {}
`

const shop = "-- db/pool.go --\n" + pool + `-- main.go --
package main

import "shop/db"

func main() {
	db.OpenPool(10)
	file.Close() // Close it.
}
-- cache/pool.go --
package cache

func OpenPool() {}

func warm() { OpenPool() }
`

func TestHoverOnDefinitionsAndUses(t *testing.T) {
	w := newWorld(t, shop)
	old := w.remember("db/pool.go:OpenPool", "The pool holds one connection.")
	w.remember("db/pool.go:OpenPool", "The pool holds ten connections.", "--reason", "Checkout timed out.", "--replaces", old)
	w.remember("db/pool.go:Close", "Closing twice is harmless.")
	w.remember("db/pool.go", "Only this file may import the driver.")
	e := w.connect()

	e.hovers("db/pool.go", 2, 6, "**Decision** · 20", "The pool holds ten connections.", "**Why:** Checkout timed out.",
		"**Replaces**", "one connection", "[memory](file://")
	e.hovers("main.go", 5, 6, "ten connections")
	e.hovers("db/pool.go", 8, 6, "Closing twice")
	for _, nothing := range []struct {
		file            string
		line, character int
	}{
		{"cache/pool.go", 2, 6}, {"cache/pool.go", 4, 16}, {"main.go", 6, 8}, {"main.go", 6, 19},
		{"db/pool.go", 1, 0}, {"db/pool.go", 3, 2}, {"db/pool.go", 900, 0}, {"missing.go", 0, 0},
	} {
		e.hovers(nothing.file, nothing.line, nothing.character)
	}
	e.hasLenses("db/pool.go", "0 File: 1 decision", "2 1 decision", "8 1 decision")
	e.hasLenses("cache/pool.go")
	e.notify("workspace/didChangeConfiguration", object{"settings": object{"claudeMem": object{"lenses": false}}})
	e.getsLenses("db/pool.go")
}

func TestHoverShowsThreeBestFirst(t *testing.T) {
	w := newWorld(t, shop)
	w.remember("db/pool.go:OpenPool", "Never log the address.", "--pin")
	for _, text := range []string{"Replicas get no pool.", "Lifetimes follow the proxy.", "Tests use a fake driver."} {
		w.remember("db/pool.go:OpenPool", text)
	}
	w.remember("db/pool.go:OpenPool", "A zero size hangs forever.", "--kind", "pitfall")
	e := w.connect()
	parts := strings.Split(e.hover("db/pool.go", 2, 6).Get("contents.value").Str, "\n\n---\n\n")
	if len(parts) != 4 || parts[3] != "2 more" || !strings.Contains(parts[0], "Never log") {
		t.Errorf("the hover has the parts %q", parts)
	}
	e.hasLenses("db/pool.go", "2 4 decisions · 1 pitfall")
}

func TestPositionsCountUTF16(t *testing.T) {
	const code = "# 价格\ndef 计算总价(items):\n    return sum(items)\n\nlabel = ('😀😀 总', 计算总价([]))\n"
	for name, text := range map[string]string{
		"LF": code, "CRLF": strings.ReplaceAll(code, "\n", "\r\n"), "CR": strings.ReplaceAll(code, "\n", "\r"), "BOM": "\ufeff" + code,
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "")
			const file = "定 价#1.py"
			w.write(filepath.Join(w.root, file), strings.ReplaceAll(code, "\n", "\r\n"))
			w.remember(file+":计算总价", "总价不含运费 🚚。")
			e := w.connect()
			e.open(file, text)
			e.hasLenses(file, "1 1 decision")
			e.hovers(file, 1, 5, "总价不含运费 🚚。")
			e.hovers(file, 4, 15)
			if got := e.hover(file, 4, 19).Get("range.[start.character,end.character]").Raw; got != "[19,23]" {
				t.Errorf("the word is at %s", got)
			}
			// The first change takes one emoji away, and the second counts from the result.
			e.change(file, object{"range": span(4, 10, 4, 12), "text": ""}, object{"range": span(4, 12, 4, 12), "text": "\r\n中"})
			if got := e.hover(file, 5, 6).Get("range.[start.character,end.character]").Raw; got != "[6,10]" {
				t.Errorf("after the changes, the word is at %s", got)
			}
		})
	}
}

func TestAnchorsFollowUnsavedEdits(t *testing.T) {
	w := newWorld(t, shop)
	w.remember("db/pool.go:OpenPool", "The pool holds ten connections.")
	e := w.connect()
	e.open("db/pool.go", pool)
	e.change("db/pool.go", object{"range": span(1, 0, 1, 0), "text": "\n\n"})
	e.hasLenses("db/pool.go", "4 1 decision")

	e.change("db/pool.go", object{"range": span(4, 5, 4, 13), "text": "Dial"})
	e.hovers("db/pool.go", 4, 6, "ten connections", "This was OpenPool at the time.")

	e.change("db/pool.go", object{"text": strings.Replace(pool, "4 * minute", "hour", 1)})
	e.hasLenses("db/pool.go", "2 1 decision · code changed since")
	e.hovers("db/pool.go", 2, 6, "⚠ The code has changed since.")

	e.change("db/pool.go", object{"range": span(2, 0, 8, 0), "text": ""})
	e.hasLenses("db/pool.go", "0 File: 1 decision · 1 about code that is gone")
	e.hovers("cache/pool.go", 2, 6)

	e.open("db/new.go", strings.TrimSuffix(pool, "func Close() {}\n"))
	e.hasLenses("db/new.go", "2 1 decision")
	e.hasLenses("db/pool.go")

	e.notify("textDocument/didClose", object{"textDocument": e.document("db/pool.go")})
	e.hasLenses("db/pool.go", "2 1 decision")
	e.hasLenses("db/new.go")
}

func TestAnchorsFollowARenamedFile(t *testing.T) {
	w := newWorld(t, shop)
	w.remember("db/pool.go:OpenPool", "The pool holds ten connections.")
	w.remember("db/pool.go", "Only this file may import the driver.")
	e := w.connect()
	e.hasLenses("db/pool.go", "0 File: 1 decision", "2 1 decision")
	check(t, os.Rename(filepath.Join(w.root, "db/pool.go"), filepath.Join(w.root, "db/connect.go")))
	e.open("db/connect.go", pool)
	e.hasLenses("db/connect.go", "0 File: 1 decision", "2 1 decision")
}

func TestEachFolderHasItsOwnMemories(t *testing.T) {
	w := newWorld(t, shop)
	w.remember("db/pool.go:OpenPool", "The shop's pool is small.")
	other := *w
	other.root = w.repository("billing", shop)
	other.remember("db/pool.go:OpenPool", "Billing needs a large pool.")
	// Outside git, the folder that the editor opened is the project.
	plain := filepath.Join(w.Dir, "notes")
	w.write(filepath.Join(plain, "db", "pool.go"), pool)

	e := w.connect(other.root)
	e.hovers("db/pool.go", 2, 6, "is small")
	e.hovers("../billing/db/pool.go", 2, 6, "large pool")
	e.hasLenses("../billing/db/pool.go", "2 1 decision")
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{
		"added": []object{{"uri": uriOf(plain)}}, "removed": []object{{"uri": uriOf(w.root)}},
	}})
	e.hovers("../notes/db/pool.go", 2, 6)
	for uri, want := range map[string]string{"": "billing", e.uri("../notes/db/pool.go"): "notes", uriOf(w.root): "shop"} {
		if got := e.command("status", object{"uri": uri}).Get("project").Str; got != want {
			t.Errorf("%q is in project %q, want %q", uri, got, want)
		}
	}
}

func TestMemoryTextStaysText(t *testing.T) {
	w := newWorld(t, shop)
	hostile := "![x](https://example.com/x.png) <img src=x onerror=y> [run](command:workbench.action.quit) <https://example.com>\n\n" +
		"[ref]: command:a\n# Title\n```\n`a` `` ` `` `<script>` `[b](command:c)` \\[d\\](command:e) &lt;b&gt; $(trash) \x1b[2J \u202e `List<T>`"
	id := w.remember("db/pool.go:OpenPool", hostile, "--reason", "> "+hostile)
	e := w.connect()
	markup := regexp.MustCompile(`(?m)(^|[^\\])(\\\\)*[\[\]]|<|\]\(|\$\(|^[#>]|\x1b|\x{202e}|` + "```")
	for _, markdown := range []string{e.hover("db/pool.go", 2, 6).Get("contents.value").Str, e.command("show", id).Get("markdown").Str} {
		holds(t, markdown, "workbench.action.quit", "`List<T>`")
		text, _, _ := strings.Cut(strings.ReplaceAll(markdown, "`List<T>`", ""), "\n\n[memory](file:")
		if found := markup.FindString(text); found != "" {
			t.Errorf("%q is markup in %s", found, text)
		}
	}
	second := w.remember("db/pool.go:Close", "See [this](command:evil).")
	e.command("show", object{"ids": []string{id, second}})
	if message := e.expect("window/showMessage").Get("params.message").Str; strings.Contains(message, "](") {
		t.Errorf("the message holds a link: %s", message)
	}
}

func TestURIs(t *testing.T) {
	for _, c := range []struct{ system, uri, path, canonical string }{
		{"windows", "file:///c%3A/My%20Code/%E4%BB%B7.go", `C:\My Code\价.go`, "file:///C:/My%20Code/%E4%BB%B7.go"},
		{"windows", "file:///C:/a/b.go", `C:\a\b.go`, "file:///C:/a/b.go"},
		{"windows", "file://server/share/b.go", `\\server\share\b.go`, "file://server/share/b.go"},
		{"linux", "file://localhost/a%23b/c+d.go", "/a#b/c+d.go", "file:///a%23b/c+d.go"},
		{"linux", "file://server/share/b.go", "", ""},
		{"linux", "untitled:Untitled-1", "", ""},
		{"linux", "git:/a/b.go?ref=HEAD", "", ""},
		{"linux", "file:///%zz", "", ""},
	} {
		if got := pathOn(c.system, c.uri); got != c.path {
			t.Errorf("on %s, %s is %q, want %q", c.system, c.uri, got, c.path)
		}
		if got := uriOn(c.system, c.path); c.path != "" && got != c.canonical {
			t.Errorf("on %s, %q is %s, want %s", c.system, c.path, got, c.canonical)
		}
	}
}
