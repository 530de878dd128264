package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"claude-mem/engine"
	"claude-mem/engine/core/memory"
)

func (a *app) list() *cobra.Command {
	var o engine.ListOptions
	command := &cobra.Command{
		Use:     "list",
		Short:   "List the project's memories, newest first",
		Example: "  claude-mem list --kind todo\n  claude-mem list --since 7d --all-projects",
		Args:    cobra.NoArgs,
		RunE: a.run(func(s session) (err error) {
			if o.File, err = anchorFile(s, o.File); err != nil {
				return err
			}
			list, err := s.List(s.project, o)
			if err != nil {
				return err
			}
			if len(list) == 0 && !a.hintIfEmpty(s) {
				a.note("No current memory passes those filters; --include-archive adds the archived and superseded ones.")
			}
			return a.print(list, func() { a.cards(list, s.project) })
		}),
	}
	filterFlags(command, &o.Filter)
	countFlag(command, "top", &o.Top, "only the newest `N`")
	command.Flags().BoolVar(&o.AllProjects, "all-projects", false, "the memories of every project")
	return command
}

func (a *app) show() *cobra.Command {
	return &cobra.Command{
		Use:               "show ID",
		Short:             "Show a memory with its evidence, history and sources",
		Example:           "  claude-mem show 7k2m9x4q",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeIDs,
		RunE: a.run(func(s session) error {
			m, err := s.Show(s.project, s.args[0])
			if err != nil {
				return err
			}
			return a.print(m, func() {
				a.card(m, s.project)
				a.details(m)
			})
		}),
	}
}

// details prints what a card leaves out.
func (a *app) details(m *engine.Memory) {
	section := func(title string, lines ...string) {
		if lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return line == "" }); len(lines) > 0 {
			a.out.line("\n%s", bold(title))
			a.out.paragraph("  ", "", strings.Join(lines, "\n"))
		}
	}
	var sources, fields []string
	for _, s := range m.Sources {
		sources = append(sources, strings.TrimSpace(fmt.Sprintf("%s  chat %s  %s", day(s.Time), s.Chat, s.Role)))
	}
	for _, key := range slices.Sorted(maps.Keys(m.Fields)) {
		fields = append(fields, fmt.Sprintf("%s: %v", key, m.Fields[key]))
	}
	section("Action", m.Action)
	section("Context", m.Context)
	section("Evidence", m.Evidence...)
	section("Also said as", refs(m.Restatements)...)
	section("Replaces", refs(m.History)...)
	section("Conflicts with", refs(m.Conflicts)...)
	section("Superseded by", m.SupersededBy)
	section("Folded into", m.FoldedInto)
	section("Anchors", places(m, len(m.Anchors))...)
	section("Sources", sources...)
	section("Fields", fields...)
	a.out.line("\n%s", dim(m.Path))
}

func refs(list []memory.Ref) (lines []string) {
	for _, r := range list {
		lines = append(lines, fmt.Sprintf("%s  %s  %s", r.ID, day(r.Time), oneLine(r.Text, 200)))
	}
	return lines
}
