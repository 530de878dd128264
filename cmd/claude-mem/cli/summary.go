package cli

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"claude-mem/engine"
)

func (a *app) summary() *cobra.Command {
	var since time.Time
	var post bool
	command := &cobra.Command{
		Use:     "summary",
		Short:   "Write a log of recent work across projects",
		Long:    "Writes a log of the conversations, commits and memories that were digested, across all projects\nor for --project NAME.",
		Example: "  claude-mem summary --since 7d\n  claude-mem digest --all && claude-mem summary --since yesterday --post",
		Args:    cobra.NoArgs,
		RunE: a.run(func(s session) (err error) {
			if since.IsZero() {
				if since, err = engine.ParseMoment("yesterday", s.Now()); err != nil {
					return err
				}
			}
			log, err := s.Summarize(s.project, since, a.projectName == "")
			if err != nil {
				return err
			}
			err = a.print(log, func() { a.out.line("%s", strings.TrimSpace(log.Markdown())) })
			if err != nil || !post || len(log.Projects) == 0 {
				return err
			}
			return s.PostSummary(s.command.Context(), log)
		}),
	}
	momentFlag(command, "since", &since, "from this `DATE` on (default yesterday)")
	command.Flags().BoolVar(&post, "post", false, "also send it to summary.webhook, unless it is empty")
	return command
}
