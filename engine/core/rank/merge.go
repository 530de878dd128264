package rank

import (
	"cmp"
	"slices"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/reconcile"
	"claude-mem/engine/core/text"
)

// Merge orders results, also those of several searches, and keeps the best
// o.Top of them of which no two say the same thing.
func Merge(results []Result, o Options) []Result {
	slices.SortFunc(results, func(a, b Result) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), b.Time.Compare(a.Time), cmp.Compare(a.ID, b.ID))
	})
	kept := []Result{}
	var said []*saying
	for _, r := range results {
		if len(kept) == o.top() {
			break
		}
		if !o.Explain {
			r.Parts = nil
		}
		if s := newSaying(r.Memory); !slices.ContainsFunc(said, s.repeats) {
			kept, said = append(kept, r), append(said, s)
		}
	}
	return kept
}

// saying is a result's statement, which is parsed only if its terms are much like another's.
type saying struct {
	*memory.Memory
	terms  []string
	parsed *reconcile.Statement
}

func newSaying(m *memory.Memory) *saying {
	return &saying{Memory: m, terms: slices.Compact(slices.Sorted(slices.Values(text.Terms(m.Text))))}
}

func (s *saying) statement() *reconcile.Statement {
	if s.parsed == nil {
		s.parsed = reconcile.Prepare(s.Memory)
	}
	return s.parsed
}

func (s *saying) repeats(other *saying) bool {
	if s.ID == other.ID {
		return true
	}
	shared := 0
	for _, term := range s.terms {
		if _, found := slices.BinarySearch(other.terms, term); found {
			shared++
		}
	}
	if s.Status != other.Status || 2*shared < min(len(s.terms), len(other.terms)) {
		return false
	}
	edge, related := reconcile.Compare(other.statement(), s.statement())
	return related && edge.Relation == reconcile.Restates && edge.Similarity >= sameSimilarity
}
