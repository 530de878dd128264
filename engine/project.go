package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/project"
)

// The projects that no folder is bound to.
const (
	// GlobalProject holds the memories that the user marked as true everywhere.
	GlobalProject = project.Global
	// WebProject holds the chats of web exports that were assigned to no project.
	WebProject = project.Web
)

// Project is a project as seen from one folder.
type Project struct {
	Name string `json:"project"`
	// Root is the work tree or folder, or "" if the project has none on this machine.
	Root string `json:"root"`
	Git  bool   `json:"git"`
	Off  bool   `json:"off"`
	// Team is the project's name on the team's server, if it is shared there.
	Team string `json:"team,omitempty"`
	// Why says how the project was chosen.
	Why string `json:"why,omitempty"`
	// Known is false until something is stored for the project.
	Known bool `json:"known"`

	// location is set when the project was found from a folder.
	location *project.Location
}

// Project returns the project of a name or, for an empty name, of a folder. With
// neither it is the global project. It changes nothing.
func (e *Engine) Project(dir, name string) (Project, error) {
	registry, err := e.loadRegistry()
	if err != nil {
		return Project{}, err
	}
	var here Project
	if dir != "" {
		if dir, err = filepath.Abs(dir); err != nil {
			return Project{}, err
		}
		here = matched(registry, project.Locate(dir, e.UserHome()))
	}
	switch {
	case name == "" && dir == "":
		name = GlobalProject
	case name == "":
		return here, nil
	}
	if err := project.CheckName(name); err != nil {
		return Project{}, UsageError{err}
	}
	p := named(registry, name)
	if strings.EqualFold(p.Name, here.Name) && here.Known == p.Known {
		return here, nil
	}
	return p, nil
}

func (e *Engine) loadRegistry() (*project.Registry, error) {
	return project.Load(e.vault.State("projects.json"))
}

func matched(r *project.Registry, l project.Location) Project {
	m := r.Match(l)
	p := Project{Name: m.Project.Name, Git: l.GitDir != "", Off: m.Project.Off, Team: m.Project.Team, Why: m.Why, Known: r.Named(m.Project.Name) != nil, location: &l}
	if !l.Missing {
		p.Root = m.Root
	}
	return p
}

func named(r *project.Registry, name string) Project {
	p := Project{Name: name, Why: "it was named"}
	if project.IsReserved(name) {
		p.Name = strings.ToLower(name)
	}
	if entry := r.Named(name); entry != nil {
		p.Name, p.Off, p.Team, p.Known = entry.Name, entry.Off, entry.Team, true
		for _, place := range entry.Places {
			if _, err := os.Stat(place.Path); err == nil && filepath.IsAbs(place.Path) && p.Root == "" {
				p.Root, p.Git = place.Path, place.Git
			}
		}
	}
	return p
}

// scope is the project alone. Only a repository brings shared memories.
func (p Project) scope() index.Scope {
	if p.Git {
		return index.Scope{Project: p.Name, Root: p.Root}
	}
	return index.Scope{Project: p.Name}
}

// view is what the project may recall: its own memories and the global ones.
func (p Project) view() index.View {
	if p.Name == GlobalProject {
		return index.View{p.scope()}
	}
	return index.View{p.scope(), {Project: GlobalProject}}
}

// enter registers a project that is about to be written to, and freshens its
// folders. It matches again, since another process may have taken the name.
func (w *writer) enter(p Project) Project {
	if p.location != nil {
		w.registry.Learn(w.registry.Match(*p.location))
		p = matched(w.registry, *p.location)
	} else {
		entry := w.registry.Ensure(p.Name)
		p.Name, p.Off, p.Team, p.Known = entry.Name, entry.Off, entry.Team, true
	}
	w.see(scope{view: index.View{p.scope()}})
	return p
}

// Projects lists every project, by name. The one that is given stands for its namesake.
func (e *Engine) Projects(current Project) ([]Project, error) {
	registry, err := e.loadRegistry()
	if err != nil {
		return nil, err
	}
	names := e.vault.Projects()
	for _, entry := range registry.Projects {
		names = append(names, entry.Name)
	}
	slices.Sort(names)
	projects := []Project{}
	for _, name := range slices.Compact(names) {
		p := named(registry, name)
		if p.Name != name {
			// A folder under a former name, or in another letter case, stays reachable as it is.
			p = Project{Name: name, Off: p.Off}
		}
		if name == current.Name {
			p = current
		}
		p.Why = ""
		projects = append(projects, p)
	}
	return projects, nil
}

// everyView covers the current project and all others. A view that crosses
// projects for a search leaves out the web project and those switched off.
func (e *Engine) everyView(current Project, crossing bool) (index.View, error) {
	projects, err := e.Projects(current)
	var view index.View
	if current.Name != "" {
		view = append(view, current.scope())
	}
	for _, p := range projects {
		if p.Name != current.Name && (!crossing || !p.Off && p.Name != WebProject) {
			view = append(view, p.scope())
		}
	}
	return view, err
}

func (p Project) errOff() error {
	return fmt.Errorf("project %s is switched off: run `claude-mem project on` in it first", p.Name)
}
