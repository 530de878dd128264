// Package vault lays out the files that are the truth: memories, saved chats and the ledger.
package vault

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"claude-mem/engine/internal/disk"
)

// Vault is the private home folder.
type Vault struct{ Home string }

// Folder is a folder of memories or of chats.
type Folder struct {
	Path    string
	Project string
	// Root is the work tree whose shared memories the folder holds, or "" for a private one.
	Root  string
	Chats bool
}

// SharedDir is the folder of shared memories, relative to a repository's root.
const SharedDir = ".claude-mem/mem"

// Mem is the folder of all private memories.
func (v Vault) Mem() string { return filepath.Join(v.Home, "mem") }

// State is the path of one of the files that record what claude-mem has done.
func (v Vault) State(name string) string { return filepath.Join(v.Home, "state", name) }

// Memories returns where a project's memories go. With a root, they are the
// shared ones of that work tree.
func (v Vault) Memories(project, root string, archived bool) Folder {
	shelf := "active"
	if archived {
		shelf = "archive"
	}
	if root != "" {
		return Folder{Path: filepath.Join(root, SharedDir, shelf), Project: project, Root: root}
	}
	return Folder{Path: filepath.Join(v.Mem(), shelf, project), Project: project}
}

// Chats returns where a project's chats go.
func (v Vault) Chats(project string) Folder {
	return Folder{Path: filepath.Join(v.Home, "chats", project), Project: project, Chats: true}
}

// Shared returns the top folder of a work tree's shared memories, and whether it
// has one. A link is not followed, since a cloned repository could point it
// anywhere, and the private home is never taken for a repository's.
func (v Vault) Shared(project, root string) (Folder, bool) {
	f := Folder{Path: filepath.Join(root, SharedDir), Project: project, Root: root}
	if root == "" {
		return f, false
	}
	top, err := os.Lstat(filepath.Dir(f.Path))
	if err != nil || !top.IsDir() || v.IsHome(filepath.Dir(f.Path)) {
		return f, false
	}
	info, err := os.Lstat(f.Path)
	return f, err == nil && info.IsDir()
}

// IsHome reports whether a folder is the private home, by whatever path.
func (v Vault) IsHome(path string) bool {
	home, homeErr := os.Stat(v.Home)
	other, err := os.Stat(path)
	return homeErr == nil && err == nil && os.SameFile(home, other)
}

// Archived reports whether the memories in a folder are archived by being there.
func (v Vault) Archived(f Folder) bool {
	shelf := v.Memories(f.Project, f.Root, true).Path
	return f.Path == shelf || strings.HasPrefix(f.Path, shelf+string(filepath.Separator))
}

// Projects lists the projects that have a folder in the vault.
func (v Vault) Projects() []string {
	var names []string
	for _, f := range []Folder{v.Memories("", "", false), v.Memories("", "", true), v.Chats("")} {
		entries, _ := os.ReadDir(f.Path) // A folder that cannot be listed has no projects to show.
		for _, entry := range entries {
			if !entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".") {
				names = append(names, entry.Name())
			}
		}
	}
	return names
}

// gitignore keeps all but the memories out of git, should the home lie in a repository.
const gitignore = "# Only memories belong in git. The rest is private or derived.\n/*\n!/mem/\n.*-tmp\n"

// Prepare creates the home if it is missing. The caller holds the lock.
func (v Vault) Prepare() error {
	path := filepath.Join(v.Home, ".gitignore")
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return disk.Write(path, []byte(gitignore), disk.Private)
}

// CheckInside refuses a shared folder that leads out of its repository.
func (f Folder) CheckInside() error {
	for path := f.Path; f.Root != "" && len(path) > len(f.Root); path = filepath.Dir(path) {
		if info, err := os.Lstat(path); err == nil && !info.IsDir() {
			return fmt.Errorf("%s is a link or a file: replace it with a real folder", path)
		}
	}
	return nil
}

// Mode is the permissions of the folder's files.
func (f Folder) Mode() fs.FileMode {
	if f.Root != "" {
		return disk.Public
	}
	return disk.Private
}

// Holds reports whether a folder that was once indexed may still be read: it is
// in this vault, which may have been moved, or it is reached without a link.
func (v Vault) Holds(f Folder) bool {
	if f.Root == "" {
		return strings.HasPrefix(f.Path, v.Home+string(filepath.Separator))
	}
	return f.CheckInside() == nil
}
