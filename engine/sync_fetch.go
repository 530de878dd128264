package engine

import (
	"context"
	"os"
	"reflect"
	"slices"
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/team"
	"claude-mem/engine/internal/vault"
)

// fetch stores what the server has gained since the cursor.
func (s *syncer) fetch(ctx context.Context) error {
	head, err := s.server.Head(ctx, s.project.Team, s.state.Seen)
	if s.embedded = head.Embedded; err != nil {
		return err
	}
	if head.WentBack {
		if err := s.state.LoadBases(); err != nil {
			return err
		}
		s.warn("the team's server has lost changes to project " + s.project.Name + ", as after a restore: sending it those that this machine has")
		s.state.Doubt()
	}
	for s.state.Cursor < head.Clock {
		rows, err := s.server.Changes(ctx, s.project.Team, s.state.Cursor, fetchPage)
		if err != nil {
			return err
		}
		if len(rows) == 0 {
			break
		}
		s.state.Cursor = rows[len(rows)-1].Revision
		if err := s.store(rows); err != nil {
			return err
		}
	}
	return nil
}

// arrival is a row of the server, made ready for the store.
type arrival struct {
	team.Row
	// doc is nil for a forgotten memory.
	doc  *index.Doc
	sums team.Sums
	data []byte
	err  error
}

// arrive puts a row through what this machine's own memories go through when
// they leave, so that the two compare equal and the server is not trusted.
func (s *syncer) arrive(row team.Row, paths team.Paths) arrival {
	m, err := row.Memory()
	if m == nil {
		return arrival{Row: row, err: err}
	}
	s.vault.Place(m, s.shelf(m), "")
	m = outgoing(m, paths)
	sums := team.Sum(m)
	m.Shared = true
	return arrival{row, index.Prepare(m), sums, memory.Markdown(asFiled(m)), nil}
}

func (s *syncer) shelf(m *Memory) vault.Folder {
	return s.vault.Memories(s.project.Name, "", m.Status == memory.Archived)
}

// asFiled leaves it to the folder to say that a memory is archived.
func asFiled(m *Memory) *Memory {
	filed := *m
	if m.Status == memory.Archived {
		filed.Status = memory.Active
	}
	return &filed
}

// store merges rows into the project's files.
func (s *syncer) store(rows []team.Row) error {
	paths, err := s.paths()
	if err != nil {
		return err
	}
	var arrivals []arrival
	for some := range inOrder(slices.Collect(slices.Chunk(rows, 50)), func(rows []team.Row, emit func([]arrival) bool) {
		some := make([]arrival, len(rows))
		for i, row := range rows {
			some[i] = s.arrive(row, paths)
		}
		emit(some)
	}) {
		arrivals = append(arrivals, some...)
	}
	var in *intake
	err = s.step(func(w *writer) (map[string]team.Base, error) {
		in = &intake{writer: w, sync: s, paths: paths, problems: w.ix.Problems(s.view), bases: map[string]team.Base{}, agreed: map[string]index.Row{}}
		return in.bases, in.takeAll(arrivals)
	})
	if err != nil {
		return err
	}
	s.result.Fetched, s.result.Disputed = append(s.result.Fetched, in.fetched...), append(s.result.Disputed, in.disputed...)
	if len(in.erased) > 0 {
		return s.scrub()
	}
	return nil
}

// intake is the storing of one page of rows.
type intake struct {
	*writer
	sync     *syncer
	paths    team.Paths
	problems []index.Problem
	bases    map[string]team.Base
	// agreed holds the files that now say just what the server does.
	agreed   map[string]index.Row
	erased   []index.Stored
	records  []vault.Entry
	fetched  []TeamChange
	disputed []string
}

func (in *intake) takeAll(arrivals []arrival) error {
	for _, a := range arrivals {
		if err := in.take(a); err != nil {
			return err
		}
	}
	if err := in.flush(); err != nil {
		return err
	}
	for id, file := range in.agreed {
		base := in.bases[id]
		file.Key, file.Stamp = in.ix.FileKey(file.Folder, file.Name), file.Folder.Stat(file.Name)
		base.File = fileMark(file)
		in.bases[id] = base
	}
	_, err := in.forget(in.erased, in.records...)
	return err
}

// isBroken reports whether a memory's file is there but cannot be read, as in the middle of an edit by hand.
func isBroken(problems []index.Problem, id string) bool {
	return slices.ContainsFunc(problems, func(p index.Problem) bool { return strings.Contains(p.Name, id) })
}

func (in *intake) take(a arrival) error {
	base, files := in.sync.state.Bases[a.ID], in.files(in.sync.view, a.ID)
	in.bases[a.ID] = team.Base{Revision: a.Revision, Sums: a.sums, Forgotten: a.doc == nil}
	switch {
	case a.err != nil:
		in.warn(a.err.Error() + "; it is passed over")
		in.bases[a.ID] = team.Base{Revision: a.Revision, Unreadable: true}
	case a.doc == nil:
		in.takeForgetting(a, len(files) > 0)
	case in.ix.MemoryRecord(a.ID).Forgotten:
	case len(files) > 0:
		return in.merge(a, files[0], base.Common(a.Revision, a.sums))
	case isBroken(in.problems, a.ID):
		base.Behind, base.Doubted, base.File = true, false, 0
		in.bases[a.ID] = base
	default:
		folder, name := in.sync.shelf(a.doc.Memory), memory.FileName(a.doc.Memory)
		in.note(a, "added")
		in.agreed[a.ID] = index.Row{Folder: folder, File: vault.File{Name: name}}
		return in.stageMemory(folder, name, a.data, a.doc)
	}
	return nil
}

func (in *intake) note(a arrival, what string) {
	in.fetched = append(in.fetched, TeamChange{a.ID, a.Author, what})
}

func (in *intake) takeForgetting(a arrival, isHere bool) {
	switch {
	case isHere:
		in.note(a, "forgotten")
		in.erased = append(in.erased, in.withEchoes(in.sync.view, a.ID)...)
	// The ledger speaks for every project, and the server only for this one.
	case !in.ix.MemoryRecord(a.ID).Forgotten && len(in.ix.WithID(a.ID)) == 0:
		in.records = append(in.records, vault.Entry{Memory: &vault.MemoryRecord{ID: a.ID, Project: in.sync.project.Name, Forgotten: true, Shared: true}})
	}
}

func (in *intake) merge(a arrival, file index.Stored, common team.Sums) error {
	local, merged := file.Memory, *file.Memory
	mine := team.Sum(outgoing(local, in.paths))
	if !local.Shared {
		// The memory is about to be the team's, so nothing that was changed in private may stay in it.
		if common.Wording != mine.Wording {
			common.Wording = ""
		}
		common.Status, common.Relations = "", mine.Relations
	}
	if team.Merge(&merged, a.doc.Memory, common, mine, a.sums) {
		if err := in.keepBoth(local, mine); err != nil {
			return err
		}
	}
	now := team.Sum(outgoing(&merged, in.paths))
	if now != mine {
		in.note(a, whatChanged(mine, now))
	}
	if now != mine || !local.Shared || local.Author != merged.Author {
		var err error
		if file, err = in.rewrite(file, &merged); err != nil {
			return err
		}
	}
	if now == a.sums {
		in.agreed[a.ID] = file.Row
	}
	return nil
}

func whatChanged(before, after team.Sums) string {
	switch {
	case before.Wording != after.Wording:
		return "edited"
	case before.Status == after.Status:
		return "changed"
	case after.Status == string(memory.Active):
		return "restored"
	case after.Status == string(memory.Archived):
		return "archived"
	}
	return "changed"
}

// keepBoth gives the local wording a memory of its own, which disputes the team's.
// Its id follows from that wording, so a sync that is repeated makes no second one.
func (in *intake) keepBoth(local *Memory, mine team.Sums) error {
	other := *local
	other.ID = memory.NewID("dispute", local.ID, mine.Wording)
	other.Disputes, other.Replaces, other.Author, other.Pinned, other.Reviewed, other.Edited = []string{local.ID}, nil, "", false, false, true
	if in.disputed = append(in.disputed, local.ID); len(in.ix.WithID(other.ID)) > 0 || in.ix.MemoryRecord(other.ID).Forgotten {
		return nil
	}
	if err := in.add(in.sync.shelf(&other), asFiled(&other)); err != nil {
		return err
	}
	// It must be on the disk before the file that it came from is overwritten.
	return in.flush()
}

// rewrite stages a file's new content, on the shelf for its status, and returns where that is.
func (in *intake) rewrite(file index.Stored, m *Memory) (index.Stored, error) {
	old, err := os.ReadFile(file.Path())
	if err != nil {
		return file, err
	}
	data, err := memory.Revise(file.Name, old, asFiled(m))
	// Revise keeps the user's comments, but cannot change their fields.
	if err != nil || !reflect.DeepEqual(m.Fields, file.Memory.Fields) {
		data = memory.Markdown(asFiled(m))
	}
	if in.vault.Archived(file.Folder) != (m.Status == memory.Archived) {
		if err := in.move(file.Folder, file.Name, in.sync.shelf(m)); err != nil {
			return file, err
		}
		if moved := in.files(in.sync.view, m.ID); len(moved) > 0 {
			file = moved[0]
		}
	}
	return file, in.stageMemory(file.Folder, file.Name, data, index.Prepare(m))
}
