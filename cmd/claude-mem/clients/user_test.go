//go:build e2e

package clients

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"claude-mem/cmd/testenv"
)

const apiKey = "sk-ant-dummy"

// user has claude-mem and Claude Code in a scratch home.
type user struct {
	*testenv.Home
	t              *testing.T
	binary, claude string
	model          *model
}

func newUser(t *testing.T) *user {
	u := &user{t: t, binary: testenv.Binary(t), claude: testenv.Tool(t, "claude"), model: &model{}}
	u.Home = testenv.NewHome(t, u.binary)
	api := httptest.NewServer(u.model)
	t.Cleanup(api.Close)
	// As a proxy the stand-in refuses everything, so nothing leaves the machine.
	u.Env = append(u.Env, "ANTHROPIC_API_KEY="+apiKey, "ANTHROPIC_BASE_URL="+api.URL, "HTTPS_PROXY="+api.URL, "NO_PROXY=127.0.0.1",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "TMPDIR="+t.TempDir())
	t.Cleanup(u.awaitDetachedJobs)
	return u
}

// awaitDetachedJobs checks that nothing stays running, and keeps a job from writing into a home that is being removed.
func (u *user) awaitDetachedJobs() {
	u.await("the detached digests to end", func() bool {
		processes, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		return !slices.ContainsFunc(processes, func(path string) bool {
			command, _ := os.ReadFile(path) // The process may have ended.
			return strings.HasPrefix(string(command), u.binary+"\x00hook\x00") && strings.Contains(string(command), u.Dir)
		})
	})
}

func (u *user) write(path, text string) {
	u.t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		u.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		u.t.Fatal(err)
	}
}

func (u *user) repository(name string) string {
	dir := filepath.Join(u.Dir, name)
	u.write(filepath.Join(dir, "pool.go"), "package db\n\nfunc OpenPool() {}\n")
	u.Run(dir, "git", "init", "--quiet")
	return dir
}

func (u *user) mem(dir string, args ...string) string {
	u.t.Helper()
	return u.Run(dir, u.binary, args...)
}

// talk runs a conversation of one prompt, and returns the requests that the model got.
func (u *user) talk(dir, prompt string, flags []string, script ...step) []string {
	u.t.Helper()
	u.model.play(script...)
	u.Run(dir, u.claude, append([]string{"-p", prompt, "--allowedTools", "mcp__claude-mem,mcp__plugin_mem_mem"}, flags...)...)
	heard := u.model.heard()
	if len(heard) == 0 {
		u.t.Fatal("the model got no request")
	}
	return heard
}

func (u *user) await(what string, holds func() bool) {
	u.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			u.t.Fatalf("timed out waiting for %s", what)
		}
	}
}

func (u *user) awaitMemory(dir, words string) {
	u.t.Helper()
	u.await("a memory of "+words, func() bool { return strings.Contains(u.mem(dir, "list", "--json"), words) })
}

func expect(t *testing.T, text string, times int, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if got := strings.Count(text, part); got != times {
			t.Errorf("%q occurs %d times, and should occur %d times, in:\n%s", part, got, times, text[max(0, len(text)-6000):])
		}
	}
}

func last(requests []string) string { return requests[len(requests)-1] }
