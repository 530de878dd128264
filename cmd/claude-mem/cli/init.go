package cli

import "github.com/spf13/cobra"

func (a *app) init() *cobra.Command {
	return &cobra.Command{
		Use:     "init",
		Short:   "Create the home folder, with a commented config.toml",
		Example: "  claude-mem init",
		Args:    cobra.NoArgs,
		RunE: a.run(func(s session) error {
			created, err := s.Init()
			if err != nil {
				return err
			}
			return a.print(map[string]any{"home": s.Config.Home, "file": s.Config.File(), "created": created}, func() {
				a.out.line("The settings are in %s. Next, run `claude-mem digest` in a project.", s.Config.File())
			})
		}),
	}
}
