package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"claude-mem/cmd/bench/history"
	"claude-mem/engine/core/memory"
)

// coldRuns is how often a run of seconds is repeated.
const coldRuns = 3

// benchPaths times what is called most, beside the peers.
func benchPaths(o options, h *home) {
	var size int
	if o.transcripts == "" {
		size = h.generate(0, generatedChats)
		o.word, o.common = cmp.Or(o.word, history.Word(300)), cmp.Or(o.common, history.Word(0))
		o.question = cmp.Or(o.question, fmt.Sprintf("why do we never retry a %s when the %s is stale", history.Word(3), history.Word(40)))
	} else {
		size = h.copyTranscripts(o.transcripts)
		o.word, o.common = cmp.Or(o.word, "deadlock"), cmp.Or(o.common, "test")
		o.question = cmp.Or(o.question, "why do we retry the request after an authentication error")
	}
	h.startLive()
	heading(fmt.Sprintf("%.0f MB of transcripts; medians of whole processes.", float64(size)/1e6),
		"Path", "claude-mem", "deja-vu", "agentsview", "Times the best peer")
	digests := []trial{h.whole(nil, o.binary, "digest", "--all"), h.whole(nil, o.deja, "index"), h.whole(nil, o.agentsview, "sync")}
	cold := race(coldRuns, func() { h.clear(); settle() }, digests...)
	compare("First digest", cold)
	row("Its peak memory", megabytes(cold[0].peakMB), megabytes(cold[1].peakMB), megabytes(cold[2].peakMB), ratio(cold, func(s sample) float64 { return s.peakMB }))
	settle()
	compare("Digest with nothing new", race(o.runs, nil, digests...))
	compare("Digest after one more turn", race(o.runs, h.addTurn, digests...))
	for _, query := range [][2]string{{"a rare word", o.word}, {"a common word", o.common}, {"a question", o.question}} {
		times := race(o.runs, nil, h.whole(nil, o.binary, "search", "--json", query[1]),
			h.whole(nil, o.deja, "search", "--json", "--no-embed", query[1]), h.whole(nil, o.agentsview, "session", "search", "--fts", query[1]),
			h.whole(nil, o.binary, "search", "--json", "--all-projects", query[1]))
		compare("Search, "+query[0], times[:3])
		compare("The same in all projects", []sample{times[3], times[1], times[2]})
	}
	file := h.busiestFile(o.binary)
	start, onFile, onPrompt := h.hookInputs(file, o.question)
	compare("Hook at start", race(o.runs, nil, h.whole(start, o.binary, "hook"), h.whole(start, o.deja, "hook-context"), nil))
	compare("Hook on a file", race(o.runs, nil, h.whole(onFile, o.binary, "hook"), h.whole(onFile, o.deja, "hook-tool"), nil))
	compare("Hook on a prompt", race(o.runs, nil, h.whole(onPrompt, o.binary, "hook"), h.whole(onPrompt, o.deja, "hook-prompt"), nil))
	compare("MCP, start to first answer", race(o.runs, nil,
		h.served(mcpTalk("SearchMemory", o.word), nil, o.binary, "mcp"), h.served(mcpTalk("recall", o.word), nil, o.deja, "mcp"), nil))
	startUp := race(10*o.runs, nil, h.whole(nil, o.binary, "--version"), h.whole(nil, h.emptyProgram()))
	fmt.Printf("\nThe first digest ran at %.0f MB/s on %s of CPU. Start-up takes %s, and an empty Go program's %s.\n",
		float64(size)/1e6/cold[0].wall.Seconds(), spell(cold[0].cpu), spell(startUp[0].wall), spell(startUp[1].wall))
}

// settle writes out what the last step left in the page cache, which a program that syncs would otherwise pay for.
func settle() {
	_ = exec.Command("sync").Run() // Without the command the figures are only noisier.
}

func compare(path string, times []sample) {
	row(path, spell(times[0].wall), spell(times[1].wall), spell(times[2].wall), ratio(times, func(s sample) float64 { return float64(s.wall / time.Microsecond) }))
}

func ratio(samples []sample, of func(sample) float64) string {
	peers := slices.DeleteFunc([]float64{of(samples[1]), of(samples[2])}, func(value float64) bool { return value == 0 })
	if len(peers) == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f", slices.Min(peers)/of(samples[0]))
}

// busiestFile creates the file that the most memories are about, with their symbols in it.
func (h *home) busiestFile(binary string) (busiest string) {
	var list []memory.Memory
	check(json.Unmarshal(must(h.command(binary, "list", "--json").Output()), &list))
	symbols := map[string][]string{}
	for _, m := range list {
		for _, a := range m.Anchors {
			if symbols[a.File] = append(symbols[a.File], a.Symbol); a.File != "" && (busiest == "" || len(symbols[a.File]) > len(symbols[busiest])) {
				busiest = a.File
			}
		}
	}
	appendFile(filepath.Join(h.repo, busiest), []byte(strings.Join(symbols[busiest], "\n")))
	return busiest
}

func (h *home) emptyProgram() string {
	source, program := filepath.Join(h.dir, "empty.go"), filepath.Join(h.dir, "empty.exe")
	check(os.WriteFile(source, []byte("package main\n\nfunc main() {}\n"), 0o600))
	check(exec.Command("go", "build", "-o", program, source).Run())
	return program
}

// benchGrowth digests a generated history, and one ten times its size.
func benchGrowth(o options, h *home) {
	heading("A generated history, and ten times as much.", "Transcripts", "First digest", "Peak memory", "Nothing new", "One more turn")
	h.startLive()
	size, digest := 0, h.whole(nil, o.binary, "digest", "--all")
	for _, span := range [][2]int{{0, generatedChats}, {generatedChats, 10 * generatedChats}} {
		size += h.generate(span[0], span[1])
		cold := race(coldRuns, func() { h.clear(); settle() }, digest)[0]
		row(megabytes(float64(size)/1e6), spell(cold.wall), megabytes(cold.peakMB),
			spell(race(o.runs, nil, digest)[0].wall), spell(race(o.runs, h.addTurn, digest)[0].wall))
	}
}
