package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"claude-mem/engine"
	"claude-mem/engine/core/memory"
)

func (a *app) status() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Show counts, places and the last digest",
		Example: "  claude-mem status",
		Args:    cobra.NoArgs,
		RunE: a.run(func(s session) error {
			status, err := s.Status(s.project)
			if err != nil {
				return err
			}
			return a.print(status, func() { a.printStatus(status) })
		}),
	}
}

func (a *app) printStatus(s engine.Status) {
	name, last, memories := s.Name, "never: run `claude-mem digest`", fmt.Sprint(s.Memories)
	if s.Off {
		name += " (switched off)"
	}
	if !s.LastDigest.IsZero() {
		last = s.LastDigest.Format("2006-01-02 15:04")
	}
	var kinds []string
	for _, kind := range memory.Kinds() {
		if n := s.Kinds[kind]; n > 0 {
			kinds = append(kinds, fmt.Sprintf("%d %s", n, kind))
		}
	}
	if len(kinds) > 0 {
		memories += " (" + strings.Join(kinds, ", ") + ")"
	}
	a.out.table([][]string{
		{"Project", name + "  " + s.Root},
		{"Memories", memories},
		{"History", fmt.Sprintf("%d superseded or done, %d archived", s.History, s.Archived)},
		{"Chats", fmt.Sprint(s.Chats)},
		{"Store", s.Home + ": " + totals(s)},
		{"Index", s.Index},
		{"Last digest", last},
		{"Auto-digest", map[bool]string{true: "on", false: "off"}[s.AutoDigest]},
	})
	for _, problem := range s.Problems {
		a.out.line("%s %s", styled{"31", "Problem:"}, problem)
	}
}

func totals(s engine.Status) string {
	memories, chats := 0, 0
	for _, p := range s.Projects {
		memories, chats = memories+p.Memories, chats+p.Chats
	}
	return fmt.Sprintf("%s and %s in %s", engine.Count(memories, "memory"), engine.Count(chats, "chat"), engine.Count(len(s.Projects), "project"))
}

func (a *app) reindex() *cobra.Command {
	return &cobra.Command{
		Use:     "reindex",
		Short:   "Build the index again from the files",
		Example: "  claude-mem reindex",
		Args:    cobra.NoArgs,
		RunE: a.run(func(s session) error {
			status, err := s.Reindex(s.project)
			if err != nil {
				return err
			}
			return a.print(status, func() { a.out.line("Indexed %s.", totals(status)) })
		}),
	}
}
