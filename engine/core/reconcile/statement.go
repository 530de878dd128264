package reconcile

import (
	"strings"

	"claude-mem/engine/core/memory"
)

// Statement is a memory as Compare reads it.
type Statement struct {
	memory *memory.Memory
	words  string
}

// Prepare reads a memory once, for any number of comparisons.
func Prepare(m *memory.Memory) *Statement {
	return &Statement{m, strings.Join(strings.Fields(strings.ToLower(m.Text)), " ")}
}

// Keys returns the statement's blocking keys. Only statements that share one need comparing.
func (s *Statement) Keys() []string { return []string{memory.NewID(s.words)} }

// Compare reports how two statements are related, if they are.
func Compare(a, b *Statement) (Edge, bool) {
	if compareTimes(a.memory, b.memory) > 0 {
		a, b = b, a
	}
	return Edge{a.memory.ID, b.memory.ID, Restates, 1}, a.words == b.words && a.memory.ID != b.memory.ID
}
