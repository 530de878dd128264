package engine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/disk"
	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/project"
	"claude-mem/engine/internal/vault"
)

// writer is the holder of the store's lock, inside a transaction of the index.
// Files always change before the index does, so after a crash the index is
// only behind, and catches up. A folder must be seen before it is written to.
type writer struct {
	*Engine
	registry *project.Registry
	batch    disk.Batch
	staged   []stagedFile
	touched  map[vault.Folder]bool
	seen     map[seen]bool
	changed  bool
	// changedProjects names those whose memories were written.
	changedProjects map[string]bool
	// syncing is set while the writes are those of a sync, which need no other.
	syncing bool
}

type seen struct {
	index.Scope
	chats, sweep bool
}

type stagedFile struct {
	folder vault.Folder
	parsed
}

func (e *Engine) transact(patience time.Duration, fn func(w *writer) error) error {
	if !e.ix.InMemory() {
		unlock, err := e.vault.Lock(patience)
		if err != nil {
			return err
		}
		defer unlock()
		if e.ix.Replaced() {
			return index.ErrDamaged
		}
	}
	w := &writer{Engine: e, touched: map[vault.Folder]bool{}, seen: map[seen]bool{}, changedProjects: map[string]bool{}}
	defer w.batch.Discard()
	err := e.ix.Write(func() error {
		e.ix.Mirror(e.vault)
		if err := fn(w); err != nil {
			return err
		}
		return w.flush()
	})
	if w.changed && !e.ix.InMemory() {
		e.vault.Touch()
	}
	return err
}

// begin readies a writer that will change more than the index.
func (w *writer) begin() (err error) {
	if w.registry, err = w.loadRegistry(); err != nil {
		return err
	}
	return errors.Join(w.registry.Writable(), w.vault.Prepare())
}

// add stages a new memory's file in a folder.
func (w *writer) add(f vault.Folder, m *Memory) error {
	return w.stageMemory(f, memory.FileName(m), memory.Markdown(m), index.Prepare(m))
}

func (w *writer) stageMemory(f vault.Folder, name string, data []byte, d *index.Doc) error {
	if len(w.staged) == 0 && f.Root == "" {
		// Writing into the place of an unmounted disk would hide the new files once it is back.
		if _, err := os.Stat(w.vault.Mem()); errors.Is(err, os.ErrNotExist) && w.ix.AnyWritten() {
			return w.errMemMissing()
		}
	}
	w.vault.Place(d.Memory, f, name)
	return w.stage(f, data, parsed{file: vault.File{Name: name}, memory: d})
}

func (e *Engine) errMemMissing() error {
	return fmt.Errorf("%s is missing, though memories were written there: bring it back, or create it empty to go on without them", e.vault.Mem())
}

func (w *writer) stage(f vault.Folder, data []byte, p parsed) error {
	if err := f.CheckInside(); err != nil {
		return err
	}
	w.staged, w.touched[f] = append(w.staged, stagedFile{f, p}), true
	return w.batch.Stage(filepath.Join(f.Path, p.file.Name), data, f.Mode())
}

// flush makes what is staged durable, and indexes it.
func (w *writer) flush() error {
	// What was decided on a failing index must not reach the files.
	if err := w.ix.Err(); err != nil {
		return err
	}
	if w.registry != nil {
		if err := w.registry.Save(); err != nil {
			return err
		}
	}
	if err := w.batch.Commit(); err != nil {
		return err
	}
	for _, s := range w.staged {
		if s.file.Stamp = s.folder.Stat(s.file.Name); s.chat != nil {
			w.ix.PutChat(s.folder, s.file, s.chat)
		} else {
			w.ix.PutMemory(s.folder, s.file, s.memory)
		}
	}
	for f := range w.touched {
		if w.changed = true; !f.Chats {
			w.changedProjects[f.Project] = true
		}
		w.ix.SetModified(f, f.Stat("").Modified)
	}
	w.staged = nil
	clear(w.touched)
	return nil
}

// record appends to the ledger.
func (w *writer) record(entries ...vault.Entry) error {
	if err := w.ix.Err(); err != nil || len(entries) == 0 {
		return err
	}
	err := w.vault.Record(entries)
	w.ix.Mirror(w.vault)
	return err
}

// current returns a memory as its file is now. Its Memory is nil if it is gone.
func (w *writer) current(s index.Stored) index.Stored {
	if s.Memory == nil || !s.Stale() {
		return s
	}
	w.reread(s.Folder, s.Name)
	return w.ix.Stored(w.ix.FileKey(s.Folder, s.Name))
}

// revise changes a memory's file, and keeps what the user added to it.
func (w *writer) revise(s index.Stored, change func(m *Memory)) error {
	data, err := w.revised(s, change)
	if err != nil {
		return err
	}
	return w.replace(s.Folder, s.Name, data)
}

// restage is revise for many private files, which then share one sync.
func (w *writer) restage(s index.Stored, change func(m *Memory)) error {
	data, err := w.revised(s, change)
	if err != nil {
		return err
	}
	return w.stageMemory(s.Folder, s.Name, data, index.Prepare(s.Memory))
}

func (w *writer) revised(s index.Stored, change func(m *Memory)) ([]byte, error) {
	old, err := os.ReadFile(s.Path())
	if err != nil {
		return nil, err
	}
	if s.Folder.Root == "" {
		change(s.Memory)
	} else {
		w.changeInRepository(s.Memory, s.Folder.Root, change)
	}
	data, err := memory.Revise(s.Name, old, s.Memory)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", s.Path(), err)
	}
	return data, nil
}

// replace writes a file at once.
func (w *writer) replace(f vault.Folder, name string, data []byte) error {
	if err := errors.Join(w.ix.Err(), f.CheckInside()); err != nil {
		return err
	}
	write := disk.Rewrite
	if f.Root != "" {
		write = disk.Write
	}
	if err := write(filepath.Join(f.Path, name), data, f.Mode()); err != nil {
		return err
	}
	w.touched[f] = true
	w.reread(f, name)
	return nil
}

// move renames a file into another folder, under another name if its own is taken.
func (w *writer) move(from vault.Folder, name string, to vault.Folder) error {
	if err := errors.Join(w.ix.Err(), to.CheckInside()); err != nil {
		return err
	}
	target := name
	for n := 2; to.Stat(target) != (vault.Stamp{}); n++ {
		target = fmt.Sprintf("%s-%d.md", name[:len(name)-len(".md")], n)
	}
	if err := disk.Move(filepath.Join(from.Path, name), filepath.Join(to.Path, target), to.Mode()); err != nil {
		return err
	}
	w.touched[from], w.touched[to] = true, true
	w.drop(from, name)
	w.reread(to, target)
	return nil
}

// remove deletes a file, if it is there.
func (w *writer) remove(f vault.Folder, name string) error {
	if err := errors.Join(w.ix.Err(), f.CheckInside()); err != nil {
		return err
	}
	if err := os.Remove(filepath.Join(f.Path, name)); err != nil && !errors.Is(err, os.ErrNotExist) {
		return disk.Explain(err)
	}
	w.touched[f] = true
	w.drop(f, name)
	return nil
}
