package engine

import (
	"cmp"
	"os"
	"os/exec"
	"strings"

	"claude-mem/engine/core/redact"
	"claude-mem/engine/internal/project"
	"claude-mem/engine/internal/team"
)

// outgoing returns what the team gets of a memory: no quotation from a chat, no
// pin, no secret, no path of this machine, and nothing that a later digest would change.
func outgoing(m *Memory, paths team.Paths) *Memory {
	out := &Memory{
		ID: m.ID, Kind: m.Kind, Status: m.Status, Time: m.Time, Origin: m.Origin, Author: m.Author, Reviewed: m.Reviewed,
		Text: m.Text, Reason: m.Reason, Action: m.Action, Context: m.Context, Fields: m.Fields,
		Replaces: m.Replaces, Disputes: m.Disputes, Anchors: m.Anchors, Sources: m.Sources[:min(len(m.Sources), 1)],
	}
	clean(out, paths)
	return unsealed(out)
}

// clean takes the secrets and this machine's paths out of a memory. It changes
// nothing that the memory has in common with another.
func clean(m *Memory, paths team.Paths) {
	paths.Strip(m)
	redact.Memory(m)
	m.Tidy()
}

// unsealed makes a memory's file say neither that it is shared, which a repository
// or a server says by holding it, nor what its checksum is, which every edit would change.
func unsealed(m *Memory) *Memory {
	m.Shared, m.Edited = false, true
	return m
}

// pathsOf returns the folders that must not show in a project's shared memories.
func (e *Engine) pathsOf(registry *project.Registry, name, root string) team.Paths {
	roots := []string{root}
	if entry := registry.Named(name); entry != nil {
		for _, place := range entry.Places {
			roots = append(roots, place.Path)
		}
	}
	return team.NewPaths(roots, e.UserHome())
}

// changeInRepository changes a memory whose file git will carry. Only a new wording
// is signed, so that two people who make the same other change write the same file.
func (w *writer) changeInRepository(m *Memory, root string, change func(m *Memory)) {
	before := team.Sum(m)
	if change(m); team.Sum(m).Wording != before.Wording {
		m.Author = w.author(root)
	}
	clean(m, w.pathsOf(w.registry, m.Project, root))
	unsealed(m).Pinned = false
}

// author is the name under which this user's changes are shared: that of their commits.
func (e *Engine) author(root string) string {
	getenv := e.options.Getenv
	name := cmp.Or(e.Config.Author, getenv("GIT_AUTHOR_NAME"))
	if name == "" {
		git := exec.Command("git", "config", "user.name")
		git.Dir, git.Env = root, append(os.Environ(), "HOME="+e.UserHome())
		out, _ := git.Output() // Without git, or without a name in it, the login serves.
		name = string(out)
	}
	return strings.Join(strings.Fields(redact.Text(cmp.Or(strings.TrimSpace(name), getenv("USER"), getenv("USERNAME")))), " ")
}
