package engine

import (
	"claude-mem/engine/core/rank"
	"claude-mem/engine/internal/index"
)

// SearchOptions shapes a search.
type SearchOptions struct {
	Filter
	// Top is the most results to return. 0 means rank.DefaultTop.
	Top int
	// AllProjects searches every project but the web project and those switched off.
	AllProjects bool
	// Explain keeps the parts of each score.
	Explain bool
}

// Result is a memory that answers a query.
type Result = rank.Result

// Search returns the memories that answer a query, the best first.
func (e *Engine) Search(p Project, query string, o SearchOptions) (results []Result, err error) {
	view := p.view()
	err = e.read(scope{view: view}, func(ix *index.Index) error {
		candidates := rank.NewIndex(ix.Load(view, ix.MatchMemories(query), e.linking()))
		results, err = rank.Search(candidates, query, rank.Options{Now: e.Now(), Top: o.Top, Filter: o.Filter, Explain: o.Explain})
		return err
	})
	return results, err
}
