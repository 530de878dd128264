package main

import (
	"slices"

	"claude-mem/engine/core/extract/anchor"
	"claude-mem/engine/core/extract/model"
	"claude-mem/engine/core/extract/prose"
	"claude-mem/engine/core/extract/signal"
	"claude-mem/engine/core/memory"
)

// train fits all the weights. The forest has to learn how far the word model can
// be trusted on a project that it has not seen, so it is fitted on the scores
// that each project gets from a word model trained on the others.
func train(examples []*example) *model.Model {
	words, kinds := wordSamples(examples)
	m := &model.Model{Words: fitTable(words, model.Heads, ""), Kinds: fitTable(kinds, len(memory.Kinds()), "")}
	var statements, anchors dataset
	for _, project := range projects(examples) {
		unseen := fitTable(words, model.Heads, project)
		for _, e := range examples {
			if e.project == project {
				r := signal.Read(e.chat, unseen)
				e.addStatements(&statements, r)
				e.addAnchors(&anchors, r)
			}
		}
	}
	m.Statements = fitForest(&statements, model.Heads, 300, 0.06)
	m.Anchors = fitForest(&anchors, 1, 100, 0.15)
	return m
}

// targets returns a bit for each head of the statement models that should say yes.
func (t truth) targets() uint8 {
	return bit(t.fact != nil, model.Fact) | bit(t.keep, model.Keep) | bit(t.trap, model.Trap)
}

func bit(set bool, place int) uint8 {
	if set {
		return 1 << place
	}
	return 0
}

func wordSamples(examples []*example) (words, kinds []sample) {
	for _, e := range examples {
		for i, t := range e.truths {
			s := &e.chat.Statements[i]
			if s.Form == prose.Code {
				continue
			}
			words = append(words, sample{e.project, signal.Keys(nil, e.chat, i), t.targets()})
			if t.fact != nil {
				kind := slices.Index(memory.Kinds(), t.fact.Kind)
				kinds = append(kinds, sample{e.project, signal.WordingKeys(nil, &s.Wording), bit(kind >= 0, max(kind, 0))})
			}
		}
	}
	return words, kinds
}

func (e *example) addStatements(d *dataset, r *signal.Reading) {
	var row model.Row
	for i, t := range e.truths {
		if r.Promising(i) {
			r.Describe(i, &row)
			d.add(&row, t.targets())
			for range 2 * int(bit(e.written, 0)) {
				d.add(&row, t.targets())
			}
		}
	}
}

// addAnchors adds the candidates of each statement of a fact. Our own chats do not label anchors.
func (e *example) addAnchors(d *dataset, r *signal.Reading) {
	if e.written {
		return
	}
	finder := anchor.NewFinder(r, r.Dir)
	var row model.Row
	for i, t := range e.truths {
		if t.fact == nil || r.Logits[i][model.Keep] < -model.LogitUnit/2 {
			continue
		}
		own := []int{i}
		for _, j := range [...]int{i - 1, i + 1} {
			if r.Beside(i, j) && e.truths[j].keep && (r.SameBlock(i, j) || e.truths[j].fact == t.fact) {
				own = append(own, j)
			}
		}
		search := finder.Search(own)
		for n := range search.Candidates {
			search.Describe(&search.Candidates[n], &row)
			d.add(&row, bit(t.fact.isAbout(search.Candidates[n].Name()), 0))
		}
	}
}

// isAbout reports whether the fact belongs on a file or a symbol, by the last part of its name.
func (f *fact) isAbout(name string, file bool) bool {
	wanted := f.Symbols
	if file {
		wanted = f.Files
	}
	last := prose.Name{Text: name, File: file}.Last()
	return slices.ContainsFunc(wanted, func(w string) bool { return prose.Name{Text: w, File: file}.Last() == last })
}
