//go:build e2e && linux

package trials

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"claude-mem/cmd/bench/history"
	"claude-mem/cmd/testenv"
	"claude-mem/engine/core/memory"
)

// size chooses between a trial's short and full form.
func size[T any](short, full T) T {
	if os.Getenv("CLAUDE_MEM_TRIALS") == "full" {
		return full
	}
	return short
}

// world is a scratch home with one repository, in which commands run.
type world struct {
	*testenv.Home
	t                   *testing.T
	binary, repo, store string
}

func newWorld(t *testing.T) *world {
	t.Helper()
	home := testenv.NewHome(t)
	w := &world{Home: home, t: t, binary: testenv.FullBinary(t), repo: filepath.Join(home.Dir, "shop"), store: filepath.Join(home.Dir, ".claude-mem")}
	w.Run(home.Dir, "git", "init", "--quiet", "--initial-branch=main", w.repo)
	return w
}

func (w *world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) command(args ...string) *exec.Cmd { return w.Command(w.repo, w.binary, args...) }

// run returns the standard output of a command that must succeed.
func (w *world) run(args ...string) string {
	w.t.Helper()
	return w.Run(w.repo, w.binary, args...)
}

// try returns all that a command printed, and whether it succeeded.
func (w *world) try(args ...string) (string, bool) {
	out, err := w.command(args...).CombinedOutput()
	return string(out), err == nil
}

// refuses runs a command that must fail with these words.
func (w *world) refuses(words string, args ...string) {
	w.t.Helper()
	if out, ok := w.try(args...); ok || !strings.Contains(out, words) || strings.Contains(out, "goroutine ") {
		w.t.Errorf("%v: want a failure that says %q, got %v and:\n%s", args, words, ok, out)
	}
}

func decode[T any](w *world, args ...string) (value T) {
	w.t.Helper()
	w.check(json.Unmarshal([]byte(w.run(append([]string{"--json"}, args...)...)), &value))
	return value
}

func (w *world) list(flags ...string) []memory.Memory {
	w.t.Helper()
	return decode[[]memory.Memory](w, append([]string{"list"}, flags...)...)
}

func (w *world) remember(text string, flags ...string) memory.Memory {
	w.t.Helper()
	return decode[memory.Memory](w, append([]string{"remember", text}, flags...)...)
}

func (w *world) recalls(words string) bool {
	w.t.Helper()
	return slices.ContainsFunc(w.list(), func(m memory.Memory) bool { return strings.Contains(m.Text, words) })
}

// answers is all that the store says to a fixed set of questions.
func (w *world) answers() string {
	w.t.Helper()
	all := w.run("list", "--json", "--all-projects", "--include-archive") + w.run("chats", "--json", "--all-projects")
	for rank := range uint64(3) {
		all += ids(decode[[]memory.Memory](w, "search", history.Word(rank*7)+" "+history.Word(rank+1)))
	}
	return all
}

func ids(memories []memory.Memory) (joined string) {
	for _, m := range memories {
		joined += m.ID + " "
	}
	return joined + "\n"
}

func (w *world) write(path, text string) {
	w.t.Helper()
	w.check(os.MkdirAll(filepath.Dir(path), 0o700))
	w.check(os.WriteFile(path, []byte(text), 0o600))
}

func (w *world) read(path string) string {
	w.t.Helper()
	data, err := os.ReadFile(path)
	w.check(err)
	return string(data)
}

func appendTo(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = f.Write(data)
	return err
}

// newChat starts a generated chat in the repository, with little tool output.
func (w *world) newChat(seed int) *history.Chat {
	chat := history.NewChat(uint64(seed), w.repo)
	chat.OutputBytes = 100
	return chat
}

// converse writes the transcripts of generated chats.
func (w *world) converse(firstSeed, chats, turns int) {
	w.t.Helper()
	for seed := firstSeed; seed < firstSeed+chats; seed++ {
		chat := w.newChat(seed)
		for turn := range turns {
			w.check(appendTo(chat.Path(w.Dir), chat.Turn(turn%3 == 0)))
		}
	}
}

// say appends a message to a transcript of Claude Code, and returns the transcript's path.
func (w *world) say(chat, role string, blocks ...any) string {
	w.t.Helper()
	path := filepath.Join(history.Folder(w.Dir, w.repo), chat+".jsonl")
	old, _ := os.ReadFile(path)
	line := bytes.Count(old, []byte("\n"))
	for i, block := range blocks {
		if text, ok := block.(string); ok {
			blocks[i] = object{"type": "text", "text": text}
		}
	}
	w.check(appendTo(path, []byte(jsonOf(object{
		"type": role, "sessionId": chat, "cwd": w.repo, "uuid": fmt.Sprint(chat, "-", line), "message": object{"role": role, "content": blocks},
		"timestamp": fmt.Sprintf("2026-05-04T%02d:%02d:00Z", line/60%24, line%60),
	})+"\n")))
	return path
}

type object = map[string]any

func jsonOf(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// files maps the path of each file below some folders to its bytes.
func files(folders ...string) map[string]string {
	found := map[string]string{}
	for _, folder := range folders {
		_ = filepath.WalkDir(folder, func(path string, d fs.DirEntry, err error) error {
			if err == nil && d.Type().IsRegular() {
				data, _ := os.ReadFile(path)
				found[path] = string(data)
			}
			return nil
		})
	}
	return found
}

// holders lists the files of ours whose name or bytes match.
func (w *world) holders(matches func(string) bool) (paths []string) {
	for path, data := range files(w.store, w.repo) {
		if matches(path + "\n" + data) {
			paths = append(paths, path)
		}
	}
	return paths
}

// truth is the files that the user would miss: memories, chats and the report.
func (w *world) truth() map[string]string {
	found := files(filepath.Join(w.store, "mem"), filepath.Join(w.store, "chats"), filepath.Join(w.repo, "CLAUDE.md"))
	for path := range found {
		if strings.HasPrefix(filepath.Base(path), ".") {
			delete(found, path)
		}
	}
	return found
}

func (w *world) sameFiles(when string, want, got map[string]string) {
	w.t.Helper()
	for path, data := range want {
		if other, found := got[path]; other != data {
			w.t.Fatalf("%s, %s differs (it exists: %v):\n%s\nand should be:\n%s", when, path, found, other, data)
		}
	}
	for path := range got {
		if _, found := want[path]; !found {
			w.t.Fatalf("%s, %s should not exist", when, path)
		}
	}
}

func (w *world) removeIndex() {
	w.t.Helper()
	for _, suffix := range []string{"", "-wal", "-shm"} {
		w.check(os.RemoveAll(filepath.Join(w.store, "index.db"+suffix)))
	}
}
