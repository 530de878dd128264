package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"claude-mem": main}) }

// TestScripts runs testdata/*.txtar, each with $HOME in its own $WORK.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Vars = append(env.Vars, "HOME="+home, "STORE="+filepath.Join(home, ".claude-mem"), "TZ=UTC", "GIT_CONFIG_NOSYSTEM=1",
				"GIT_AUTHOR_NAME=tester", "GIT_AUTHOR_EMAIL=tester@example.com", "GIT_COMMITTER_NAME=tester", "GIT_COMMITTER_EMAIL=tester@example.com")
			return os.MkdirAll(home, 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"say": say, "capture": capture, "holds": holds, "swap": swap, "hook": sendHook, "context": saveContext, "notes": notes,
		},
	})
}

// say CHAT DIR ROLE TEXT [DATE] appends a message to the chat's Claude Code transcript in
// $HOME/.claude/projects/p. The message's id depends on its line and its text, so a fork can repeat it.
func say(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) < 4 {
		ts.Fatalf("usage: say CHAT DIR ROLE TEXT [DATE]")
	}
	path := filepath.Join(ts.Getenv("HOME"), ".claude", "projects", "p", args[0]+".jsonl")
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o700))
	old, _ := os.ReadFile(path)
	line := strings.Count(string(old), "\n")
	when := time.Now().AddDate(0, 0, -1).Truncate(24 * time.Hour)
	if len(args) > 4 {
		var err error
		when, err = time.Parse(time.DateOnly, args[4])
		ts.Check(err)
	}
	record, err := json.Marshal(map[string]any{
		"type": args[2], "sessionId": args[0], "cwd": ts.MkAbs(args[1]), "uuid": fmt.Sprintf("%d-%x", line, args[3][max(len(args[3])-16, 0):]),
		"timestamp": when.Add(time.Duration(line) * time.Minute).UTC(),
		"message":   map[string]any{"role": args[2], "content": []any{map[string]any{"type": "text", "text": args[3]}}},
	})
	ts.Check(err)
	ts.Check(os.WriteFile(path, append(append(old, record...), '\n'), 0o600))
}

// capture NAME FIELD sets a variable to the first value of a JSON string field in the last stdout.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	found := regexp.MustCompile(`"` + args[1] + `": ?"([^"]*)"`).FindStringSubmatch(ts.ReadFile("stdout"))
	if found == nil {
		ts.Fatalf("no field %s in stdout", args[1])
	}
	ts.Setenv(args[0], found[1])
}

// holds DIR TEXT checks that some file below a folder has the text in its name or bytes.
func holds(ts *testscript.TestScript, negated bool, args []string) {
	var holders []string
	ts.Check(filepath.WalkDir(ts.MkAbs(args[0]), func(path string, d fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); err == nil && strings.Contains(strings.ToLower(d.Name()+string(data)), strings.ToLower(args[1])) {
			holders = append(holders, path)
		}
		return err
	}))
	if negated == (len(holders) > 0) {
		ts.Fatalf("%q is in %q", args[1], holders)
	}
}

// swap FILE OLD NEW edits a file in place. OLD and NEW may hold \n and \r.
func swap(ts *testscript.TestScript, _ bool, args []string) {
	escapes := strings.NewReplacer(`\n`, "\n", `\r`, "\r")
	text, old := ts.ReadFile(args[0]), escapes.Replace(args[1])
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, old, escapes.Replace(args[2]))), 0o600))
}
