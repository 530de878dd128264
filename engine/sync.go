package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/project"
	"claude-mem/engine/internal/team"
	"claude-mem/engine/internal/vault"
)

// Synced says what a sync did for one project.
type Synced struct {
	Project string `json:"project"`
	// Sent counts the changes that the server acknowledged.
	Sent    int          `json:"sent"`
	Fetched []TeamChange `json:"fetched"`
	// Disputed lists the memories that were edited here and elsewhere, and so wait for review.
	Disputed []string `json:"disputed"`
}

// TeamChange is something that a teammate did to a memory.
type TeamChange struct {
	ID     string `json:"id"`
	Author string `json:"author"`
	// What is "added", "edited", "archived", "restored", "changed" or "forgotten".
	What string `json:"what"`
}

// Sync sends and fetches the changes of every project that is shared through
// Postgres. With none, it does not connect. It can be cut short at any point.
func (e *Engine) Sync(ctx context.Context) ([]Synced, error) { return e.sync(ctx, func() {}) }

// SyncUnlessQueued is Sync for the background. It leaves the work to another such
// call that has yet to begin, so that a burst of writes makes no queue of processes.
func (e *Engine) SyncUnlessQueued(ctx context.Context) error {
	leave, err := e.vault.QueueSync(ctx)
	if errors.Is(err, vault.ErrBusy) {
		return nil
	} else if err != nil {
		return err
	}
	defer leave()
	_, err = e.sync(ctx, leave)
	return err
}

func (e *Engine) sync(ctx context.Context, begun func()) ([]Synced, error) {
	e.takeUnsent()
	synced, err := e.syncAll(ctx, begun)
	if err == nil {
		e.RecordSuccess(SyncTask)
	} else if ctx.Err() == nil {
		e.RecordFailure(SyncTask, err)
	}
	return synced, err
}

// joined lists the projects that sync.
func (e *Engine) joined() ([]*project.Project, error) {
	registry, err := e.loadRegistry()
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(registry.Projects, func(p *project.Project) bool {
		return e.Sharing(Project{Name: p.Name, Off: p.Off, Team: p.Team}) != ThroughPostgres
	}), nil
}

func (e *Engine) syncAll(ctx context.Context, begun func()) (synced []Synced, err error) {
	if projects, err := e.joined(); err != nil || len(projects) == 0 {
		return nil, err
	}
	unlock, err := e.vault.LockSync(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	begun()
	projects, err := e.joined()
	if err != nil {
		return nil, err
	}
	server, err := e.connect(ctx)
	if err != nil {
		return nil, err
	}
	defer server.Close()
	for _, p := range projects {
		s := &syncer{Engine: e, server: server, project: p, view: index.View{{Project: p.Name}}, result: Synced{Project: p.Name}}
		// A project that this role may not use must not hold up the others.
		failure := s.run(ctx)
		if synced, err = append(synced, s.result), errors.Join(err, failure); server.Closed() {
			break
		}
	}
	return synced, err
}

// syncer is one sync of one project. It never holds the store's lock while it waits for the server.
type syncer struct {
	*Engine
	server  *team.Server
	project *project.Project
	view    index.View
	state   *team.State
	// embedded is the revision up to which the server has vectors.
	embedded int64
	result   Synced
}

// The most memories in one answer of the server, and in one transaction on it.
const fetchPage, sendPage = 2000, 500

func (e *Engine) loadSyncState(p *project.Project) (*team.State, error) {
	return team.LoadState(e.vault.State("team-" + memory.NewID(p.Server, p.Team) + ".json"))
}

func (s *syncer) run(ctx context.Context) (err error) {
	// A round is repeated when a teammate changed the same memory during it.
	const rounds = 20
	if s.project.Server != s.server.ID {
		return errOtherServer(s.project.Name, s.server)
	}
	if s.state, err = s.loadSyncState(s.project); err != nil {
		return err
	}
	for range rounds {
		if err := s.fetch(ctx); err != nil {
			return err
		}
		settled, err := s.send(ctx)
		if err != nil {
			return err
		}
		if settled {
			if err := s.embed(ctx); err != nil && ctx.Err() == nil {
				s.warn(err.Error() + "; `search --team` finds the new memories by their words until a sync embeds them")
			}
			return nil
		}
	}
	return fmt.Errorf("the memories of project %s kept changing during the sync: run `claude-mem sync` again", s.project.Name)
}

func errOtherServer(name string, server *team.Server) error {
	return fmt.Errorf("project %s is shared on another database than %s: set team.url back, or run `claude-mem init --leave` in it", name, server.Address)
}

// step changes the files and then the state, as the store's only writer. fn
// returns the bases that are new, since it may run twice and must find the same state.
func (s *syncer) step(fn func(w *writer) (map[string]team.Base, error)) error {
	if err := s.state.LoadBases(); err != nil {
		return err
	}
	return s.write(func(w *writer) error {
		if now := w.registry.Named(s.project.Name); now == nil || now.Name != s.project.Name || now.Off || now.Team != s.project.Team || now.Server != s.project.Server {
			return fmt.Errorf("project %s was changed during the sync: run `claude-mem sync` again", s.project.Name)
		}
		w.syncing = true
		w.see(scope{view: s.view})
		bases, err := fn(w)
		if err != nil {
			return err
		}
		if err := w.flush(); err != nil {
			return err
		}
		return s.state.Update(bases)
	})
}

func (s *syncer) paths() (team.Paths, error) {
	registry, err := s.loadRegistry()
	if err != nil {
		return team.Paths{}, err
	}
	return s.pathsOf(registry, s.project.Name, ""), nil
}

// fileMark identifies one version of an indexed file.
func fileMark(r index.Row) int64 { return r.Sum() ^ r.Key }

// filesMark changes whenever one of a project's private files does.
func filesMark(ix *index.Index, name string) string {
	parts := []string{fmt.Sprint(ix.LastKey())}
	for _, f := range ix.Folders(name) {
		if f.Root == "" && !f.Chats && f.Count > 0 {
			parts = append(parts, fmt.Sprint(f.Path, f.Sum))
		}
	}
	slices.Sort(parts)
	return memory.NewID(parts...)
}
