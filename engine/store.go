package engine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/vault"
)

// How long a call waits for another process that is writing.
const (
	writePatience = 2 * time.Minute
	readPatience  = 3 * time.Second
	hurryPatience = 30 * time.Millisecond
)

// scope is what a call is about to look at, and so what has to be fresh.
type scope struct {
	view index.View
	// chats includes the folders of saved chats.
	chats bool
	// sweep compares every file with the index, however large its folder.
	sweep bool
}

var errStale = errors.New("the index is behind the files")

// read runs fn on an index that agrees with the files, and checks whatever fn
// loaded against its file. It may run fn more than once.
func (e *Engine) read(s scope, fn func(ix *index.Index) error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.ix == nil && e.hasNothing(s.view) {
		ix, err := index.Create("", 0)
		if err != nil {
			return err
		}
		defer ix.Close()
		return ix.Read(func() error { return fn(ix) })
	}
	return e.healing(false, func() error { return e.readFresh(s, fn) })
}

// hasNothing spares a user who only looks from getting a home folder.
func (e *Engine) hasNothing(view index.View) bool {
	_, err := os.Stat(e.Config.Home)
	return errors.Is(err, os.ErrNotExist) && !slices.ContainsFunc(view, func(s index.Scope) bool {
		_, shares := e.vault.Shared(s.Project, s.Root)
		return shares
	})
}

func (e *Engine) readFresh(s scope, fn func(ix *index.Index) error) error {
	const attempts = 4
	for attempt := 1; ; attempt++ {
		var stale []index.Row
		err := e.ix.Read(func() error {
			if attempt == 1 && (e.ix.LedgerOffset() != e.vault.LedgerSize() || len(e.changedFolders(s)) > 0) {
				return errStale
			}
			if !e.options.Hurry {
				for _, problem := range e.ix.Problems(s.view) {
					e.warn(problem.Message)
				}
			}
			err := fn(e.ix)
			if !s.sweep {
				stale = slices.DeleteFunc(slices.Clone(e.ix.Loaded()), func(r index.Row) bool { return !r.Stale() })
			}
			if len(stale) > 0 && attempt < attempts {
				return errStale
			}
			return err
		})
		if !errors.Is(err, errStale) {
			return err
		}
		if err := e.catchUp(s, stale); err != nil {
			return err
		}
	}
}

// catchUp brings the index up to date for a reader. Where that would mean waiting,
// the reader goes on without the stale rows; where the index cannot be written,
// with one in memory.
func (e *Engine) catchUp(s scope, stale []index.Row) error {
	err := e.transact(e.patience(), func(w *writer) error {
		w.see(s)
		for _, r := range stale {
			w.reread(r.Folder, r.Name)
		}
		return nil
	})
	switch {
	case err == nil, errors.Is(err, index.ErrDamaged), e.ix.InMemory():
		return err
	case errors.Is(err, vault.ErrBusy), e.options.Hurry:
		e.ix.Hide(stale)
		return nil
	}
	if err := e.useMemory(err); err != nil {
		return err
	}
	return e.catchUp(s, nil)
}

// write runs fn as the store's only writer. It may run fn twice, if the index
// turns out to be damaged.
func (e *Engine) write(fn func(w *writer) error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.ix != nil && e.ix.InMemory() {
		e.closeIndex()
	}
	return e.healing(true, func() error {
		return e.transact(e.writePatience(), func(w *writer) error {
			if err := w.begin(); err != nil {
				return err
			}
			if err := fn(w); err != nil {
				return err
			}
			defer w.noteUnsent()
			return w.refreshCopies()
		})
	})
}

func (e *Engine) writePatience() time.Duration {
	if e.options.Hurry {
		return hurryPatience
	}
	return writePatience
}

func (e *Engine) patience() time.Duration {
	if e.options.Hurry {
		return hurryPatience
	}
	return readPatience
}

// healing runs fn on the index, and once more on a new one if that is damaged.
// The new one fills from the files as calls need them.
func (e *Engine) healing(writing bool, fn func() error) error {
	if e.ix != nil && e.ix.Replaced() {
		e.closeIndex()
	}
	var err error
	if e.ix == nil {
		e.ix, err = index.Open(e.Config.IndexPath, e.patience())
	}
	if err == nil {
		if err = fn(); !errors.Is(err, index.ErrDamaged) {
			return err
		}
	}
	if errors.Is(err, index.ErrDamaged) || errors.Is(err, index.ErrForeign) && e.ownsIndexName() {
		err = e.replaceIndex(writing)
	}
	if errors.Is(err, index.ErrForeign) {
		return fmt.Errorf("%w: point CLAUDE_MEM_DB_PATH at a new file or at a folder", err)
	}
	if err != nil && !writing && !e.options.Hurry {
		err = e.useMemory(err)
	}
	if err != nil {
		return err
	}
	return fn()
}

// ownsIndexName reports whether whatever is at the index's path is ours to replace.
func (e *Engine) ownsIndexName() bool {
	return e.Config.IndexPath == filepath.Join(e.Config.Home, "index.db")
}

func (e *Engine) replaceIndex(writing bool) error {
	path, patience := e.Config.IndexPath, e.patience()
	if writing {
		patience = e.writePatience()
	}
	unlock, err := e.vault.Lock(patience)
	if err != nil {
		return err
	}
	defer unlock()
	// Another process may have replaced it while this one waited.
	knownBad := e.ix != nil && !e.ix.Replaced()
	e.closeIndex()
	if !knownBad {
		if e.ix, err = index.Open(path, e.patience()); err == nil {
			return nil
		}
	}
	if info, statErr := os.Stat(path); statErr == nil && info.Size() > 0 {
		if !e.ownsIndexName() && !index.IsOurs(path) {
			return fmt.Errorf("%s is not an index of claude-mem: delete it, or point CLAUDE_MEM_DB_PATH at a new file", path)
		}
		e.warn("the index at " + path + " was damaged or outdated, and is being rebuilt from the memory files")
	}
	if err := e.vault.Prepare(); err != nil {
		return err
	}
	e.ix, err = index.Create(path, e.patience())
	return err
}

func (e *Engine) useMemory(cause error) (err error) {
	e.closeIndex()
	e.warn(cause.Error() + " (reading the memory files directly for now)")
	e.ix, err = index.Create("", 0)
	return err
}

func (e *Engine) closeIndex() {
	if e.ix != nil {
		e.ix.Close()
		e.ix = nil
	}
}
