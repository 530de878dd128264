package engine

import (
	"bytes"
	"maps"
	"slices"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/transcript"
	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/vault"
)

// storeMemories makes a chat's memory files say what the chat now says, as far
// as they are still digest's own.
func (b *batch) storeMemories(p parcel, record vault.ChatRecord, to Project) error {
	own := b.ownMemories(index.View{to.scope()}, p.chat.ID)
	next := vault.ChatRecord{ID: p.chat.ID, Project: to.Name, Sum: p.sum, Messages: len(p.chat.Messages), Wrote: map[string]string{}}
	next.Start, next.End = p.chat.Span()
	maps.Copy(next.Wrote, record.Wrote)
	extracted := map[string]bool{}
	for _, c := range p.candidates {
		extracted[c.doc.Memory.ID] = true
	}
	for _, id := range slices.Sorted(maps.Keys(own)) {
		s := own[id]
		if extracted[id] || !isDigests(s.Memory) || s.Memory.Sources[0].Time.Before(next.Start) {
			continue
		}
		b.result.Retracted++
		if delete(next.Wrote, id); !b.run.options.DryRun {
			if err := b.remove(s.Folder, s.Name); err != nil {
				return err
			}
		}
	}
	// What is left of earlier extractions was changed or deleted by the user. The
	// chat may now state the same fact in another place, under another id.
	var settled []string
	for id, sketch := range next.Wrote {
		if !extracted[id] {
			settled = append(settled, sketch)
		}
	}
	for _, c := range p.candidates {
		id := c.doc.Memory.ID
		s, exists := own[id]
		var err error
		switch {
		case exists && isDigests(s.Memory):
			err = b.update(s, c)
		case exists:
		case b.isKnown(id) || b.wasRefused(c, settled):
			continue
		default:
			err = b.keep(c, to)
		}
		if err != nil {
			return err
		}
		next.Wrote[id] = c.sketch
	}
	if next.Sum != record.Sum || next.Project != record.Project || !maps.Equal(next.Wrote, record.Wrote) {
		b.pending = append(b.pending, vault.Entry{Chat: &next})
	}
	return nil
}

// ownMemories returns, by id, the private memories that digest took from a chat.
func (w *writer) ownMemories(view index.View, chat string) map[string]index.Stored {
	own := map[string]index.Stored{}
	for _, key := range w.ix.Find(view, index.ByChat(chat), -1) {
		s := w.current(w.ix.Stored(key))
		if m := s.Memory; m != nil && s.Folder.Root == "" && m.Origin == memory.FromDigest && len(m.Sources) > 0 && m.Sources[0].Chat == chat {
			own[m.ID] = s
		}
	}
	return own
}

// isDigests reports whether the user has left a digested memory alone.
func isDigests(m *Memory) bool { return !m.Protected() && !m.Reviewed && m.Status == memory.Active }

// isKnown reports whether a memory was written before: by a fork of its chat, or
// to a file that the user then deleted.
func (b *batch) isKnown(id string) bool {
	return b.taken[id] || b.ix.Written(id) || b.ix.MemoryRecord(id).Forgotten || len(b.ix.WithID(id)) > 0
}

// wasRefused reports whether a candidate says again what the user has dealt with.
// Only the user's own word brings back a forgotten statement.
func (b *batch) wasRefused(c candidate, settled []string) bool {
	if slices.ContainsFunc(settled, func(other string) bool { return alike(c.sketch, other) }) {
		return true
	}
	byUser := slices.ContainsFunc(c.doc.Memory.Sources, func(s memory.Source) bool { return s.Role == string(transcript.User) })
	return !byUser && slices.ContainsFunc(b.forgotten, func(r vault.MemoryRecord) bool { return alike(c.sketch, r.Sketch) })
}

func (b *batch) keep(c candidate, to Project) error {
	m := c.doc.Memory
	b.taken[m.ID] = true
	b.result.Kept++
	b.result.Projects[to.Name]++
	b.result.newIDs = append(b.result.newIDs, m.ID)
	if b.run.options.DryRun {
		m.Project = to.Name
		b.result.Memories = append(b.result.Memories, m)
		return nil
	}
	return b.stageMemory(b.vault.Memories(to.Name, "", false), memory.FileName(m), c.markdown, c.doc)
}

func (b *batch) update(s index.Stored, c candidate) error {
	m, markdown := c.doc.Memory, c.markdown
	// A log without times is dated by its file, which moves on as the log grows.
	if len(m.Sources) > 0 && m.Sources[0].Time.IsZero() {
		m.Time = s.Memory.Time
		markdown, c.doc = memory.Markdown(m), index.Prepare(m)
	}
	if keepVerdict(s.Memory, m) {
		markdown, c.doc = memory.Markdown(m), index.Prepare(m)
	}
	if bytes.Equal(memory.Markdown(s.Memory), markdown) {
		return nil
	}
	if b.result.Updated++; b.run.options.DryRun {
		return nil
	}
	return b.stageMemory(s.Folder, s.Name, markdown, c.doc)
}
