package engine_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"

	"claude-mem/engine"
	"claude-mem/engine/core/memory"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func openIn(t *testing.T, home string) *engine.Engine {
	e := must(engine.Open(engine.Options{Getenv: func(name string) string { return map[string]string{"HOME": home}[name] }}))
	t.Cleanup(e.Close)
	return e
}

func writeAll(t *testing.T, files map[string]string) {
	for path, text := range files {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestImportFindsTheOtherToolsAndChangesNeither(t *testing.T) {
	home := t.TempDir()
	shop, path := filepath.Join(home, "shop"), filepath.Join(home, ".claude-mem", "claude-mem.db")
	slug := regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(shop, "-")
	writeAll(t, map[string]string{
		path: "", filepath.Join(shop, "go.mod"): "",
		filepath.Join(home, ".claude/projects", slug, "memory/ci.md"): "The build runs on two cores.",
		filepath.Join(home, ".claude/projects/-gone/memory/x.md"):     "Nobody knows where this belongs.",
	})
	db := must(sqlite3.Open(path))
	err := db.Exec(`PRAGMA journal_mode=wal;
		CREATE TABLE observations(id INTEGER PRIMARY KEY, project, type, title, subtitle, narrative, facts, files_modified, created_at, created_at_epoch);
		INSERT INTO observations VALUES
			(1, 'shop', 'bugfix', 'Pool starved', 'It held one connection.', 'Checkout queued behind it.', '["Ten is enough"]', '["` + shop + `/db/pool.go", "/etc/hosts"]', '2026-04-30T09:12:00Z', 0),
			(2, 'shop', 'change', 'Bumped the version', NULL, NULL, NULL, NULL, '2026-04-30T09:13:00Z', 0),
			(3, 'blog', 'decision', 'Posts are Markdown', NULL, NULL, NULL, NULL, '2026-04-30T09:14:00Z', 0)`)
	if err != nil || db.Close() != nil {
		t.Fatal(err)
	}
	before, e := must(os.ReadFile(path)), openIn(t, home)
	if r := must(e.Import(must(e.Project(shop, "")), engine.ImportOptions{})); r.Imported != 4 || r.Archived != 1 || r.Projects["blog"] != 1 || len(r.Problems) != 1 {
		t.Errorf("got %+v", r)
	}
	p := must(e.Project(shop, ""))
	list := must(e.List(p, engine.ListOptions{}))
	if len(list) != 2 || list[1].Kind != memory.Pitfall || len(list[1].Anchors) != 1 || list[1].Anchors[0].File != "db/pool.go" || !strings.Contains(list[1].Context, "Ten is enough") {
		t.Errorf("got %+v", list)
	}
	if r := must(e.Import(p, engine.ImportOptions{})); r.Imported+r.Updated != 0 {
		t.Errorf("the second import gave %+v", r)
	}
	if left := must(filepath.Glob(path + "-*")); len(left) > 0 || !bytes.Equal(before, must(os.ReadFile(path))) {
		t.Errorf("the database changed, or gained %q", left)
	}
}

func TestPostedSummaryLeavesOutPrivateProjects(t *testing.T) {
	var posted []byte
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { posted = must(io.ReadAll(r.Body)) }))
	defer receiver.Close()
	home := t.TempDir()
	must(openIn(t, home).Set("summary.webhook", receiver.URL))
	e := openIn(t, home)
	for name, text := range map[string]string{"shop": "Tell <!channel> about refunds.", "web": "A diary entry.", "side": "A side job."} {
		must(e.Remember(engine.Project{Name: name}, engine.Note{Text: text}))
	}
	side := must(e.SwitchProject(engine.Project{Name: "side"}, false))
	since := time.Now().Add(-time.Hour)
	if err := e.PostSummary(t.Context(), must(e.Summarize(side, since, true))); err != nil {
		t.Fatal(err)
	}
	if got := string(posted); !strings.Contains(got, "about refunds") || regexp.MustCompile(`diary|side|<!`).MatchString(got) {
		t.Errorf("posted %s", got)
	}
	if err := e.PostSummary(t.Context(), must(e.Summarize(side, since, false))); err == nil {
		t.Error("a project that is off was posted")
	}
}
