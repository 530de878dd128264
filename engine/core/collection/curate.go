package collection

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/redact"
)

// Mark is what the user has decided about a card.
type Mark string

// The marks of a card.
const (
	Unmarked Mark = "none"
	// Kept is a card that review need not ask about.
	Kept Mark = "kept"
	// Dropped is a card that no briefing and no zip holds.
	Dropped Mark = "dropped"
)

// maxTextBytes keeps an edited memory far below what import takes for one.
const maxTextBytes = 16 << 10

func (c *Collection) find(id string) (*memory.Memory, error) {
	if c.link(); c.byID[id] == nil {
		return nil, fmt.Errorf("no memory has the id %q: search gives the ids", id)
	}
	return c.byID[id], nil
}

// Mark keeps or drops a card, or takes that back.
func (c *Collection) Mark(id string, mark Mark) error {
	m, err := c.find(id)
	if err != nil {
		return err
	}
	if mark != Unmarked && mark != Kept && mark != Dropped {
		return fmt.Errorf("%q is no mark: use none, kept or dropped", mark)
	}
	m.Reviewed, c.written[id].Reviewed = mark == Kept, mark == Kept
	for _, ref := range append([]memory.Ref{m.Ref()}, m.Restatements...) {
		if delete(c.dropped, ref.ID); mark == Dropped {
			c.dropped[ref.ID] = true
		}
	}
	return nil
}

// Edit is a card's new wording. What is nil or empty stays as it is.
type Edit struct {
	Text   *string     `json:"text"`
	Reason *string     `json:"reason"`
	Kind   memory.Kind `json:"kind"`
}

// Edit rewords a card, redacted. From then on it is protected like a file edited by hand.
func (c *Collection) Edit(id string, e Edit) error {
	shown, err := c.find(id)
	if err != nil {
		return err
	}
	m := *c.written[id]
	if m.Kind, err = memory.ParseKind(string(cmp.Or(e.Kind, m.Kind))); err != nil {
		return err
	}
	m.Text, m.Reason = redact.Text(*cmp.Or(e.Text, &shown.Text)), redact.Text(*cmp.Or(e.Reason, &shown.Reason))
	switch m.Tidy(); {
	case m.Text == "":
		return errors.New("a memory needs a text: write one, or drop the memory")
	case len(m.Text)+len(m.Reason) > maxTextBytes:
		return fmt.Errorf("a memory may have %d KiB of text: shorten it", maxTextBytes>>10)
	case m.Text == shown.Text && m.Reason == shown.Reason && m.Kind == shown.Kind:
		return nil
	}
	// The old wording must not come back as a card of its own.
	for _, ref := range slices.Concat(shown.Restatements, shown.History) {
		if !slices.Contains(m.Replaces, ref.ID) {
			m.Replaces = append(m.Replaces, ref.ID)
		}
	}
	m.Edited, c.written[id] = true, &m
	c.unlink(shown.Project)
	return nil
}

// Assign moves chats, with their memories, into a project.
func (c *Collection) Assign(chats []string, project string) error {
	project = redact.Text(strings.TrimSpace(project))
	if err := memory.CheckProject(project); err != nil {
		return err
	}
	if i := slices.IndexFunc(chats, func(id string) bool { return c.chats[id] == nil }); i >= 0 {
		return fmt.Errorf("no chat has the id %q: the summary gives the ids", chats[i])
	}
	// Names that differ only in letter case are one folder on many disks.
	if memory.IsReservedProject(project) {
		project = strings.ToLower(project)
	}
	for _, ch := range c.chats {
		if strings.EqualFold(ch.Project, project) {
			project = ch.Project
		}
	}
	for _, id := range chats {
		c.unlink(c.chats[id].Project)
		c.chats[id].Project = project
	}
	c.unlink(project)
	return nil
}
