package extract

import (
	"slices"

	"claude-mem/engine/core/extract/anchor"
	"claude-mem/engine/core/extract/model"
	"claude-mem/engine/core/extract/prose"
	"claude-mem/engine/core/extract/signal"
	"claude-mem/engine/core/memory"
)

// Classify returns the kind of memory that a statement most likely is.
func Classify(text string) memory.Kind {
	wording := prose.Read(text)
	return classify(&wording, model.Embedded().Kinds)
}

// kind classifies a draft by its text, and by any fault that its other parts or its heading speak of.
func (x *extraction) kind(d *draft) memory.Kind {
	wording := prose.Wording{Opening: x.Statements[d.first()].Opening}
	for _, i := range d.text {
		wording.Cues |= x.Statements[i].Cues
		wording.Words = append(wording.Words, x.Statements[i].Words...)
	}
	for _, i := range slices.Concat(d.reason, d.action) {
		wording.Cues |= x.Statements[i].Cues & troubled
		wording.Words = append(wording.Words, x.Statements[i].Words...)
	}
	for _, above := range [...]int{x.Statements[d.seed].Heading, x.Statements[d.seed].Lead} {
		if above != prose.None {
			wording.Cues |= x.Statements[above].Cues & (prose.Fix | prose.Failure | prose.RootCause)
		}
	}
	// What explains a fault that the user reported is its cause, in whatever words.
	if p := x.Of(d.seed); !p.Channel.FromUser() && x.Turns[p.Turn].Asked.Has(prose.Failure) && wording.Cues.Has(prose.Cause|prose.Purpose) &&
		!wording.Cues.Has(prose.Change|prose.Decide|prose.Moved|prose.Todo) && p.Channel != prose.Planned {
		wording.Cues |= prose.Failure | prose.Cause
		wording.Cues &^= prose.Purpose
	}
	if s := &x.Statements[d.seed]; x.Of(d.seed).Channel == prose.Typed && (statesRule(s) || s.Opening.Has(prose.Rule) || s.Cues.Has(prose.Oblige)) {
		wording.Opening |= prose.Standing
	}
	return classify(&wording, x.Model.Kinds)
}

// classify trusts a statement that says what it is. Otherwise the model picks
// among the kinds that the statement's cues allow.
func classify(w *prose.Wording, table model.Table) memory.Kind {
	const shortWords = 16
	switch {
	case w.Opening.Has(prose.Todo):
		return memory.Todo
	case w.Opening.Has(prose.Risk):
		return memory.Risk
	case w.Cues.Has(prose.RootCause):
		return memory.Pitfall
	case w.Cues.Has(prose.Decide):
		return memory.Decision
	case w.Cues.Has(prose.Prefer):
		return memory.Preference
	case w.Opening.Has(prose.Standing | prose.Absolute):
		return memory.Convention
	case w.Cues.Has(prose.Failure) && w.Cues.Has(prose.Cause) && !w.Cues.Has(prose.Moved|prose.Purpose):
		return memory.Pitfall
	case w.Cues.Has(prose.Moved) && !w.Cues.Has(prose.Cause|prose.Fix|prose.Before) && len(w.Words) < shortWords:
		return memory.Decision
	case w.Cues.Has(prose.Todo) && !w.Cues.Has(prose.Now|prose.Before|prose.Condition|prose.Moved):
		return memory.Todo
	}
	kinds := memory.Kinds()
	logits := make([]int32, len(kinds))
	table.Score(signal.WordingKeys(nil, w), logits)
	best := 0
	for i, kind := range kinds {
		if logits[i] > logits[best] && allows(w.Cues, kind) {
			best = i
		}
	}
	return kinds[best]
}

func allows(cues prose.Cue, kind memory.Kind) bool {
	switch kind {
	case memory.Pitfall:
		return cues.Has(prose.Failure|prose.Fix|prose.Risk) || cues.Has(prose.Before) && cues.Has(prose.Negation|prose.Now)
	case memory.Todo:
		return cues.Has(prose.Todo) && !cues.Has(prose.Moved)
	case memory.Convention, memory.Preference:
		return cues.Has(prose.Rule | prose.Need | prose.Habit | prose.Standing)
	}
	return true
}

// Names returns the relative files and the symbols that a text names, each once.
func Names(text string) (files, symbols []string) {
	for _, name := range prose.Read(text).Names {
		if !name.File {
			if !slices.Contains(symbols, name.Text) {
				symbols = append(symbols, name.Text)
			}
		} else if file, inside := anchor.Relative(name.Text, ""); inside && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files, symbols
}
