//go:build e2e && linux

package trials

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"claude-mem/cmd/bench/history"
	"claude-mem/engine/core/memory"
)

// member is one of the crowd. Its step stores a note, or reports that it does not.
type member func(note string) (stored bool, err error)

func crowd(w *world) (members []member) {
	quiet := func(args ...string) error {
		if out, ok := w.try(args...); !ok || strings.Contains(out, "warning") {
			return fmt.Errorf("%v: %s", args, out)
		}
		return nil
	}
	for n := range 3 {
		chat, tool, editor := w.newChat(100+n), w.mcp(), w.lsp()
		members = append(members,
			func(note string) (bool, error) {
				return true, errors.Join(quiet("remember", note), quiet("search", note))
			},
			func(string) (bool, error) {
				return false, errors.Join(appendTo(chat.Path(w.Dir), chat.Turn(true)), quiet("digest"))
			},
			func(note string) (bool, error) {
				_, atStart, startErr := w.hook("SessionStart", nil)
				_, onPrompt, promptErr := w.hook("UserPromptSubmit", object{"prompt": note})
				if shown := atStart + onPrompt; strings.Contains(shown, "locked") {
					return false, errors.New(shown)
				}
				return false, errors.Join(startErr, promptErr)
			},
			func(note string) (bool, error) {
				_, storeErr := tool("Memory", object{"text": note})
				_, searchErr := tool("SearchMemory", object{"query": note})
				return true, errors.Join(storeErr, searchErr)
			},
			func(note string) (bool, error) {
				_, storeErr := editor.execute("remember", object{"text": note})
				_, searchErr := editor.execute("search", object{"query": note})
				return true, errors.Join(storeErr, searchErr)
			})
	}
	return append(members, func(string) (bool, error) {
		time.Sleep(time.Second)
		return false, errors.Join(quiet("reindex"), quiet("status"))
	})
}

func TestSixteenProcessesAtOnce(t *testing.T) {
	w := newWorld(t)
	members := crowd(w)
	notes := make([][]string, len(members))
	end := time.Now().Add(size(3*time.Second, time.Minute))
	var running sync.WaitGroup
	for i, step := range members {
		running.Go(func() {
			writer := history.NewWriter(uint64(i))
			for n := 0; n == 0 || time.Now().Before(end); n++ {
				note := writer.Fact(fmt.Sprintf("load%dx%d", i, n))
				if stored, err := step(note); err != nil {
					t.Errorf("process %d: %v", i, err)
					return
				} else if stored {
					notes[i] = append(notes[i], note)
				}
			}
		})
	}
	running.Wait()
	w.settle()

	var typed []string
	digested := w.truth()
	maps.DeleteFunc(digested, func(path, data string) bool {
		m, err := memory.Parse(filepath.Base(path), []byte(data))
		if err == nil && m.Origin != "" && m.Origin != memory.FromDigest {
			typed = append(typed, m.Text)
			return true
		}
		return false
	})
	acknowledged := slices.Concat(notes...)
	slices.Sort(typed)
	if slices.Sort(acknowledged); !slices.Equal(typed, acknowledged) {
		t.Errorf("%d notes were acknowledged, and %d are stored", len(acknowledged), len(typed))
	}
	t.Logf("%d processes stored %d notes and %d files of digests", len(members), len(typed), len(digested))

	answers := w.answers()
	if w.run("reindex"); w.answers() != answers {
		t.Error("the index that the crowd left does not answer as a new one does")
	}
	w.check(os.RemoveAll(w.store))
	w.run("digest")
	w.sameStatements("beside one quiet digest", w.truth(), digested)
}

// settle waits for the processes that hooks have left running in this world.
func (w *world) settle() {
	for ; ; time.Sleep(50 * time.Millisecond) {
		lines, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		if !slices.ContainsFunc(lines, func(path string) bool {
			line, _ := os.ReadFile(path)
			return strings.HasPrefix(string(line), w.binary+"\x00hook\x00") && strings.Contains(string(line), w.repo)
		}) {
			return
		}
	}
}

// sameStatements is sameFiles for memories, which keep their first names when a grown chat rewords them.
func (w *world) sameStatements(when string, want, got map[string]string) {
	w.t.Helper()
	byID := func(files map[string]string) map[string]string {
		renamed := map[string]string{}
		for path, data := range files {
			renamed[path[strings.LastIndexAny(path, "-/")+1:]] = data
		}
		return renamed
	}
	w.sameFiles(when, byID(want), byID(got))
}
