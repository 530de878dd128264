// Package disk reads and writes files so that a crash never leaves half of one.
package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The permissions of private files, and of files in a repository.
const (
	Private fs.FileMode = 0o600
	Public  fs.FileMode = 0o644
)

const tempSuffix = ".claude-mem-tmp"

// Batch writes many files for the price of one sync. Until Commit they are
// hidden temporary files. Two processes must not stage one path at once.
type Batch struct {
	staged  []string
	folders map[string]bool
}

// Stage prepares a file, and its folder if that is missing.
func (b *Batch) Stage(path string, data []byte, mode fs.FileMode) error {
	if folder := filepath.Dir(path); !b.folders[folder] {
		if err := makeFolder(folder, mode); err != nil {
			return Explain(err)
		}
		if b.folders == nil {
			b.folders = map[string]bool{}
		}
		b.folders[folder] = true
	}
	// The file is created exclusively, so a link that stands in its place is never followed.
	create := func() (*os.File, error) { return os.OpenFile(tempName(path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode) }
	f, err := create()
	if errors.Is(err, fs.ErrExist) && os.Remove(tempName(path)) == nil {
		f, err = create()
	}
	if err != nil {
		return Explain(err)
	}
	b.staged = append(b.staged, path)
	_, err = f.Write(data)
	return Explain(errors.Join(err, f.Close()))
}

// Commit makes the staged files durable, then visible.
func (b *Batch) Commit() error {
	defer b.Discard()
	temps := make([]string, len(b.staged))
	for i, path := range b.staged {
		temps[i] = tempName(path)
	}
	if err := syncAll(temps); err != nil {
		return Explain(err)
	}
	done := map[string]bool{}
	for _, path := range b.staged {
		if !done[path] {
			if err := os.Rename(tempName(path), path); err != nil {
				return Explain(err)
			}
		}
		done[path] = true
	}
	b.staged = nil
	SyncFolders(slices.Collect(maps.Keys(b.folders))...)
	return nil
}

// Holds reports whether a temporary file is one that the batch has staged.
func (b *Batch) Holds(temp string) bool {
	return slices.ContainsFunc(b.staged, func(path string) bool { return tempName(path) == temp })
}

// Discard removes whatever is staged.
func (b *Batch) Discard() {
	for _, path := range b.staged {
		_ = os.Remove(tempName(path)) // The next scan of the folder removes what stays.
	}
	*b = Batch{}
}

// Write replaces one file atomically.
func Write(path string, data []byte, mode fs.FileMode) error {
	var b Batch
	defer b.Discard()
	if err := b.Stage(path, data, mode); err != nil {
		return err
	}
	return b.Commit()
}

// Rewrite is Write for a file that the user owns: a symbolic link to it, and its
// permissions, stay. The mode is that of a new file.
func Rewrite(path string, data []byte, mode fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	info, err := os.Stat(path)
	if err != nil {
		return Write(path, data, mode)
	}
	if err := Write(path, data, info.Mode().Perm()); err != nil {
		return err
	}
	return os.Chmod(path, info.Mode().Perm())
}

// Move renames a file, creating its new folder for files of that mode.
func Move(from, to string, mode fs.FileMode) error {
	if err := makeFolder(filepath.Dir(to), mode); err != nil {
		return Explain(err)
	}
	return Explain(os.Rename(from, to))
}

// makeFolder lets whoever may read files of a mode enter the folder.
func makeFolder(path string, mode fs.FileMode) error { return os.MkdirAll(path, mode|mode&0o444>>2) }

// IsLeftover reports whether a name is that of a file which was staged and never committed.
func IsLeftover(name string) bool { return strings.HasSuffix(name, tempSuffix) }

func tempName(path string) string {
	folder, name := filepath.Split(path)
	return folder + "." + name + tempSuffix
}

// SyncFolders makes the renames and removals in folders durable where the system can.
func SyncFolders(paths ...string) {
	_ = syncAll(paths) // Windows and some network file systems cannot sync a folder.
}

// syncEach syncs side by side, so that the file system can join the requests.
func syncEach(paths []string) error {
	const workers = 16
	// Windows syncs only what is open for writing, which elsewhere a folder cannot be.
	mode := os.O_RDONLY
	if runtime.GOOS == "windows" {
		mode = os.O_WRONLY
	}
	var group errgroup.Group
	group.SetLimit(workers)
	for _, path := range paths {
		group.Go(func() error {
			f, err := os.OpenFile(path, mode, 0)
			if err != nil {
				return err
			}
			return errors.Join(f.Sync(), f.Close())
		})
	}
	return group.Wait()
}

// ReadText reads a file that a person's editor saved, whatever its byte order mark.
func ReadText(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	return text, err
}

// Explain adds the next step to an error from a disk that cannot be written.
func Explain(err error) error {
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), errors.Is(err, syscall.EFBIG):
		return fmt.Errorf("%w: the disk is full; free some space and run the command again", err)
	case errors.Is(err, syscall.EROFS), errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%w: the folder is read-only; make it writable and run the command again", err)
	}
	return err
}
