// Package project decides which project a folder belongs to, and remembers it.
package project

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/disk"
)

// The projects that no folder is bound to.
const (
	Global = memory.GlobalProject
	Web    = memory.WebProject
)

const format = 1

// Project is a name with the places that are known to mean it.
type Project struct {
	Name string `json:"name"`
	// Chosen is set when the user gave the name.
	Chosen bool `json:"chosen,omitzero"`
	// Off stops digesting, and keeps the project off every cross-project and network path.
	Off bool `json:"off,omitzero"`
	// Awaited is set on an imported project, which the first folder of its name joins.
	Awaited bool `json:"awaited,omitzero"`
	// Team is the project's name on the team's server, if it is shared there, and Server that server's id.
	Team   string `json:"team,omitempty"`
	Server string `json:"server,omitempty"`
	// Former holds the names of the projects that were merged into this one.
	Former []string `json:"former,omitempty"`
	Places []Place  `json:"places,omitempty"`
}

// Place is a work tree, or a folder outside git.
type Place struct {
	Path     string `json:"path"`
	Identity string `json:"identity,omitempty"`
	Remote   string `json:"remote,omitempty"`
	Git      bool   `json:"git,omitzero"`
}

// Registry is the list of projects in state/projects.json.
type Registry struct {
	Format   int        `json:"format"`
	Projects []*Project `json:"projects"`

	path  string
	saved []byte
}

// Load reads a registry, which is empty if its file is missing.
func Load(path string) (*Registry, error) {
	r := &Registry{Format: format, path: path}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, r, jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, fmt.Errorf("%s is damaged (%w): mend it, or delete it and bind each repository again with `claude-mem project set NAME`", path, err)
	}
	r.Projects = slices.DeleteFunc(r.Projects, func(p *Project) bool { return p == nil || CheckName(p.Name) != nil })
	r.saved = data
	return r, nil
}

// Writable fails if a newer claude-mem has written the store.
func (r *Registry) Writable() error {
	if r.Format > format {
		return fmt.Errorf("%s has format %d and this claude-mem writes format %d: upgrade claude-mem", r.path, r.Format, format)
	}
	return nil
}

// Save writes the registry if it changed. The caller holds the store's lock.
func (r *Registry) Save() error {
	data, err := json.Marshal(r, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil || bytes.Equal(data, r.saved) || r.saved == nil && len(r.Projects) == 0 {
		return err
	}
	if err := disk.Write(r.path, data, disk.Private); err != nil {
		return err
	}
	r.saved = data
	return nil
}

// Named returns the project that has or had a name, in any letter case, or nil.
func (r *Registry) Named(name string) *Project {
	is := func(other string) bool { return strings.EqualFold(other, name) }
	if i := slices.IndexFunc(r.Projects, func(p *Project) bool { return is(p.Name) }); i >= 0 {
		return r.Projects[i]
	}
	if i := slices.IndexFunc(r.Projects, func(p *Project) bool { return slices.ContainsFunc(p.Former, is) }); i >= 0 {
		return r.Projects[i]
	}
	return nil
}

// Ensure returns the project of a name, adding it if it is new.
func (r *Registry) Ensure(name string) *Project {
	p := r.Named(name)
	if p == nil {
		p = &Project{Name: name, Chosen: true}
		r.Projects = append(r.Projects, p)
	}
	return p
}

// Merge makes everything that meant one project mean another.
func (r *Registry) Merge(from, into *Project) {
	into.Former = slices.DeleteFunc(slices.Concat(into.Former, from.Former, []string{from.Name}), func(name string) bool { return name == into.Name })
	into.Places = append(into.Places, from.Places...)
	into.Off = into.Off || from.Off
	if into.Team == "" {
		into.Team, into.Server = from.Team, from.Server
	}
	r.Projects = slices.DeleteFunc(r.Projects, func(p *Project) bool { return p == from })
}

// IsReserved reports whether a name is one that no folder can be bound to.
func IsReserved(name string) bool { return memory.IsReservedProject(name) }

// CheckName refuses a name that cannot be a folder's name on every system.
func CheckName(name string) error { return memory.CheckProject(name) }
