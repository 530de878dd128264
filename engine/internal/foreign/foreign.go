// Package foreign reads, and never changes, memories that were kept elsewhere:
// Claude Code's auto memory, the database of the other tool named claude-mem, and
// memory files in a folder or a zip.
package foreign

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/transcript"
)

// Item is a memory from elsewhere, not yet redacted.
type Item struct {
	Memory *memory.Memory
	// Project is the name that the source gave, if any.
	Project string
	// File is the memory's own file, if it came as one.
	File []byte
	Name string
}

// The limits on a folder or a zip. A memory file is about 1 KB.
const (
	maxFiles      = 500_000
	maxTotalBytes = 1 << 30
)

// Read reads a database, a zip, a Markdown file or a folder of them. What cannot
// be read inside it becomes a problem.
func Read(source string) (items []Item, problems []string, err error) {
	f, err := os.Open(source)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read %s (%w): check the path", source, errors.Unwrap(err))
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, nil, err
	}
	var head [16]byte
	_, _ = f.ReadAt(head[:], 0) // A folder or a short file leaves zeros, which match nothing.
	switch {
	case info.IsDir():
		return readFiles(os.DirFS(source), ".", source)
	case string(head[:]) == "SQLite format 3\x00":
		items, err = readObservations(source)
		return items, nil, err
	case transcript.IsZip(head[:]):
		archive, err := zip.NewReader(f, info.Size())
		if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
			return nil, nil, fmt.Errorf("%s is a damaged zip (%w): download it again", source, err)
		}
		return readFiles(archive, ".", source)
	case isMarkdown(source):
		return readFiles(os.DirFS(filepath.Dir(source)), filepath.Base(source), filepath.Dir(source))
	}
	return nil, nil, fmt.Errorf("%s holds no memories: import takes .md files, a folder or zip of them, or claude-mem.db; for a transcript or a chat export, run `claude-mem digest %[1]s`", source)
}

func isMarkdown(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

func readFiles(files fs.FS, top, shown string) (items []Item, problems []string, err error) {
	total := 0
	err = fs.WalkDir(files, top, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != top && (entry.Name() == ".git" || entry.Name() == "node_modules" || entry.Name() == "__MACOSX"):
			return fs.SkipDir
		case !entry.Type().IsRegular() || !isMarkdown(name):
			return nil
		}
		data, modified, err := readFile(files, name)
		if total += len(data); total > maxTotalBytes || len(items) > maxFiles {
			return fmt.Errorf("it holds over %d files or %d GB of Markdown: import it in parts", maxFiles, maxTotalBytes>>30)
		}
		if err != nil {
			problems = append(problems, fmt.Sprintf("%s: %v", filepath.Join(shown, name), err))
			return nil
		}
		found, err := parseFile(name, data, modified)
		if items = append(items, found...); err != nil {
			problems = append(problems, fmt.Sprintf("%s:%v", filepath.Join(shown, name), err))
		}
		return nil
	})
	if err != nil {
		return nil, nil, fmt.Errorf("cannot import %s: %w", shown, err)
	}
	return items, problems, nil
}

func readFile(files fs.FS, name string) ([]byte, fs.FileInfo, error) {
	f, err := files.Open(name)
	if err != nil {
		return nil, nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, nil, err
	}
	data, err := io.ReadAll(io.LimitReader(f, memory.MaxFileBytes+1))
	return data, info, err
}
