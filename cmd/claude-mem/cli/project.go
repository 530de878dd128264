package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"claude-mem/engine"
)

func (a *app) project() *cobra.Command {
	command := &cobra.Command{
		Use:     "project",
		Short:   "Say which project this is and why; name, list, merge or switch off projects",
		Example: "  claude-mem project\n  claude-mem project set shop\n  claude-mem project merge shop-old shop",
		Args:    cobra.NoArgs,
		RunE:    a.run(func(s session) error { return a.printProject(s.project, nil) }),
	}
	switcher := func(use, short string, on bool) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs,
			RunE: a.run(func(s session) error { return a.printProject(s.SwitchProject(s.project, on)) })}
	}
	command.AddCommand(
		&cobra.Command{
			Use: "set NAME", Short: "Bind this repository or folder to a name", Args: cobra.ExactArgs(1), ValidArgsFunction: a.completeProjects,
			RunE: a.run(func(s session) error { return a.printProject(s.SetProject(".", s.args[0])) }),
		},
		&cobra.Command{Use: "list", Short: "List the projects", Args: cobra.NoArgs, RunE: a.run(a.listProjects)},
		&cobra.Command{
			Use: "merge A B", Short: "Move all of project A into project B", Args: cobra.ExactArgs(2), ValidArgsFunction: a.completeProjects,
			RunE: a.run(func(s session) error {
				if err := s.MergeProjects(s.args[0], s.args[1]); err != nil {
					return err
				}
				a.note("Merged %s into %s.", s.args[0], s.args[1])
				return a.printProject(s.Project("", s.args[1]))
			}),
		},
		switcher("off", "Stop digesting this project, and keep it out of all others; nothing is deleted", false),
		switcher("on", "Switch this project on again", true),
	)
	return command
}

func (a *app) printProject(p engine.Project, err error) error {
	if err != nil {
		return err
	}
	return a.print(p, func() {
		a.out.line("%s", bold(p.Name))
		if p.Root != "" {
			a.out.line("  Root: %s", p.Root)
		}
		a.out.line("  Why:  %s.", p.Why)
		if p.Off {
			a.out.line("  It is switched off: `claude-mem project on` switches it on.")
		}
	})
}

func (a *app) listProjects(s session) error {
	status, err := s.Status(s.project)
	if err != nil {
		return err
	}
	if len(status.Projects) == 0 {
		a.note("There are no projects yet. Run `claude-mem digest --all`.")
	}
	return a.print(status.Projects, func() {
		var rows [][]string
		for _, p := range status.Projects {
			mark, place := "  ", cmp.Or(p.Root, "-")
			if p.Name == s.project.Name {
				mark = "* "
			}
			if p.Off {
				place += " (off)"
			}
			rows = append(rows, []string{mark + p.Name, engine.Count(p.Memories, "memory"), engine.Count(p.Chats, "chat"), place})
		}
		a.out.table(rows)
	})
}
