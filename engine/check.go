package engine

import (
	"fmt"
	"slices"

	"claude-mem/engine/internal/index"
)

// Drifted is a memory with those of its places that are changed or gone.
type Drifted struct {
	Memory *Memory
	Places []Place
}

// Check returns a project's current memories whose code is changed or gone,
// newest first, and counts those that are about code at all.
func (e *Engine) Check(p Project) (drifted []Drifted, checked int, err error) {
	if p.Root == "" {
		return nil, 0, fmt.Errorf("project %s has no folder on this machine: run `claude-mem project set %s` in its repository", p.Name, p.Name)
	}
	memories, err := e.List(p, ListOptions{})
	w := e.Workspace(p, nil)
	defer w.Close()
	for _, m := range memories {
		if m.Project != p.Name || len(m.Anchors) == 0 {
			continue
		}
		checked++
		if places := w.Drifted(m); len(places) > 0 {
			drifted = append(drifted, Drifted{m, places})
		}
	}
	return drifted, checked, err
}

// Accept records that a memory still holds for the code as it is now: its
// anchors are taken again, and those whose code is gone are dropped.
func (e *Engine) Accept(p Project, id string) (*Memory, error) {
	m, err := e.Show(p, id)
	if err != nil {
		return nil, err
	}
	if m.Project != p.Name || p.Root == "" {
		return nil, Usagef("memory %s belongs to project %s: accept it in that project's folder", m.ID, m.Project)
	}
	code := e.Workspace(p, nil)
	defer code.Close()
	return e.curate(p, m.ID, func(w *writer, view index.View, m *Memory) error {
		return w.reviseAll(w.groupFiles(view, m), func(m *Memory) {
			places := code.Places(m)
			m.Anchors = nil
			for _, place := range places {
				if a := code.Retake(place); place.State != Gone && !slices.Contains(m.Anchors, a) {
					m.Anchors = append(m.Anchors, a)
				}
			}
		})
	})
}
