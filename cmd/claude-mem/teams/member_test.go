//go:build e2e && unix

package teams

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"claude-mem/cmd/testenv"
	"claude-mem/engine/core/memory"
)

// database is one team's own database.
type database struct {
	*testenv.Postgres
	name string
}

func newDatabase(server *testenv.Postgres, name string) database {
	server.SQL("postgres", "CREATE DATABASE "+name)
	return database{server, name}
}

func (d database) sql(sql string) string { return d.SQL(d.name, sql) }
func (d database) url() string           { return d.URL("postgres", d.name) }

// everything is all the text that the database holds.
func (d database) everything() string {
	return d.sql("SELECT m::text FROM claude_mem.memories m UNION ALL SELECT p::text FROM claude_mem.projects p")
}

// member is one person: a home, and a repository in it.
type member struct {
	*testenv.Home
	t            testing.TB
	binary, repo string
}

// newMember syncs only when told to.
func newMember(t testing.TB, name, project string) *member {
	m := &member{Home: testenv.NewHome(t), t: t, binary: testenv.Binary(t)}
	m.Env = append(m.Env, "GIT_AUTHOR_NAME="+name)
	m.repo = filepath.Join(m.Dir, project)
	m.Run(m.Dir, "git", "init", "-q", project)
	m.run("config", "set", "team.auto_sync", "false")
	return m
}

func (d database) join(t testing.TB, name string) *member {
	m := newMember(t, name, "shop")
	m.run("init", "--team", d.url())
	return m
}

func check(t testing.TB, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

func (m *member) run(args ...string) string {
	m.t.Helper()
	return m.Run(m.repo, m.binary, args...)
}

// try returns both streams.
func (m *member) try(args ...string) (string, error) {
	out, err := m.Command(m.repo, m.binary, args...).CombinedOutput()
	return string(out), err
}

func (m *member) refuses(words string, args ...string) string {
	m.t.Helper()
	out, err := m.try(args...)
	if err == nil {
		m.t.Fatalf("%q succeeded: %s", args, out)
	}
	has(m.t, out, words)
	return out
}

func decode[T any](m *member, args ...string) (value T) {
	m.t.Helper()
	check(m.t, json.Unmarshal([]byte(m.run(append(args, "--json")...)), &value))
	return value
}

func (m *member) remember(text string, flags ...string) string {
	m.t.Helper()
	return decode[memory.Memory](m, append([]string{"remember", text}, flags...)...).ID
}

func (m *member) show(id string) memory.Memory {
	m.t.Helper()
	return decode[memory.Memory](m, "show", id)
}

// say digests a chat in which the user says one thing.
func (m *member) say(chat, text string) {
	line, err := json.Marshal(map[string]any{"type": "user", "sessionId": chat, "uuid": chat + "-1", "cwd": m.repo,
		"timestamp": "2026-03-01T10:00:00Z", "message": map[string]any{"role": "user", "content": text}})
	check(m.t, err)
	path := filepath.Join(m.Dir, chat+".jsonl")
	check(m.t, os.WriteFile(path, append(line, '\n'), 0o600))
	m.run("digest", path)
}

// swap edits a file by hand.
func (m *member) swap(path, old, with string) {
	data, err := os.ReadFile(path)
	check(m.t, err)
	has(m.t, string(data), old)
	check(m.t, os.WriteFile(path, []byte(strings.Replace(string(data), old, with, 1)), 0o600))
}

// stored is the bytes of every file in the store.
func (m *member) stored() string {
	var all strings.Builder
	check(m.t, filepath.WalkDir(filepath.Join(m.Dir, ".claude-mem"), func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		fmt.Fprintf(&all, "%s\n%s\n", path, data)
		return err
	}))
	return all.String()
}

func syncAll(members ...*member) {
	for _, m := range members {
		m.t.Helper()
		m.run("sync")
	}
}

func has(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%.3000s", part, text)
		}
	}
}

func lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if at := strings.Index(text, part); at >= 0 {
			t.Fatalf("%q is in %q", part, text[max(at-200, 0):min(at+200, len(text))])
		}
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("this never happened: " + what)
		}
	}
}
