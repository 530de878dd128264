package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"claude-mem/engine"
)

func (a *app) sync() *cobra.Command {
	var background bool
	command := &cobra.Command{
		Use:   "sync",
		Short: "Exchange changes with the team's Postgres",
		Long: `Sends and fetches the changes of every project that ` + "`init --team`" + ` has named. It also runs by
itself after a write, at the start of a conversation, and while an editor or Claude is connected.`,
		Example: "  claude-mem sync",
		Args:    cobra.NoArgs,
		RunE: a.run(func(s session) error {
			if background {
				return s.SyncUnlessQueued(s.command.Context())
			}
			synced, err := s.Sync(s.command.Context())
			switch {
			case err != nil && len(synced) == 0:
				return err
			case len(synced) == 0 && s.Sharing(s.project) == engine.ThroughGit:
				return errors.New("project " + s.project.Name + " is shared through git: use `git pull` and `git push`")
			case len(synced) == 0:
				return errors.New("no project is shared through Postgres: run `claude-mem init --team URL` in one")
			}
			return errors.Join(err, a.print(synced, func() { a.printSynced(synced, err == nil) }))
		}),
	}
	command.Flags().BoolVar(&background, "background", false, "print nothing, and leave the work to another such sync if one is waiting")
	return command
}

func (a *app) printSynced(synced []engine.Synced, complete bool) {
	const shown = 10
	for _, s := range synced {
		if s.Sent+len(s.Fetched) == 0 {
			if complete {
				a.out.line("%s is up to date.", s.Project)
			}
			continue
		}
		a.out.line("%s: sent %s, fetched %d.", s.Project, engine.Count(s.Sent, "change"), len(s.Fetched))
		for _, c := range s.Fetched[max(len(s.Fetched)-shown, 0):] {
			a.out.line("  %s %s by %s", dim(c.ID), c.What, oneLine(c.Author, 60))
		}
		if len(s.Disputed) > 0 {
			a.out.line("Edited both here and elsewhere: %s. Both versions are kept; choose with `claude-mem review`.", strings.Join(s.Disputed, ", "))
		}
	}
}

// fromEnvironment is the value of --team that stands for the URL in the settings or the environment.
const fromEnvironment = "env"

func (a *app) initTeam(s session, o engine.TeamOptions, yes bool) error {
	projects, err := namedProjects(s)
	if err != nil {
		return err
	}
	if o.URL == fromEnvironment {
		o.URL = ""
	}
	setup, err := s.InitTeam(s.command.Context(), o, projects...)
	if err != nil {
		return err
	}
	if len(setup.Created) > 0 && len(setup.Others) > 0 {
		a.note("New on the server: %s. It also has %s. To join one of those instead, run `claude-mem init --leave`, then give --as NAME.",
			strings.Join(setup.Created, ", "), oneLine(strings.Join(setup.Others, ", "), 200))
	}
	// What the team has already is fetched first, so that it is not offered.
	synced, err := s.Sync(s.command.Context())
	if err != nil {
		return err
	}
	var offered offer
	for _, p := range setup.Projects {
		if !a.asJSON {
			a.out.line("Project %s is shared as %s on %s.", p.Name, p.Team, setup.Server)
		}
		one, err := a.offerToShare(s, p, yes)
		if err != nil {
			return err
		}
		offered.Shared, offered.Waiting = offered.Shared+one.Shared, offered.Waiting+one.Waiting
	}
	if offered.Shared > 0 {
		if _, err := s.Sync(s.command.Context()); err != nil {
			return err
		}
	}
	return a.print(map[string]any{"team": setup, "synced": synced, "shared": offered.Shared, "waiting": offered.Waiting}, func() { a.printSynced(synced, false) })
}

// namedProjects returns the projects in the arguments, or else the current one.
func namedProjects(s session) (projects []engine.Project, err error) {
	if len(s.args) == 0 {
		return []engine.Project{s.project}, nil
	}
	for _, name := range s.args {
		p := s.project
		if strings.Contains(name, "://") {
			return nil, engine.Usagef("only --team takes a URL: the arguments name projects")
		}
		if name != p.Name {
			if p, err = s.Project("", name); err != nil {
				return nil, err
			}
		}
		projects = append(projects, p)
	}
	return projects, nil
}

func (a *app) leaveTeam(s session) error {
	kept, err := s.LeaveTeam(s.command.Context(), s.project)
	if err != nil {
		return err
	}
	return a.print(map[string]any{"project": s.project.Name, "kept": kept}, func() {
		a.out.line("Project %s no longer syncs. You keep a private copy of %s, and the server keeps its own.", s.project.Name, engine.Count(kept, "memory"))
	})
}
