package anchor

import (
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"claude-mem/engine/internal/symbols"
)

const (
	// maxFileBytes leaves out data and generated bundles: only their existence counts.
	maxFileBytes = 4 << 20
	// maxHeldBytes bounds the text that is kept after it was read.
	maxHeldBytes = 6 << 20
	// maxWalked bounds the listing of a folder outside git, which may be a whole home.
	maxWalked = 20_000
)

// tree is the repository as it is now: the files on disk, under the editor's unsaved text.
type tree struct {
	// root is nil if the folder cannot be opened, and then holds no files.
	root    *os.Root
	history *history
	parser  *symbols.Parser
	unsaved map[string]*source
	// entries holds what is known of each file that was looked at.
	entries   map[string]*entry
	heldBytes int
	// listed is nil until all files are needed.
	listed []string
}

type entry struct {
	stamp  stamp
	source *source
	// keys stay empty for a link, whose definitions would otherwise seem to exist twice.
	keys []uint32
}

// stamp changes when a file does. It is zero for what is not a regular file.
type stamp struct{ size, modified int64 }

func newTree(folder string, history *history, parser *symbols.Parser) *tree {
	t := &tree{history: history, parser: parser, entries: map[string]*entry{}}
	if root, err := os.OpenRoot(folder); err == nil {
		t.root = root
	}
	return t
}

func (t *tree) close() {
	t.parser.Close()
	if t.root != nil {
		_ = t.root.Close() // Nothing was written.
	}
}

// setUnsaved replaces the editor's text, and reports whether any of it differs.
func (t *tree) setUnsaved(texts map[string]string) bool {
	unsaved := make(map[string]*source, len(texts))
	for file, text := range texts {
		if unsaved[file] = t.unsaved[file]; unsaved[file] == nil || unsaved[file].text != text {
			unsaved[file] = newSource(file, text, t.parser)
		}
	}
	changed := !maps.Equal(unsaved, t.unsaved)
	t.unsaved = unsaved
	return changed
}

// refresh forgets the files that have changed on disk, and reports whether there were any.
func (t *tree) refresh() (changed bool) {
	for file, e := range t.entries {
		if now := t.stat(file); now != e.stamp {
			t.entries[file], changed = &entry{stamp: now}, true
		}
	}
	if before := t.listed; before != nil {
		t.listed = nil
		changed = !slices.Equal(before, t.files()) || changed
	}
	return changed
}

func (t *tree) stat(file string) stamp {
	if t.root == nil {
		return stamp{}
	}
	info, err := t.root.Stat(file)
	if err != nil || !info.Mode().IsRegular() {
		return stamp{}
	}
	return stamp{info.Size() + 1, info.ModTime().UnixNano()}
}

func (t *tree) entry(file string) *entry {
	e := t.entries[file]
	if e == nil {
		e = &entry{stamp: t.stat(file)}
		t.entries[file] = e
	}
	return e
}

func (t *tree) exists(file string) bool {
	return t.unsaved[file] != nil || t.entry(file).stamp != stamp{}
}

func (t *tree) isFolder(file string) bool {
	if t.root == nil {
		return false
	}
	info, err := t.root.Stat(file)
	return err == nil && info.IsDir()
}

// source returns a file, or nil if there is none.
func (t *tree) source(file string) *source {
	if s := t.unsaved[file]; s != nil {
		return s
	}
	e := t.entry(file)
	if e.source == nil && t.exists(file) {
		if t.heldBytes > maxHeldBytes {
			for _, other := range t.entries {
				other.source = nil
			}
			t.heldBytes = 0
		}
		e.source = t.read(file, e)
		t.heldBytes += len(e.source.text)
	}
	return e.source
}

// read gives a file that is too large or unreadable no text.
func (t *tree) read(file string, e *entry) *source {
	var data []byte
	if e.stamp.size <= maxFileBytes {
		data, _ = t.root.ReadFile(file)
	}
	return newSource(file, strings.TrimPrefix(string(data), "\ufeff"), t.parser)
}

// keys returns a file's search keys without holding on to its text.
func (t *tree) keys(file string) []uint32 {
	if s := t.unsaved[file]; s != nil {
		return s.searchKeys()
	}
	e := t.entry(file)
	if e.keys == nil && t.exists(file) {
		e.keys = []uint32{}
		if info, err := t.root.Lstat(file); err == nil && info.Mode().IsRegular() {
			e.keys = t.read(file, e).searchKeys()
		}
	}
	return e.keys
}

// search returns the files of code, and those open in the editor, whose keys pass a test.
func (t *tree) search(test func(keys []uint32) bool) []string {
	var found []string
	for _, file := range t.files() {
		if t.unsaved[file] == nil && symbols.Family(file) != "" && test(t.keys(file)) {
			found = append(found, file)
		}
	}
	for file := range t.unsaved {
		if test(t.keys(file)) {
			found = append(found, file)
		}
	}
	slices.Sort(found)
	return found
}

// files lists the repository's own files: not what git ignores, nor dependencies.
// It may name a file that has been deleted.
func (t *tree) files() []string {
	if t.listed == nil {
		files, inGit := t.history.files()
		if !inGit {
			files = t.walk()
		}
		t.listed = slices.DeleteFunc(append([]string{}, files...), func(file string) bool {
			return strings.Contains("/"+file, "/node_modules/") || strings.HasPrefix(file, "vendor/")
		})
	}
	return t.listed
}

func (t *tree) walk() (files []string) {
	if t.root == nil {
		return nil
	}
	walked := 0
	// An unreadable folder is passed over, so the walk has no error to return.
	_ = fs.WalkDir(t.root.FS(), ".", func(file string, d fs.DirEntry, err error) error {
		switch walked++; {
		case walked > maxWalked:
			return fs.SkipAll
		case err != nil || file == ".":
		case !d.IsDir():
			files = append(files, file)
		case strings.HasPrefix(d.Name(), ".") || slices.Contains([]string{"node_modules", "venv", "target", "dist"}, d.Name()):
			return fs.SkipDir
		}
		return nil
	})
	return files
}
