package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"claude-mem/engine/internal/config"
	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/project"
	"claude-mem/engine/internal/team"
	"claude-mem/engine/internal/vault"
)

// teamURL is the one rule for which database may be connected to.
func (e *Engine) teamURL() string {
	if e.Config.TeamURL == "" && e.Config.TeamBackend == config.Postgres {
		return e.options.Getenv("DATABASE_URL")
	}
	return e.Config.TeamURL
}

var errNoServer = errors.New("no team server is set up: run `claude-mem init --team URL`")

func (e *Engine) connect(ctx context.Context) (*team.Server, error) {
	if e.teamURL() == "" {
		return nil, errNoServer
	}
	return team.Connect(ctx, e.teamURL())
}

// TeamOptions says where InitTeam shares projects.
type TeamOptions struct {
	// URL is the database. If it is empty, the one in the settings serves, or else DATABASE_URL.
	URL string
	// As is the name on the server of the only project given, in place of its own.
	As string
}

// TeamSetup is what InitTeam did.
type TeamSetup struct {
	// Server is the database's address, without the user or the password.
	Server   string    `json:"server"`
	Vectors  bool      `json:"vectors"`
	Projects []Project `json:"projects"`
	// Created lists the projects that are new on the server, and Others those that it had beside them.
	Created []string `json:"created"`
	Others  []string `json:"others"`
}

// InitTeam prepares a database, makes it this machine's team server, and has
// projects share through it. It sends no memory. The engine must not be in use meanwhile.
func (e *Engine) InitTeam(ctx context.Context, o TeamOptions, projects ...Project) (setup TeamSetup, err error) {
	url, err := e.checkTeamOptions(o, projects)
	if err != nil {
		return setup, err
	}
	server, err := team.Install(ctx, url)
	if errors.Is(err, team.ErrURL) {
		return setup, UsageError{err}
	} else if err != nil {
		return setup, err
	}
	defer server.Close()
	if err := e.checkJoinable(server, o, projects); err != nil {
		return setup, err
	}
	setup = TeamSetup{Server: server.Address, Vectors: server.Vectors}
	there, err := server.Projects(ctx)
	if err != nil {
		return setup, err
	}
	for _, p := range projects {
		name := o.nameOf(p)
		if created, err := server.AddProject(ctx, name); err != nil {
			return setup, err
		} else if created {
			setup.Created = append(setup.Created, name)
		}
		there = slices.DeleteFunc(there, func(other team.Project) bool { return other.Name == name })
	}
	for _, other := range there {
		setup.Others = append(setup.Others, other.Name)
	}
	err = e.write(func(w *writer) error {
		setup.Projects = nil
		for _, p := range projects {
			p = w.enter(p)
			entry := w.registry.Named(p.Name)
			p.Team = o.nameOf(p)
			entry.Team, entry.Server, setup.Projects = p.Team, server.ID, append(setup.Projects, p)
		}
		return w.saveTeamURL(o.URL)
	})
	return setup, err
}

func (o TeamOptions) nameOf(p Project) string { return cmp.Or(o.As, p.Team, p.Name) }

// checkTeamOptions refuses what it can without the server, and returns the URL.
func (e *Engine) checkTeamOptions(o TeamOptions, projects []Project) (string, error) {
	url := cmp.Or(o.URL, e.Config.TeamURL, e.options.Getenv("DATABASE_URL"))
	switch {
	case url == "":
		return "", Usagef("neither team.url, CLAUDE_MEM_DATABASE_URL nor DATABASE_URL is set: give the URL itself")
	case url != e.Config.TeamURL && e.Config.Origin("team.url") == "CLAUDE_MEM_DATABASE_URL":
		return "", Usagef("CLAUDE_MEM_DATABASE_URL is another URL, and would be used in place of this one: unset it first")
	case o.As != "" && len(projects) != 1:
		return "", Usagef("--as names one project: give only one")
	case o.As != "" && project.CheckName(o.As) != nil:
		return "", UsageError{project.CheckName(o.As)}
	}
	for _, p := range projects {
		if err := p.errUnshareable(); err != nil {
			return "", err
		}
		if e.Sharing(p) == ThroughGit {
			return "", fmt.Errorf("project %s is shared through git, and cannot share in both ways: move %s out of the repository and `claude-mem import` it first", p.Name, vault.SharedDir)
		}
	}
	return url, nil
}

// checkJoinable holds a machine to one server, and a project on it to one project here.
func (e *Engine) checkJoinable(server *team.Server, o TeamOptions, projects []Project) error {
	registry, err := e.loadRegistry()
	if err != nil {
		return err
	}
	for _, entry := range registry.Projects {
		if entry.Team != "" && entry.Server != server.ID {
			return errOtherServer(entry.Name, server)
		}
		for _, p := range projects {
			if entry.Team != "" && (entry.Name == p.Name) != (entry.Team == o.nameOf(p)) {
				return fmt.Errorf("project %s is shared as %s already: run `claude-mem init --leave --project %[1]s` first", entry.Name, entry.Team)
			}
		}
	}
	return nil
}

// saveTeamURL writes no URL that comes from the environment.
func (w *writer) saveTeamURL(given string) error {
	switch {
	case given != "" && given != w.Config.TeamURL:
		w.Config.TeamURL = given
		return w.editConfig("team.url", given)
	case w.teamURL() == "":
		w.Config.TeamBackend = config.Postgres
		return w.editConfig("team.backend", config.Postgres)
	}
	return nil
}

// LeaveTeam stops a project's sharing through Postgres. Its memories stay on the
// server, and stay here as private ones, which it counts.
func (e *Engine) LeaveTeam(ctx context.Context, p Project) (kept int, err error) {
	if p.Team == "" {
		return 0, fmt.Errorf("project %s is not shared through Postgres, so there is nothing to leave", p.Name)
	}
	unlock, err := e.vault.LockSync(ctx)
	if err != nil {
		return 0, err
	}
	defer unlock()
	err = e.write(func(w *writer) error {
		p, kept = w.enter(p), 0
		entry := w.registry.Named(p.Name)
		// The bases stay, so that on joining again a memory that is merely old is not taken for an edit.
		state, err := w.loadSyncState(entry)
		if err != nil {
			return err
		}
		state.Cursor, state.Files = 0, ""
		if err := state.Save(); err != nil {
			return err
		}
		for _, key := range w.ix.Find(index.View{{Project: p.Name}}, index.Shared, -1) {
			if s := w.current(w.ix.Stored(key)); s.Memory != nil && s.Folder.Root == "" {
				if err := w.restage(s, func(m *Memory) { m.Shared, m.Edited = false, true }); err != nil {
					return err
				}
				kept++
			}
		}
		if err := w.flush(); err != nil {
			return err
		}
		entry.Team, entry.Server = "", ""
		return nil
	})
	if err == nil {
		e.RecordSuccess(SyncTask)
	}
	return kept, err
}
