package mcp

import (
	"context"
	"errors"
	"slices"
	"strings"

	"claude-mem/engine"
	"claude-mem/engine/core/brief"
)

const (
	// answerTokens is about 4 KB.
	answerTokens = 1000
	answerChats  = 4
)

type searchArgs struct {
	inProject
	Query  string `json:"query"`
	File   string `json:"file"`
	Symbol string `json:"symbol"`
	Chats  bool   `json:"chats"`
}

func (s *server) search(_ context.Context, c call, a searchArgs) (text string, err error) {
	shape := brief.Options{Project: c.Project.Name, Now: s.Now(), TokenBudget: answerTokens}
	hasQuery, aboutCode := strings.TrimSpace(a.Query) != "", a.File != "" || a.Symbol != ""
	var memories []*engine.Memory
	switch {
	case !hasQuery && (a.Chats || !aboutCode):
		return "", errors.New("there is nothing to search for: give a query, or for memories a file or a symbol")
	case a.Chats:
	case aboutCode:
		memories, shape.Marks, err = s.AboutCode(c.Project, a.File, a.Symbol, a.Query)
	default:
		var results []engine.Result
		results, err = s.Search(c.Project, a.Query, engine.SearchOptions{})
		memories = engine.MemoriesOf(results)
	}
	if err != nil {
		return "", err
	}
	if len(memories) > 0 {
		return s.giving(c, brief.Notes("", memories, shape)), nil
	}
	if hasQuery {
		chats, err := s.SearchChats(c.Project, a.Query, engine.SearchOptions{Top: answerChats})
		if err != nil || len(chats) > 0 {
			return brief.Passages(chats, !a.Chats, shape), err
		}
	}
	return s.nothing(c.Project, "Nothing recorded answers that.")
}

func (s *server) context(_ context.Context, c call, _ inProject) (string, error) {
	b, err := s.Recall(c.Project, engine.RecallOptions{})
	if err != nil || b.Text != "" {
		return s.giving(c, b), err
	}
	return s.nothing(c.Project, "Nothing is recorded for this project yet.")
}

func (s *server) giving(c call, b engine.Briefing) string {
	_ = s.MarkTold(c.Conversation, b.Memories) // At worst a hook repeats one, and hooks report a store that cannot be written.
	return b.Text
}

// nothing names the projects to a client that has no folder, or that asked for an unknown one.
func (s *server) nothing(p engine.Project, text string) (string, error) {
	if p.Root != "" || p.Known && p.Name != engine.DesktopProject {
		return brief.Wrap(p.Name, text), nil
	}
	projects, err := s.Projects(p)
	var names []string
	for _, other := range projects {
		if !other.Off && !slices.Contains([]string{p.Name, engine.WebProject, engine.GlobalProject}, other.Name) {
			names = append(names, other.Name)
		}
	}
	if len(names) > 0 {
		text += " To look in a project, give its name: " + brief.Clip(strings.Join(names, ", "), answerTokens/2)
	}
	return brief.Wrap(p.Name, text), err
}
