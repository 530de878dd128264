package vault

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"claude-mem/engine/core/memory"
)

// ReadMemory reads a memory file, and fills in what follows from where it lies.
// An error starts with the file's path and line.
func (v Vault) ReadMemory(f Folder, file File) (*memory.Memory, error) {
	path := filepath.Join(f.Path, file.Name)
	data, err := readAtMost(path, memory.MaxFileBytes+1)
	if err != nil {
		return nil, err
	}
	m, err := memory.Parse(file.Name, data)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	if m.ID == "" {
		m.ID = IDFromName(f, file.Name)
	}
	if m.Time.IsZero() && len(m.Sources) > 0 {
		m.Time = m.Sources[0].Time
	} else if m.Time.IsZero() {
		m.Time = time.Unix(0, file.Modified).UTC().Truncate(time.Second)
	}
	v.Place(m, f, file.Name)
	return m, nil
}

// Place sets the fields of a memory that depend on its folder. A repository is
// not trusted, so its memories cannot pin themselves or point outside it.
func (v Vault) Place(m *memory.Memory, f Folder, name string) {
	m.Project, m.Path, m.Shared = f.Project, filepath.Join(f.Path, name), m.Shared || f.Root != ""
	if v.Archived(f) {
		m.Status = memory.Archived
	} else if m.Status == memory.Archived && !m.Edited {
		m.Status = memory.Active
	}
	// A shared file has no seal, so the lack of one does not tell of an edit.
	m.Pinned, m.Edited = m.Pinned && f.Root == "", m.Edited && !m.Shared
	m.Anchors = slices.DeleteFunc(m.Anchors, func(a memory.Anchor) bool {
		return a.File != "" && !filepath.IsLocal(filepath.FromSlash(a.File)) || a.File == "" && a.Symbol == ""
	})
}

// IDFromName gives an id to a file that has none of its own.
func IDFromName(f Folder, name string) string {
	if f.Root != "" {
		return memory.NewID("shared file", name)
	}
	return memory.NewID("file", strings.ToLower(f.Project), name)
}

func readAtMost(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return io.ReadAll(io.LimitReader(f, limit))
}
