// Command bench times claude-mem through each interface, as whole processes, on a
// generated history or on a folder of real transcripts. Peers whose binaries it
// is given are timed in the same run. It prints Markdown tables.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

type options struct {
	binary, deja, agentsview, transcripts string
	word, common, question, export        string
	runs, memories                        int
}

func main() {
	var o options
	flag.StringVar(&o.binary, "binary", "bin/claude-mem", "the claude-mem to time")
	flag.StringVar(&o.deja, "deja", "", "a binary of deja-vu to time beside it")
	flag.StringVar(&o.agentsview, "agentsview", "", "a binary of agentsview to time beside it")
	flag.StringVar(&o.transcripts, "transcripts", "", "a folder of Claude Code transcripts, in place of the generated history")
	flag.StringVar(&o.export, "export", "", "a chat export for the browser, in place of a generated one of 200 MB")
	flag.StringVar(&o.word, "rare", "", "a rare word to search for")
	flag.StringVar(&o.common, "common", "", "a common word to search for")
	flag.StringVar(&o.question, "question", "", "a question to search for")
	flag.IntVar(&o.runs, "runs", 15, "how often to run each quick command")
	flag.IntVar(&o.memories, "memories", 100_000, "the size of the large stores")
	parts := flag.String("parts", "paths,growth,large,editor", "which tables to make; browser, which needs Chromium, is another")
	flag.Parse()
	if err := run(o, *parts); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// failure carries an error out of a benchmark, which has no use for going on.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func run(o options, parts string) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			f, ok := cause.(failure)
			if !ok {
				panic(cause)
			}
			err = f.error
		}
	}()
	for _, path := range []*string{&o.binary, &o.deja, &o.agentsview, &o.export} {
		if *path != "" {
			*path = must(filepath.Abs(*path))
		}
	}
	for part := range strings.SplitSeq(parts, ",") {
		bench, found := map[string]func(options, *home){"paths": benchPaths, "growth": benchGrowth, "large": benchLarge, "editor": benchEditor, "browser": benchBrowser}[part]
		if !found {
			return fmt.Errorf("unknown part %q: use paths, growth, large, editor or browser", part)
		}
		h := newHome()
		defer os.RemoveAll(h.dir)
		bench(o, h)
	}
	return nil
}
