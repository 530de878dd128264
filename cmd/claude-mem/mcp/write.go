package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"claude-mem/engine"
	"claude-mem/engine/core/brief"
	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/transcript"
)

type memoryArgs struct {
	inProject
	Text     string   `json:"text"`
	Kind     string   `json:"kind"`
	Reason   string   `json:"reason"`
	Files    []string `json:"files"`
	Symbols  []string `json:"symbols"`
	Replaces string   `json:"replaces"`
}

func (s *server) memory(_ context.Context, c call, a memoryArgs) (text string, err error) {
	if strings.TrimSpace(a.Text) == "" && a.Replaces != "" {
		return s.retire(c.Project, a.Replaces)
	}
	note := engine.Note{
		Text: a.Text, Reason: a.Reason, Anchors: engine.PairAnchors(a.Files, a.Symbols), Replaces: a.Replaces,
		Origin: memory.FromClaude, Global: c.Project.Name == engine.GlobalProject,
	}
	if a.Kind != "" {
		if note.Kind, err = memory.ParseKind(a.Kind); err != nil {
			return "", err
		}
	}
	r, err := s.Remember(c.Project, note)
	if err != nil {
		return "", err
	}
	text = map[string]string{"added": "Stored", "merged": "Merged into a memory that it restates", "known": "Already known"}[r.Outcome] + ":\n" + s.note(r.Memory)
	if len(r.History) > 0 {
		text += "It replaces " + r.History[0].ID + `: "` + brief.Clip(r.History[0].Text, answerTokens/10) + "\"\n"
	}
	if len(r.Conflicts) > 0 {
		text += "It contradicts " + r.Conflicts[0].ID + `, which the user protects, so ask which holds: "` + brief.Clip(r.Conflicts[0].Text, answerTokens/10) + "\"\n"
	}
	if r.Redacted > 0 {
		text += "Left out: " + engine.Count(r.Redacted, "secret") + ".\n"
	}
	return s.giving(c, engine.Briefing{Text: brief.Wrap(r.Project, text), Memories: []*engine.Memory{r.Memory}}), nil
}

func (s *server) note(m *engine.Memory) string { return brief.Note(m, brief.Options{Now: s.Now()}) }

func (s *server) retire(p engine.Project, id string) (string, error) {
	m, err := s.Show(p, id)
	if err != nil {
		return "", err
	}
	if m.Project != p.Name && m.Project != engine.GlobalProject {
		return "", fmt.Errorf("memory %s is not of project %s: give its project", m.ID, p.Name)
	}
	history := m.History
	if m, err = s.Archive(p, m.ID); err != nil {
		return "", err
	}
	text := "Retired; the user can undo that with `claude-mem restore " + m.ID + "`:\n" + s.note(m)
	if len(history) > 0 {
		if earlier, err := s.Show(p, history[0].ID); err == nil && earlier.Current() {
			text += "What it had replaced holds again. Retire that too if it is wrong:\n" + s.note(earlier)
		}
	}
	return brief.Wrap(m.Project, text), nil
}

type saveArgs struct {
	inProject
	Title    string `json:"title"`
	Messages []struct {
		Role string `json:"role"`
		Text string `json:"text"`
		// Content is what models' own APIs call the text.
		Content string `json:"content"`
	} `json:"messages"`
}

// save prefers the transcript to a retelling of it, which would store everything twice.
func (s *server) save(ctx context.Context, c call, a saveArgs) (string, error) {
	saved, err := s.SaveTranscript(ctx, c.Conversation, c.id)
	if errors.Is(err, engine.ErrNoTranscript) {
		saved, err = s.saveMessages(c.Project, a)
	}
	return brief.Wrap(saved.Project, fmt.Sprintf("Saved as chat %s, with %s new.", saved.Chat, engine.Count(saved.Memories, "memory"))), err
}

func (s *server) saveMessages(p engine.Project, a saveArgs) (engine.SavedAs, error) {
	if len(a.Messages) == 0 {
		return engine.SavedAs{}, fmt.Errorf("%w: call again with its messages", engine.ErrNoTranscript)
	}
	var said []engine.Said
	for _, m := range a.Messages {
		role := transcript.Role(strings.ToLower(m.Role))
		if role != transcript.User && role != transcript.Assistant {
			return engine.SavedAs{}, fmt.Errorf("a message has the role %q: use user or assistant", m.Role)
		}
		said = append(said, engine.Said{Role: role, Text: cmp.Or(m.Text, m.Content)})
	}
	return s.SaveChat(p, a.Title, said)
}
