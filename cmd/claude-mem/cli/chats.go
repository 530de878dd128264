package cli

import (
	"github.com/spf13/cobra"

	"claude-mem/engine"
)

func (a *app) chats() *cobra.Command {
	var o engine.ChatOptions
	command := &cobra.Command{
		Use:     "chats",
		Short:   "List the project's saved conversations, newest first",
		Example: "  claude-mem chats --since 7d",
		Args:    cobra.NoArgs,
		RunE: a.run(func(s session) error {
			chats, err := s.Chats(s.project, o)
			if err != nil {
				return err
			}
			if len(chats) == 0 {
				a.note("No chats are saved for project %s. `claude-mem digest` saves them; --all-projects lists other projects'.", s.project.Name)
			}
			return a.print(chats, func() {
				var rows [][]string
				for _, c := range chats {
					row := []string{shortID(c.Chat), day(c.Time)}
					if o.AllProjects {
						row = append(row, c.Project)
					}
					rows = append(rows, append(row, oneLine(c.Title, 80)))
				}
				a.out.table(rows)
			})
		}),
	}
	momentFlag(command, "since", &o.Since, "only from this `DATE` on")
	command.Flags().BoolVar(&o.AllProjects, "all-projects", false, "the chats of every project")
	return command
}

func (a *app) chat() *cobra.Command {
	return &cobra.Command{
		Use:     "chat ID",
		Short:   "Print a saved conversation as Markdown",
		Example: "  claude-mem chat 0b5e77c2",
		Args:    cobra.ExactArgs(1),
		RunE: a.run(func(s session) error {
			chat, err := s.Chat(s.project, s.args[0])
			if err != nil {
				return err
			}
			return a.print(chat, func() {
				a.out.line("%s", bold("# "+oneLine(chat.Title, 200)))
				for _, m := range chat.Messages {
					a.out.line("\n%s\n\n%s", bold("## "+m.Heading()), m.Text)
				}
			})
		}),
	}
}
