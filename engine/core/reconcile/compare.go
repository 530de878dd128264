package reconcile

import "claude-mem/engine/core/memory"

// Compare reports how two statements are related, if they are. The result does
// not depend on the order of its arguments, nor on any other memory.
func Compare(a, b *Statement) (Edge, bool) {
	older, newer := a, b
	if Order(a.memory, b.memory) > 0 {
		older, newer = b, a
	}
	edge := Edge{Older: older.memory.ID, Newer: newer.memory.ID}
	if edge.Older == edge.Newer {
		return Edge{}, false
	}
	// Without two different times nobody can say which statement came later.
	follows := !older.memory.Time.IsZero() && older.memory.Time.Before(newer.memory.Time)
	wasOpen, isOpen := older.memory.Kind == memory.Todo, newer.memory.Kind == memory.Todo
	switch {
	case wasOpen && !isOpen:
		if follows && closes(older, newer) {
			edge.Relation, edge.Similarity = Closes, 1
		}
	case wasOpen == isOpen:
		if sureness := supersedes(older, newer); sureness > 0 && follows && !isOpen {
			edge.Relation, edge.Similarity = Supersedes, sureness
		} else if alike := similarity(older, newer); alike >= minSimilarity {
			edge.Relation, edge.Similarity = Restates, alike
		}
	}
	return edge, edge.Relation != 0
}
