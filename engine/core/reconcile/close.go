package reconcile

import (
	"slices"

	"claude-mem/engine/core/memory"
)

const (
	// minTask is the fewest words that tell one task from another.
	minTask = 2
	// wordsPerMiss is how many words a task must have for its doing to leave one out.
	wordsPerMiss = 5
)

// closes reports whether newer says that the task of a to-do was done.
func closes(open, newer *Statement) bool {
	task, wanted := open.task, open.wanted
	if wanted.words() < minTask || wanted.beyond(newer.claim)*wordsPerMiss > wanted.words() {
		return false
	}
	if !newer.says(did, change, move, replace, drop) || newer.says(hedge, todo, will) || newer.memory.Kind == memory.Risk {
		return false
	}
	// A task is often worded as a lack ("there is no retry yet"), so what it denies
	// counts too. Its doing must affirm that, unless the task is to get rid of it.
	doing := newer.affirmed
	if removes := hasCue(task, drop, move, replace); removes && !newer.says(not) {
		if hasCue(task, drop) && !hasCue(task, did) && !newer.says(drop, replace, move) {
			return false
		}
		doing = newer.claim
	}
	missing := wanted.without(doing)
	if missing.words()*wordsPerMiss > wanted.words() || missing.shared(open.exact) > 0 {
		return false
	}
	return (len(missing) == 0 || !substitutes(open, newer)) && (!hasCue(task, move, replace) || !swapsRoles(open, newer))
}

// taskOf returns the clauses of a to-do that say what to do, without those that
// describe how things stand. If they name too little, the whole claim is the task.
func taskOf(claim []token) (task []token) {
	for _, clause := range clauses(claim) {
		if hasCue(clause, todo, will, did, move, replace) || hasCue(clause, drop) && !hasCue(clause, copula) || len(task) > 0 && hasCue(clause[:min(2, len(clause))], and) {
			task = append(task, clause...)
		}
	}
	if !slices.ContainsFunc(task, isMatter) || collect(task, func(t token) bool { return t.cue != light }).words() < minTask {
		return claim
	}
	return task
}
