package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"claude-mem/engine/core/extract"
	"claude-mem/engine/core/extract/model"
	"claude-mem/engine/core/memory"
)

// ratio counts the hits among some cases.
type ratio struct{ hits, cases int }

func (r *ratio) count(hit bool) {
	r.hits, r.cases = r.hits+int(bit(hit, 0)), r.cases+1
}

func (r ratio) value() float64 { return float64(r.hits) / float64(max(r.cases, 1)) }

// tally holds the figures that docs/extraction.md defines.
type tally struct{ recall, precision, traps, files, symbols, kinds, anchors ratio }

func (t *tally) String() string {
	p, r := t.precision.value(), t.recall.value()
	return fmt.Sprintf("facts %3d  memories a fact %.2f  precision %.3f  recall %.3f  F1 %.3f  traps %.3f  files %.3f  symbols %.3f  anchors right %.3f  kinds %.3f",
		t.recall.cases, float64(t.precision.cases)/float64(max(t.recall.cases, 1)), p, r, 2*p*r/max(p+r, 1e-9),
		t.traps.value(), t.files.value(), t.symbols.value(), t.anchors.value(), t.kinds.value())
}

// report prints the figures of each project under its own model, and then those of all together.
func report(out io.Writer, examples []*example, models map[string]*model.Model, minScore float64, verbose bool) {
	var total, chinese tally
	for _, project := range projects(examples) {
		var subtotal tally
		for _, e := range examples {
			if e.project != project {
				continue
			}
			memories := extract.Memories(e.chat.Chat, extract.Options{MinScore: minScore, PreserveReasoning: true, Model: models[project]})
			subtotal.add(e, memories)
			total.add(e, memories)
			if e.chinese {
				chinese.add(e, memories)
			}
			if verbose {
				list(out, e, memories)
			}
		}
		fmt.Fprintf(out, "%-22s %s\n", project, &subtotal)
	}
	fmt.Fprintf(out, "%-22s %s\n%-22s %s\n", "Chinese", &chinese, "all", &total)
}

// body returns the part of a memory that counts: its first 700 characters.
func body(m *memory.Memory) shingles {
	text := []rune(strings.Join([]string{m.Text, m.Reason, m.Action, m.Context}, "\n"))
	return cut(string(text[:min(len(text), 700)]))
}

func (t *tally) add(e *example, memories []memory.Memory) {
	bodies := make([]shingles, len(memories))
	for i := range memories {
		bodies[i] = body(&memories[i])
		verdict := e.verdict(bodies[i])
		t.precision.count(verdict == "good")
		t.traps.count(verdict == "trap")
	}
	for _, f := range e.facts {
		var held, file, symbol bool
		for i, m := range memories {
			if f.heldBy(bodies[i]) {
				held, file, symbol = true, file || f.anchored(m.Anchors, true, 3), symbol || f.anchored(m.Anchors, false, 5)
				t.kinds.count(m.Kind == f.Kind)
				for _, a := range m.Anchors {
					t.anchors.count(f.isAbout(a.File, true) || f.isAbout(a.Symbol, false))
				}
			}
		}
		t.recall.count(held)
		if held && len(f.Files) > 0 {
			t.files.count(file)
		}
		if held && len(f.Symbols) > 0 {
			t.symbols.count(symbol)
		}
	}
}

// anchored reports whether the fact belongs on one of the first few files, or symbols, of the anchors.
func (f *fact) anchored(anchors []memory.Anchor, file bool, first int) bool {
	var names []string
	for _, a := range anchors {
		name := a.Symbol
		if file {
			name = a.File
		}
		if name != "" && len(names) < first && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return slices.ContainsFunc(names, func(name string) bool { return f.isAbout(name, file) })
}

func list(out io.Writer, e *example, memories []memory.Memory) {
	fmt.Fprintln(out, "#", e.name)
	for _, m := range memories {
		fmt.Fprintf(out, "%s %.2f %s %s: %s", e.verdict(body(&m)), m.Confidence, m.Sources[0].Role, m.Kind, m.Text)
		for _, part := range [][2]string{{"Reason", m.Reason}, {"Action", m.Action}, {"Context", m.Context}} {
			if part[1] != "" {
				fmt.Fprintf(out, " [%s: %s]", part[0], part[1])
			}
		}
		for _, a := range m.Anchors {
			fmt.Fprintf(out, " @%s:%s", a.File, a.Symbol)
		}
		fmt.Fprintln(out)
	}
	for _, f := range e.facts {
		if !slices.ContainsFunc(memories, func(m memory.Memory) bool { return f.heldBy(body(&m)) }) {
			fmt.Fprintf(out, "missed %s: %s\n", f.Kind, f.Statement)
		}
	}
}
