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
	"claude-mem/engine/core/reconcile"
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
				_, err = e.Digest(t.Context(), p, engine.DigestOptions{Paths: []string{writeChatOfDay(t, t.TempDir(), i, i+2, mergingChats[i])}, Assign: true})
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

// Copies meet only their neighbours in time, so a copy that arrives or goes in
// the middle of a chain must leave the index as a fresh comparison would have it.
func TestIndexResolvesCopiesAsAFreshComparisonDoes(t *testing.T) {
	statements := []string{
		"We decided to use Jest for the unit tests, because the team knows it.",
		"For the unit tests we decided to use Jest, because the team knows it.",
		"We decided to move from Jest to Vitest, because the ESM transforms kept breaking.",
		"We decided that the upload limit is now 20 MB, because the proxy buffers each file.",
		"We decided that the upload limit is now 50 MB, because the proxy streams each file.",
	}
	for seed := range uint64(4) {
		r := rand.New(rand.NewPCG(seed, 5))
		e, p := openForMerging(t, t.TempDir())
		e.Config.Deduplicate = seed > 0
		for round := range 10 {
			dir := t.TempDir()
			for i := range 1 + r.IntN(5) {
				message := fmt.Sprintf(`{"role":"user","content":%q}`, statements[r.IntN(len(statements))])
				writeChatOfDay(t, dir, 10*round+i, 1+r.IntN(20), message)
			}
			if _, err := e.Digest(t.Context(), p, engine.DigestOptions{Paths: []string{dir}, Assign: true}); err != nil {
				t.Fatal(err)
			}
			if list := everyMemory(t, e, p); round%2 == 1 {
				if err := os.Remove(list[r.IntN(len(list))].Path); err != nil {
					t.Fatal(err)
				}
			}
			list := everyMemory(t, e, p)
			got := fates(list)
			for _, m := range list {
				m.Sources = m.Sources[:1]
			}
			reconcile.All(list, reconcile.Options{Deduplicate: e.Config.Deduplicate, Threshold: e.Config.Similarity})
			if want := fates(list); !slices.Equal(got, want) {
				t.Fatalf("seed %d, round %d:\n got %q\nwant %q", seed, round, got, want)
			}
		}
	}
}

// everyMemory also returns the restatements, which a list leaves out.
func everyMemory(t *testing.T, e *engine.Engine, p engine.Project) []*engine.Memory {
	t.Helper()
	list, err := e.List(p, engine.ListOptions{Filter: engine.Filter{IncludeArchive: true}})
	if err != nil {
		t.Fatal(err)
	}
	for _, head := range list {
		for _, ref := range head.Restatements {
			m, err := e.Show(p, ref.ID)
			if err != nil {
				t.Fatal(err)
			}
			list = append(list, m)
		}
	}
	return list
}

func fates(list []*engine.Memory) (lines []string) {
	for _, m := range list {
		lines = append(lines, fmt.Sprintf("%s %s in:%s by:%s", m.ID, m.Status, m.FoldedInto, m.SupersededBy))
	}
	return lines
}

func openForMerging(t testing.TB, home string) (*engine.Engine, engine.Project) {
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

func writeChatOfDay(t *testing.T, dir string, n, day int, message string) string {
	t.Helper()
	kind := "user"
	if strings.Contains(message, "tool_use") {
		kind = "assistant"
	}
	path := filepath.Join(dir, fmt.Sprint(n, ".jsonl"))
	line := fmt.Sprintf(`{"type":%q,"sessionId":"s%d","uuid":"m%[2]d","timestamp":"2026-01-%02dT12:00:00Z","message":%s}`+"\n", kind, n, day, message)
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

// BenchmarkDigestCopies digests an export in which a few statements recur in every chat.
func BenchmarkDigestCopies(b *testing.B) {
	statements := []string{"TODO: we still need to add retries to the mail sender.", "以后统一用 pnpm，不要用 npm。"}
	for _, service := range strings.Fields("cart billing search login export report") {
		statements = append(statements, fmt.Sprintf("We decided to use Redis for the %s service, because it is easier to operate.", service))
	}
	r, chats := rand.New(rand.NewPCG(1, 2)), make([]string, 1500)
	for i := range chats {
		at, messages := time.Unix(1767225600+r.Int64N(200*86400), 0).UTC().Format(time.RFC3339), make([]string, 3)
		for j, n := range r.Perm(len(statements))[:len(messages)] {
			messages[j] = fmt.Sprintf(`{"uuid":"m%d-%d","sender":"human","created_at":%q,"text":%q}`, i, j, at, statements[n])
		}
		chats[i] = fmt.Sprintf(`{"uuid":"c%d","chat_messages":[%s]}`, i, strings.Join(messages, ","))
	}
	path := filepath.Join(b.TempDir(), "conversations.json")
	if err := os.WriteFile(path, []byte("["+strings.Join(chats, ",")+"]"), 0o600); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		e, p := openForMerging(b, b.TempDir())
		result, err := e.Digest(b.Context(), p, engine.DigestOptions{Paths: []string{path}, Assign: true})
		if err != nil || result.Merged == 0 || result.Kept-result.Merged > len(statements) {
			b.Fatal(result, err)
		}
	}
}
