package transcript

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// IsLog reports whether the chat is from a log of the user's own. Such a log
// takes nothing back, and one chat may be spread over its rotated files.
func (c *Chat) IsLog() bool { return strings.HasPrefix(c.Format, plainLog) }

// IsPartOf reports whether the chat is an earlier or shorter state of a copy
// that has this span and this many messages.
func (c *Chat) IsPartOf(start, end time.Time, messages int) bool {
	from, to := c.Span()
	return !from.Before(start) && (to.Before(end) || to.Equal(end) && len(c.Messages) < messages)
}

// Joined returns the chat with the messages that only another part of it has.
func (c *Chat) Joined(part *Chat) *Chat {
	known := make(map[string]bool, len(c.Messages))
	for _, m := range c.Messages {
		known[m.ID] = true
	}
	whole := *c
	whole.Title = cmp.Or(c.Title, part.Title)
	whole.Messages = slices.Concat(c.Messages, slices.DeleteFunc(slices.Clone(part.Messages), func(m Message) bool { return known[m.ID] }))
	if !slices.ContainsFunc(whole.Messages, func(m Message) bool { return m.Time.IsZero() }) {
		slices.SortStableFunc(whole.Messages, func(a, b Message) int { return a.Time.Compare(b.Time) })
	}
	return &whole
}
