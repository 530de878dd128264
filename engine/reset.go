package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claude-mem/engine/internal/disk"
	"claude-mem/engine/internal/index"
)

const (
	trashPrefix = "trash-"
	// unfinishedTrash collects what a reset moves, and is dated only at the end, so
	// that a reset which is cut short and run again leaves one folder.
	unfinishedTrash = "trash.unfinished"
	trashedIndex    = "index.db"
)

// Reset moves the memories, chats, state and index to a dated trash folder, which
// it returns; "" if there was nothing. Settings, memory.md, shared memories and
// other programs' files stay. Reports that are files of ours are emptied.
func (e *Engine) Reset() (trash string, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.closeIndex()
	err = e.locked(func() error {
		e.emptyReports()
		trash, err = e.moveToTrash()
		return err
	})
	return trash, err
}

// UndoReset brings back what the latest reset moved, and returns that folder's path.
// Whatever was stored since goes to a trash folder of its own, which it also returns.
func (e *Engine) UndoReset() (from, trash string, err error) {
	if from, trash, err = e.swapWithTrash(); err != nil {
		return from, trash, err
	}
	return from, trash, e.write(func(w *writer) error {
		for _, entry := range w.registry.Projects {
			w.refreshReports(entry)
		}
		return nil
	})
}

func (e *Engine) swapWithTrash() (from, trash string, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.closeIndex()
	err = e.locked(func() error {
		entries, err := os.ReadDir(e.Config.Home)
		if err != nil {
			return err
		}
		entries = slices.DeleteFunc(entries, func(d fs.DirEntry) bool { return !strings.HasPrefix(d.Name(), trashPrefix+"2") })
		if len(entries) == 0 {
			return fmt.Errorf("there is no reset to undo: %s has no trash folder", e.Config.Home)
		}
		from = filepath.Join(e.Config.Home, entries[len(entries)-1].Name())
		if trash, err = e.moveToTrash(); err != nil {
			return err
		}
		if err := moveStore(from, e.Config.Home); err != nil {
			return err
		}
		// The index is rebuilt from the files, and the folder goes only if it is empty.
		_ = index.Remove(filepath.Join(from, trashedIndex))
		_ = os.Remove(filepath.Join(from, "state"))
		_ = os.Remove(from)
		return nil
	})
	return from, trash, err
}

func (e *Engine) moveToTrash() (string, error) {
	defer e.vault.Touch()
	unfinished := filepath.Join(e.Config.Home, unfinishedTrash)
	if !e.ownsIndexName() && index.IsOurs(e.Config.IndexPath) {
		// It may lie on another disk, and holds nothing that the files do not.
		if err := index.Remove(e.Config.IndexPath); err != nil {
			return "", disk.Explain(err)
		}
	}
	// The database goes first: one that stayed without its log would be damaged.
	for _, name := range slices.Backward(index.Files(trashedIndex)) {
		if err := moveIfThere(name, e.Config.Home, unfinished); err != nil {
			return "", err
		}
	}
	if err := moveStore(e.Config.Home, unfinished); err != nil {
		return "", err
	}
	if _, err := os.Stat(unfinished); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	trash := filepath.Join(e.Config.Home, trashPrefix+e.Now().Format("2006-01-02-150405.000"))
	return trash, disk.Move(unfinished, trash, disk.Private)
}

// moveStore moves the state before the files, so that a crash in between never
// leaves a ledger that takes the missing memories for deleted ones.
func moveStore(from, to string) error {
	var names []string
	state, _ := os.ReadDir(filepath.Join(from, "state")) // Without the folder there is no state to move.
	for _, entry := range state {
		if !strings.HasSuffix(entry.Name(), "lock") && entry.Name() != "changed" {
			names = append(names, filepath.Join("state", entry.Name()))
		}
	}
	for _, name := range append(names, "chats", rawFolder, "mem") {
		if err := moveIfThere(name, from, to); err != nil {
			return err
		}
	}
	return nil
}

func moveIfThere(name, from, to string) error {
	source, target := filepath.Join(from, name), filepath.Join(to, name)
	info, err := os.Lstat(source)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if _, taken := os.Lstat(target); err != nil || taken != nil || !info.IsDir() {
		return disk.Move(source, target, disk.Private)
	}
	// More was stored between a reset that was cut short and this one.
	entries, err := os.ReadDir(source)
	for _, entry := range entries {
		err = errors.Join(err, moveIfThere(entry.Name(), source, target))
	}
	return errors.Join(err, os.Remove(source))
}
