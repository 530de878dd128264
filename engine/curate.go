package engine

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/redact"
	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/vault"
)

// curate runs a change on the memory with an id, and returns the memory as it is afterwards.
func (e *Engine) curate(p Project, id string, change func(w *writer, view index.View, m *Memory) error) (*Memory, error) {
	m, view, err := e.find(p, id)
	if err != nil {
		return nil, err
	}
	err = e.write(func(w *writer) error {
		w.see(scope{view: view})
		if now := w.loadID(w.ix, view, m.ID); now != nil {
			return change(w, view, now)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return e.Show(p, m.ID)
}

// files returns the files that hold a memory in a view: the private one, the shared one, or both.
func (w *writer) files(view index.View, id string) (files []index.Stored) {
	for _, s := range w.ix.WithID(id) {
		if s = w.current(s); s.Memory != nil && view.Sees(s.Folder.Project, s.Folder.Root) {
			files = append(files, s)
		}
	}
	return files
}

// groupFiles returns the files of a memory and of its restatements, one of which
// would otherwise take its place.
func (w *writer) groupFiles(view index.View, m *Memory) []index.Stored {
	if m.FoldedInto != "" {
		m = cmp.Or(w.loadID(w.ix, view, m.FoldedInto), m)
	}
	files := w.files(view, m.ID)
	for _, r := range m.Restatements {
		files = append(files, w.files(view, r.ID)...)
	}
	return files
}

func (w *writer) reviseAll(files []index.Stored, change func(m *Memory)) error {
	for _, s := range files {
		if err := w.revise(s, change); err != nil {
			return err
		}
	}
	return nil
}

// Pin pins or unpins a memory. A pinned one is in every briefing, and only the user supersedes it.
func (e *Engine) Pin(p Project, id string, pinned bool) (*Memory, error) {
	return e.curate(p, id, func(w *writer, view index.View, m *Memory) error {
		for _, s := range w.files(view, m.ID) {
			var err error
			if s.Folder.Root == "" {
				err = w.revise(s, func(m *Memory) { m.Pinned = pinned })
			} else {
				// A pin is one person's, and a repository's word on it is not trusted.
				err = w.record(vault.Entry{Memory: &vault.MemoryRecord{ID: m.ID, Project: m.Project, Pinned: pinned}})
				w.reread(s.Folder, s.Name)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Edit changes the parts of a memory that the note gives: its text, reason, action,
// context and kind. From then on digest leaves it alone.
func (e *Engine) Edit(p Project, id string, n Note) (*Memory, error) {
	if len(n.Text)+len(n.Reason)+len(n.Action)+len(n.Context) > maxNoteBytes {
		return nil, Usagef("the memory would be over %d KB long: split it into short statements", maxNoteBytes>>10)
	}
	return e.curate(p, id, func(w *writer, view index.View, m *Memory) error {
		return w.reviseAll(w.files(view, m.ID), func(m *Memory) {
			given := func(text, old string) string { return cmp.Or(redact.Text(strings.TrimSpace(text)), old) }
			m.Text, m.Reason = given(n.Text, m.Text), given(n.Reason, m.Reason)
			m.Action, m.Context = given(n.Action, m.Action), given(n.Context, m.Context)
			m.Kind, m.Edited = cmp.Or(n.Kind, m.Kind), true
		})
	})
}

// Archive takes a memory and its restatements out of search, hover and briefings.
func (e *Engine) Archive(p Project, id string) (*Memory, error) {
	return e.curate(p, id, func(w *writer, view index.View, m *Memory) error { return w.archive(w.groupFiles(view, m)) })
}

func (w *writer) archive(files []index.Stored) error {
	for _, s := range files {
		if !w.vault.Archived(s.Folder) {
			if err := w.move(s.Folder, s.Name, w.vault.Memories(s.Folder.Project, s.Folder.Root, true)); err != nil {
				return err
			}
		}
	}
	return nil
}

// ArchiveAll archives a project's current memories and returns them. With a time,
// it takes only those that are not pinned and were last stated before it.
func (e *Engine) ArchiveAll(p Project, before time.Time) (archived []*Memory, err error) {
	view := index.View{p.scope()}
	err = e.write(func(w *writer) error {
		w.see(scope{view: view, sweep: true})
		archived = slices.DeleteFunc(w.loadCurrent(w.ix, view, w.ix.All(view, "")), func(m *Memory) bool {
			restated := slices.ContainsFunc(m.Restatements, func(r memory.Ref) bool { return !r.Time.Before(before) })
			return !before.IsZero() && (m.Pinned || restated || !m.Time.Before(before))
		})
		for _, m := range archived {
			if err := w.archive(w.groupFiles(view, m)); err != nil {
				return err
			}
			if files := w.files(view, m.ID); len(files) > 0 {
				m.Status, m.Path = memory.Archived, files[0].Path()
			}
		}
		return nil
	})
	return archived, err
}

// Restore makes an archived, superseded or done memory current again.
func (e *Engine) Restore(p Project, id string) (*Memory, error) {
	return e.curate(p, id, func(w *writer, view index.View, m *Memory) error {
		for _, s := range w.groupFiles(view, m) {
			if w.vault.Archived(s.Folder) {
				if err := w.move(s.Folder, s.Name, w.vault.Memories(s.Folder.Project, s.Folder.Root, false)); err != nil {
					return err
				}
			}
		}
		if m = w.loadID(w.ix, view, m.ID); m == nil || m.Status == memory.Active {
			return nil
		}
		for _, s := range w.files(view, m.SupersededBy) {
			if i := slices.Index(s.Memory.Replaces, m.ID); i >= 0 {
				if err := w.revise(s, func(next *Memory) { next.Replaces = slices.Delete(next.Replaces, i, i+1) }); err != nil {
					return err
				}
			}
		}
		// It now counts as edited, which inference does not overrule.
		return w.reviseAll(w.files(view, m.ID), func(m *Memory) { m.Status, m.Edited, m.Reviewed = memory.Active, true, true })
	})
}

// Keep records that the user has looked at a memory and wants it.
func (e *Engine) Keep(p Project, id string) (*Memory, error) {
	return e.curate(p, id, func(w *writer, view index.View, m *Memory) error {
		return w.reviseAll(w.files(view, m.ID), func(m *Memory) { m.Reviewed = true })
	})
}

// Supersede settles a conflict: the memory with an id replaces those that contradict it.
func (e *Engine) Supersede(p Project, id string) (*Memory, error) {
	return e.curate(p, id, func(w *writer, view index.View, m *Memory) error {
		return w.reviseAll(w.files(view, m.ID), func(stored *Memory) {
			for _, rival := range m.Conflicts {
				stored.Replaces = append(stored.Replaces, rival.ID)
			}
			stored.Reviewed = true
		})
	})
}

// ToReview returns what waits for the user's word: conflicts, then what digest
// found, the most doubtful first.
func (e *Engine) ToReview(p Project) ([]*Memory, error) {
	list, err := e.List(p, ListOptions{})
	list = slices.DeleteFunc(list, func(m *Memory) bool {
		return len(m.Conflicts) == 0 && (m.Origin != memory.FromDigest || !isDigests(m))
	})
	slices.SortStableFunc(list, func(a, b *Memory) int {
		if len(a.Conflicts) > 0 && len(b.Conflicts) > 0 {
			return 0
		}
		return cmp.Or(cmp.Compare(len(b.Conflicts), len(a.Conflicts)), cmp.Compare(a.Confidence, b.Confidence))
	})
	return list, err
}
