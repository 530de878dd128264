package engine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/disk"
	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/vault"
)

// sharedIgnore is also what makes git carry the folder while it holds no memory.
const sharedIgnore = "# The team's memories, kept by claude-mem. Commit this folder.\n.*-tmp\n"

// InitLocal makes a project share through its repository, and returns the folder to commit.
func (e *Engine) InitLocal(p Project) (folder string, err error) {
	if !p.Git {
		return "", cmp.Or(p.errUnshareable(), fmt.Errorf("project %s is not in a git repository: run `git init` first, or share it with `claude-mem init --team URL`", p.Name))
	}
	err = e.write(func(w *writer) error {
		p = w.enter(p)
		top, _ := w.vault.Shared(p.Name, p.Root)
		if folder = top.Path; p.Team != "" {
			return fmt.Errorf("project %s is shared through Postgres, and cannot share in both ways: run `claude-mem init --leave` first", p.Name)
		}
		if err := cmp.Or(p.errUnshareable(), top.CheckInside()); err != nil {
			return err
		}
		if w.vault.IsHome(filepath.Dir(folder)) {
			return fmt.Errorf("%s is the private home of claude-mem: point CLAUDE_MEM_HOME elsewhere, then run this again", w.Config.Home)
		}
		if top.Stat(".gitignore") != (vault.Stamp{}) {
			return nil
		}
		w.changed = true
		return disk.Write(filepath.Join(folder, ".gitignore"), []byte(sharedIgnore), disk.Public)
	})
	if err != nil {
		return "", err
	}
	if check := checkRepository(p); check.Verdict != Passed {
		e.warn(check.Detail + ": " + check.Fix)
	}
	return folder, nil
}

func checkRepository(p Project) Check {
	probe := vault.SharedDir + "/active/memory.md"
	// A repository's own settings could name a program for git to run as its monitor.
	if exec.Command("git", "-C", p.Root, "-c", "core.fsmonitor=", "check-ignore", "-q", probe).Run() == nil {
		return Check{Name: "team", Verdict: Failed, Detail: "git ignores " + vault.SharedDir + ", so nothing in it reaches the team",
			Fix: "remove the rule that `git check-ignore -v " + probe + "` names"}
	}
	return Check{Name: "team", Verdict: Passed, Detail: "shared through git, in " + vault.SharedDir}
}

// shareInRepository copies a private memory into the work tree. The private file
// keeps the evidence, and serves on the branches that lack the shared one.
func (w *writer) shareInRepository(p Project, s index.Stored, author string) error {
	copied := *s.Memory
	copied.Author, copied.Reviewed = author, false
	if err := w.addToRepository(p, &copied, w.vault.Archived(s.Folder)); err != nil {
		return err
	}
	return w.restage(s, func(m *Memory) { m.Reviewed, m.Origin = true, cmp.Or(m.Origin, memory.FromUser) })
}

func (w *writer) addToRepository(p Project, m *Memory, archived bool) error {
	if m.Pinned {
		if err := w.record(vault.Entry{Memory: &vault.MemoryRecord{ID: m.ID, Project: p.Name, Pinned: true}}); err != nil {
			return err
		}
	}
	out := outgoing(m, w.pathsOf(w.registry, p.Name, p.Root))
	if archived {
		out.Status = memory.Active
	}
	folder, name, data := w.vault.Memories(p.Name, p.Root, archived), memory.FileName(out), memory.Markdown(out)
	if m.Origin != memory.FromUser && m.Origin != memory.FromClaude {
		// Two people who digest one chat get one id. Files that differ must not get one name, or git could not merge them.
		name = strings.TrimSuffix(name, m.ID+".md") + memory.NewID(string(data))[:6] + "-" + m.ID + ".md"
	}
	w.vault.Place(out, folder, name)
	out.Pinned = m.Pinned
	return w.stage(folder, data, parsed{file: vault.File{Name: name}, memory: index.Prepare(out)})
}

// tombstones is the folder in which a repository has an empty file for each
// forgotten id. Two people who forget at once add files, which always merge.
func tombstones(root string) vault.Folder {
	return vault.Folder{Path: filepath.Join(root, vault.SharedDir, "forgotten"), Root: root}
}

// erase deletes the file of a forgotten memory, and tells the repository that held it.
func (w *writer) erase(f vault.Folder, name, id string) error {
	if folder := tombstones(f.Root); f.Root != "" {
		if err := errors.Join(w.ix.Err(), folder.CheckInside()); err != nil {
			return err
		}
		if err := disk.Write(filepath.Join(folder.Path, id), nil, disk.Public); err != nil {
			return err
		}
	}
	return w.remove(f, name)
}

// obeyTombstones deletes the private copies of what the team forgot, which would
// otherwise come back into view. The ledger is left alone, so a branch that still
// has the shared file still shows it.
func (w *writer) obeyTombstones(at index.Scope) {
	folder, private := tombstones(at.Root), index.View{{Project: at.Project}}
	if folder.CheckInside() != nil {
		return
	}
	entries, _ := os.ReadDir(folder.Path) // The scan has reported a folder that cannot be read.
	for _, entry := range entries {
		m := w.loadID(w.ix, private, entry.Name())
		// A repository is not trusted, so it has a say only over what looks as Share leaves it.
		if m == nil || m.Origin == "" || !m.Reviewed {
			continue
		}
		for _, s := range w.withEchoes(private, m.ID) {
			if w.ix.InMemory() {
				w.drop(s.Folder, s.Name)
			} else if err := w.remove(s.Folder, s.Name); err != nil {
				w.warn("the team forgot a memory whose private copy cannot be deleted: " + err.Error())
			}
		}
	}
}
