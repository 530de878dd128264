package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"claude-mem/engine/core/transcript"
	"claude-mem/engine/internal/disk"
	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/vault"
)

// batch is one turn of a digest at the lock. It writes files, then the ledger,
// then cursors, so a run that is cut short is simply repeated.
type batch struct {
	*writer
	run    *digest
	result DigestResult
	// pending holds the ledger's entries for what is staged.
	pending []vault.Entry
	// taken holds the ids of the memories that are staged.
	taken     map[string]bool
	byDir     map[string]Project
	forgotten []vault.MemoryRecord
	// progress is where the chats of each unfinished transcript went.
	progress map[*job]progress
}

type progress struct {
	cursor index.Cursor
	chats  int
	// resume is set if the saved chat is exactly what the transcript holds.
	resume *index.Resume
	// incomplete is set if a chat was passed over that a later run may want.
	incomplete bool
}

// lastDigestName is the file whose time says when a digest last found something new.
const lastDigestName = "digested"

var errDryRun = errors.New("dry run")

func (d *digest) store(parcels []parcel) error {
	if len(parcels) == 0 && (len(d.peeked) == 0 || d.options.DryRun) {
		return nil
	}
	var b *batch
	run := func(w *writer) error {
		b = &batch{writer: w, run: d, result: d.result, taken: map[string]bool{}, byDir: map[string]Project{}, forgotten: w.ix.Forgotten(), progress: map[*job]progress{}}
		b.result.Projects = maps.Clone(d.result.Projects)
		maps.Copy(b.progress, d.progress)
		return b.storeAll(parcels)
	}
	var err error
	if d.options.DryRun {
		err = d.rehearse(run)
	} else {
		err = d.write(run)
	}
	if err == nil {
		d.result, d.progress, d.peeked = b.result, b.progress, nil
	}
	return err
}

// rehearse runs fn on an index in memory, so that a dry run leaves no trace.
func (d *digest) rehearse(fn func(w *writer) error) error {
	stage := &Engine{Config: d.Config, options: d.Engine.options, vault: d.vault}
	var err error
	if stage.ix, err = index.Create("", 0); err != nil {
		return err
	}
	defer stage.Close()
	err = stage.transact(0, func(w *writer) error {
		if w.registry, err = w.loadRegistry(); err != nil {
			return err
		}
		if err := fn(w); err != nil {
			return err
		}
		return errDryRun
	})
	if errors.Is(err, errDryRun) {
		return nil
	}
	return err
}

func (b *batch) storeAll(parcels []parcel) error {
	for path, dir := range b.run.peeked {
		if _, found := b.ix.Cursor(cursorKey(path)); !found && dir != "" {
			b.ix.PutCursor(cursorKey(path), index.Cursor{Dir: dir}, nil)
		}
	}
	for _, p := range parcels {
		if p.end != nil {
			b.endTranscript(p.job, p.end)
		} else if err := b.storeChat(p); err != nil {
			return err
		}
	}
	return b.commit()
}

func (b *batch) commit() error {
	if b.run.options.DryRun {
		return nil
	}
	if err := b.flush(); err != nil {
		return err
	}
	entries := b.pending
	b.pending = nil
	clear(b.taken)
	if len(entries) > 0 {
		_ = os.WriteFile(b.vault.State(lastDigestName), []byte("\n"), disk.Private) // Only status reads it.
	}
	return b.record(entries...)
}

// endTranscript reports on a transcript and moves its cursor, which the index
// commits only after the files and the ledger.
func (b *batch) endTranscript(j *job, end *outcome) {
	state, r := b.progress[j], &b.result
	delete(b.progress, j)
	foreign := transcript.IsForeign(end.err) && !j.Named
	for _, problem := range end.Problems {
		r.Problems = append(r.Problems, problem.In(j.Path))
	}
	switch {
	case errors.Is(end.err, context.Canceled), errors.Is(end.err, context.DeadlineExceeded):
		return
	case foreign:
		// It is looked at again next time, when a mapping may describe it.
		r.Skipped++
		return
	case end.err != nil:
		r.Problems = append(r.Problems, fmt.Sprintf("%s: %v", j.Path, end.err))
		if j.Named {
			r.Failed++
		}
	}
	r.Read, r.Bytes, r.Empty, r.Skipped = r.Read+1, r.Bytes+end.bytes, r.Empty+end.Empty, r.Skipped+end.Skipped
	if end.err != nil || state.incomplete || b.run.isFiltered() || !j.Info.Mode().IsRegular() {
		return
	}
	if state.resume != nil && end.check != "" && state.chats == 1 {
		state.resume.At, state.resume.Check = *end.Cursor, end.check
	} else {
		state.resume = nil
	}
	if state.chats == 0 {
		state.cursor.Dir = j.cursor.Dir
		if b.run.options.Assign {
			state.cursor.Project = b.run.project.Name
		}
	}
	state.cursor.Stamp = stampOf(j.File)
	b.ix.PutCursor(cursorKey(j.Path), state.cursor, state.resume)
}

func (b *batch) storeChat(p parcel) error {
	// Another copy of this chat must be on record before this one is compared with it.
	if slices.ContainsFunc(b.pending, func(e vault.Entry) bool { return e.Chat.ID == p.chat.ID }) {
		if err := b.commit(); err != nil {
			return err
		}
	}
	record, state := b.ix.ChatRecord(p.chat.ID), b.progress[p.job]
	defer func() { b.progress[p.job] = state }()
	to := b.destination(p, record)
	if state.chats++; state.chats == 1 || state.cursor.Project == to.Name {
		state.cursor.Project = to.Name
	} else {
		state.cursor.Project = ""
	}
	state.cursor.Dir = p.dir
	if record.Forgotten || to.Off {
		b.result.Skipped++
		state.incomplete = state.incomplete || to.Off
		return nil
	}
	b.see(scope{view: index.View{to.scope()}, chats: !b.run.options.DryRun})
	if err := b.relocate(record, to); err != nil {
		return err
	}
	folder, name := b.vault.Chats(to.Name), vault.ChatName(p.chat.ID)
	path, own := filepath.Join(folder.Path, name), p.sum
	p, usable := b.complete(p, record, path)
	if b.result.Chats++; !usable {
		return nil
	}
	b.result.Projects[to.Name] += 0
	state.cursor.Unsaved = state.cursor.Unsaved || p.doc == nil
	if p.doc != nil && own == p.sum {
		state.resume = &index.Resume{ChatPath: path, Sum: p.sum}
	}
	if p.doc != nil && (record.Sum != p.sum || folder.Stat(name).Size != int64(len(p.encoded))) {
		if err := b.stage(folder, p.encoded, parsed{file: vault.File{Name: name}, chat: p.doc}); err != nil {
			return err
		}
	}
	if record.Sum != p.sum || b.run.options.Rebuild {
		return b.storeMemories(p, record, to)
	}
	return nil
}

// destination chooses a chat's project. Once chosen it stays, unless the user assigns another.
func (b *batch) destination(p parcel, record vault.ChatRecord) Project {
	to, key := b.run.project, "\x00current"
	switch {
	case b.run.options.Assign:
	case record.Project != "":
		to, key = Project{Name: record.Project}, "\x00name "+record.Project
	case p.chat.Web:
		to, key = Project{Name: WebProject}, "\x00web"
	case p.dir != "":
		to, key = Project{location: &p.location}, p.dir
	}
	if _, found := b.byDir[key]; !found {
		b.byDir[key] = b.enter(to)
	}
	return b.byDir[key]
}

// relocate moves a chat that was digested before, with its private memories, into another project.
func (b *batch) relocate(record vault.ChatRecord, to Project) error {
	if record.Project == "" || b.run.options.DryRun {
		return nil
	}
	from := b.registry.Ensure(record.Project).Name
	if from == to.Name {
		return nil
	}
	view := index.View{{Project: from}}
	b.see(scope{view: view, chats: true})
	for _, s := range b.ownMemories(view, record.ID) {
		if err := b.move(s.Folder, s.Name, b.counterpart(s.Folder, to.Name)); err != nil {
			return err
		}
		b.result.Projects[to.Name]++
		b.result.Moved++
	}
	if chats, name := b.vault.Chats(from), vault.ChatName(record.ID); chats.Stat(name) != (vault.Stamp{}) {
		if err := b.move(chats, name, b.vault.Chats(to.Name)); err != nil {
			return err
		}
	}
	record.Project = to.Name
	b.pending = append(b.pending, vault.Entry{Chat: &record})
	return nil
}

// complete adds what the saved chat holds from before and after this copy of it,
// so that a shortened transcript or an older export takes nothing back. It reports
// false for a copy that adds nothing to a chat which is not saved.
func (b *batch) complete(p parcel, record vault.ChatRecord, path string) (parcel, bool) {
	// A copy that was resumed holds all of the saved chat, unless another digest has saved more since.
	if record.Sum == "" || record.Sum == p.sum || p.job.resume != nil && p.job.resume.Sum == record.Sum {
		return p, true
	}
	start, end := p.chat.Span()
	isPart := p.chat.IsPartOf(record.Start, record.End, record.Messages)
	saved, err := vault.ReadChat(path)
	if errors.Is(err, vault.ErrNewerChat) {
		b.result.Problems = append(b.result.Problems, err.Error())
		return p, false
	}
	if err != nil {
		return p, !isPart
	}
	if p.chat.IsLog() {
		return b.run.prepare(p.job, saved.Joined(p.chat), p.dir), true
	}
	if isPart && (!b.run.options.Rebuild || end.IsZero()) {
		return b.run.prepare(p.job, saved, p.dir), true
	}
	var before, after []transcript.Message
	for _, m := range saved.Messages {
		if !m.Time.IsZero() && m.Time.Before(start) {
			before = append(before, m)
		} else if m.Time.After(end) {
			after = append(after, m)
		}
	}
	if len(before)+len(after) == 0 {
		return p, true
	}
	whole := *p.chat
	whole.Messages = slices.Concat(before, p.chat.Messages, after)
	return b.run.prepare(p.job, &whole, p.dir), true
}
