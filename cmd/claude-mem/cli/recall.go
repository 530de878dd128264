package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"claude-mem/engine"
)

func (a *app) recall() *cobra.Command {
	var o engine.RecallOptions
	command := &cobra.Command{
		Use:   "recall [QUERY]",
		Short: "Print a briefing to paste into a conversation",
		Long: `Prints the project's briefing: memory.md, pinned memories, conventions, recent decisions
and open work. With a QUERY, it prints the memories that answer it.`,
		Example: "  claude-mem recall\n  claude-mem recall \"payment retries\" --top 3 --budget 500",
		RunE: a.run(func(s session) error {
			o.Query = strings.Join(s.args, " ")
			briefing, err := s.Recall(s.project, o)
			if err != nil {
				return err
			}
			if briefing.Text == "" && !a.hintIfEmpty(s) {
				a.note("There is nothing to recall. `claude-mem list` shows what project %s holds.", s.project.Name)
			}
			return a.print(briefing, func() {
				if briefing.Text != "" {
					a.out.line("%s", briefing.Text)
				}
			})
		}),
	}
	countFlag(command, "top", &o.Top, "at most `N` memories")
	countFlag(command, "budget", &o.TokenBudget, "at most about so many `TOKENS` (default: the setting recall.budget)")
	return command
}
