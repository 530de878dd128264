package engine

import (
	"cmp"
	"slices"
	"strings"

	"claude-mem/engine/core/brief"
	"claude-mem/engine/internal/index"
)

const (
	// hookTokens keeps a text under the 10,000 characters past which Claude Code shows the model only its start.
	hookTokens = 9900 / brief.CharsPerToken
	// What comes unasked in mid-conversation must be short.
	promptMemories, promptTokens = 2, 500
	fileMemories, fileTokens     = 5, 700
)

// Conversation is a running conversation with Claude Code, or one subagent of it.
// None of the methods that take one gives it a memory twice.
type Conversation struct {
	Project Project
	// Session is the conversation's id, and Agent the subagent's.
	Session, Agent string
	// LaunchDir is where Claude Code was started.
	LaunchDir string
	// SkipsInstructions marks a subagent that is not given CLAUDE.md.
	SkipsInstructions bool
}

// startBudget is the size in tokens of the briefing that opens a conversation.
func (e *Engine) startBudget() int {
	return min(cmp.Or(e.Config.RecallBudget, brief.DefaultTokenBudget), hookTokens)
}

// AtStart returns the project's briefing, without what CLAUDE.md already says.
func (e *Engine) AtStart(c Conversation) (Briefing, error) {
	budget := e.startBudget()
	memories, shape, err := e.forBriefing(c.Project, budget)
	if err != nil {
		return Briefing{}, err
	}
	var known []*Memory
	if !c.SkipsInstructions {
		known = brief.HeldBy(e.instructions(c.Project, c.LaunchDir), memories)
	}
	return e.tell(c, len(memories) > 0 || shape.Standing != "", func(t *told) Briefing {
		t.add(known, nil)
		if !t.addText(shape.Standing) {
			shape.Standing = ""
		}
		if !t.briefed.IsZero() {
			// A resumed conversation has had its briefing, and wants only what is new since.
			memories = slices.DeleteFunc(memories, func(m *Memory) bool { return !t.isNews(m) })
			shape.Partial = false
		}
		t.markBriefed(e.Now())
		return t.giving(brief.Project(t.untold(memories, nil), shape), nil)
	})
}

// OnPrompt returns the memories that clearly bear on a prompt, and for most prompts none.
func (e *Engine) OnPrompt(c Conversation, prompt string) (Briefing, error) {
	results, err := e.Relevant(c.Project, prompt, promptMemories)
	if err != nil {
		return Briefing{}, err
	}
	shape := brief.Options{Project: c.Project.Name, Now: e.Now(), TokenBudget: promptTokens}
	return e.tell(c, len(results) > 0, func(t *told) Briefing {
		return t.giving(brief.Notes("These may bear on the prompt:", t.untold(MemoriesOf(results), nil), shape), nil)
	})
}

// OnFile returns the memories of a file, each marked if its symbol is gone. A file outside the project has none.
func (e *Engine) OnFile(c Conversation, path string) (Briefing, error) {
	file, outside := c.Project.Relative(path)
	if outside != nil || file == "" {
		return Briefing{}, nil //nolint:nilerr // Claude may read any file.
	}
	glimpses, err := e.Glance(c.Project, file)
	if err != nil {
		return Briefing{}, err
	}
	shape := brief.Options{Project: c.Project.Name, Now: e.Now(), Top: fileMemories, TokenBudget: fileTokens, Marks: map[string]string{}}
	var memories []*Memory
	for _, g := range glimpses {
		if memories = append(memories, g.Memory); len(g.Gone) > 0 {
			shape.Marks[g.Memory.ID] = "may be outdated: " + strings.Join(g.Gone, " and ") + " is gone from this file"
		}
	}
	return e.tell(c, len(memories) > 0, func(t *told) Briefing {
		// Each edit of a file must not bring five more of its memories.
		memories = t.untold(memories, shape.Marks)
		if !t.addText("file "+file) && len(glimpses) > fileMemories {
			memories = slices.DeleteFunc(memories, func(m *Memory) bool { return !t.isNews(m) })
		}
		return t.giving(brief.Notes("About "+file+":", memories, shape), shape.Marks)
	})
}

// IsBehind reports whether a project's files have changed by more than an engine in a hurry reads again.
func (e *Engine) IsBehind(p Project) (behind bool) {
	// An index that cannot be read is behind too.
	return e.read(scope{}, func(*index.Index) error {
		behind = e.ix != nil && len(e.changedFolders(scope{view: p.view()})) > 0
		return nil
	}) != nil || behind
}
