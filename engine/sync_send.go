package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/team"
)

// outbox is how a project's files differ from what was last agreed with the server.
type outbox struct {
	changes []dated
	// wanted lists the memories to fetch again: their files were deleted by hand, or mended.
	wanted []string
	bases  map[string]team.Base
	author func() string
}

type dated struct {
	team.Change
	time time.Time
}

// send sends what has changed here. It reports whether there was nothing to do.
func (s *syncer) send(ctx context.Context) (settled bool, err error) {
	err = s.read(scope{view: s.view}, func(ix *index.Index) error {
		settled = filesMark(ix, s.project.Name) == s.state.Files
		return nil
	})
	if err != nil || settled {
		return settled, err
	}
	paths, err := s.paths()
	if err != nil {
		return false, err
	}
	var out *outbox
	// This saves what is about to be sent, in case the answer is lost.
	err = s.step(func(w *writer) (map[string]team.Base, error) {
		out = s.compare(w, paths)
		settled, s.state.Files = len(out.changes)+len(out.wanted) == 0, ""
		if settled {
			s.state.Files = filesMark(w.ix, s.project.Name)
		}
		return out.bases, nil
	})
	if err != nil || settled {
		return settled, err
	}
	for ids := range slices.Chunk(out.wanted, fetchPage) {
		if err := s.fetchAgain(ctx, ids); err != nil {
			return false, err
		}
	}
	return false, s.push(ctx, out.changes)
}

// compare reads only the shared files that are not known to agree with the server.
func (s *syncer) compare(w *writer, paths team.Paths) *outbox {
	out := &outbox{bases: map[string]team.Base{}, author: sync.OnceValue(func() string { return s.author(named(w.registry, s.project.Name).Root) })}
	agreed, present := map[int64]string{}, map[string]bool{}
	for id, base := range s.state.Bases {
		if base.File != 0 {
			agreed[base.File] = id
		}
	}
	shared := w.ix.Find(s.view, index.Shared, -1)
	slices.Sort(shared)
	for _, f := range w.ix.Folders(s.project.Name) {
		if f.Root != "" || f.Chats {
			continue
		}
		for _, file := range w.ix.FilesIn(f.Folder) {
			if id, same := agreed[fileMark(file)]; same {
				present[id] = true
			} else if _, isShared := slices.BinarySearch(shared, file.Key); isShared {
				if stored := w.current(w.ix.Stored(file.Key)); stored.Memory != nil && stored.Memory.Shared {
					present[stored.Memory.ID] = true
					out.addFile(stored, s.base(stored.Memory.ID), paths)
				}
			}
		}
	}
	problems := w.ix.Problems(s.view)
	for id := range s.state.Bases {
		if !present[id] {
			out.addAbsent(w, id, s.base(id), s.view, problems)
		}
	}
	// The server gives greater keys to what comes later, and a search prefers those.
	slices.SortFunc(out.changes, func(a, b dated) int { return cmp.Or(a.time.Compare(b.time), strings.Compare(a.ID, b.ID)) })
	return out
}

// base is a memory's base after a whole fetch, when one that is still doubted is not on the server.
func (s *syncer) base(id string) team.Base {
	if base := s.state.Bases[id]; !base.Doubted {
		return base
	}
	return team.Base{}
}

func (out *outbox) addFile(file index.Stored, base team.Base, paths team.Paths) {
	m := outgoing(file.Memory, paths)
	base.File = 0
	switch sums := team.Sum(m); {
	case base.Behind, base.Forgotten:
		out.wanted = append(out.wanted, m.ID)
	case sums == base.Sums:
		base.File = fileMark(file.Row)
	default:
		if base.Revision != 0 || m.Author == "" {
			m.Author = out.author()
		}
		base.Sent, out.changes = sums, append(out.changes, dated{team.NewChange(m, base.Revision), m.Time})
	}
	out.bases[m.ID] = base
}

// addAbsent deals with a memory that has no shared file. Only forget erases it for the team.
func (out *outbox) addAbsent(w *writer, id string, base team.Base, view index.View, problems []index.Problem) {
	base.File = 0
	if out.bases[id] = base; base.Revision == 0 && !base.Behind || base.Forgotten || base.Unreadable {
		return
	}
	switch record := w.ix.MemoryRecord(id); {
	case record.Forgotten && record.Shared && !base.Behind:
		base.Sent = team.Sums{}
		out.bases[id] = base
		out.changes = append(out.changes, dated{Change: team.Change{ID: id, Base: base.Revision, Author: out.author()}})
	case record.Forgotten && base.Behind, !record.Forgotten && len(w.files(view, id)) == 0 && !isBroken(problems, id):
		out.wanted = append(out.wanted, id)
	}
}

func (s *syncer) fetchAgain(ctx context.Context, ids []string) error {
	rows, err := s.server.ByID(ctx, s.project.Team, ids)
	if err != nil {
		return err
	}
	// The owner may have deleted a row outright.
	for _, id := range ids {
		if !slices.ContainsFunc(rows, func(r team.Row) bool { return r.ID == id }) {
			delete(s.state.Bases, id)
		}
	}
	return s.store(rows)
}

// push sends changes, and records those that the server took. The next fetch brings what stood in the way of the others.
func (s *syncer) push(ctx context.Context, changes []dated) (err error) {
	bases := map[string]team.Base{}
	for page := range slices.Chunk(changes, sendPage) {
		sent := make([]team.Change, len(page))
		for i, c := range page {
			sent[i] = c.Change
		}
		var accepted []team.Accepted
		if accepted, err = s.server.Push(ctx, s.project.Team, sent); err != nil {
			break
		}
		for _, c := range sent {
			base := s.state.Bases[c.ID]
			base.Sent = team.Sums{}
			bases[c.ID] = base
		}
		for _, a := range accepted {
			sums := s.state.Bases[a.ID].Sent
			bases[a.ID] = team.Base{Revision: a.Revision, Sums: sums, Forgotten: sums == team.Sums{}}
		}
		s.result.Sent += len(accepted)
	}
	if len(bases) == 0 {
		return err
	}
	return errors.Join(err, s.step(func(*writer) (map[string]team.Base, error) { return bases, nil }))
}

// embed makes the vectors that the server lacks, from the shared text alone.
func (s *syncer) embed(ctx context.Context) error {
	for s.server.Takes(s.EmbeddingModel()) && s.embedded < s.state.Cursor {
		rows, err := s.server.Changes(ctx, s.project.Team, s.embedded, embedStep)
		if err != nil || len(rows) == 0 {
			return err
		}
		var revisions []int64
		var texts []string
		for _, row := range rows {
			// A row that cannot be read was reported when it was fetched.
			if m, _ := row.Memory(); m != nil {
				revisions, texts = append(revisions, row.Revision), append(texts, EmbeddingText(m))
			}
		}
		// A role that may only read finds that out before it pays the endpoint.
		if err := s.server.PutEmbeddings(ctx, s.project.Team, s.EmbeddingModel(), s.embedded, nil, nil); team.IsRefusal(err) {
			return nil
		}
		vectors, err := s.Embed(ctx, texts)
		if err != nil {
			return err
		}
		s.embedded = rows[len(rows)-1].Revision
		if err := s.server.PutEmbeddings(ctx, s.project.Team, s.EmbeddingModel(), s.embedded, revisions, vectors); err != nil {
			return err
		}
	}
	return nil
}
