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

// maxPeers bounds how many earlier memories a memory meets under one key, which
// keeps All linear when thousands of memories share a phrase.
const maxPeers = 64

// All compares the memories of one project and resolves them.
func All(ms []*memory.Memory, o Options) {
	var edges []Edge
	statements := make([]*Statement, len(ms))
	lastMet := make([]int, len(ms))
	peers := map[string][]int{}
	for i, m := range byTime(ms) {
		statements[i] = Prepare(m)
		for _, key := range statements[i].Keys() {
			earlier := peers[key]
			for _, j := range earlier[max(0, len(earlier)-maxPeers):] {
				if lastMet[j] == i {
					continue
				}
				lastMet[j] = i
				if edge, ok := Compare(statements[j], statements[i]); ok {
					edges = append(edges, edge)
				}
			}
			peers[key] = append(earlier, i)
		}
	}
	Resolve(ms, edges, o)
}

// byTime returns the memories oldest first. The id breaks ties.
func byTime(ms []*memory.Memory) []*memory.Memory {
	return slices.SortedFunc(slices.Values(ms), compareTimes)
}

func compareTimes(a, b *memory.Memory) int {
	return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID))
}
