package engine

import (
	"cmp"
	"crypto/rand"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"claude-mem/engine/core/extract"
	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/redact"
	"claude-mem/engine/internal/index"
)

// maxNoteBytes is far above any statement, and keeps a pasted file out of the store.
const maxNoteBytes = 64 << 10

// Note is a memory as a person or Claude gives it.
type Note struct {
	Text, Reason, Action, Context string
	// Kind is guessed from the text if it is empty.
	Kind memory.Kind
	// Anchors may give files as absolute paths. With none, the code that the text names is taken.
	Anchors []memory.Anchor
	// Replaces is the id of the memory that this one supersedes.
	Replaces    string
	Pin, Global bool
	// Private keeps what a person types in a shared project from the team.
	Private bool
	// Origin defaults to memory.FromUser.
	Origin  memory.Origin
	Sources []memory.Source
}

// Remembered is a stored note, and what storing it did.
type Remembered struct {
	// Memory is the memory that now stands for the note.
	*Memory
	// Outcome is "added", "merged" into a memory that it restates, or "known" word for word.
	Outcome string `json:"outcome"`
	// Redacted counts the secrets that were taken out.
	Redacted int `json:"redacted,omitzero"`
}

// Remember stores a note, through the same redaction and merging as digest.
func (e *Engine) Remember(p Project, n Note) (r Remembered, err error) {
	var old *Memory
	if n.Replaces != "" {
		if old, err = e.Show(p, n.Replaces); err != nil {
			return r, err
		}
		if n.Global = n.Global || old.Project == GlobalProject; !n.Global && old.Project != p.Name || n.Global && old.Project != GlobalProject {
			return r, Usagef("memory %s belongs to project %s: replace it there, with --project %s", old.ID, old.Project, old.Project)
		}
	}
	if n.Global {
		p = Project{Name: GlobalProject}
	}
	m, err := e.draft(p, n, old)
	if err != nil {
		return r, err
	}
	r.Redacted = redact.Memory(m)
	if m.Tidy(); strings.TrimSpace(strings.ReplaceAll(m.Text, redact.Placeholder, "")) == "" {
		return r, Usagef("there is nothing to remember: give a statement that is more than a secret or a <private> span")
	}
	err = e.write(func(w *writer) error {
		if p = w.enter(p); p.Off {
			return p.errOff()
		}
		m.Shared = w.sharesAtOnce(p, n)
		return w.remember(p, m, n.Kind, &r)
	})
	return r, err
}

func (e *Engine) draft(p Project, n Note, old *Memory) (*Memory, error) {
	if size := len(n.Text) + len(n.Reason) + len(n.Action) + len(n.Context); size > maxNoteBytes {
		return nil, Usagef("the memory is %d KB long, and the limit is %d KB: split it into short statements", size>>10, maxNoteBytes>>10)
	}
	if strings.TrimSpace(n.Text) == "" {
		return nil, Usagef("there is nothing to remember: give a statement")
	}
	m := &Memory{
		ID: memory.NewID(rand.Text()), Kind: n.Kind, Status: memory.Active, Origin: cmp.Or(n.Origin, memory.FromUser),
		Text: n.Text, Reason: n.Reason, Action: n.Action, Context: n.Context, Pinned: n.Pin, Sources: n.Sources,
		Time: e.Now().Truncate(time.Millisecond),
	}
	for _, a := range n.Anchors {
		var err error
		if a.File, err = p.Relative(a.File); err != nil {
			return nil, err
		}
		m.Anchors = append(m.Anchors, a)
	}
	if old != nil {
		m.Replaces, m.Kind, m.Pinned = []string{old.ID}, cmp.Or(m.Kind, old.Kind), m.Pinned || old.Pinned
		if len(m.Anchors) == 0 {
			m.Anchors = slices.Clone(old.Anchors)
		}
	}
	if m.Kind == "" {
		m.Kind = extract.Classify(m.Text)
	}
	if len(m.Anchors) == 0 && !n.Global {
		files, symbols := extract.Names(redact.Text(m.Text))
		for _, file := range files {
			m.Anchors = append(m.Anchors, memory.Anchor{File: file})
		}
		for _, symbol := range symbols {
			m.Anchors = append(m.Anchors, memory.Anchor{Symbol: symbol})
		}
	}
	e.takeFingerprints(p, m.Anchors)
	return m, nil
}

// Relative spells a file as an anchor does. A relative path is taken from the project's root.
func (p Project) Relative(file string) (string, error) {
	if file == "" {
		return "", nil
	}
	relative := filepath.Clean(file)
	if filepath.IsAbs(file) && p.Root != "" {
		relative, _ = filepath.Rel(p.Root, file) // On another drive it is "", which is refused below.
		root, rootErr := filepath.EvalSymlinks(p.Root)
		folder, folderErr := filepath.EvalSymlinks(filepath.Dir(file))
		if !filepath.IsLocal(relative) && rootErr == nil && folderErr == nil {
			relative, _ = filepath.Rel(root, filepath.Join(folder, filepath.Base(file)))
		}
	}
	if !filepath.IsLocal(relative) {
		return "", Usagef("%s is outside project %s: give a file inside it", file, p.Name)
	}
	return filepath.ToSlash(relative), nil
}

func (w *writer) remember(p Project, m *Memory, kind memory.Kind, r *Remembered) error {
	view := index.View{p.scope()}
	r.Outcome = "added"
	same := w.ix.Load(view, w.ix.Find(view, index.ByWording(m.Text), -1), w.linking())
	if i := slices.IndexFunc(same, func(old *Memory) bool {
		return old.Status == memory.Active && cmp.Or(kind, old.Kind) == old.Kind && !addsTo(m, old)
	}); i >= 0 {
		r.Memory, r.Outcome = w.standing(view, same[i].ID), "known"
		return nil
	}
	if err := w.addTyped(p, m); err != nil {
		return err
	}
	if err := w.flush(); err != nil {
		return err
	}
	if r.Memory = w.standing(view, m.ID); r.Memory != nil && len(r.Restatements) > 0 {
		r.Outcome = "merged"
	}
	return nil
}

// standing returns the memory that stands for an id: itself, or the one that it is folded into.
func (w *writer) standing(view index.View, id string) *Memory {
	m := w.loadID(w.ix, view, id)
	if m != nil && m.FoldedInto != "" {
		return w.loadID(w.ix, view, m.FoldedInto)
	}
	return m
}

// addsTo reports whether a note says anything that an older memory of the same wording does not.
func addsTo(m, old *Memory) bool {
	differs := func(given, had string) bool { return given != "" && given != had }
	newAnchor := func(a memory.Anchor) bool {
		return !slices.ContainsFunc(old.Anchors, func(had memory.Anchor) bool { return !differs(a.File, had.File) && !differs(a.Symbol, had.Symbol) })
	}
	return m.Pinned && !old.Pinned || m.Shared && !old.Shared ||
		len(m.Replaces) > 0 && !slices.Equal(m.Replaces, old.Replaces) || slices.ContainsFunc(m.Anchors, newAnchor) ||
		differs(m.Reason, old.Reason) || differs(m.Action, old.Action) || differs(m.Context, old.Context)
}

// PairAnchors makes anchors of separate lists: one file goes with every symbol,
// and else each file with the symbol at its place.
func PairAnchors(files, symbols []string) []memory.Anchor {
	anchors := make([]memory.Anchor, max(len(files), len(symbols)))
	for i := range anchors {
		if i < len(symbols) {
			anchors[i].Symbol = strings.TrimSpace(symbols[i])
		}
		if i < len(files) || len(files) == 1 {
			anchors[i].File = files[min(i, len(files)-1)]
		}
	}
	return anchors
}
