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

// classify trusts a statement that says what it is, and otherwise the model.
func classify(w *prose.Wording, table model.Table) memory.Kind {
	switch {
	case w.Opening.Has(prose.Todo):
		return memory.Todo
	case w.Opening.Has(prose.Risk):
		return memory.Risk
	case w.Cues.Has(prose.RootCause):
		return memory.Pitfall
	case w.Cues.Has(prose.Decide):
		return memory.Decision
	case w.Cues.Has(prose.Prefer) && w.Cues.Has(prose.Speaker):
		return memory.Preference
	case w.Opening.Has(prose.Standing | prose.Rule):
		return memory.Convention
	}
	kinds := memory.Kinds()
	logits := make([]int32, len(kinds))
	table.Score(signal.WordingKeys(nil, w), logits)
	return kinds[slices.Index(logits, slices.Max(logits))]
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
