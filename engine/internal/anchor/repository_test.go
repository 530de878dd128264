package anchor

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"claude-mem/engine/core/memory"
)

// repository is a folder of code with memories, and a resolver over both.
type repository struct {
	*Resolver
	t        *testing.T
	root     string
	memories []memory.Memory
	unsaved  map[string]string
}

// compiled is shared by all tests, so that tree-sitter is compiled once.
var compiled string

func TestMain(m *testing.M) {
	compiled, _ = os.MkdirTemp("", "grammars")
	defer os.RemoveAll(compiled)
	m.Run()
}

func newRepository(t *testing.T, files string) *repository {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	r := &repository{t: t, root: t.TempDir(), unsaved: map[string]string{}}
	r.Resolver = New(Options{Root: r.root, Store: r, CacheDir: compiled, Unsaved: func() map[string]string { return r.unsaved }})
	t.Cleanup(r.Close)
	r.write(files)
	return r
}

func (r *repository) Anchors(visit func(memory.Anchor)) error {
	for _, m := range r.memories {
		for _, a := range m.Anchors {
			visit(a)
		}
	}
	return nil
}

// Anchored gives no more than it must, so that a question left unasked fails a test.
func (r *repository) Anchored(files, names []string) (found []*memory.Memory, err error) {
	for _, m := range r.memories {
		asked := false
		for _, a := range m.Anchors {
			for _, file := range files {
				asked = asked || a.File == file
			}
			for _, name := range names {
				asked = asked || strings.HasSuffix("."+a.Symbol, "."+name)
			}
		}
		if asked {
			found = append(found, &m)
		}
	}
	return found, nil
}

// write saves the files of a txtar archive, and deletes those that are empty.
func (r *repository) write(files string) {
	r.t.Helper()
	for _, file := range txtar.Parse([]byte(files)).Files {
		path := filepath.Join(r.root, file.Name)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if err == nil && len(file.Data) == 0 {
			err = os.Remove(path)
		} else if err == nil {
			err = os.WriteFile(path, file.Data, 0o600)
		}
		if err != nil {
			r.t.Fatal(err)
		}
	}
	r.Notice(FilesChanged)
}

func (r *repository) commit() {
	r.t.Helper()
	for _, arguments := range [][]string{{"init", "-q"}, {"add", "-A"}, {"-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Change"}} {
		if out, err := exec.Command("git", append([]string{"-C", r.root}, arguments...)...).CombinedOutput(); err != nil {
			r.t.Fatalf("git %v: %v: %s", arguments, err, out)
		}
	}
	r.Notice(FilesChanged)
}

func (r *repository) add(origin memory.Origin, anchors ...memory.Anchor) {
	r.memories = append(r.memories, memory.Memory{ID: fmt.Sprint(len(r.memories)), Origin: origin, Anchors: anchors})
	r.Notice(MemoriesChanged)
}

func (r *repository) remember(file, symbol string) {
	r.add(memory.FromUser, r.Take(memory.Anchor{File: file, Symbol: symbol}))
}

func (r *repository) digested(file, symbol, edit string) {
	r.add(memory.FromDigest, memory.Anchor{File: file, Symbol: symbol, Fingerprint: memory.Fingerprint(edit)})
}

// expect checks where the last memory leads, as "file:definition state", and
// that exactly that file shows it there.
func (r *repository) expect(want string) {
	r.t.Helper()
	describe := func(p Place) string {
		if p.Definition != nil {
			return fmt.Sprint(p.File, ":", p.Definition.Qualified(), " ", p.State)
		}
		return strings.TrimSpace(fmt.Sprint(p.File, " ", p.State))
	}
	m := &r.memories[len(r.memories)-1]
	place := r.Places(m)[0]
	if got := describe(place); got != want {
		r.t.Errorf("%+v leads to %q, want %q", m.Anchors[0], got, want)
	}
	for _, file := range r.tree.files() {
		notes, err := r.InFile(file)
		shown := ""
		for _, note := range notes {
			if note.Memory.ID == m.ID {
				shown += describe(note.Place)
			}
		}
		if err != nil || (shown == want) != (file == place.File) || shown != "" && shown != want {
			r.t.Errorf("%s shows %q (%v), and the memory belongs at %q", file, shown, err, want)
		}
	}
}
