package reconcile

import (
	"cmp"
	"slices"

	"claude-mem/engine/core/memory"
)

// maxHistory bounds a memory's history, so that a value changed a thousand times
// costs no more than a thousand memories do.
const maxHistory = 20

// Resolve fills the links and statuses of the memories from the edges between
// them and from Memory.Replaces. The memories must be whole connected
// components; edges to absent memories are ignored.
func Resolve(ms []*memory.Memory, edges []Edge, o Options) {
	if !o.Deduplicate {
		// Copies are then listed apart, but still stand or fall together.
		o.Threshold = 1
	}
	ordered := byTime(ms)
	r := resolver{facts: make(map[string]*fact, len(ms)), edges: map[string][]Edge{}}
	for _, m := range ordered {
		m.Status, m.Links = ownStatus(m), memory.Links{}
		r.facts[m.ID] = &fact{head: m, members: []*memory.Memory{m}}
	}
	for _, e := range edges {
		if r.facts[e.Older] != nil && r.facts[e.Newer] != nil {
			r.edges[e.Newer] = append(r.edges[e.Newer], e)
		}
	}
	for _, m := range ordered {
		slices.SortFunc(r.edges[m.ID], func(a, b Edge) int {
			return cmp.Or(cmp.Compare(b.Similarity, a.Similarity), cmp.Compare(a.Older, b.Older))
		})
		if isRetired(m) {
			continue
		}
		r.fold(m, o.Threshold)
		r.supersede(m)
	}
	for _, m := range ordered {
		if f := r.facts[m.ID]; f.head == m {
			f.writeLinks(o.Deduplicate)
		}
	}
}

// fact is a memory together with its restatements.
type fact struct {
	// head stands for the members, which are in order of time.
	head    *memory.Memory
	members []*memory.Memory
	// successor replaced or closed this fact.
	successor *fact
	replaced  []*fact
	conflicts []*fact
}

type resolver struct {
	facts map[string]*fact
	// edges holds each edge under its newer memory.
	edges map[string][]Edge
}

// ownStatus is a memory's status without what an earlier Resolve inferred.
func ownStatus(m *memory.Memory) memory.Status {
	if m.SupersededBy != "" && m.Status != memory.Archived {
		return memory.Active
	}
	return m.Status
}

// isRetired reports whether the memory's own file says that it no longer holds.
func isRetired(m *memory.Memory) bool { return m.Status != memory.Active && m.Status != "" }

func (f *fact) holds() bool { return f.successor == nil && !isRetired(f.head) }

func (f *fact) conflictWith(other *fact) {
	f.conflicts, other.conflicts = append(f.conflicts, other), append(other.conflicts, f)
}

// standing ranks the claims to stand for a fact. Among equals the oldest does.
func standing(m *memory.Memory) int {
	switch {
	case m.Pinned || m.Edited:
		return 2
	case m.Shared:
		return 1
	}
	return 0
}

// fold joins m to the most similar fact that still held when m was said. A
// return to an abandoned choice is thus a new step, not an echo of the first.
func (r *resolver) fold(m *memory.Memory, threshold float64) {
	if len(m.Replaces)+len(m.Disputes) > 0 || !r.facts[m.ID].holds() {
		return
	}
	for _, e := range r.edges[m.ID] {
		f := r.facts[e.Older]
		if e.Relation != Restates || e.Similarity < threshold || !f.holds() {
			continue
		}
		// Neither of two memories that the user worked on may hide the other.
		if (m.Pinned || m.Edited) && standing(f.head) == standing(m) {
			continue
		}
		f.members = append(f.members, m)
		if standing(m) > standing(f.head) {
			f.head = m
		}
		r.facts[m.ID] = f
		return
	}
}

func (r *resolver) supersede(m *memory.Memory) {
	newer := r.facts[m.ID]
	for _, id := range m.Replaces {
		// Of two memories that name each other, the later one holds.
		if older := r.facts[id]; older != nil && (Order(older.head, m) < 0 || !slices.Contains(older.head.Replaces, m.ID)) {
			r.replace(older, newer)
		}
	}
	for _, id := range m.Disputes {
		if other := r.facts[id]; other != nil && other != newer {
			other.conflictWith(newer)
		}
	}
	for _, older := range r.contradicted(m) {
		if older.head.Protected() && older.holds() {
			older.conflictWith(newer)
		} else {
			r.replace(older, newer)
		}
	}
}

// contradicted returns the facts that m supersedes or closes.
func (r *resolver) contradicted(m *memory.Memory) []*fact {
	var facts, guesses, returns, restated []*fact
	for _, e := range r.edges[m.ID] {
		switch older := r.facts[e.Older]; {
		case older == r.facts[m.ID]:
		case e.Relation == Restates:
			restated = append(restated, older)
			// To say again what was superseded is to contradict its successor.
			if next := older.successor; next != nil && e.Similarity >= DefaultThreshold && m.Kind != memory.Todo &&
				next.members[len(next.members)-1].Time.Before(m.Time) && len(next.head.Replaces) == 0 {
				returns = append(returns, next)
			}
		case e.Similarity >= sure:
			facts = append(facts, older)
		case older.holds() && !slices.Contains(guesses, older):
			guesses = append(guesses, older)
		}
	}
	if len(guesses) == 1 && !slices.ContainsFunc(facts, (*fact).holds) {
		facts = append(facts, guesses[0])
	}
	for _, f := range returns {
		if f != r.facts[m.ID] && !slices.Contains(restated, f) {
			facts = append(facts, f)
		}
	}
	return facts
}

func (r *resolver) replace(older, newer *fact) {
	if older.successor != nil {
		return
	}
	for f := newer; f != nil; f = f.successor {
		if f == older {
			return
		}
	}
	older.successor = newer
	newer.replaced = append(newer.replaced, older)
	// Archiving a step of a history must not bring back the steps before it.
	if isRetired(older.head) {
		r.supersede(older.head)
	}
}
