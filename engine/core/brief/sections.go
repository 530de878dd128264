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
func arrange(memories []*memory.Memory, now time.Time) []section {
	sections := []section{
		{title: "Pinned", share: math.MaxInt},
		{title: "Conventions", share: 3, kinds: []memory.Kind{memory.Convention, memory.Preference}},
		{title: "Recent decisions", share: 3, kinds: []memory.Kind{memory.Decision, memory.Architecture}},
		{title: "Open work", share: 2, kinds: []memory.Kind{memory.Todo, memory.Risk}},
		// Pitfalls also come up with their files, so they get the least room here.
		{title: "Pitfalls", share: 1, kinds: []memory.Kind{memory.Pitfall}},
	}
	for _, m := range Timely(memories, now) {
		i := slices.IndexFunc(sections, func(s section) bool { return slices.Contains(s.kinds, m.Kind) })
		if m.Pinned {
			i = 0
		}
		if i >= 0 {
			sections[i].memories = append(sections[i].memories, m)
		}
	}
	// A convention does not age, so one that was stated on purpose goes before one that digest inferred.
	slices.SortStableFunc(sections[1].memories, func(a, b *memory.Memory) int { return inferred(a) - inferred(b) })
	return sections
}

func inferred(m *memory.Memory) int {
	if m.Origin == memory.FromDigest && !m.Reviewed && !m.Protected() {
		return 1
	}
	return 0
}

// Timely returns the current memories without the to-dos that have gone quiet,
// the one last stated first.
func Timely(memories []*memory.Memory, now time.Time) []*memory.Memory {
	timely := slices.DeleteFunc(slices.Clone(memories), func(m *memory.Memory) bool {
		return !m.Current() || m.Kind == memory.Todo && !m.Pinned && now.Sub(lastStated(m)) > quietTodo
	})
	slices.SortFunc(timely, func(a, b *memory.Memory) int {
		return cmp.Or(lastStated(b).Compare(lastStated(a)), strings.Compare(a.ID, b.ID))
	})
	return timely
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
