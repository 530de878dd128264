package collection

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"claude-mem/engine/core/extract"
	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/reconcile"
	"claude-mem/engine/core/redact"
	"claude-mem/engine/core/transcript"
)

// File describes a transcript, an export or a zip of them.
type File struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
	// Modified dates the memories of a chat that has no times.
	Modified time.Time            `json:"modified"`
	Mappings []transcript.Mapping `json:"mappings"`
}

// Report says what a file gave.
type Report struct {
	Format string `json:"format"`
	Chats  int    `json:"chats"`
	// Found counts the new memories, before restatements are folded.
	Found int `json:"found"`
	// Empty counts chats in which nothing was said, and Skipped those left out on purpose.
	Empty   int `json:"empty"`
	Skipped int `json:"skipped"`
	// Problems name what could not be read, in the words of the command line.
	Problems []string `json:"problems"`
}

// Digest adds the memories of a file. It keeps the report up to date as it reads,
// and what it has read stays if the content fails.
func (c *Collection) Digest(f File, content io.ReaderAt, r *Report) {
	result, err := transcript.ReadFile(content, f.Size, transcript.Options{Name: f.Name, Mappings: f.Mappings}, func(read *transcript.Chat) error {
		r.Chats++
		r.Found += c.add(read, f.Modified.Truncate(time.Second))
		return nil
	})
	r.Format, r.Empty, r.Skipped = result.Format, result.Empty, result.Skipped
	for _, problem := range result.Problems {
		r.Problems = append(r.Problems, problem.In(f.Name))
	}
	if err != nil {
		r.Problems = append(r.Problems, fmt.Sprintf("%s: %v", f.Name, err))
	}
}

// add digests a chat, or a further copy of one, and returns how many memories are new.
func (c *Collection) add(read *transcript.Chat, undated time.Time) (found int) {
	redact.Chat(read)
	ch := c.chats[read.ID]
	switch {
	case ch == nil:
		ch = &chat{Chat: Chat{ID: read.ID, Project: c.projectOf(read)}}
		c.chats[ch.ID] = ch
	case ch.log != nil:
		read = ch.log.Joined(read)
	case read.IsPartOf(ch.Start, ch.end, ch.messages):
		return 0
	}
	if read.IsLog() {
		ch.log = read
	}
	ch.Title, ch.messages, ch.deeds = read.Title, len(read.Messages), slices.Clip(reconcile.EncodeDeeds(read))
	ch.Start, ch.end = read.Span()
	c.unlink(ch.Project)

	// What the chat says now takes the place of what it said, unless the user has
	// dealt with that, or it was said before this copy starts.
	before := ch.ids
	ch.ids = nil
	for _, id := range before {
		if m := c.written[id]; m.Edited || m.Reviewed || c.dropped[id] || m.Sources[0].Time.Before(ch.Start) {
			ch.ids = append(ch.ids, id)
		} else {
			delete(c.written, id)
		}
	}
	for _, m := range extract.Memories(read, extract.Options{MinScore: extract.DefaultMinScore, PreserveReasoning: true}) {
		if c.written[m.ID] != nil {
			continue // A fork of the chat holds it, or the user does.
		}
		if m.Time.IsZero() {
			m.Time = undated
		}
		m.Tidy()
		detach(&m)
		if c.written[m.ID], ch.ids = &m, append(ch.ids, m.ID); !slices.Contains(before, m.ID) {
			found++
		}
	}
	return found
}

// projectOf names a new chat's project after its folder. A chat without one stays private.
func (c *Collection) projectOf(read *transcript.Chat) string {
	if read.Web || read.Dir == "" {
		return memory.WebProject
	}
	if c.folders[read.Dir] == "" {
		names := slices.Collect(maps.Values(c.folders))
		c.folders[read.Dir] = memory.NameProject(read.Dir, func(name string) bool {
			return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
		})
	}
	return c.folders[read.Dir]
}

// detach copies a memory's texts, which as parts of a message would keep all of it alive.
func detach(m *memory.Memory) {
	for _, s := range []*string{&m.Text, &m.Reason, &m.Action, &m.Context, &m.Question} {
		*s = strings.Clone(*s)
	}
	for i, quote := range m.Evidence {
		m.Evidence[i] = strings.Clone(quote)
	}
	for i, a := range m.Anchors {
		m.Anchors[i].File, m.Anchors[i].Symbol = strings.Clone(a.File), strings.Clone(a.Symbol)
	}
}
