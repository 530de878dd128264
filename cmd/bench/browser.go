package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"claude-mem/cmd/bench/history"
	"claude-mem/engine/core/collection"
)

const (
	exportBytes = 200e6
	browserRuns = 3
)

// pageRun is what wasm/web/bench.mjs prints. Times are in milliseconds.
type pageRun struct {
	Headline                  string
	Digest, Stall, Query      float64
	TabMB, BrowserMB, BlankMB float64
}

// benchBrowser times a large export on the page, against the same work natively on one core.
func benchBrowser(o options, h *home) {
	script, chromium := must(filepath.Abs("wasm/web/bench.mjs")), must(filepath.Abs(".tools/bin/chromium"))
	if _, err := os.Stat(chromium); err != nil {
		check(fmt.Errorf("%w: run `.ci/tools chromium`", err))
	}
	if o.export == "" {
		o.export = filepath.Join(h.repo, "conversations.json")
		f := must(os.Create(o.export))
		check(history.WriteExport(f, func(int) bool { return must(f.Seek(0, io.SeekCurrent)) < exportBytes }))
		check(f.Close())
	}
	var worst pageRun
	inPage := func() sample {
		command, run := h.command("node", script, chromium, o.export), pageRun{}
		command.Stderr = os.Stderr
		check(json.Unmarshal(must(command.Output()), &run))
		worst = pageRun{Headline: run.Headline, BlankMB: run.BlankMB, Stall: max(worst.Stall, run.Stall), Query: max(worst.Query, run.Query), BrowserMB: max(worst.BrowserMB, run.BrowserMB)}
		return sample{wall: milliseconds(run.Digest), peakMB: run.TabMB}
	}
	s := race(browserRuns, h.clear, h.whole(nil, "env", "GOMAXPROCS=1", o.binary, "digest", o.export), func() sample { return inMemory(o.export) }, inPage)

	heading(fmt.Sprintf("An export of %.0f MB: %s.", float64(must(os.Stat(o.export)).Size())/1e6, worst.Headline), "Where", "Time", "The page takes", "Peak memory")
	for i, name := range []string{"`digest`, one core", "The module's code natively, one core", "The page, from the drop to the cards"} {
		row(name, spell(s[i].wall), fmt.Sprintf("%.1f times that", float64(s[2].wall)/float64(s[i].wall)), megabytes(s[i].peakMB))
	}
	fmt.Printf("\nAt worst, the page went %s without a frame, a search took %s, and all of Chromium held %s (%s with a blank tab).\n",
		spell(milliseconds(worst.Stall)), spell(milliseconds(worst.Query)), megabytes(worst.BrowserMB), megabytes(worst.BlankMB))
}

func milliseconds(n float64) time.Duration { return time.Duration(n * float64(time.Millisecond)) }

// inMemory does what the page does before it shows cards. Unlike digest, it writes no file.
func inMemory(path string) sample {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	f := must(os.Open(path))
	defer f.Close()
	start, c := time.Now(), collection.New()
	c.Digest(collection.File{Name: path, Size: must(f.Stat()).Size()}, f, &collection.Report{})
	c.Summary()
	c.Search(collection.Query{Now: start}, 0, 40)
	return sample{wall: time.Since(start)}
}
