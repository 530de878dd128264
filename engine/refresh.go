package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/vault"
)

const (
	// smallFolder is the number of files that can be compared with the index on
	// every call, in about a millisecond. An edit in place does not change its
	// folder's time, so in a larger folder it shows when the memory is next
	// loaded or the store is swept.
	smallFolder = 1000
	// hurryFiles is the most changed files that a hook reads again.
	hurryFiles = 200
)

// changedFolders returns the folders of a scope that differ from the index.
func (e *Engine) changedFolders(s scope) (changed []vault.Folder) {
	for _, at := range s.view {
		known := slices.DeleteFunc(e.ix.Folders(at.Project), func(f index.Folder) bool {
			return f.Root != "" && f.Root != at.Root || f.Chats && !s.chats
		})
		tops := []vault.Folder{e.vault.Memories(at.Project, "", false), e.vault.Memories(at.Project, "", true)}
		if s.chats {
			tops = append(tops, e.vault.Chats(at.Project))
		}
		shared, shares := e.vault.Shared(at.Project, at.Root)
		if shares {
			tops = append(tops, shared)
		}
		for _, top := range tops {
			if !slices.ContainsFunc(known, func(f index.Folder) bool { return f.Path == top.Path }) {
				known = append(known, index.Folder{Folder: top})
			}
		}
		for _, f := range known {
			if e.hasChanged(f, s.sweep) {
				changed = append(changed, f.Folder)
			}
		}
	}
	return changed
}

func (e *Engine) hasChanged(f index.Folder, sweep bool) bool {
	if !e.vault.Holds(f.Folder) {
		return f.Count > 0 || f.Modified != 0
	}
	if f.Stat("").Modified != f.Modified {
		return true
	}
	if f.Modified == 0 || !sweep && (e.options.Hurry || f.Count > smallFolder) {
		return false
	}
	listing, err := f.List()
	return err != nil || listing.Sum() != f.Sum
}

// see makes the index agree with a scope's files.
func (w *writer) see(s scope) {
	s.view = slices.DeleteFunc(slices.Clone(s.view), func(at index.Scope) bool {
		key := seen{at, s.chats, s.sweep}
		repeated := w.seen[key]
		w.seen[key] = true
		return repeated
	})
	scanned := map[string]bool{}
	for queue := w.changedFolders(s); len(queue) > 0; queue = queue[1:] {
		if f := queue[0]; !scanned[f.Path] {
			scanned[f.Path] = true
			queue = append(queue, w.scan(f)...)
		}
	}
	for _, at := range s.view {
		if at.Root != "" && scanned[tombstones(at.Root).Path] {
			w.obeyTombstones(at)
		}
		if !s.chats && w.ix.AwaitsChats(at.Project) {
			w.see(scope{view: index.View{at}, chats: true})
		}
	}
}

// scan reads a folder's changed files, and returns the folders in it that are new.
func (w *writer) scan(f vault.Folder) []vault.Folder {
	var listing vault.Listing
	var modified int64
	if w.vault.Holds(f) {
		var err error
		modified = f.Stat("").Modified
		if listing, err = f.List(); err != nil {
			w.warn(fmt.Sprintf("%v: its files are passed over until it can be read", err))
			return nil
		}
	}
	known := w.ix.FilesIn(f)
	changed := slices.DeleteFunc(listing.Files, func(file vault.File) bool {
		same := known[file.Name].File == file
		delete(known, file.Name)
		return same
	})
	if w.options.Hurry && len(changed)+len(known) > hurryFiles {
		return nil
	}
	for name := range known {
		w.drop(f, name)
	}
	// Shorter names go first, so that "x copy.md" and not "x.md" is taken for the copy.
	slices.SortFunc(changed, func(a, b vault.File) int { return compareNames(a.Name, b.Name) })
	w.indexFiles(f, changed)
	if !w.ix.InMemory() {
		for _, path := range listing.Leftovers {
			if !w.batch.Holds(path) {
				_ = os.Remove(path) // It is hidden, and the next scan tries again.
			}
		}
	}
	w.ix.SetModified(f, modified)
	folders := w.ix.Folders(f.Project)
	return slices.DeleteFunc(listing.Folders, func(sub vault.Folder) bool {
		return slices.ContainsFunc(folders, func(k index.Folder) bool { return k.Path == sub.Path && k.Modified != 0 })
	})
}

func compareNames(a, b string) int {
	if len(a) != len(b) {
		return len(a) - len(b)
	}
	return strings.Compare(a, b)
}

// reread indexes one file as it now is.
func (w *writer) reread(f vault.Folder, name string) {
	if stamp := f.Stat(name); stamp == (vault.Stamp{}) {
		w.drop(f, name)
	} else {
		w.indexFiles(f, []vault.File{{Name: name, Stamp: stamp}})
	}
}

func (w *writer) drop(f vault.Folder, name string) {
	w.changed = true
	w.ix.Drop(f, name)
}

// parsed is a file that is ready for the index.
type parsed struct {
	file   vault.File
	memory *index.Doc
	chat   *index.ChatDoc
	err    error
}

// indexFiles parses files on all cores and indexes them in order.
func (w *writer) indexFiles(f vault.Folder, files []vault.File) {
	for p := range inOrder(files, func(file vault.File, emit func(parsed) bool) { emit(w.parse(f, file)) }) {
		w.drop(f, p.file.Name)
		switch {
		case p.err != nil:
			w.ix.PutProblem(f, p.file, p.err.Error())
		case p.chat != nil:
			w.ix.PutChat(f, p.file, p.chat)
		default:
			w.indexMemory(f, p.file, p.memory)
		}
	}
}

func (e *Engine) parse(f vault.Folder, file vault.File) parsed {
	if f.Chats {
		chat, err := vault.ReadChat(filepath.Join(f.Path, file.Name))
		if err != nil {
			return parsed{file: file, err: err}
		}
		return parsed{file: file, chat: index.PrepareChat(chat)}
	}
	m, err := e.vault.ReadMemory(f, file)
	if err != nil {
		return parsed{file: file, err: err}
	}
	return parsed{file: file, memory: index.Prepare(m)}
}

func (w *writer) indexMemory(f vault.Folder, file vault.File, d *index.Doc) {
	m := d.Memory
	for _, other := range w.ix.WithID(m.ID) {
		if other.Folder.Root != f.Root || other.Folder.Project != f.Project {
			continue
		}
		if other.Folder.Stat(other.Name) == (vault.Stamp{}) {
			w.drop(other.Folder, other.Name)
			continue
		}
		// A person copied a file to start a new memory from it.
		m.ID = vault.IDFromName(f, file.Name)
		d = index.Prepare(m)
	}
	record := w.ix.MemoryRecord(m.ID)
	if record.Forgotten {
		problem := fmt.Sprintf("%s:1: this memory was forgotten, so it stays hidden: delete the file, or give it another id to bring it back", m.Path)
		w.ix.PutProblem(f, file, problem)
		return
	}
	m.Pinned = m.Pinned || f.Root != "" && record.Pinned
	w.ix.PutMemory(f, file, d)
}
