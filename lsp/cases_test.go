package lsp

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// say writes a conversation of one message from the user.
func (w *world) say(chat, date, text string) {
	w.t.Helper()
	record, err := json.Marshal(object{
		"type": "user", "sessionId": chat, "uuid": chat, "cwd": w.root, "timestamp": date + "T12:00:00Z",
		"message": object{"role": "user", "content": text},
	})
	check(w.t, err)
	w.write(filepath.Join(w.Dir, ".claude", "projects", "shop", chat+".jsonl"), string(record)+"\n")
}

func TestAmendedDecisionIsOnlyHistory(t *testing.T) {
	w := newWorld(t, shop)
	w.say("first", "2026-03-02", "We decided to cap `db.OpenPool` at 10 connections, because the database is small.")
	w.say("second", "2026-04-07", "We decided to cap `db.OpenPool` at 25 connections instead of 10, because the database has grown.")
	e := w.connect()
	e.command("digest", object{})
	e.hasLenses("db/pool.go", "2 1 decision")
	current, replaced, _ := strings.Cut(e.hover("db/pool.go", 2, 6).Get("contents.value").Str, "**Replaces**")
	holds(t, current, "2026-04-0", "25 connections")
	holds(t, replaced, "at 10 connections")
}

func TestSecretsNeverReachAHover(t *testing.T) {
	w := newWorld(t, shop)
	e := w.connect()
	e.command("remember", object{
		"text": "The pool dials postgres://app:" + "tulip7harbor@db.example/shop.", "uri": e.uri("db/pool.go"), "range": span(2, 0, 2, 0),
	})
	if hover := e.hover("db/pool.go", 2, 6).Raw; !strings.Contains(hover, "The pool dials") || strings.Contains(hover, "tulip7harbor") {
		t.Errorf("the hover is %s", hover)
	}
}

func TestWorktreesAndSubfoldersShareMemories(t *testing.T) {
	w := newWorld(t, shop)
	w.Run(w.root, "git", "add", "-A")
	w.Run(w.root, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Add the pool")
	w.Run(w.root, "git", "worktree", "add", "-q", "../shop-fix")
	w.remember("db/pool.go:OpenPool", "The pool holds ten connections.")
	e := w.connect(filepath.Join(w.root, "db"), filepath.Join(w.Dir, "shop-fix"), w.repository("b/shop", shop))
	e.hovers("db/pool.go", 2, 6, "ten connections")
	e.hovers("../shop-fix/db/pool.go", 2, 6, "ten connections")
	e.hovers("../b/shop/db/pool.go", 2, 6)
}

func TestHoverOutlivesTheTranscriptAndTheIndex(t *testing.T) {
	w := newWorld(t, shop)
	w.say("first", "2026-03-02", "We decided to cap `db.OpenPool` at 10 connections, because the database is small.")
	w.cli("digest")
	check(t, os.RemoveAll(filepath.Join(w.Dir, ".claude")))
	index, err := filepath.Glob(filepath.Join(w.Dir, ".claude-mem", "index.db*"))
	check(t, err)
	for _, file := range index {
		check(t, os.Remove(file))
	}
	w.connect().hovers("db/pool.go", 2, 6, "10 connections", "[conversation](file://")
}

func TestSearchTakesWhateverIsTyped(t *testing.T) {
	w := newWorld(t, shop)
	w.cli("remember", "缓存过期时间改为九十秒因为loadPrices太慢")
	w.cli("remember", "The rate-limit of pkg/queue won't change before 2031-04-09.")
	e := w.connect()
	for _, query := range []string{"缓存", "过期时间", "loadPrices", "load prices", "rate-limit", "pkg/queue", "2031-04-09", "won't"} {
		if found := e.command("search", query); len(found.Array()) != 1 {
			t.Errorf("%q finds %s", query, found)
		}
	}
	for _, query := range []string{`ab"cd`, "(x", "AND", "*", ""} {
		if found := e.command("search", query); !found.IsArray() {
			t.Errorf("%q finds %s", query, found)
		}
	}
}
