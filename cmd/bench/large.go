package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"claude-mem/cmd/bench/history"
	"claude-mem/engine/core/memory"
)

const (
	smallStore      = 1000
	memoriesPerFile = 50
	spreadProjects  = 100
)

// benchLarge times every interface on a small store and on two large ones.
func benchLarge(o options, h *home) {
	var names []string
	cells := map[string][]string{}
	for _, store := range [][2]int{{smallStore, 1}, {o.memories, 1}, {o.memories, spreadProjects}} {
		h.clear()
		h.timeStore(o, store[0], store[1], func(name, cell string) {
			if cells[name] == nil {
				names = append(names, name)
			}
			cells[name] = append(cells[name], cell)
		})
	}
	heading("Generated stores.", "Path", fmt.Sprint(smallStore, " memories"), fmt.Sprint(o.memories, " in one project"), fmt.Sprint(o.memories, " in ", spreadProjects, " projects"))
	for _, name := range names {
		row(append([]string{name}, cells[name]...)...)
	}
}

func (h *home) timeStore(o options, memories, projects int, report func(name, cell string)) {
	source := h.writeMemories(memories, projects)
	measure := func(name string, runs int, t trial) { report(name, spell(race(runs, nil, t)[0].wall)) }
	cli := func(args ...string) trial { return h.whole(nil, o.binary, args...) }
	settle()
	measure("`import` of them all", 1, cli("import", source))
	measure("`reindex`", 1, cli("reindex"))
	settle()
	file, question := history.File(3), fmt.Sprintf("why do we never retry a %s when the %s is stale", history.Word(3), history.Word(40))
	start, onFile, onPrompt := h.hookInputs(file, question)
	measure("`search`, a rare word", o.runs, cli("search", history.Word(300)))
	measure("`search`, a common word", o.runs, cli("search", history.Word(0)))
	measure("`search`, a question", o.runs, cli("search", question))
	measure("Hook at start", o.runs, h.whole(start, o.binary, "hook"))
	measure("Hook on a file", o.runs, h.whole(onFile, o.binary, "hook"))
	measure("Hook on a prompt", o.runs, h.whole(onPrompt, o.binary, "hook"))
	measure("MCP, start to first answer", o.runs, h.served(mcpTalk("SearchMemory", history.Word(300)), nil, o.binary, "mcp"))
	measure("LSP, start to first lens", o.runs, h.served(h.lspTalk(file), nil, o.binary, "lsp"))
	measure("`why`", o.runs, cli("why", file+":"+history.Symbol(3, 0)))
	measure("`recall`", o.runs, cli("recall"))
	measure("`list --top 20`", o.runs, cli("list", "--top", "20"))
	writer := history.NewWriter(0)
	measure("`remember`", o.runs, h.whole(func() string { return writer.Fact("loadIt") }, o.binary, "remember", "-"))
	for _, command := range []string{"chats", "list", "check", "status", "doctor"} {
		measure("`"+command+"`", coldRuns, cli(command))
	}
	idle := func(name string) func(int) { return func(pid int) { report("Idle "+name+" server", idleUse(pid)) } }
	h.served(h.lspTalk(file), idle("language"), o.binary, "lsp")()
	h.served(mcpTalk("SearchMemory", question), idle("MCP"), o.binary, "mcp")()
}

// writeMemories writes memory files to import, and the code that the repository's are about.
func (h *home) writeMemories(count, projects int) (folder string) {
	folder = filepath.Join(h.dir, "source")
	writer, kinds := history.NewWriter(uint64(count)), memory.Kinds()
	for i := range count {
		project, n := "shop", i/projects
		if i%projects != 0 {
			project = history.Word(uint64(i % projects))
		}
		file := n / memoriesPerFile
		if path := filepath.Join(h.repo, history.File(file)); project == "shop" && n%memoriesPerFile == 0 {
			check(os.RemoveAll(path))
			appendFile(path, []byte(history.Source(file)))
		}
		symbol := history.Symbol(file, n%history.Functions)
		m := &memory.Memory{
			ID: memory.NewID(fmt.Sprint(i)), Kind: kinds[n%len(kinds)], Origin: memory.FromDigest, Text: writer.Fact(symbol),
			Time: time.Now().Add(-time.Duration(i) * time.Minute), Anchors: []memory.Anchor{{File: history.File(file), Symbol: symbol}},
		}
		appendFile(filepath.Join(folder, "active", project, memory.FileName(m)), memory.Markdown(m))
	}
	return folder
}

// idleUse reads from Linux what a server holds, and the CPU that it takes in three seconds.
func idleUse(pid int) string {
	const pause = 3 * time.Second
	read := func() (ticks, pages int) {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)) // Elsewhere there is nothing to report.
		if fields := strings.Fields(string(stat)); len(fields) > 23 {
			var user, system int
			must(fmt.Sscan(fields[13]+" "+fields[14]+" "+fields[23], &user, &system, &pages))
			ticks = user + system
		}
		return ticks, pages
	}
	time.Sleep(pause)
	before, _ := read()
	time.Sleep(pause)
	after, pages := read()
	if pages == 0 {
		return ""
	}
	return fmt.Sprintf("%s, %d ms of CPU", megabytes(float64(pages*os.Getpagesize())/1e6), (after-before)*10)
}
