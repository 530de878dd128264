package engine

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/redact"
	"claude-mem/engine/internal/discover"
	"claude-mem/engine/internal/foreign"
	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/project"
	"claude-mem/engine/internal/vault"
)

// ImportOptions says what to import.
type ImportOptions struct {
	// Path is a zip from the page, Markdown files, or the other claude-mem's database.
	// Without one, that database and Claude Code's auto memory are looked for.
	Path string
	// Assign puts everything into the project. Otherwise that gets only what names no other.
	Assign bool
	// Progress is called between batches.
	Progress func(done, total int64)
}

// ImportResult says what an import did.
type ImportResult struct {
	Sources  []string `json:"sources"`
	Imported int      `json:"imported"`
	// Archived counts those of the imported that went to the archive.
	Archived int `json:"archived"`
	Updated  int `json:"updated"`
	// Skipped counts what was imported before, was forgotten, or belongs to a project that is off.
	Skipped  int            `json:"skipped"`
	Projects map[string]int `json:"projects"`
	Problems []string       `json:"problems"`
}

// importSource is a place to read, and the project of what names none there.
type importSource struct {
	path    string
	project Project
}

// Import brings in memories that were kept elsewhere, redacted. It changes no
// source, and importing twice adds nothing.
func (e *Engine) Import(p Project, o ImportOptions) (ImportResult, error) {
	const batchSize = 1000
	r := ImportResult{Projects: map[string]int{}}
	sources := []importSource{{o.Path, p}}
	if o.Path == "" {
		sources = e.importSources(p, &r)
	}
	for _, source := range sources {
		items, problems, err := foreign.Read(source.path)
		if err != nil {
			return r, err
		}
		r.Sources, r.Problems = append(r.Sources, source.path), append(r.Problems, problems...)
		for start := 0; start < len(items); start += batchSize {
			var next ImportResult
			err := e.write(func(w *writer) error {
				next = r
				next.Projects = maps.Clone(r.Projects)
				return w.importItems(items[start:min(start+batchSize, len(items))], source.project, o, &next)
			})
			if err != nil {
				return r, err
			}
			if r = next; o.Progress != nil {
				o.Progress(int64(start), int64(len(items)))
			}
		}
	}
	return r, nil
}

func (e *Engine) importSources(p Project, r *ImportResult) (sources []importSource) {
	for _, home := range slices.Compact([]string{e.Config.Home, filepath.Join(e.UserHome(), ".claude-mem")}) {
		if _, err := os.Stat(filepath.Join(home, foreign.DatabaseName)); err == nil {
			sources = append(sources, importSource{filepath.Join(home, foreign.DatabaseName), p})
		}
	}
	projects, _ := e.Projects(p) // The write that follows reports a damaged registry.
	roots := []string{p.Root}
	for _, other := range projects {
		roots = append(roots, other.Root)
	}
	for _, notes := range discover.AutoMemory(discover.ClaudeHome(e.options.Getenv, e.UserHome()), roots) {
		if notes.Dir == "" {
			r.Problems = append(r.Problems, fmt.Sprintf("%s: its project is not known: run `claude-mem import %[1]s` inside that project", notes.Path))
			continue
		}
		location := project.Locate(notes.Dir, e.UserHome())
		sources = append(sources, importSource{notes.Path, Project{location: &location}})
	}
	return sources
}

func (w *writer) importItems(items []foreign.Item, fallback Project, o ImportOptions, r *ImportResult) error {
	projects := map[string]Project{}
	// The ledger's entry for this batch keeps a file that the user deletes from being imported again.
	wrote := map[string]string{}
	for _, item := range items {
		if _, found := projects[item.Project]; !found {
			projects[item.Project] = w.enter(w.importProject(item.Project, fallback, o))
		}
		to := projects[item.Project]
		m, data := importedFile(item, to)
		existing, name := w.ix.WithID(m.ID), memory.FileName(m)
		_, repeated := wrote[m.ID]
		folder := w.vault.Memories(to.Name, "", m.Status == memory.Archived)
		switch {
		case len(existing) == 1 && !to.Off && !repeated && isOutdatedImport(w.current(existing[0]), m):
			folder, name = existing[0].Folder, existing[0].Name
			r.Updated++
		case to.Off || repeated || len(existing) > 0 || w.ix.Written(m.ID) || w.ix.MemoryRecord(m.ID).Forgotten:
			r.Skipped++
			continue
		case m.Status == memory.Archived:
			r.Archived++
			fallthrough
		default:
			r.Imported++
			r.Projects[to.Name]++
		}
		wrote[m.ID] = ""
		if err := w.stageMemory(folder, name, data, index.Prepare(m)); err != nil {
			return err
		}
	}
	if err := w.flush(); err != nil || len(wrote) == 0 {
		return err
	}
	return w.record(vault.Entry{Chat: &vault.ChatRecord{ID: "import " + memory.NewID(slices.Sorted(maps.Keys(wrote))...), Wrote: wrote}})
}

// importProject takes a source's name for a project. That is a folder's name, so
// a new project waits for the first folder that has it.
func (w *writer) importProject(name string, fallback Project, o ImportOptions) Project {
	name = redact.Text(name)
	if o.Assign && o.Path != "" || name == fallback.Name || project.CheckName(name) != nil {
		return fallback
	}
	if w.registry.Named(name) == nil && !project.IsReserved(name) {
		w.registry.Ensure(name).Awaited = true
	}
	return named(w.registry, name)
}

// importedFile returns an item's memory, redacted, and its file: the one it came in, if that held no secret.
func importedFile(item foreign.Item, to Project) (*Memory, []byte) {
	m := *item.Memory
	// A file that was another team's must not go to this one unasked.
	m.Shared = false
	m.ID, m.Anchors = cmp.Or(m.ID, memory.NewID("note", to.Name, item.Name)), nil
	for _, a := range item.Memory.Anchors {
		var err error
		if a.File, err = to.Relative(a.File); err == nil {
			m.Anchors = append(m.Anchors, a)
		}
	}
	secrets := redact.Memory(&m)
	m.Tidy()
	if text := string(item.File); item.File != nil && secrets == 0 && redact.Text(text) == text {
		if data, err := memory.Revise(item.Name, item.File, &m); err == nil {
			return &m, data
		}
	}
	stored := m
	if stored.Status == memory.Archived {
		stored.Status = memory.Active // The folder says that it is archived.
	}
	return &m, memory.Markdown(&stored)
}

// isOutdatedImport reports whether a note has changed at its source, and not here.
func isOutdatedImport(s index.Stored, m *Memory) bool {
	old := s.Memory
	if old == nil || old.Origin != memory.FromImport || !isDigests(old) {
		return false
	}
	undated := *m
	undated.Time = old.Time
	return !bytes.Equal(memory.Markdown(old), memory.Markdown(&undated))
}
