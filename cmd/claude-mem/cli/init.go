package cli

import (
	"github.com/spf13/cobra"

	"claude-mem/engine"
)

func (a *app) init() *cobra.Command {
	var local, leave, yes bool
	var team engine.TeamOptions
	command := &cobra.Command{
		Use:     "init [--local | --team URL [PROJECT...] | --leave]",
		Short:   "Create the home folder, with a commented config.toml; or set up sharing",
		Example: "  claude-mem init\n  claude-mem init --local\n  claude-mem init --team postgres://me@db.example/memory",
		RunE: a.run(func(s session) error {
			switch {
			case team.URL != "":
				return a.initTeam(s, team, yes)
			case s.command.Flags().Changed("team"):
				return engine.Usagef("--team was given an empty URL: give one, or `env`")
			case len(s.args) > 0 || team.As != "":
				return engine.Usagef("arguments and --as go with --team URL: add that, or leave them out")
			case local:
				return a.initLocal(s, yes)
			case leave:
				return a.leaveTeam(s)
			}
			return a.initHome(s)
		}),
	}
	command.Flags().BoolVar(&local, "local", false, "share this project's memories through its git repository")
	command.Flags().StringVar(&team.URL, "team", "", "share this project, or those named, through the Postgres at `URL`; \"env\" takes it from the settings or DATABASE_URL")
	command.Flags().StringVar(&team.As, "as", "", "the project's `NAME` on the server, if it is another")
	command.Flags().BoolVar(&leave, "leave", false, "stop sharing this project through Postgres")
	command.MarkFlagsMutuallyExclusive("local", "team", "leave")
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
