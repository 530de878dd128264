package hook

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"claude-mem/engine"
)

// The events that get an answer.
const (
	sessionStart  = "SessionStart"
	subagentStart = "SubagentStart"
	promptSubmit  = "UserPromptSubmit"
	preToolUse    = "PreToolUse"
	postToolUse   = "PostToolUse"
	stop          = "Stop"
	preCompact    = "PreCompact"
	sessionEnd    = "SessionEnd"
)

type event struct {
	Name, Session, Transcript string
	// Dir follows Claude's cd.
	Dir string
	// Source says why a conversation starts, such as "compact".
	Source           string
	Agent, AgentType string
	Prompt, File     string
}

// readEvent reads one value, and does not wait for the end of the input.
func readEvent(stdin io.Reader) (event, error) {
	const bom = "\uFEFF"
	in := bufio.NewReader(stdin)
	if head, _ := in.Peek(len(bom)); string(head) == bom { // The decoder reports a failed read.
		_, _ = in.Discard(len(bom))
	}
	raw, err := jsontext.NewDecoder(in, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)).ReadValue()
	if err != nil {
		return event{}, fmt.Errorf("standard input is not a hook's JSON (%w): this command is for Claude Code to run", err)
	}
	fields := gjson.ParseBytes(raw)
	get := func(path string) string { return fields.Get(path).Str }
	ev := event{
		Name: get("hook_event_name"), Session: get("session_id"), Transcript: get("transcript_path"), Dir: get("cwd"), Source: get("source"),
		Agent: get("agent_id"), AgentType: get("agent_type"), Prompt: get("prompt"), File: cmp.Or(get("tool_input.file_path"), get("tool_input.notebook_path")),
	}
	if ev.Name == "" {
		return ev, errors.New("the JSON on standard input has no hook_event_name: this command is for Claude Code to run")
	}
	if ev.Dir == "" {
		ev.Dir, err = os.Getwd()
	}
	if ev.File != "" && !filepath.IsAbs(ev.File) {
		ev.File = filepath.Join(ev.Dir, ev.File)
	}
	return ev, err
}

// takesContext is false for the events at which any output would do harm: at Stop it
// forces another turn, and at PreCompact it goes into the summary.
func (ev event) takesContext() bool {
	return slices.Contains([]string{sessionStart, subagentStart, promptSubmit, preToolUse, postToolUse}, ev.Name)
}

// conversation stays with the project that Claude Code was started in, but follows it into a work tree.
func (ev event) conversation(e *engine.Engine) (c engine.Conversation, err error) {
	c = engine.Conversation{
		Session: ev.Session, Agent: ev.Agent, LaunchDir: cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), ev.Dir),
		SkipsInstructions: ev.Agent != "" && (ev.AgentType == "Explore" || ev.AgentType == "Plan"),
	}
	if c.Project, err = e.Project(c.LaunchDir, ""); err != nil || ev.Dir == c.LaunchDir {
		return c, err
	}
	here, err := e.Project(ev.Dir, "")
	if here.Name == c.Project.Name && here.Known && c.Project.Known {
		c.Project = here
	}
	return c, err
}
