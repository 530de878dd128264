package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"claude-mem/engine"
)

func (a *app) search() *cobra.Command {
	var o engine.SearchOptions
	command := &cobra.Command{
		Use:     "search QUERY",
		Short:   "Find the memories that answer a question",
		Example: `  claude-mem search "why do we round invoices that way"`,
		Args:    cobra.MinimumNArgs(1),
		RunE: a.run(func(s session) error {
			results, err := s.Search(s.project, strings.Join(s.args, " "), o)
			if err != nil {
				return err
			}
			return a.print(results, func() {
				for _, r := range results {
					a.card(r.Memory, s.project)
				}
			})
		}),
	}
	filterFlags(command, &o.Filter)
	countFlag(command, "top", &o.Top, "at most `N` results")
	return command
}
