package engine

import (
	"os"
	"time"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/index"
)

// Status is the state of the store, seen from one project.
type Status struct {
	Version string `json:"version"`
	Home    string `json:"home"`
	Index   string `json:"index"`
	ProjectStatus
	// Projects holds every project, this one too.
	Projects []ProjectStatus `json:"projects"`
	// LastDigest is when a digest last found something new.
	LastDigest time.Time `json:"last_digest,omitzero"`
	AutoDigest bool      `json:"auto_digest"`
	// Problems name the files that cannot be used, each with its line, and the hooks that fail.
	Problems []string `json:"problems"`
}

// ProjectStatus counts what a project holds.
type ProjectStatus struct {
	Project
	// Memories counts the current ones, and Kinds the same by kind.
	Memories int                 `json:"memories"`
	Kinds    map[memory.Kind]int `json:"kinds"`
	// History counts the memories that are superseded or done.
	History  int `json:"history"`
	Archived int `json:"archived"`
	Chats    int `json:"chats"`
}

// Status compares every file with the index, and counts.
func (e *Engine) Status(p Project) (Status, error) {
	s := Status{Version: Version, Home: e.Config.Home, Index: e.Config.IndexPath, AutoDigest: e.Config.AutoDigest}
	projects, err := e.Projects(p)
	if err != nil {
		return s, err
	}
	view, err := e.everyView(p, false)
	if err != nil {
		return s, err
	}
	err = e.read(scope{view: view, chats: true, sweep: true}, func(ix *index.Index) error {
		s.ProjectStatus, s.Projects, s.Problems = e.count(ix, p), []ProjectStatus{}, append([]string{}, e.Config.Warnings...)
		for _, other := range projects {
			counted := s.ProjectStatus
			if other.Name != p.Name {
				counted = e.count(ix, other)
			}
			s.Projects = append(s.Projects, counted)
		}
		for _, problem := range ix.Problems(view) {
			s.Problems = append(s.Problems, problem.Message)
		}
		for _, failure := range e.Failures() {
			s.Problems = append(s.Problems, failure.String())
		}
		if _, err := os.Stat(e.vault.Mem()); err != nil && ix.AnyWritten() {
			s.Problems = append(s.Problems, e.errMemMissing().Error())
		}
		return nil
	})
	if info, statErr := os.Stat(e.vault.State(lastDigestName)); statErr == nil {
		s.LastDigest = info.ModTime()
	}
	return s, err
}

// Count counts what one project holds, without a sweep.
func (e *Engine) Count(p Project) (s ProjectStatus, err error) {
	err = e.read(scope{view: index.View{p.scope()}, chats: true}, func(ix *index.Index) error {
		s = e.count(ix, p)
		return nil
	})
	return s, err
}

// count loads only the memories with edges, since the files' word stands for all others.
func (e *Engine) count(ix *index.Index, p Project) ProjectStatus {
	at := p.scope()
	s := ProjectStatus{Project: p, Kinds: ix.CountUnlinked(at, memory.Active), Chats: len(ix.Chats(index.View{at}))}
	for status, total := range map[memory.Status]*int{memory.Archived: &s.Archived, memory.Superseded: &s.History, memory.Done: &s.History} {
		for _, n := range ix.CountUnlinked(at, status) {
			*total += n
		}
	}
	for _, m := range ix.Load(index.View{at}, ix.AllLinked(at), e.linking()) {
		switch {
		case m.FoldedInto != "":
		case m.Status == memory.Active:
			s.Kinds[m.Kind]++
		case m.Status == memory.Archived:
			s.Archived++
		default:
			s.History++
		}
	}
	for _, n := range s.Kinds {
		s.Memories += n
	}
	return s
}

// Reindex builds the index again from the files, and counts. Other processes use
// the old one until the new one is whole.
func (e *Engine) Reindex(p Project) (Status, error) {
	view, err := e.everyView(p, false)
	if err != nil {
		return Status{}, err
	}
	err = e.write(func(w *writer) error {
		w.ix.Check()
		w.ix.Clear()
		w.ix.Mirror(w.vault)
		w.see(scope{view: view, chats: true, sweep: true})
		w.changed = true
		return nil
	})
	if err != nil {
		return Status{}, err
	}
	return e.Status(p)
}
