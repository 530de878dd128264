package anchor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"claude-mem/engine/core/memory"
)

const (
	openPool = `
// OpenPool connects.
func OpenPool(address string) (*Pool, error) {
	connections := make([]Connection, 0, poolSize)
	deadline := time.Now().Add(dialTimeout)
	return &Pool{connections, deadline}, dial(address)
}
`
	closePool = `
func ClosePool(pool *Pool) error {
	log.Println("closing", len(pool.connections))
	return pool.listener.Close()
}
`
	edit = "connections := make([]Connection, 0, poolSize)\ndeadline := time.Now().Add(dialTimeout)\n" +
		"return &Pool{connections, deadline}, dial(address)"
	poolFile = "-- db/pool.go --\npackage db\n"
	original = poolFile + openPool + closePool
)

var dialPool = strings.ReplaceAll(openPool, "OpenPool", "DialPool")

func TestAnchorsFollowTheCode(t *testing.T) {
	changes := []struct{ name, files, want string }{
		{"untouched", "", "db/pool.go:OpenPool intact"},
		{"reformatted", strings.ReplaceAll(strings.ReplaceAll(original, "\t", "  "), "{\n", "{\r\n"), "db/pool.go:OpenPool intact"},
		{"renamed", poolFile + closePool + dialPool, "db/pool.go:DialPool intact"},
		{"moved", poolFile + closePool + "-- net/open.go --\npackage net\n" + openPool, "net/open.go:OpenPool intact"},
		{"moved and renamed", poolFile + closePool + "-- net/open.go --\npackage net\n" + dialPool, "net/open.go:DialPool intact"},
		{"file renamed", "-- db/pool.go --\n-- store/all.go --\npackage store\n" + openPool + closePool, "store/all.go:OpenPool intact"},
	}
	anchors := []struct {
		name     string
		needsGit bool
		add      func(*repository)
	}{
		{"remembered", false, func(r *repository) { r.remember("", "OpenPool") }},
		{"symbol and edit", false, func(r *repository) { r.digested("db/pool.go", "OpenPool", edit) }},
		{"edit alone", false, func(r *repository) { r.digested("db/pool.go", "", edit) }},
		{"symbol alone", true, func(r *repository) { r.digested("db/pool.go", "db.OpenPool", "") }},
	}
	for _, change := range changes {
		for _, anchor := range anchors {
			for _, git := range []string{"no git", "uncommitted", "committed"} {
				if git == "no git" && anchor.needsGit {
					continue
				}
				t.Run(change.name+", "+anchor.name+", "+git, func(t *testing.T) {
					r := newRepository(t, original)
					if git != "no git" {
						r.commit()
					}
					anchor.add(r)
					r.expect("db/pool.go:OpenPool intact")
					r.write(change.files + "-- README.md --\nChanged.\n")
					if git == "committed" {
						r.commit()
					}
					r.expect(change.want)
				})
			}
		}
	}
}

func TestUnsavedRenameIsFollowed(t *testing.T) {
	r := newRepository(t, original)
	r.remember("db/pool.go", "OpenPool")
	r.unsaved["db/pool.go"] = "package db\n" + strings.Replace(dialPool, "poolSize", "10", 1)
	r.Notice(TextChanged)
	r.expect("db/pool.go:DialPool changed")
	r.add(memory.FromUser, r.Retake(r.Places(&r.memories[0])[0]))
	r.expect("db/pool.go:DialPool intact")
}

func TestDeletedCodeIsNotMistakenForItsTwin(t *testing.T) {
	for name, twin := range map[string]struct {
		beside, elsewhere string
		git               bool
	}{
		"in the file":                 {beside: dialPool},
		"a namesake with other code":  {elsewhere: "-- other/pool.go --\npackage other\n" + strings.ReplaceAll(closePool, "ClosePool", "OpenPool")},
		"a copy, without git":         {elsewhere: "-- other/pool.go --\npackage other\n" + dialPool},
		"a field of that name":        {beside: "type Hooks struct {\n\tOpenPool func()\n}\n"},
		"a copy that was there first": {elsewhere: "-- other/pool.go --\npackage other\n" + openPool, git: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, original+twin.beside+twin.elsewhere)
			if twin.git {
				r.commit()
			}
			r.remember("db/pool.go", "OpenPool")
			r.write(poolFile + closePool + twin.beside)
			r.expect("db/pool.go gone")
		})
	}
}

func TestSwappedNamesFollowTheCode(t *testing.T) {
	r := newRepository(t, original)
	r.remember("db/pool.go", "OpenPool")
	r.write(strings.NewReplacer("OpenPool", "ClosePool", "ClosePool", "OpenPool").Replace(original) + "\n")
	r.expect("db/pool.go:ClosePool intact")
}

func TestRenamedNamesakesKeepTheirOwnMemories(t *testing.T) {
	other := "-- other/pool.go --\npackage other\n" + strings.ReplaceAll(closePool, "ClosePool", "OpenPool")
	r := newRepository(t, original+other)
	r.commit()
	r.remember("db/pool.go", "OpenPool")
	r.unsaved["other/pool.go"] = "package other\n" + strings.ReplaceAll(closePool, "ClosePool", "Drain")
	r.Notice(TextChanged)
	r.write(poolFile + dialPool + closePool)
	r.expect("db/pool.go:DialPool intact")
}

func TestFileAnchors(t *testing.T) {
	moved := "-- db/pool.go --\n-- store/all.go --\npackage store\n" + openPool + closePool
	t.Run("a remembered file is renamed", func(t *testing.T) {
		r := newRepository(t, original)
		r.remember("db/pool.go", "")
		r.expect("db/pool.go intact")
		r.write(moved)
		r.expect("store/all.go intact")
		r.write("-- store/all.go --\n")
		r.expect("gone")
	})
	t.Run("git follows a file without a fingerprint", func(t *testing.T) {
		r := newRepository(t, original)
		r.commit()
		r.digested("db/pool.go", "", "")
		r.write(moved)
		r.expect("store/all.go intact")
		r.commit()
		r.expect("store/all.go intact")
	})
}

func TestLooseAnchors(t *testing.T) {
	r := newRepository(t, original+`
func (a *Reader) Close() {}
func (b *Writer) Close() {}
-- web/pool.go --
package web
import "shop/db"
func run() { db.OpenPool(sql.ParseAddress()) }
`)
	r.commit()
	for _, c := range []struct{ file, symbol, want string }{
		{"pool.go", "OpenPool", "db/pool.go:OpenPool intact"},
		{`work\shop\db\pool.go`, "ClosePool()", "db/pool.go:ClosePool intact"},
		{"", "ClosePool", "db/pool.go:ClosePool intact"},
		{"web/pool.go", "OpenPool", "db/pool.go:OpenPool intact"},
		{"db/pool.go", "Writer.Close", "db/pool.go:Writer.Close intact"},
		{"db/pool.go", "Close", "db/pool.go intact"},
		{"web/pool.go", "ParseAddress", "web/pool.go intact"},
		{"pool.go", "", "intact"},
		{"", "run", "intact"},
		{"", "http.Close", "intact"},
		{"plans/never-committed.md", "", "intact"},
	} {
		r.digested(c.file, c.symbol, "")
		r.expect(c.want)
	}
}

func TestNothingOutsideTheRootIsRead(t *testing.T) {
	outside := newRepository(t, original)
	r := newRepository(t, "-- main.go --\npackage main\n")
	if err := os.Symlink(filepath.Join(outside.root, "db"), filepath.Join(r.root, "link")); err != nil {
		t.Fatal(err)
	}
	relative, _ := filepath.Rel(r.root, filepath.Join(outside.root, "db/pool.go"))
	for _, file := range []string{relative, filepath.Join(outside.root, "db/pool.go"), "link/pool.go"} {
		r.remember(file, "OpenPool")
		m := &r.memories[len(r.memories)-1]
		if place := r.Places(m)[0]; place.File != "" || m.Anchors[0].Fingerprint != "" {
			t.Errorf("%s was read: %+v", file, place)
		}
	}
}

func FuzzAnchor(f *testing.F) {
	f.Add("pool.go", "(*Pool).Open", "=abc de", "c\x00\nR100\x00a\x00b\x00")
	f.Add("../a", "..", "*", "R\x00")
	f.Fuzz(func(t *testing.T, file, symbol, fingerprint, log string) {
		parseLog(log)
		r := newRepository(t, original)
		r.add(memory.FromUser, memory.Anchor{File: file, Symbol: symbol, Fingerprint: fingerprint})
		if place := r.Places(&r.memories[0])[0]; place.File != "" && !strings.EqualFold(place.File, "db/pool.go") {
			t.Errorf("the anchor leads to %q", place.File)
		}
	})
}
