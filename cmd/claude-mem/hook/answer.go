package hook

import (
	"errors"
	"path/filepath"
	"strings"

	"claude-mem/engine"
	"claude-mem/engine/core/brief"
)

func answer(e *engine.Engine, ev event) (r reply, err error) {
	c, err := ev.conversation(e)
	if err != nil || c.Project.Off {
		return r, err
	}
	var b engine.Briefing
	switch ev.Name {
	case sessionStart:
		return start(e, c, ev)
	case subagentStart:
		b, err = e.AtStart(c)
		return reply{context: b.Text}, err
	case promptSubmit:
		// Claude Code sends the notices of background tasks as prompts.
		if !strings.HasPrefix(strings.TrimSpace(ev.Prompt), "<task-notification>") {
			b, err = e.OnPrompt(c, ev.Prompt)
		}
		return recalled(b, ""), err
	case preToolUse, postToolUse:
		b, err = e.OnFile(c, ev.File)
		return recalled(b, " about "+filepath.Base(ev.File)), err
	case sessionEnd:
		return r, errors.Join(startCapture(e, c, ev), e.PruneTold())
	case stop, preCompact:
		return r, startCapture(e, c, ev)
	}
	return r, nil
}

func start(e *engine.Engine, c engine.Conversation, ev event) (r reply, err error) {
	compacted := ev.Source == "compact"
	if compacted || ev.Source == "clear" {
		err = e.Compacted(c)
	}
	b, briefErr := e.AtStart(c)
	if r.context = b.Text; b.Text != "" {
		r.say("recalled " + contents(b) + " for " + c.Project.Name)
	}
	behind := e.IsBehind(c.Project)
	if behind && briefErr == nil {
		r.say("the index is catching up with changed files, so some memories may be missing for a moment")
	}
	if behind || e.Config.AutoDigest && !compacted {
		err = errors.Join(err, startCatchUp(c))
	}
	if !compacted {
		err = errors.Join(err, e.StartSync(c.Project))
	}
	err = errors.Join(briefErr, err)
	for _, failure := range e.Failures() {
		if failure.Task != engine.HookTask || err == nil {
			r.warn(failure.String())
		}
	}
	if err == nil {
		e.RecordSuccess(engine.HookTask)
	}
	return r, err
}

func contents(b engine.Briefing) string {
	switch memories := engine.Count(len(b.Memories), "memory"); {
	case !b.HasStanding:
		return memories
	case len(b.Memories) > 0:
		return "memory.md and " + memories
	}
	return "memory.md"
}

// recalled shows the user enough of the first memory to notice a wrong one, and its id to correct it.
func recalled(b engine.Briefing, about string) (r reply) {
	const glimpseTokens = 20
	if r.context = b.Text; len(b.Memories) > 0 {
		first := b.Memories[0]
		r.say(brief.Clip("recalled "+contents(b)+about, glimpseTokens) + `: "` + brief.Clip(first.Text, glimpseTokens) + `" (` + brief.Clip(first.ID, glimpseTokens) + ")")
	}
	return r
}
