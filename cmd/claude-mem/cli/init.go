package cli

import "github.com/spf13/cobra"

func (a *app) init() *cobra.Command {
	var local, yes bool
	command := &cobra.Command{
		Use:     "init",
		Short:   "Create the home folder, with a commented config.toml; or set up sharing",
		Example: "  claude-mem init\n  claude-mem init --local",
		Args:    cobra.NoArgs,
		RunE: a.run(func(s session) error {
			if local {
				return a.initLocal(s, yes)
			}
			return a.initHome(s)
		}),
	}
	command.Flags().BoolVar(&local, "local", false, "share this project's memories through its git repository")
	command.Flags().BoolVarP(&yes, "yes", "y", false, "share the existing memories too, without asking")
	return command
}

func (a *app) initHome(s session) error {
	created, err := s.Init()
	if err != nil {
		return err
	}
	return a.print(map[string]any{"home": s.Config.Home, "file": s.Config.File(), "created": created}, func() {
		a.out.line("The settings are in %s. Next, run `claude-mem digest` in a project.", s.Config.File())
	})
}

func (a *app) initLocal(s session, yes bool) error {
	folder, err := s.InitLocal(s.project)
	if err != nil {
		return err
	}
	if !a.asJSON {
		a.out.line("Project %s keeps its shared memories in %s. Commit that folder.", s.project.Name, folder)
	}
	o, err := a.offerToShare(s, s.project, yes)
	if err != nil {
		return err
	}
	return a.print(map[string]any{"project": s.project.Name, "folder": folder, "shared": o.Shared, "waiting": o.Waiting}, func() {})
}
