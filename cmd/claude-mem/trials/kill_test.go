//go:build e2e && linux

package trials

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"claude-mem/engine"
	"claude-mem/engine/core/memory"
)

// killsEach makes 504 kills in full, over seven commands.
var killsEach = size(3, 72)

// killer ends a command with kill -9 at a random moment of its work.
type killer struct {
	random *rand.Rand
	// span is how long the command takes. It shrinks whenever the command ends first.
	span time.Duration
}

// run reports whether the command was killed. If not, it succeeded.
func (k *killer) run(w *world, args ...string) (killed bool) {
	w.t.Helper()
	command, delay := w.command(args...), time.Duration(k.random.Int64N(int64(k.span)))
	w.check(command.Start())
	timer := time.AfterFunc(delay, func() { _ = command.Process.Kill() })
	err := command.Wait()
	timer.Stop()
	if !command.ProcessState.Exited() {
		return true
	}
	w.check(err)
	k.span = (k.span*3 + delay) / 4
	return false
}

func timed(w *world, args ...string) *killer {
	start := time.Now()
	w.run(args...)
	return &killer{rand.New(rand.NewPCG(1, 2)), time.Since(start)}
}

func TestKilledCommandEndsAsAnUndisturbedOne(t *testing.T) {
	digested := func(w *world) {
		w.converse(0, 6, 12)
		w.run("digest", "--all")
	}
	for name, prepare := range map[string]func(w *world) (args []string){
		"digest": func(w *world) []string {
			digested(w)
			w.converse(6, size(10, 40), 30)
			return []string{"digest", "--all"}
		},
		"CLAUDE.md": func(w *world) []string {
			digested(w)
			w.write(filepath.Join(w.repo, "CLAUDE.md"), strings.Repeat("The user's own line.\r\n", 2000))
			return []string{"digest"}
		},
		"forget": func(w *world) []string {
			digested(w)
			return []string{"forget", w.list()[0].Sources[0].Chat}
		},
		"reindex": func(w *world) []string {
			digested(w)
			return []string{"reindex"}
		},
		"import": func(w *world) []string {
			source := filepath.Join(w.Dir, "notes")
			for n := range size(50, 1200) {
				w.write(filepath.Join(source, fmt.Sprint("note", n, ".md")), "---\ndate: 2026-02-03\n---\n"+w.newChat(n).Fact("loadIt"))
			}
			return []string{"import", source}
		},
		"reset": func(w *world) []string {
			digested(w)
			return []string{"reset", "--yes"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			killAndRepeat(w, prepare(w))
		})
	}
}

func killAndRepeat(w *world, args []string) {
	restore, before := w.checkpoint(), w.truth()
	k := timed(w, args...)
	after, trash, answers := w.truth(), w.trash(), w.answers()
	if maps.Equal(before, after) != (args[0] == "reindex") {
		w.t.Fatal("the command had nothing to do")
	}
	for kills := 0; kills < killsEach; {
		if restore(); !k.run(w, args...) {
			continue
		}
		kills++
		now := w.truth()
		for path, data := range now {
			if data != before[path] && data != after[path] {
				w.t.Fatalf("%s is torn:\n%s", path, data)
			}
		}
		for path, data := range before {
			if _, stays := after[path]; stays && now[path] == "" {
				w.t.Fatalf("%s is lost:\n%s", path, data)
			}
		}
		// Half of the time a reader meets the remains first.
		if kills%2 == 0 {
			w.list()
		}
		w.run(args...)
		w.sameFiles("after a kill and another run", after, w.truth())
		w.sameFiles("in the trash", trash, w.trash())
		if got := w.answers(); got != answers {
			w.t.Fatalf("after a kill and another run, the store answers\n%s\nand should answer\n%s", got, answers)
		}
	}
}

// checkpoint returns a function that puts the store and the repository's files back as they are now.
func (w *world) checkpoint() (restore func()) {
	saved := w.t.TempDir()
	places := []string{w.store, filepath.Join(w.repo, "CLAUDE.md"), filepath.Join(w.repo, ".claude")}
	copyIfThere := func(from, to string) {
		w.check(os.RemoveAll(to))
		if _, err := os.Stat(from); err == nil {
			w.Run(w.Dir, "cp", "-a", from, to)
		}
	}
	for _, place := range places {
		copyIfThere(place, filepath.Join(saved, filepath.Base(place)))
	}
	return func() {
		for _, place := range places {
			copyIfThere(filepath.Join(saved, filepath.Base(place)), place)
		}
	}
}

// trash is the memories and chats that reset has moved, whatever the date of their folder.
func (w *world) trash() map[string]string {
	folders, err := filepath.Glob(filepath.Join(w.store, "trash-*"))
	w.check(err)
	found := map[string]string{}
	for _, folder := range folders {
		for path, data := range files(filepath.Join(folder, "mem"), filepath.Join(folder, "chats")) {
			found[strings.TrimPrefix(path, folder)] = data
		}
	}
	return found
}

func TestKilledRememberLosesNothingAcknowledged(t *testing.T) {
	w := newWorld(t)
	writer := w.newChat(1)
	acknowledged := []string{writer.Fact("first")}
	k := timed(w, "remember", acknowledged[0])
	for n, kills := 0, 0; kills < killsEach; n++ {
		text := writer.Fact(fmt.Sprint("load", n))
		if k.run(w, "remember", text) {
			kills++
			w.run("remember", text)
		}
		acknowledged = append(acknowledged, text)
	}
	var stored []string
	for path, data := range w.truth() {
		m, err := memory.Parse(filepath.Base(path), []byte(data))
		if err != nil || m.Edited {
			t.Fatalf("%s is torn (%v):\n%s", path, err, data)
		}
		stored = append(stored, m.Text)
	}
	slices.Sort(stored)
	if slices.Sort(acknowledged); !slices.Equal(stored, acknowledged) {
		t.Errorf("stored %q\nacknowledged %q", stored, acknowledged)
	}
	if listed := len(w.list("--include-archive")); listed != len(stored) {
		t.Errorf("%d of %d memories are listed", listed, len(stored))
	}
}

func TestKilledDigestDoesNotStartOver(t *testing.T) {
	const chats = 120
	w := newWorld(t)
	w.converse(0, chats, 30)
	digest := w.command("digest", "--all")
	w.check(digest.Start())
	// The ledger grows once for each batch, and a batch starts only when the last one is whole.
	for sizes := map[int]bool{}; len(sizes) < 2; time.Sleep(time.Millisecond) {
		if ledger, err := os.ReadFile(filepath.Join(w.store, "state", "ledger.jsonl")); err == nil && strings.HasSuffix(string(ledger), "\n") {
			sizes[len(ledger)] = true
		}
	}
	w.check(digest.Process.Kill())
	_ = digest.Wait()
	if again := decode[engine.DigestResult](w, "digest", "--all"); again.Read == 0 || again.Read >= chats {
		t.Errorf("the second run read %d of %d transcripts", again.Read, chats)
	}
	if saved := len(decode[[]object](w, "chats")); saved != chats {
		t.Errorf("%d of %d chats are saved", saved, chats)
	}
}
