// Package reconcile keeps a project's memories true to one another: it folds
// restatements, supersedes what a later memory changed, and closes to-dos.
//
// Compare judges two memories by themselves, so its edges can be stored when a
// memory is written. Resolve reads those edges in order of message time, so the
// order of digesting cannot matter.
package reconcile

import (
	"cmp"
	"slices"

	"claude-mem/engine/core/memory"
)

// Relation says what the newer of two memories does to the older.
type Relation int

// The relations. Their values are stored in the index.
const (
	// Restates means that both say the same.
	Restates Relation = iota + 1
	// Supersedes means that the newer changes what the older says.
	Supersedes
	// Closes means that the newer does what the older, a to-do, left open.
	Closes
)

// Edge relates two memories by id.
type Edge struct {
	Older, Newer string
	Relation     Relation
	// Similarity runs from 0 to 1. Options.Threshold applies to it for Restates.
	Similarity float64
}

// DefaultThreshold is the similarity from which two statements say the same.
const DefaultThreshold = 0.85

// Options are the user's settings for folding.
type Options struct {
	Deduplicate bool
	// Threshold is the least similarity at which a restatement is folded.
	Threshold float64
}

// Peers bounds how many memories before it, and after it, a memory meets under
// one key, which keeps the work linear when thousands of memories share a phrase.
const Peers = 32

// Wording is equal for copies: memories that differ in nothing but when and where
// they were said. Two memories are compared only if no copy of either lies between
// them in time, so n copies make a chain of n edges.
func Wording(m *memory.Memory) string {
	if m.Protected() || len(m.Replaces) > 0 {
		return m.ID
	}
	return string(m.Kind) + "\x00" + string(ownStatus(m)) + "\x00" + m.Text + "\x00" + m.Reason
}

// All compares the memories of one project and resolves them.
func All(ms []*memory.Memory, o Options) { Resolve(ms, edgesOf(ms), o) }

func edgesOf(ms []*memory.Memory) (edges []Edge) {
	// Places count from 1, so that 0 is none.
	statements, lastMet := make([]*Statement, len(ms)+1), make([]int, len(ms)+1)
	copied := make([]bool, len(ms)+1)
	peers, lastCopy := map[string][]int{}, map[string]int{}
	for n, m := range byTime(ms) {
		i, wording := n+1, Wording(m)
		statements[i] = Prepare(m)
		meet := func(j int) {
			if j > 0 && !copied[j] && lastMet[j] != i {
				lastMet[j] = i
				if edge, ok := Compare(statements[j], statements[i]); ok {
					edges = append(edges, edge)
				}
			}
		}
		twin := lastCopy[wording]
		meet(twin)
		for _, key := range statements[i].Keys() {
			earlier := peers[key]
			for j := len(earlier) - 1; j >= max(0, len(earlier)-Peers) && earlier[j] > twin; j-- {
				meet(earlier[j])
			}
			peers[key] = append(earlier, i)
		}
		copied[twin], lastCopy[wording] = true, i
	}
	return edges
}

// byTime returns the memories oldest first.
func byTime(ms []*memory.Memory) []*memory.Memory {
	return slices.SortedFunc(slices.Values(ms), Order)
}

// Order compares two memories by time, and then by id.
func Order(a, b *memory.Memory) int {
	if order := a.Time.Compare(b.Time); order != 0 {
		return order
	}
	return cmp.Compare(a.ID, b.ID)
}
