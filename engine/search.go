package engine

import (
	"context"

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
	// Offline leaves the embeddings endpoint alone. An engine in a hurry always does.
	Offline bool
}

// Result is a memory that answers a query.
type Result = rank.Result

// ChatResult is a chat that answers a query, with its best passage.
type ChatResult = rank.ChatResult

func (e *Engine) ranking(o SearchOptions) rank.Options {
	return rank.Options{Now: e.Now(), Top: o.Top, Filter: o.Filter, Explain: o.Explain}
}

func (e *Engine) searchView(p Project, o SearchOptions) (index.View, error) {
	if o.AllProjects {
		return e.everyView(p, true)
	}
	return p.view(), nil
}

// Search returns the memories that answer a query, the best first, and none when
// none answers it well. If embeddings are set up and fail, it warns and goes by the words.
func (e *Engine) Search(p Project, query string, o SearchOptions) (results []Result, err error) {
	view, err := e.searchView(p, o)
	if err != nil {
		return nil, err
	}
	var meaning []float32
	if !o.Offline {
		meaning = e.meaningOf(context.Background(), p, query)
	}
	err = e.read(scope{view: view}, func(ix *index.Index) (err error) {
		options := e.ranking(o)
		if meaning != nil && !ix.Fits(e.EmbeddingModel(), meaning) {
			e.warn(errOtherModel.Error() + "; searching by words alone")
		} else if meaning != nil {
			options.Neighbours = ix.Nearest(view, e.EmbeddingModel(), meaning)
		}
		results, err = rank.Search(ix.Source(view, e.linking()), query, options)
		return err
	})
	return results, err
}

// SearchChats returns the saved chats that answer a query, the best first. Of the filter, only Since applies.
func (e *Engine) SearchChats(p Project, query string, o SearchOptions) (results []ChatResult, err error) {
	view, err := e.searchView(p, o)
	if err != nil {
		return nil, err
	}
	err = e.read(scope{view: view, chats: true}, func(ix *index.Index) (err error) {
		results, err = rank.SearchChats(ix.ChatSource(view), query, e.ranking(o))
		return err
	})
	return results, err
}

// Relevant returns at most top memories that clearly bear on a prompt, and for
// most prompts none. It never uses the network.
func (e *Engine) Relevant(p Project, prompt string, top int) (results []Result, err error) {
	view := p.view()
	err = e.read(scope{view: view}, func(ix *index.Index) (err error) {
		results, err = rank.Relevant(ix.Source(view, e.linking()), prompt, e.ranking(SearchOptions{Top: top}))
		return err
	})
	return results, err
}
