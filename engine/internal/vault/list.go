package vault

import (
	"errors"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"claude-mem/engine/internal/disk"
)

// Stamp tells one version of a file from another without reading it.
type Stamp struct{ Modified, Size int64 }

// File is a Markdown file in a folder.
type File struct {
	Name string
	Stamp
}

// Listing is what a folder holds.
type Listing struct {
	Files   []File
	Folders []Folder
	// Leftovers are the paths of files that a killed process had staged.
	Leftovers []string
}

// Stat returns the stamp of a file in the folder, or of the folder for "". It is
// zero for what is missing, and for a link in a repository.
func (f Folder) Stat(name string) Stamp {
	stat := os.Stat
	if f.Root != "" {
		stat = os.Lstat
	}
	info, err := stat(filepath.Join(f.Path, name))
	if err != nil || info.IsDir() != (name == "") || name != "" && !info.Mode().IsRegular() {
		return Stamp{}
	}
	return stampOf(info)
}

// stampOf is never zero, even for an empty file dated 1970.
func stampOf(info fs.FileInfo) Stamp { return Stamp{info.ModTime().UnixNano() | 1, info.Size()} }

// List reads the folder. A missing one is empty.
func (f Folder) List() (Listing, error) {
	var l Listing
	if f.Stat("") == (Stamp{}) {
		return l, nil
	}
	dir, err := os.Open(f.Path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return l, nil
	}
	if err != nil {
		return l, err
	}
	defer func() { _ = dir.Close() }()
	infos, err := dir.Readdir(-1)
	for _, info := range infos {
		switch name := info.Name(); {
		case disk.IsLeftover(name):
			l.Leftovers = append(l.Leftovers, filepath.Join(f.Path, name))
		case strings.HasPrefix(name, "."):
		case info.IsDir():
			sub := f
			sub.Path = filepath.Join(f.Path, name)
			l.Folders = append(l.Folders, sub)
		case !strings.EqualFold(filepath.Ext(name), ".md"):
		case info.Mode().IsRegular():
			l.Files = append(l.Files, File{name, stampOf(info)})
		default:
			if stamp := f.Stat(name); stamp != (Stamp{}) {
				l.Files = append(l.Files, File{name, stamp})
			}
		}
	}
	return l, err
}

// Sum hashes a file's name and stamp. A folder's sum is those of its files added
// up, so it can be kept current one file at a time.
func (f File) Sum() int64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(f.Name))
	sum := (h.Sum64() ^ uint64(f.Modified)) * 0x9e3779b97f4a7c15
	return int64((sum ^ sum>>32 ^ uint64(f.Size)) * 0x9e3779b97f4a7c15)
}

// Sum is the sum of all the listed files.
func (l Listing) Sum() (sum int64) {
	for _, f := range l.Files {
		sum += f.Sum()
	}
	return sum
}
