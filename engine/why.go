package engine

import (
	"slices"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/anchor"
	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/symbols"
)

type (
	// Place is where an anchor leads in today's code.
	Place = anchor.Place
	// Placed is a memory at one of its places.
	Placed = anchor.Note
	// Glimpse is a memory of a file, with those of its symbols that the file no longer holds.
	Glimpse = anchor.Glimpse
	// State says what has become of the code that a memory is about.
	State = anchor.State
	// Change is a reason for a Workspace to look again.
	Change = anchor.Change
)

// The states of anchored code.
const (
	Intact  = anchor.Intact
	Changed = anchor.Changed
	Gone    = anchor.Gone
)

// The changes that a Workspace can be told of.
const (
	TextChanged     = anchor.TextChanged
	FilesChanged    = anchor.FilesChanged
	MemoriesChanged = anchor.MemoriesChanged
)

// HasGrammars reports whether this build finds definitions with tree-sitter, and not by a heuristic.
func HasGrammars() bool { return symbols.HasGrammars() }

// IsComment reports whether a line, without its indentation, is a comment in a common syntax.
func IsComment(line string) bool { return symbols.IsComment(line) }

// Workspace is a project's code with its memories placed on it. It keeps its
// answers until Notice tells it of a change.
type Workspace struct {
	Project Project
	*anchor.Resolver
}

// Workspace opens a project's code, which the caller must close. An editor
// passes a function that returns its open files, by their path from the root.
func (e *Engine) Workspace(p Project, unsaved func() map[string]string) *Workspace {
	return &Workspace{p, anchor.New(anchor.Options{
		Root: p.Root, Store: anchorStore{e, p}, CacheDir: e.vault.State("compiled"), Unsaved: unsaved,
	})}
}

type anchorStore struct {
	engine  *Engine
	project Project
}

func (s anchorStore) Anchors(visit func(memory.Anchor)) error {
	return s.engine.read(scope{view: index.View{s.project.scope()}}, func(ix *index.Index) error {
		ix.Anchors(s.project.scope(), visit)
		return nil
	})
}

func (s anchorStore) Anchored(files, names []string) ([]*Memory, error) {
	return s.engine.Anchored(s.project, files, names)
}

// Target is a piece of code: a file, lines of it, a symbol in it, or a symbol anywhere.
type Target struct {
	// File is relative to the project's root.
	File, Symbol string
	// FirstLine and LastLine count from 1, and are 0 for none.
	FirstLine, LastLine int
}

// Why returns the memories of a piece of code. Those of a whole file come in
// the order of their lines, and all others best first.
func (e *Engine) Why(p Project, t Target) ([]Placed, error) {
	w := e.Workspace(p, nil)
	defer w.Close()
	return w.Why(t)
}

// Why is Engine.Why under the editor's unsaved text.
func (w *Workspace) Why(t Target) ([]Placed, error) {
	switch {
	case t.Symbol != "":
		return w.OnSymbol(t.File, t.Symbol)
	case t.FirstLine > 0:
		return w.OnLines(t.File, t.FirstLine-1, max(t.FirstLine, t.LastLine)-1)
	}
	placed, err := w.InFile(t.File)
	if err == nil && len(placed) == 0 {
		return w.OfLostFile(t.File)
	}
	placed = anchor.Distinct(placed)
	slices.SortStableFunc(placed, func(a, b Placed) int { return a.Line() - b.Line() })
	return placed, err
}

// Glance returns the memories of a file, best first, quickly enough for a hook:
// it loads no grammar, runs no git and reads no other file. The file's path may be absolute.
func (e *Engine) Glance(p Project, file string) ([]Glimpse, error) {
	file, err := p.Relative(file)
	if err != nil {
		return nil, err
	}
	return anchor.Glance(p.Root, file, anchorStore{e, p})
}

// AnchorAt returns the anchor for a piece of code, as Remember takes it.
func (e *Engine) AnchorAt(p Project, t Target) memory.Anchor {
	if t.FirstLine == 0 {
		return memory.Anchor{File: t.File, Symbol: t.Symbol}
	}
	w := e.Workspace(p, nil)
	defer w.Close()
	return w.TakeLines(t.File, t.FirstLine-1, max(t.FirstLine, t.LastLine)-1)
}

// takeFingerprints completes the anchors that have no fingerprint from the code as it is.
func (e *Engine) takeFingerprints(p Project, anchors []memory.Anchor) {
	w := e.Workspace(p, nil)
	defer w.Close()
	for i, a := range anchors {
		if a.Fingerprint == "" && p.Root != "" {
			anchors[i] = w.Take(a)
		}
	}
}
