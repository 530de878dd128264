package engine

import (
	"cmp"
	"fmt"
	"slices"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/index"
)

// Sharing says how a project's memories reach the team.
type Sharing string

// A project shares in one way or not at all.
const (
	NotShared       Sharing = ""
	ThroughGit      Sharing = "git"
	ThroughPostgres Sharing = "postgres"
)

// Sharing is the one rule for whether anything of a project may leave. The user's
// own choice of a server beats whatever the repository brings.
func (e *Engine) Sharing(p Project) Sharing {
	if p.errUnshareable() != nil {
		return NotShared
	}
	if p.Team != "" {
		return ThroughPostgres
	}
	if _, shares := e.vault.Shared(p.Name, p.scope().Root); shares {
		return ThroughGit
	}
	return NotShared
}

func (p Project) errUnshareable() error {
	switch {
	case p.Name == GlobalProject || p.Name == WebProject:
		return Usagef("the memories of project %s are never shared", p.Name)
	case p.Off:
		return p.errOff()
	}
	return nil
}

func (e *Engine) requireSharing(p Project) error {
	if e.Sharing(p) != NotShared {
		return nil
	}
	return cmp.Or(p.errUnshareable(),
		fmt.Errorf("project %s is not shared: run `claude-mem init --local` to share it through git, or `claude-mem init --team URL` for Postgres", p.Name))
}

// ToShare returns the memories with the ids, if the project can share them. With
// no ids it returns the project's current memories that its team does not have.
func (e *Engine) ToShare(p Project, ids ...string) (memories []*Memory, err error) {
	if err := e.requireSharing(p); err != nil {
		return nil, err
	}
	if len(ids) == 0 {
		return e.waiting(p)
	}
	for _, id := range ids {
		m, err := e.Show(p, id)
		if err != nil {
			return nil, err
		}
		if m.Project != p.Name {
			return nil, cmp.Or(Project{Name: m.Project}.errUnshareable(),
				Usagef("memory %s belongs to project %s: share it there, with --project %s", m.ID, m.Project, m.Project))
		}
		memories = append(memories, m)
	}
	return memories, nil
}

func (e *Engine) waiting(p Project) (waiting []*Memory, err error) {
	view := index.View{p.scope()}
	err = e.read(scope{view: view}, func(ix *index.Index) error {
		shared := ix.Find(view, index.Shared, -1)
		slices.Sort(shared)
		private := slices.DeleteFunc(ix.All(view, ""), func(key int64) bool {
			_, found := slices.BinarySearch(shared, key)
			return found
		})
		waiting = slices.DeleteFunc(e.loadCurrent(ix, view, private), func(m *Memory) bool { return m.Shared })
		return nil
	})
	return waiting, err
}

func (d *digest) countWaiting() error {
	if d.options.Automatic || d.options.DryRun || d.Sharing(d.project) == NotShared {
		return nil
	}
	waiting, err := d.waiting(d.project)
	d.result.Waiting = len(waiting)
	return err
}

// Share publishes a project's memories, by their whole ids and without their
// evidence, and returns them as they now are. What is shared already stays as it is.
func (e *Engine) Share(p Project, ids ...string) (shared []*Memory, err error) {
	author := e.author(p.Root)
	err = e.write(func(w *writer) error {
		if p = w.enter(p); w.Sharing(p) == NotShared {
			return w.requireSharing(p)
		}
		shared, err = w.share(p, slices.Compact(slices.Sorted(slices.Values(ids))), author)
		return err
	})
	return shared, err
}

func (w *writer) share(p Project, ids []string, author string) ([]*Memory, error) {
	view, publish := index.View{p.scope()}, w.shareInRepository
	if w.Sharing(p) == ThroughPostgres {
		publish = w.markShared
	}
	for _, id := range ids {
		if files := w.files(view, id); len(files) == 1 && files[0].Folder.Root == "" {
			if err := publish(p, files[0], author); err != nil {
				return nil, err
			}
		}
	}
	if err := w.flush(); err != nil {
		return nil, err
	}
	shared := []*Memory{}
	for _, id := range ids {
		if m := w.loadID(w.ix, view, id); m != nil {
			shared = append(shared, m)
		}
	}
	slices.SortFunc(shared, memory.NewestFirst)
	return shared, nil
}

// markShared leaves a memory for sync to send. Its file keeps the evidence.
func (w *writer) markShared(_ Project, s index.Stored, author string) error {
	if s.Memory.Shared {
		return nil
	}
	return w.restage(s, func(m *Memory) { m.Shared, m.Author, m.Reviewed = true, author, false })
}

// addTyped stages a memory that was just given. What a person types in a shared
// project is the team's at once; what Claude stores waits for Share.
func (w *writer) addTyped(p Project, m *Memory) error {
	private := w.vault.Memories(p.Name, "", false)
	if !m.Shared {
		return w.add(private, m)
	}
	if m.Author = w.author(p.Root); w.Sharing(p) == ThroughPostgres {
		return w.add(private, m)
	}
	return w.addToRepository(p, m, false)
}

func (e *Engine) sharesAtOnce(p Project, n Note) bool {
	return !n.Private && cmp.Or(n.Origin, memory.FromUser) == memory.FromUser && e.Sharing(p) != NotShared
}

// withEchoes returns the files of a memory that the team forgot, and of the
// restatements that digest found here, one of which would otherwise take its place.
func (w *writer) withEchoes(view index.View, id string) []index.Stored {
	m := w.loadID(w.ix, view, id)
	if m == nil {
		return nil
	}
	return slices.DeleteFunc(w.groupFiles(view, m), func(s index.Stored) bool { return s.Memory.ID != id && !isDigests(s.Memory) })
}
