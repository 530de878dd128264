package engine_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"claude-mem/engine"
)

// mergingChats are Claude Code messages, each a chat of its own on the next day.
var mergingChats = []string{
	`{"role":"user","content":"We decided to use Jest for the unit tests, because the team knows it."}`,
	`{"role":"user","content":"We decided to move from Jest to Vitest, because the ESM transforms kept breaking."}`,
	`{"role":"user","content":"We decided to move from Vitest back to Jest, because the coverage plugin needs it."}`,
	`{"role":"assistant","content":[{"type":"tool_use","id":"t","name":"Bash","input":{"command":"git commit -m 'Add retries to the webhook sender'"}}]}`,
}

func TestMergingIgnoresTheOrderOfDigesting(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 8 {
		home, order := t.TempDir(), r.Perm(len(mergingChats)+1)
		e, p := openForMerging(t, home)
		for _, i := range order {
			var err error
			if i == len(mergingChats) {
				_, err = e.Remember(p, engine.Note{Text: "Add retries to the webhook sender.", Kind: "todo"})
			} else {
				_, err = e.Digest(t.Context(), p, engine.DigestOptions{Paths: []string{writeMergingChat(t, i)}, Assign: true})
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		want := []string{"Jan 4 with 2 earlier steps"}
		if got := currentSteps(t, e, p); !slices.Equal(got, want) {
			t.Fatalf("in the order %v: got %q, want %q", order, got, want)
		}
		e.Close()
		if err := os.Remove(e.Config.IndexPath); err != nil {
			t.Fatal(err)
		}
		e, p = openForMerging(t, home)
		if got := currentSteps(t, e, p); !slices.Equal(got, want) {
			t.Fatalf("without the index: got %q, want %q", got, want)
		}
	}
}

func openForMerging(t *testing.T, home string) (*engine.Engine, engine.Project) {
	t.Helper()
	env := map[string]string{"HOME": home, "USERPROFILE": home, "CLAUDE_MEM_HOME": filepath.Join(home, "store")}
	e, err := engine.Open(engine.Options{
		Getenv: func(name string) string { return env[name] },
		Now:    func() time.Time { return time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC) },
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	p, err := e.Project(home, "shop")
	if err != nil {
		t.Fatal(err)
	}
	return e, p
}

func writeMergingChat(t *testing.T, i int) string {
	t.Helper()
	kind := "user"
	if strings.Contains(mergingChats[i], "tool_use") {
		kind = "assistant"
	}
	path := filepath.Join(t.TempDir(), "chat.jsonl")
	line := fmt.Sprintf(`{"type":%q,"sessionId":"s%d","uuid":"m%[2]d","timestamp":"2026-01-%02dT12:00:00Z","message":%s}`+"\n", kind, i, i+2, mergingChats[i])
	if err := os.WriteFile(path, []byte(line), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func currentSteps(t *testing.T, e *engine.Engine, p engine.Project) (steps []string) {
	t.Helper()
	list, err := e.List(p, engine.ListOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range list {
		steps = append(steps, fmt.Sprintf("%s with %d earlier steps", m.Time.UTC().Format("Jan 2"), len(m.History)))
	}
	return steps
}
