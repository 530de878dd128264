// Package anchor resolves the anchors of memories against today's code.
//
// An anchor is evidence, not an address: its file may have been renamed, its
// symbol renamed or moved, and any part of it may be missing. Where the
// evidence fits two definitions, the anchor attaches to neither. Nothing
// outside the repository's root is read, whatever an anchor says.
package anchor

import (
	"sync"
	"sync/atomic"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/symbols"
)

// Store supplies the memories of one project.
type Store interface {
	// Anchors visits the anchors of all memories.
	Anchors(visit func(memory.Anchor)) error
	// Anchored returns at least the current memories that are anchored to one
	// of the files, as the anchors spell them, or to a symbol with one of the names.
	Anchored(files, names []string) ([]*memory.Memory, error)
}

// Options are the surroundings of a Resolver.
type Options struct {
	// Root is the repository's folder.
	Root  string
	Store Store
	// CacheDir keeps compiled grammars between runs. It may be empty.
	CacheDir string
	// Unsaved returns the text of each file that is open in an editor. It may be nil.
	Unsaved func() map[string]string
}

// Change is a reason why earlier answers may no longer hold.
type Change uint32

// The changes that a Resolver can be told of.
const (
	TextChanged Change = 1 << iota
	FilesChanged
	MemoriesChanged
)

// Resolver answers which memories belong to which code. It keeps its answers
// until it is told of a change, and is safe for concurrent use.
type Resolver struct {
	options Options
	changes atomic.Uint32

	mutex   sync.Mutex
	tree    *tree
	history *history
	catalog *catalog
	// views holds the notes of each file that was asked for.
	views map[string][]Note
	// homes holds the files that each spelling in an anchor may mean today.
	homes map[string][]string
	// spellings is the inverse of homes, for the files that anchors do not spell as they are.
	spellings map[string][]string
	// donors holds, for each file, the old versions that its definitions may come from, and departures what those defined.
	donors     map[string][]version
	departures map[version][]departure
	// olds holds the donors whose wording was needed.
	olds map[version]*source
}

// New returns a resolver that has read nothing yet.
func New(options Options) *Resolver { return &Resolver{options: options} }

// Notice records a change. It never waits, so an editor may call it on every keystroke.
func (r *Resolver) Notice(change Change) { r.changes.Or(uint32(change)) }

// Rest frees the parser, which is large and quick to load again, and keeps the answers.
func (r *Resolver) Rest() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.tree != nil {
		r.tree.parser.Close()
		r.history.heldFile, r.history.held, r.history.parsed = "", nil, nil
		clear(r.olds)
	}
}

// Close frees all that the resolver holds. It can be used again afterwards.
func (r *Resolver) Close() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.tree != nil {
		r.tree.close()
	}
	r.tree, r.history, r.catalog, r.views, r.homes, r.spellings = nil, nil, nil, nil, nil, nil
	r.donors, r.departures, r.olds = nil, nil, nil
}

// begin takes the lock, applies the changes noticed since the last call, and
// returns the function that unlocks.
func (r *Resolver) begin() (end func()) {
	r.mutex.Lock()
	changes := Change(r.changes.Swap(0))
	if r.tree == nil {
		r.history = &history{root: r.options.Root}
		r.tree = newTree(r.options.Root, r.history, &symbols.Parser{CacheDir: r.options.CacheDir})
		changes = TextChanged | FilesChanged | MemoriesChanged
	}
	var edited, moved bool
	if changes&FilesChanged != 0 {
		moved = r.history.refresh()
		moved = r.tree.refresh() || moved
	}
	if changes&TextChanged != 0 && r.options.Unsaved != nil {
		edited = r.tree.setUnsaved(r.options.Unsaved())
	}
	if changes&MemoriesChanged != 0 {
		r.catalog, moved = nil, true
	}
	if moved {
		r.homes, r.spellings = map[string][]string{}, nil
		r.donors, r.departures, r.olds = map[string][]version{}, map[version][]departure{}, map[version]*source{}
	}
	if moved || edited {
		r.views = map[string][]Note{}
	}
	return r.mutex.Unlock
}
