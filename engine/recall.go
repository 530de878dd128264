package engine

import (
	"cmp"
	"slices"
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
}

// Briefing is text for a model, and the memories in it.
type Briefing = brief.Briefing

// Recall returns what a conversation should know of a project. Its Text is empty if that is nothing.
func (e *Engine) Recall(p Project, o RecallOptions) (Briefing, error) {
	budget := cmp.Or(o.TokenBudget, e.Config.RecallBudget, brief.DefaultTokenBudget)
	if strings.TrimSpace(o.Query) != "" {
		results, err := e.Search(p, o.Query, SearchOptions{Top: o.Top})
		return brief.Notes("", MemoriesOf(results), brief.Options{Project: p.Name, Now: e.Now(), TokenBudget: budget}), err
	}
	memories, shape, err := e.forBriefing(p, budget)
	if err != nil {
		return Briefing{}, err
	}
	shape.Top = o.Top
	return brief.Project(memories, shape), nil
}

// forBriefing gathers what a project's briefing of so many tokens chooses from.
func (e *Engine) forBriefing(p Project, budget int) (memories []*Memory, shape brief.Options, err error) {
	// Notes are not so short that more of one kind than this could fit.
	const tokensPerMemory = 50
	shape = brief.Options{Project: p.Name, Now: e.Now(), TokenBudget: budget, Standing: e.standingNotes()}
	err = e.read(scope{view: p.view()}, func(ix *index.Index) error {
		memories, shape.Partial = e.newest(ix, p.view(), 1+budget/tokensPerMemory)
		return nil
	})
	return memories, shape, err
}

// AboutCode returns the memories of a file or a symbol, and by id a warning for
// those whose code has changed. Those that answer the query, if there is one, come first.
func (e *Engine) AboutCode(p Project, file, symbol, query string) (memories []*Memory, marks map[string]string, err error) {
	if file, err = p.Relative(file); err != nil {
		return nil, nil, err
	}
	placed, err := e.Why(p, Target{File: file, Symbol: symbol})
	if err != nil {
		return nil, nil, err
	}
	marks = map[string]string{}
	for _, note := range placed {
		if _, listed := marks[note.Memory.ID]; !listed {
			memories, marks[note.Memory.ID] = append(memories, note.Memory), note.Drift()
		}
	}
	if strings.TrimSpace(query) == "" {
		return memories, marks, nil
	}
	results, err := e.Search(p, query, SearchOptions{})
	if len(memories) == 0 {
		return MemoriesOf(results), nil, err
	}
	place := func(m *Memory) uint {
		return uint(slices.IndexFunc(results, func(r Result) bool { return r.ID == m.ID })) // Not found is last.
	}
	slices.SortStableFunc(memories, func(a, b *Memory) int { return cmp.Compare(place(a), place(b)) })
	return memories, marks, err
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
func (e *Engine) newest(ix *index.Index, view index.View, perKind int) (memories []*Memory, partial bool) {
	keys := ix.Find(view, index.Pinned, 2*perKind)
	for _, kind := range memory.Kinds() {
		latest := ix.Newest(view, memory.Active, kind, perKind)
		keys, partial = append(keys, latest...), partial || len(latest) >= perKind
	}
	return e.loadCurrent(ix, view, keys), partial
}
