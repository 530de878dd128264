package main

import (
	"bufio"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"claude-mem/cmd/bench/history"
	"claude-mem/engine/core/memory"
)

// The long file has 5,000 lines, and two memories for each function.
const (
	longFile      = "pkg/long/long.go"
	longFunctions = 250
	functionLines = 20
)

// benchEditor times the language server's answers, `why` and `check`, on a small store and a large one.
func benchEditor(o options, h *home) {
	var names []string
	cells := map[string][]string{}
	for _, memories := range []int{smallStore, o.memories} {
		h.clear()
		h.timeEditor(o, memories, func(name, cell string) {
			if cells[name] == nil {
				names = append(names, name)
			}
			cells[name] = append(cells[name], cell)
		})
	}
	heading("The language server, on a file of 5,000 lines with 500 memories.", "Path",
		fmt.Sprint(smallStore, " memories"), fmt.Sprint(o.memories, " in one project"))
	for _, name := range names {
		row(append([]string{name}, cells[name]...)...)
	}
}

func (h *home) timeEditor(o options, memories int, report func(name, cell string)) {
	source := h.writeMemories(memories-2*longFunctions, 1)
	text := h.writeLongFile(source)
	check(h.command("git", "add", "-A").Run())
	check(h.command("git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "-qm", "Add code").Run())
	check(h.command(o.binary, "import", source).Run())
	settle()
	short := history.File(3)
	report("Start to first lens, compiling the grammar", spell(h.served(h.lspTalk(short), nil, o.binary, "lsp")().wall))
	measure := func(name string, runs int, t trial) { report(name, spell(race(runs, nil, t)[0].wall)) }
	measure("Start to first lens, 100 lines", o.runs, h.served(h.lspTalk(short), nil, o.binary, "lsp"))
	measure("Start to first lens, 5,000 lines", o.runs, h.served(h.lspTalk(longFile), nil, o.binary, "lsp"))
	measure("`why`", o.runs, h.whole(nil, o.binary, "why", short+":"+history.Symbol(3, 0)))
	measure("`check`", 1, h.whole(nil, o.binary, "check"))

	command := h.command(o.binary, "lsp")
	e := &editor{in: must(command.StdinPipe()), out: bufio.NewReader(must(command.StdoutPipe()))}
	check(command.Start())
	defer func() {
		check(e.in.Close())
		check(command.Wait())
	}()
	uri := func(path string) string { return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String() }
	document := object{"uri": uri(filepath.Join(h.repo, longFile)), "version": 1}
	e.ask("initialize", object{"rootUri": uri(h.repo), "capabilities": object{}})
	e.tell("initialized", object{})
	e.tell("textDocument/didOpen", object{"textDocument": object{"uri": document["uri"], "text": text}})
	lenses := func(int) {
		if found := len(e.ask("textDocument/codeLens", object{"textDocument": document}).Array()); found != longFunctions {
			check(fmt.Errorf("the long file has %d lenses, and not %d", found, longFunctions))
		}
	}
	// Hovers go in turn to a definition, to a use of one in this file, and to a word without memories.
	hover := func(i int) {
		spot := [][2]int{{2, 6}, {3, 12}, {4, 3}}[i%3]
		at := object{"line": i*7%longFunctions*functionLines + spot[0], "character": spot[1]}
		if answer := e.ask("textDocument/hover", object{"textDocument": document, "position": at}); answer.IsObject() != (i%3 < 2) {
			check(fmt.Errorf("the hover at %v is %s", at, answer.Raw))
		}
	}
	key := func(int) {
		at := object{"line": 0, "character": 1000}
		e.tell("textDocument/didChange", object{"textDocument": document, "contentChanges": []object{{"range": object{"start": at, "end": at}, "text": " "}}})
	}
	repeat := func(name string, runs int, before, do func(int)) {
		times := make([]time.Duration, runs)
		for i := range times {
			before(i)
			start := time.Now()
			do(i)
			times[i] = time.Since(start)
		}
		slices.Sort(times)
		milliseconds := func(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }
		if runs < 100 {
			report(name, milliseconds(times[runs/2]))
		} else {
			report(name+", median and p99", milliseconds(times[runs/2])+", "+milliseconds(times[runs*99/100]))
		}
	}
	nothing := func(int) {}
	lenses(0)
	repeat("Hover", 3000, nothing, hover)
	repeat("Lenses, once parsed", 200, nothing, lenses)
	repeat("Lenses after a keystroke", o.runs, key, lenses)
	// The server reads in order, so its refusal of an unknown request shows that it has taken the keystroke in.
	repeat("Taking in a keystroke while it parses", 200, func(int) {
		e.send(1<<30, "textDocument/codeLens", object{"textDocument": document})
	}, func(i int) {
		key(i)
		e.ask("$/unknown", object{})
	})
	lenses(0)
	writer := history.NewWriter(0)
	repeat("Hover after another process remembers", o.runs, func(int) {
		check(h.command(o.binary, "remember", writer.Fact("loadIt")).Run())
		e.await(func(message gjson.Result) bool { return message.Get("method").Str == "claudeMem/changed" })
	}, func(i int) { hover(3 * i) })
	// The server gives memory back five seconds after its last request.
	time.Sleep(5 * time.Second)
	report("Idle", idleUse(command.Process.Pid))
}

// writeLongFile adds the long file to the repository, and its memories to a folder to import.
func (h *home) writeLongFile(source string) string {
	var code strings.Builder
	code.WriteString("package long\n")
	writer, file := history.NewWriter(1), 1<<20
	for n := range longFunctions {
		symbol := history.Symbol(file, n)
		body := fmt.Sprintf("func %s(limit int) int {\n\tresult := %s(limit - 1)\n", symbol, history.Symbol(file, (n+1)%longFunctions))
		for i := range functionLines - 5 {
			body += fmt.Sprintf("\tresult += limit * %s.Count(%d)\n", history.Word(uint64(n*functionLines+i)), i)
		}
		body += "\treturn result\n}\n"
		code.WriteString("\n" + body)
		for _, anchored := range []string{symbol, ""} {
			m := &memory.Memory{
				ID: memory.NewID(symbol, anchored), Kind: memory.Decision, Origin: memory.FromDigest, Text: writer.Fact(symbol),
				Time: time.Now(), Anchors: []memory.Anchor{{File: longFile, Symbol: anchored, Fingerprint: memory.Fingerprint(body)}},
			}
			appendFile(filepath.Join(source, "active", "shop", memory.FileName(m)), memory.Markdown(m))
		}
	}
	check(os.RemoveAll(filepath.Join(h.repo, longFile)))
	appendFile(filepath.Join(h.repo, longFile), []byte(code.String()))
	return code.String()
}

// editor is the client's end of a language server.
type editor struct {
	in     io.WriteCloser
	out    *bufio.Reader
	lastID int
}

func (e *editor) send(id int, method string, params object) {
	body := rpc(id, method, params)
	must(fmt.Fprintf(e.in, "Content-Length: %d\r\n\r\n%s", len(body), body))
}

func (e *editor) tell(method string, params object) { e.send(0, method, params) }

func (e *editor) ask(method string, params object) gjson.Result {
	e.lastID++
	e.send(e.lastID, method, params)
	return e.await(func(message gjson.Result) bool { return int(message.Get("id").Int()) == e.lastID }).Get("result")
}

func (e *editor) await(wanted func(gjson.Result) bool) gjson.Result {
	for {
		header := must(textproto.NewReader(e.out).ReadMIMEHeader())
		body := make([]byte, must(strconv.Atoi(header.Get("Content-Length"))))
		must(io.ReadFull(e.out, body))
		if message := gjson.ParseBytes(body); wanted(message) {
			return message
		}
	}
}
