// Package rank is the one ranker. It reads a query, asks a source which
// memories or passages hold its terms, and orders them. A source only stores
// and finds the strings that IndexTerms and PassageTerms give it, so SQLite,
// Postgres and the in-memory Index put the same results in the same order.
package rank

import (
	"slices"
	"time"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/text"
)

// Lookup asks for the keys that were stored with all of its terms.
type Lookup struct {
	Terms []string
	// Prefix asks for any term that starts with the only one of Terms.
	Prefix bool
}

// Postings finds keys by their terms. What was stored later has a greater key.
type Postings interface {
	// Holders answers each lookup with at most limit keys, the greatest first.
	Holders(lookups []Lookup, limit int) ([][]int64, error)
	// Size counts the keys. It may stop counting at SizeLimit.
	Size() (int, error)
}

// SizeLimit is the size above which a store's size no longer changes a score.
const SizeLimit = 10_000

// Source holds the memories of one project, each under a key with its IndexTerms.
type Source interface {
	Postings
	// Memories returns, in any order, the memories with these keys and those
	// that their FoldedInto and SupersededBy lead to, with Links resolved.
	Memories(keys []int64) ([]*memory.Memory, error)
}

// WithSuccessors returns the memories that are not nil, and those that their
// FoldedInto and SupersededBy lead to, each once.
func WithSuccessors(memories []*memory.Memory, byID map[string]*memory.Memory) (all []*memory.Memory) {
	seen := map[*memory.Memory]bool{}
	for _, m := range memories {
		for ; m != nil && !seen[m]; m = byID[successor(m)] {
			seen[m] = true
			all = append(all, m)
		}
	}
	return all
}

// The first letter of an index term says where the rest of it was found.
const (
	inStatement = "s"
	elsewhere   = "e"
	ofKind      = "k"
	onDate      = "d"
)

// IndexTerms returns the distinct terms to store a memory under. They hold no
// ASCII but a-z and 0-9, and do not depend on any other memory.
func IndexTerms(m *memory.Memory) []string {
	terms := append(append(make([]string, 0, 128), ofKind+string(m.Kind)), dateTerms(m.Time)...)
	seen := make(map[string]struct{}, 128)
	for _, f := range fieldsOf(m, nil) {
		place := elsewhere
		if f.field == statementField {
			place = inStatement
		}
		text.Scan(f.text, func(t text.Token) {
			if _, found := seen[string(t.Term)]; !found {
				term := place + string(t.Term)
				seen[term[len(place):]] = struct{}{}
				terms = append(terms, term)
			}
		})
	}
	return slices.Clip(terms)
}

// dateTerms returns the terms for the day, the month and the year of a time.
func dateTerms(t time.Time) []string {
	term := onDate + t.UTC().Format("20060102")
	return []string{term, term[:len(term)-2], term[:len(term)-4]}
}
