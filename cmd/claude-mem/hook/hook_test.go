package hook

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"claude-mem/engine"
)

const known = "Invoices are rounded half-even to match the ledger."

// newStore makes a scratch store with one memory, of the project that hooks will run in.
func newStore(t *testing.T) (*engine.Engine, engine.Project) {
	t.Helper()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "CLAUDE") {
			t.Setenv(name, "")
		}
	}
	home, dir := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Chdir(dir)
	e, err := engine.Open(engine.Options{})
	check(t, err)
	t.Cleanup(e.Close)
	p, err := e.Project(dir, "")
	check(t, err)
	_, err = e.Remember(p, engine.Note{Text: known})
	check(t, err)
	p, err = e.Project(dir, "")
	check(t, err)
	return e, p
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(stdin io.Reader) string {
	var stdout strings.Builder
	Run(nil, stdin, &stdout, io.Discard)
	return stdout.String()
}

func startEvent() io.Reader {
	return strings.NewReader(`{"hook_event_name": "SessionStart", "source": "startup", "session_id": "one"}`)
}

func expectDoctorToFail(t *testing.T, e *engine.Engine, p engine.Project, cause string) {
	t.Helper()
	checks := e.Doctor(t.Context(), p)
	if !slices.ContainsFunc(checks, func(c engine.Check) bool { return c.Verdict == engine.Failed && strings.Contains(c.Detail, cause) }) {
		t.Errorf("doctor does not show %q: %v", cause, checks)
	}
}

func silence(t *testing.T) io.Reader {
	r, w := io.Pipe()
	t.Cleanup(func() { _ = w.Close() })
	return r
}

func TestInputThatStaysOpenIsAnswered(t *testing.T) {
	newStore(t)
	if out := run(io.MultiReader(startEvent(), silence(t))); !strings.Contains(out, known) {
		t.Errorf("the hook said %q", out)
	}
}

type panicking struct{}

func (panicking) Read([]byte) (int, error) { panic("out of cheese") }

func TestAFailureIsKeptAndShown(t *testing.T) {
	for cause, stdin := range map[string]io.Reader{"out of cheese": panicking{}, "no event came": silence(t)} {
		t.Run(cause, func(t *testing.T) {
			e, p := newStore(t)
			if out := run(stdin); out != "" {
				t.Errorf("the hook said %q to an unknown event", out)
			}
			status, err := e.Status(p)
			if check(t, err); !strings.Contains(strings.Join(status.Problems, "\n"), cause) {
				t.Errorf("status shows %q", status.Problems)
			}
			expectDoctorToFail(t, e, p, cause)
			if out := run(startEvent()); !strings.Contains(out, cause) || len(e.Failures()) > 0 {
				t.Errorf("the next start said %q, and left %v", out, e.Failures())
			}
		})
	}
}

func TestALockedStoreStillAnswers(t *testing.T) {
	e, p := newStore(t)
	// A new file makes the hook want the lock.
	check(t, os.WriteFile(filepath.Join(e.Config.Home, "mem", "active", p.Name, "new.md"), []byte("Prices are kept in cents.\n"), 0o600))
	lock := flock.New(filepath.Join(e.Config.Home, "state", "lock"))
	check(t, lock.Lock())
	defer lock.Close()
	out := run(strings.NewReader(`{"hook_event_name": "SubagentStart", "session_id": "one", "agent_id": "a"}`))
	if !strings.Contains(out, known) || strings.Contains(out, "cents") {
		t.Errorf("the hook said %q", out)
	}
	expectDoctorToFail(t, e, p, "locked")
}

// The end of the answer is written only once the capture has digested all that came before it.
func TestCaptureWaitsOutALateFlush(t *testing.T) {
	e, p := newStore(t)
	record := func(role, text string) string {
		line, err := json.Marshal(map[string]any{
			"type": role, "uuid": role, "sessionId": "late", "cwd": p.Root, "timestamp": time.Now(), "message": map[string]string{"role": role, "content": text},
		})
		check(t, err)
		return string(line) + "\n"
	}
	holds := func(word string) bool {
		memories, err := e.List(p, engine.ListOptions{})
		check(t, err)
		return slices.ContainsFunc(memories, func(m *engine.Memory) bool { return strings.Contains(m.Text, word) })
	}
	transcript, err := os.Create(filepath.Join(t.TempDir(), "late.jsonl"))
	check(t, err)
	defer transcript.Close()
	late := record("assistant", "We decided to keep shopping carts in Postgres instead of Redis, because a cart must survive a restart.")
	_, err = transcript.WriteString(record("user", "From now on we use pnpm here, not npm.") + late[:40])
	check(t, err)

	done := make(chan struct{})
	go func() {
		defer close(done)
		Run([]string{turnJob, p.Root, transcript.Name()}, nil, io.Discard, io.Discard)
	}()
	for !holds("pnpm") {
		select {
		case <-done:
			t.Fatalf("nothing was captured: %v", e.Failures())
		case <-time.After(20 * time.Millisecond):
		}
	}
	_, err = transcript.WriteString(late[40:])
	check(t, err)
	if <-done; !holds("Postgres") {
		t.Errorf("the late record was lost: %v", e.Failures())
	}
}
