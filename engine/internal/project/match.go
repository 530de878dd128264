package project

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/redact"
)

// Match is the project of a location, and the reason.
type Match struct {
	Project *Project
	Why     string
	// Root is the location's root, or the bound folder above it.
	Root string
	// places are what Learn adds to the project.
	places []Place
}

// Match finds a location's project. Where there is none it proposes one, which
// joins the registry only through Learn. A doubtful case is a new project, since
// `project merge` can join two and nothing can part one.
func (r *Registry) Match(l Location) Match {
	here := Place{Path: l.main(), Remote: l.remote(), Git: l.GitDir != ""}
	if !l.Missing {
		here.Identity = identity(here.Path)
	}
	m := Match{Root: l.Root, places: []Place{here}}
	if tree := resolved(l.Root); tree != here.Path {
		m.places = append(m.places, Place{Path: tree, Git: true, Remote: here.Remote})
	}
	what := "folder"
	if here.Git {
		what = "git repository"
	}
	rules := []struct {
		why     string
		matches func(Place) bool
	}{
		{fmt.Sprintf("it is the %s at %s", what, here.Path), func(p Place) bool {
			return p.Identity != "" && p.Identity == here.Identity
		}},
		{fmt.Sprintf("the %s at %s was seen before", what, here.Path), func(p Place) bool {
			return samePath(p.Path, here.Path) && (p.Remote == here.Remote || p.Remote == "" || here.Remote == "")
		}},
		{"it shares the remote " + cmp.Or(here.Remote, here.Path), func(p Place) bool {
			return here.Remote != "" && (p.Remote == here.Remote || p.Git && p.Path == here.Remote) || here.Git && p.Remote == here.Path
		}},
	}
	for _, rule := range rules {
		for _, p := range r.Projects {
			if slices.ContainsFunc(p.Places, rule.matches) {
				m.Project, m.Why = p, rule.why
				return m
			}
		}
	}
	if p, above := r.above(here, l.Missing); p != nil {
		return Match{Project: p, Why: "it lies in " + above, Root: above}
	}
	if m.Project = r.Named(filepath.Base(here.Path)); m.Project == nil || !m.Project.Awaited || len(m.Project.Places) > 0 {
		m.Project = &Project{Name: r.freeName(here.Path)}
	}
	m.Why = fmt.Sprintf("it is named after the %s at %s", what, here.Path)
	return m
}

// above finds the nearest known place that holds a folder outside git: a work
// tree that is gone, or a folder that the user bound or switched off.
func (r *Registry) above(here Place, missing bool) (found *Project, path string) {
	for _, p := range r.Projects {
		for _, place := range p.Places {
			claims := place.Git && missing || !place.Git && (p.Chosen || p.Off)
			if claims && !here.Git && len(place.Path) > len(path) && strings.HasPrefix(here.Path, place.Path+string(filepath.Separator)) {
				found, path = p, place.Path
			}
		}
	}
	return found, path
}

// samePath ignores letter case in Windows paths, which a transcript from another machine may hold.
func samePath(a, b string) bool {
	return a == b || len(a) > 1 && a[1] == ':' && strings.EqualFold(a, b)
}

// Learn records a match, so that it holds after the folder is renamed or removed.
func (r *Registry) Learn(m Match) {
	if !slices.Contains(r.Projects, m.Project) {
		r.Projects = append(r.Projects, m.Project)
	}
	for _, place := range m.places {
		if i := slices.IndexFunc(m.Project.Places, func(p Place) bool { return samePath(p.Path, place.Path) }); i < 0 {
			m.Project.Places = append(m.Project.Places, place)
		} else if known := &m.Project.Places[i]; place.Identity != "" {
			*known = place
		}
	}
}

// Bind takes a match's places from their project and gives them to another.
func (r *Registry) Bind(m Match, to *Project) {
	for _, p := range r.Projects {
		p.Places = slices.DeleteFunc(p.Places, func(known Place) bool {
			return slices.ContainsFunc(m.places, func(place Place) bool {
				return samePath(known.Path, place.Path) || place.Identity != "" && known.Identity == place.Identity
			})
		})
	}
	m.Project = to
	r.Learn(m)
}

func (r *Registry) freeName(path string) string {
	return memory.NameProject(redact.Text(path), func(name string) bool { return r.Named(name) != nil })
}
