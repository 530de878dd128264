package brief

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"claude-mem/engine/core/memory"
)

// quietTodo is how long a to-do stays in briefings after it was last stated. Few
// are ever declared done, and an old one misleads more than it helps.
const quietTodo = 30 * 24 * time.Hour

// section is a heading and the memories that may go under it, the most wanted first.
type section struct {
	title string
	kinds []memory.Kind
	// share is how many memories it takes at each turn.
	share    int
	memories []*memory.Memory

	next  int
	taken []*memory.Memory
	lines []string
}

func (s *section) heading() string {
	if s.title == "" {
		return ""
	}
	return "## " + s.title + "\n"
}

// arrange sorts the memories that hold today into a briefing's sections.
func arrange(memories []*memory.Memory, o Options) []section {
	const pinned, everywhere, conventions = 0, 1, 2
	sections := []section{
		pinned:      {title: "Pinned", share: math.MaxInt},
		everywhere:  {title: "In every project", share: 3},
		conventions: {title: "Conventions", share: 3, kinds: []memory.Kind{memory.Convention, memory.Preference}},
		{title: "Recent decisions", share: 3, kinds: []memory.Kind{memory.Decision, memory.Architecture}},
		{title: "Open work", share: 2, kinds: []memory.Kind{memory.Todo, memory.Risk}},
		// Pitfalls also come up with their files, so they get the least room here.
		{title: "Pitfalls", share: 1, kinds: []memory.Kind{memory.Pitfall}},
	}
	for _, m := range timely(memories, o.Now) {
		i := slices.IndexFunc(sections, func(s section) bool { return slices.Contains(s.kinds, m.Kind) })
		if m.Pinned {
			i = pinned
		} else if o.Project != "" && m.Project != "" && m.Project != o.Project {
			i = everywhere
		}
		if i >= 0 {
			sections[i].memories = append(sections[i].memories, m)
		}
	}
	deliberateFirst(sections[conventions].memories)
	return sections
}

// deliberate reports whether somebody stated or endorsed a memory on purpose.
func deliberate(m *memory.Memory) bool {
	return m.Origin != memory.FromDigest || m.Reviewed || m.Protected()
}

// deliberateFirst orders memories that do not age: the pinned ones, then those
// that were stated on purpose, then those that digest inferred.
func deliberateFirst(memories []*memory.Memory) {
	place := func(m *memory.Memory) int {
		switch {
		case m.Pinned:
			return 0
		case deliberate(m):
			return 1
		}
		return 2
	}
	slices.SortStableFunc(memories, func(a, b *memory.Memory) int { return place(a) - place(b) })
}

// timely returns the current memories without the to-dos that have gone quiet,
// the one with the latest standing first.
func timely(memories []*memory.Memory, now time.Time) []*memory.Memory {
	kept := slices.DeleteFunc(slices.Clone(memories), func(m *memory.Memory) bool {
		return !m.Current() || m.Kind == memory.Todo && !m.Pinned && now.Sub(lastStated(m)) > quietTodo
	})
	at := standings(kept)
	slices.SortFunc(kept, func(a, b *memory.Memory) int { return cmp.Or(at[b].Compare(at[a]), strings.Compare(a.ID, b.ID)) })
	return kept
}

// standings says when each memory was last stated. A briefing has room for few, and goes into
// every conversation, so what digest doubted, or found among many in one chat, counts as a month older.
func standings(memories []*memory.Memory) map[*memory.Memory]time.Time {
	const sure, fromOneChat = 0.65, 4
	at, taken := make(map[*memory.Memory]time.Time, len(memories)), map[string]int{}
	for _, m := range slices.SortedFunc(slices.Values(memories), func(a, b *memory.Memory) int {
		return cmp.Or(cmp.Compare(b.Confidence, a.Confidence), strings.Compare(a.ID, b.ID))
	}) {
		at[m] = lastStated(m)
		if deliberate(m) || len(m.Restatements) > 0 || len(m.Sources) == 0 {
			continue
		}
		chat := m.Sources[0].Chat
		if taken[chat]++; m.Confidence < sure || taken[chat] > fromOneChat {
			at[m] = at[m].AddDate(0, -1, 0)
		}
	}
	return at
}

func lastStated(m *memory.Memory) time.Time {
	last := m.Time
	for _, r := range m.Restatements {
		if r.Time.After(last) {
			last = r.Time
		}
	}
	return last
}
