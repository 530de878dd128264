package install

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	hooksKey = "hooks"
	// hookSeconds is far more than a hook takes. Without it Claude Code would wait ten minutes.
	hookSeconds = 5
	fileTools   = "Read|Edit|MultiEdit|Write|NotebookEdit"
)

func hookEvents() []string {
	return []string{"SessionStart", "SubagentStart", "UserPromptSubmit", "PreToolUse", "Stop", "PreCompact", "SessionEnd"}
}

type hookGroup struct {
	Matcher string      `json:"matcher,omitempty"`
	Hooks   []hookEntry `json:"hooks"`
}

type hookEntry struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
	Timeout int      `json:"timeout"`
}

// hookEntry is a shell line, which every version of Claude Code runs. On Windows
// the shell varies, so there it is the newer form that needs none.
func (m Machine) hookEntry() hookEntry {
	if m.OS == "windows" {
		return hookEntry{"command", m.Binary, []string{"hook"}, hookSeconds}
	}
	program := m.Binary
	if strings.Trim(strings.ToLower(program), "abcdefghijklmnopqrstuvwxyz0123456789/._-") != "" {
		program = "'" + strings.ReplaceAll(program, "'", `'\''`) + "'"
	}
	return hookEntry{"command", program + " hook", nil, hookSeconds}
}

// hookProgram returns the program of an entry that runs `PROGRAM hook` and nothing else, or "".
func hookProgram(entry gjson.Result) string {
	command := entry.Get("command").Str
	if slices.Equal(argsOf(entry), []string{"hook"}) {
		return command
	}
	program, found := strings.CutSuffix(strings.TrimSpace(command), " hook")
	switch {
	case !found || entry.Get("args").Exists():
		return ""
	case len(program) > 2 && strings.ContainsRune(`'"`, rune(program[0])) && program[len(program)-1] == program[0]:
		return strings.ReplaceAll(program[1:len(program)-1], `'\''`, "'")
	case strings.ContainsAny(program, " ;|&"):
		return ""
	}
	return program
}

// installedHook is one of our hooks, and the keys that lead to it.
type installedHook struct {
	program string
	keys    []string
}

func (m Machine) ourHooks(f *jsonFile, event string) (ours []installedHook) {
	for g, group := range f.get(hooksKey, event).Array() {
		for h, entry := range group.Get(hooksKey).Array() {
			keys := []string{hooksKey, event, strconv.Itoa(g), hooksKey, strconv.Itoa(h)}
			if program := hookProgram(entry); m.isOurProgram(program) && f.get(keys...).Exists() {
				ours = append(ours, installedHook{program, keys})
			}
		}
	}
	return ours
}

func (m Machine) addHooks(f *jsonFile) error {
	for _, event := range hookEvents() {
		if err := errors.Join(f.expect("{", hooksKey), f.expect("[", hooksKey, event)); err != nil {
			return err
		}
		group := hookGroup{Hooks: []hookEntry{m.hookEntry()}}
		if event == "PreToolUse" {
			group.Matcher = fileTools
		}
		switch ours := m.ourHooks(f, event); {
		case len(ours) > 0 && ours[0].program != m.Binary:
			f.set(m.hookEntry(), ours[0].keys...)
		case len(ours) > 0:
		case f.get(hooksKey, event).Exists():
			f.set(group, hooksKey, event, "end")
		default:
			f.set([]hookGroup{group}, hooksKey, event)
		}
	}
	return nil
}

func (m Machine) removeHooks(f *jsonFile) error {
	for event := range f.get(hooksKey).Map() {
		for _, hook := range slices.Backward(m.ourHooks(f, event)) {
			const groupDepth = 3
			if len(f.get(hook.keys[:groupDepth+1]...).Array()) == 1 {
				hook.keys = hook.keys[:groupDepth]
			}
			f.remove(hook.keys...)
		}
	}
	return nil
}
