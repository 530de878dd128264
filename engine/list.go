package engine

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/rank"
	"claude-mem/engine/internal/index"
)

// Filter narrows a list or a search. Its zero value admits every current memory.
type Filter = rank.Filter

// ListOptions says what List returns.
type ListOptions struct {
	Filter
	// AllProjects lists every project but the web project and those switched off.
	AllProjects bool
	// Top is the most memories to return. 0 means all.
	Top int
}

// List returns a project's memories and the global ones, newest first.
func (e *Engine) List(p Project, o ListOptions) (list []*Memory, err error) {
	view := p.view()
	if o.AllProjects {
		if view, err = e.everyView(p, true); err != nil {
			return nil, err
		}
	}
	err = e.read(scope{view: view, sweep: o.Top == 0}, func(ix *index.Index) error {
		keys, step := ix.All(view, o.Kind), math.MaxInt
		if o.Top > 0 {
			step = 2 * o.Top
		}
		list = []*Memory{}
		for ; len(keys) > 0 && (o.Top == 0 || len(list) < o.Top); step *= 2 {
			n := min(step, len(keys))
			list = append(list, slices.DeleteFunc(ix.Load(view, keys[:n], e.linking()), func(m *Memory) bool { return !o.Admits(m) })...)
			keys = keys[n:]
		}
		return nil
	})
	slices.SortFunc(list, memory.NewestFirst)
	if o.Top > 0 {
		list = list[:min(len(list), o.Top)]
	}
	return list, err
}

// ErrNotFound is the error for an id that no memory or chat has.
var ErrNotFound = errors.New("not found")

// minIDPrefix is the shortest start of an id that stands for it.
const minIDPrefix = 4

// Show returns the memory with an id, or with the only id that starts so. It
// looks in the project first, and then in all others.
func (e *Engine) Show(p Project, id string) (*Memory, error) {
	m, _, err := e.find(p, id)
	return m, err
}

// find also returns the view in which the memory was found.
func (e *Engine) find(p Project, typed string) (m *Memory, view index.View, err error) {
	id := strings.ToLower(strings.Trim(typed, " \t[]#"))
	byID := func(ix *index.Index) error {
		m = e.loadID(ix, view, id)
		return nil
	}
	view = p.view()
	if err = e.read(scope{view: view}, byID); err == nil && m == nil {
		if view, err = e.everyView(p, false); err == nil {
			err = e.read(scope{view: view, sweep: true}, byID)
		}
	}
	if err != nil || m != nil {
		return m, view, err
	}
	var matches []*Memory
	if len(id) >= minIDPrefix {
		err = e.read(scope{view: view}, func(ix *index.Index) error {
			matches = slices.DeleteFunc(ix.Load(view, ix.Named(id), e.linking()), func(m *Memory) bool { return !strings.HasPrefix(m.ID, id) })
			return nil
		})
	}
	switch {
	case err != nil:
		return nil, nil, err
	case len(matches) > 1:
		return nil, nil, fmt.Errorf("%d memories have an id that starts with %q: give more of it", len(matches), typed)
	case len(matches) == 0:
		return nil, nil, fmt.Errorf("memory %q %w: `claude-mem list` and `claude-mem search` show the ids", typed, ErrNotFound)
	}
	return matches[0], view, nil
}

// loadID returns the memory with an id as a view sees it, or nil.
func (e *Engine) loadID(ix *index.Index, view index.View, id string) *Memory {
	var keys []int64
	for _, s := range ix.WithID(id) {
		keys = append(keys, s.Key)
	}
	if found := ix.Load(view, keys, e.linking()); len(found) > 0 {
		return found[0]
	}
	return nil
}

// Anchored returns the current memories of a project that are anchored to any
// file with the base name of one of files, or to any of the symbols, however
// qualified. They are candidates, which a caller checks against the code.
func (e *Engine) Anchored(p Project, files, symbols []string) (found []*Memory, err error) {
	// perLabel keeps a hover quick on a file that has thousands of memories.
	const perLabel = 500
	view := index.View{p.scope()}
	err = e.read(scope{view: view}, func(ix *index.Index) error {
		var keys []int64
		for _, file := range files {
			keys = append(keys, ix.Find(view, index.ByFile(file), perLabel)...)
		}
		for _, symbol := range symbols {
			keys = append(keys, ix.Find(view, index.BySymbol(symbol), perLabel)...)
		}
		found = e.loadCurrent(ix, view, keys)
		return nil
	})
	return found, err
}

// loadCurrent returns the current memories that stand for those with the keys, newest first.
func (e *Engine) loadCurrent(ix *index.Index, view index.View, keys []int64) (current []*Memory) {
	loaded, wanted := ix.LoadByKey(view, keys, e.linking()), map[string]bool{}
	for _, key := range keys {
		if m := loaded[key]; m != nil {
			wanted[cmp.Or(m.FoldedInto, m.ID)] = true
		}
	}
	for _, m := range loaded {
		if wanted[m.ID] && m.Current() {
			current = append(current, m)
		}
	}
	slices.SortFunc(current, memory.NewestFirst)
	return current
}
