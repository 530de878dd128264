package reconcile

import "claude-mem/engine/core/memory"

// Compare reports how two statements are related, if they are. The result does
// not depend on the order of its arguments, nor on any other memory.
func Compare(a, b *Statement) (Edge, bool) {
	older, newer := a, b
	if compareTimes(a.memory, b.memory) > 0 {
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

const (
	// minTask is the fewest words that tell one task from another.
	minTask = 2
	// taskCovered is the share of a task's words that its doing must repeat.
	taskCovered = 0.8
)

// closes reports whether newer says that the task of a to-do was done.
func closes(task, newer *Statement) bool {
	if !newer.says(did, change, move, replace, drop) || newer.says(hedge, todo) || newer.memory.Kind == memory.Risk {
		return false
	}
	// A task is often worded as a lack ("there is no retry yet"), so what it denies
	// counts too. Its doing must affirm that, unless both are about a removal.
	doing := newer.affirmed
	if task.says(drop, move, replace) && !newer.says(not) {
		doing = newer.claim
	} else if newer.says(drop) && !newer.says(did, change) {
		return false
	}
	wanted := collect(task.tokens, func(t token) bool { return !t.inReason && t.cue != light })
	missing := wanted.without(doing)
	if wanted.words() < minTask || missing.words() > (1-taskCovered)*wanted.words()+1e-9 || missing.shared(task.exact) > 0 {
		return false
	}
	return !substitutes(task, newer) && !(task.says(move, replace) && swapsRoles(task, newer))
}
