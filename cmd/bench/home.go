package main

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"claude-mem/cmd/bench/history"
)

// home is a scratch home folder with one repository, in which all commands run.
type home struct {
	dir, repo string
	// live is a long chat of the repository, which the benchmark adds turns to.
	live *history.Chat
}

func newHome() *home {
	dir := must(filepath.EvalSymlinks(must(os.MkdirTemp("", "bench"))))
	h := &home{dir: dir, repo: filepath.Join(dir, "work", "shop")}
	check(os.MkdirAll(h.repo, 0o700))
	check(h.command("git", "init", "-q").Run())
	return h
}

func (h *home) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir, command.Env = h.repo, []string{"HOME=" + h.dir, "USERPROFILE=" + h.dir, "PATH=" + os.Getenv("PATH"), "CLAUDE_PROJECT_DIR=" + h.repo}
	return command
}

// clear removes all that the programs have stored.
func (h *home) clear() {
	for _, entry := range must(os.ReadDir(h.dir)) {
		if entry.Name() != ".claude" && entry.Name() != "work" {
			check(os.RemoveAll(filepath.Join(h.dir, entry.Name())))
		}
	}
}

func appendFile(path string, data []byte) {
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	f := must(os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600))
	must(f.Write(data))
	check(f.Close())
}

// The generated history has about the size and shape of the public corpus in docs/benchmarks.md.
const (
	generatedChats = 200
	projects       = 8
)

// generate writes the chats with seeds in a range. One in four ran in the repository.
func (h *home) generate(from, to int) (bytes int) {
	for seed := from; seed < to; seed++ {
		dir := h.repo
		if seed%4 != 0 {
			dir = filepath.Join(h.dir, "work", history.Word(uint64(seed/4%projects)))
		}
		chat := history.NewChat(uint64(seed), dir)
		for turn := range 2 + seed%29 {
			lines := chat.Turn(turn%2 == 0)
			appendFile(chat.Path(h.dir), lines)
			bytes += len(lines)
		}
	}
	return bytes
}

// startLive adds a chat that is as long as a day's work.
func (h *home) startLive() {
	h.live = history.NewChat(1<<40, h.repo)
	for range 30 {
		h.addTurn()
	}
}

func (h *home) addTurn() { appendFile(h.live.Path(h.dir), h.live.Turn(true)) }

// copyTranscripts lays real transcripts out as Claude Code does. Those of the busiest
// working folder are moved to the repository, so that commands have a project to run in.
func (h *home) copyTranscripts(folder string) (size int) {
	dirs, sizes, busiest := map[string]string{}, map[string]int{}, ""
	check(filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, ".jsonl") {
			data := must(os.ReadFile(path))
			for line := range bytes.Lines(data) {
				if dirs[path] = gjson.GetBytes(line, "cwd").Str; dirs[path] != "" {
					break
				}
			}
			if sizes[dirs[path]] += len(data); sizes[dirs[path]] > sizes[busiest] {
				busiest = dirs[path]
			}
		}
		return err
	}))
	inJSON := func(s string) []byte { return bytes.Trim(must(json.Marshal(s)), `"`) }
	for path, dir := range dirs {
		data := must(os.ReadFile(path))
		if dir == busiest {
			dir, data = h.repo, bytes.ReplaceAll(data, inJSON(busiest), inJSON(h.repo))
		}
		name := filepath.Base(path)
		if parent := filepath.Dir(path); filepath.Base(parent) == "subagents" {
			name = filepath.Join(filepath.Base(filepath.Dir(parent)), "subagents", name)
		}
		target := filepath.Join(history.Folder(h.dir, dir), name)
		for _, err := os.Stat(target); err == nil; _, err = os.Stat(target) {
			target = strings.TrimSuffix(target, ".jsonl") + "-copy.jsonl"
		}
		appendFile(target, data)
		size += len(data)
	}
	return size
}
