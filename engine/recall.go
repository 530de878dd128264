package engine

import (
	"cmp"
	"strings"

	"claude-mem/engine/core/brief"
	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/index"
)

// RecallOptions shapes a briefing.
type RecallOptions struct {
	// Query asks for the memories that answer it, in place of the project's briefing.
	Query string
	// Top is the most memories to give. 0 means as many as fit, or with a Query as many as a search gives.
	Top int
	// TokenBudget bounds the text. 0 means the setting recall.budget.
	TokenBudget int
	// Known is text that the model already has, whose memories are passed over.
	Known string
}

// Briefing is text for a model, and the memories in it.
type Briefing = brief.Briefing

// Recall returns what a conversation should know of a project. Its Text is empty if that is nothing.
func (e *Engine) Recall(p Project, o RecallOptions) (Briefing, error) {
	shape := brief.Options{Project: p.Name, Now: e.Now(), Top: o.Top, TokenBudget: cmp.Or(o.TokenBudget, e.Config.RecallBudget), Known: o.Known}
	if strings.TrimSpace(o.Query) != "" {
		results, err := e.Search(p, o.Query, SearchOptions{Top: o.Top})
		return brief.Notes("", MemoriesOf(results), shape), err
	}
	// No note is so short that more of one kind than this could fit.
	const tokensPerMemory = 50
	memories, partial, err := e.newest(p.view(), memory.Kinds(), 1+cmp.Or(shape.TokenBudget, brief.DefaultTokenBudget)/tokensPerMemory)
	if err != nil {
		return Briefing{}, err
	}
	shape.Standing, shape.Partial = e.standingNotes(), partial
	return brief.Project(memories, shape), nil
}

// MemoriesOf returns the memories of search results, in their order.
func MemoriesOf(results []Result) []*Memory {
	memories := make([]*Memory, len(results))
	for i, r := range results {
		memories[i] = r.Memory
	}
	return memories
}

// newest loads the pinned memories and the latest of each kind, so that its cost
// does not grow with the store. It reports whether it left any unread.
func (e *Engine) newest(view index.View, kinds []memory.Kind, perKind int) (memories []*Memory, partial bool, err error) {
	err = e.read(scope{view: view}, func(ix *index.Index) error {
		keys := ix.Find(view, index.Pinned, 4*perKind)
		partial = false
		for _, kind := range kinds {
			latest := ix.Newest(view, memory.Active, kind, perKind)
			keys, partial = append(keys, latest...), partial || len(latest) >= perKind
		}
		memories = e.loadCurrent(ix, view, keys)
		return nil
	})
	return memories, partial, err
}
