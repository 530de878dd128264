package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/project"
	"claude-mem/engine/internal/vault"
)

// SetProject binds the repository or folder at dir to a name. Its memories come
// along, unless it leaves one project that the user named for another.
func (e *Engine) SetProject(dir, name string) (Project, error) {
	if err := project.CheckName(name); err != nil {
		return Project{}, UsageError{err}
	}
	if project.IsReserved(name) {
		return Project{}, Usagef("%q is a project that no folder can be bound to: choose another name", name)
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Project{}, err
	}
	err = e.write(func(w *writer) error {
		m := w.registry.Match(project.Locate(dir, e.UserHome()))
		from, to := m.Project, w.registry.Named(name)
		isPart := m.Root != project.Locate(dir, e.UserHome()).Root
		leaves := isPart || to != nil && to != from && from.Chosen
		if to == nil || !strings.EqualFold(to.Name, name) && to == from {
			to = &project.Project{Name: name}
			w.registry.Projects = append(w.registry.Projects, to)
		}
		to.Chosen, w.changed = true, true
		known := slices.Contains(w.registry.Projects, from)
		w.registry.Bind(m, to)
		if from == to || leaves || !known && from.Name == to.Name {
			return nil
		}
		if !known {
			return w.moveProject(from.Name, to.Name)
		}
		return w.merge(from, to)
	})
	if err != nil {
		return Project{}, err
	}
	return e.Project(dir, "")
}

// MergeProjects moves all of one project into another.
func (e *Engine) MergeProjects(from, into string) error {
	return e.write(func(w *writer) error {
		var both [2]*project.Project
		for i, name := range []string{from, into} {
			if w.registry.Named(name) == nil && !slices.Contains(w.vault.Projects(), name) {
				return fmt.Errorf("there is no project %q: `claude-mem project list` shows them", name)
			}
			both[i] = w.registry.Ensure(name)
		}
		switch {
		case project.IsReserved(from) || project.IsReserved(into):
			return Usagef("the projects %s and %s cannot be merged: assign web chats with `claude-mem digest EXPORT --project NAME`", GlobalProject, WebProject)
		case both[0] == both[1]:
			return Usagef("%s and %s are one project already", from, into)
		}
		return w.merge(both[0], both[1])
	})
}

// merge moves the files first: if it is cut short, running it again finishes it.
func (w *writer) merge(from, into *project.Project) error {
	if from.Team != "" && into.Team != "" {
		return fmt.Errorf("%s and %s are both shared through Postgres, perhaps with different people: run `claude-mem init --leave --project %[1]s` first", from.Name, into.Name)
	}
	if err := w.moveProject(from.Name, into.Name); err != nil {
		return err
	}
	w.registry.Merge(from, into)
	return nil
}

func (w *writer) moveProject(from, into string) error {
	w.see(scope{view: index.View{{Project: from}, {Project: into}}, chats: true, sweep: true})
	folders := w.ix.Folders(from)
	// The deepest go first, so that each is empty when its turn comes.
	slices.SortFunc(folders, func(a, b index.Folder) int { return compareNames(b.Path, a.Path) })
	for _, f := range folders {
		if f.Root != "" || !w.vault.Holds(f.Folder) {
			continue
		}
		for name := range w.ix.FilesIn(f.Folder) {
			if err := w.move(f.Folder, name, w.counterpart(f.Folder, into)); err != nil {
				return err
			}
		}
		_ = os.Remove(f.Path) // A folder that still holds other files stays.
	}
	return nil
}

// counterpart is the private folder of another project that serves the same purpose.
func (e *Engine) counterpart(f vault.Folder, project string) vault.Folder {
	if f.Chats {
		return e.vault.Chats(project)
	}
	return e.vault.Memories(project, "", e.vault.Archived(f))
}

// SwitchProject switches a project off or on. Switching off deletes nothing.
func (e *Engine) SwitchProject(p Project, on bool) (Project, error) {
	err := e.write(func(w *writer) error {
		p = w.enter(p)
		p.Off, w.registry.Named(p.Name).Off, w.changed = !on, !on, true
		return nil
	})
	return p, err
}
