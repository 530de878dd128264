package rank

import (
	"cmp"
	"slices"
	"time"

	"claude-mem/engine/core/memory"
)

const (
	// DefaultTop is how many results a search returns unless told otherwise.
	DefaultTop = 10
	// shortlist is how many memories are read in full for one query.
	shortlist = 48
)

// Options shape a search.
type Options struct {
	// Now is what dates such as "last week" and recency are reckoned from, in the user's zone.
	Now time.Time
	// Top is the most results to return. 0 means DefaultTop.
	Top int
	Filter
	// Explain keeps the parts of each score.
	Explain bool
	// Neighbours are the memories closest to the query in meaning, if embeddings are at hand.
	Neighbours []Neighbour
}

// Neighbour is a memory whose embedding lies near that of the query.
type Neighbour struct {
	Key int64
	ID  string
	// Nearness is 0 for a memory no nearer than the average one, and 1 for the same meaning.
	Nearness float64
}

// Result is a memory that answers a query.
type Result struct {
	*memory.Memory
	Scoring

	reading reading
}

func (o Options) top() int { return cmp.Or(max(o.Top, 0), DefaultTop) }

// Search returns the memories that answer a query, the best first. It returns
// none when none answers it well.
func Search(src Source, query string, o Options) ([]Result, error) {
	q := parse(query, o.Now, true)
	o.Kind = cmp.Or(o.Kind, q.kind)
	if len(q.concepts) == 0 && len(q.spans) == 0 && q.kind == "" && (query != "" || !o.narrows()) {
		return []Result{}, nil
	}
	results, err := q.search(src, o)
	results = slices.DeleteFunc(results, func(r Result) bool { return !q.answers(r, o) })
	return Merge(results, o), err
}

// answers applies the floor under which a result is worse than none.
func (q *query) answers(r Result, o Options) bool {
	if len(q.concepts) == 0 {
		return len(q.spans) == 0 || q.during(r.Time)
	}
	// One word in common is often chance, so by itself it must be more of the query.
	needed := floor
	if q.wordsHeld(r.reading.held) < 2 {
		needed = loneWordFloor
	}
	return q.share(r.reading.held) >= needed || o.nearness(r.ID) >= nearnessFloor
}

func (o Options) nearness(id string) float64 {
	if i := slices.IndexFunc(o.Neighbours, func(n Neighbour) bool { return n.ID == id }); i >= 0 {
		return o.Neighbours[i].Nearness
	}
	return 0
}

// search scores the likeliest memories that pass the filter, in no order.
func (q *query) search(src Source, o Options) ([]Result, error) {
	estimates, err := q.candidates(src, o)
	if err != nil {
		return nil, err
	}
	keys, wanted := estimates.best(), max(shortlist, 2*o.top())
	scored := map[string]Result{}
	for len(keys) > 0 && len(scored) < max(wanted/2, o.top()) {
		// Equals are taken together where they are few, so that the order of storing does not matter.
		n := min(len(keys), wanted)
		for n < min(len(keys), 2*wanted) && estimates[keys[n]] == estimates[keys[n-1]] {
			n++
		}
		memories, err := src.Memories(keys[:n])
		if err != nil {
			return nil, err
		}
		q.score(scored, memories, o)
		keys = keys[n:]
	}
	results := make([]Result, 0, len(scored))
	for _, r := range scored {
		results = append(results, r)
	}
	return results, nil
}

// candidates estimates from postings alone how well each memory may answer.
func (q *query) candidates(src Source, o Options) (holders, error) {
	size, err := src.Size()
	if err != nil {
		return nil, err
	}
	g, err := q.gather(src, false)
	if err != nil {
		return nil, err
	}
	q.weigh(g, size)
	estimates := q.estimates(g)
	for key := range g.dated {
		if estimates[key] > 0 || len(q.concepts) == 0 {
			estimates[key] += dateWeight
		}
	}
	for _, n := range o.Neighbours {
		estimates[n.Key] += meaningWeight * n.Nearness
	}
	listing := len(q.concepts) == 0 && len(q.spans) == 0
	if o.Kind == "" && !listing {
		return estimates, nil
	}
	var b batch
	b.ask(Lookup{Terms: []string{ofKind + string(o.Kind)}, Prefix: o.Kind == ""}, func(keys []int64) {
		for _, key := range keys {
			if listing || estimates[key] > 0 {
				estimates[key]++
			}
		}
	})
	return estimates, b.run(src, SizeLimit)
}

// successor is the memory that speaks in place of m, or "".
func successor(m *memory.Memory) string { return cmp.Or(m.FoldedInto, m.SupersededBy) }

// score adds memories to scored. A match on a restatement or on a replaced
// memory counts for the one that stands in its place today.
func (q *query) score(scored map[string]Result, memories []*memory.Memory, o Options) {
	byID := make(map[string]*memory.Memory, len(memories))
	for _, m := range memories {
		byID[m.ID] = m
	}
	for _, m := range memories {
		var r *reading
		for at, steps, replaced := m, 0, false; at != nil && steps < len(memories); at, steps = byID[successor(at)], steps+1 {
			if o.Admits(at) {
				if r == nil {
					r = new(q.read(m))
				}
				result := q.result(at, *r, replaced, o)
				if old, found := scored[at.ID]; !found || result.Score > old.Score || result.Score == old.Score && at == m {
					scored[at.ID] = result
				}
			}
			replaced = replaced || at.FoldedInto == ""
		}
	}
}

func (q *query) result(m *memory.Memory, r reading, replaced bool, o Options) Result {
	s := Scoring{Score: r.Score, Parts: slices.Clone(r.Parts)}
	if len(q.concepts) == 0 {
		s.add("listed", 1)
	}
	if replaced {
		s.add("matched what it replaced", -s.Score*replacedPenalty)
	}
	s.add("meaning", meaningWeight*o.nearness(m.ID))
	s.add("date", dateWeight*q.dateFit(m.Time))
	if len(q.concepts) == 0 {
		s.add("recency", recencyWeight*recency(m.Time, o.Now))
	} else {
		q.addStanding(&s, m, o.Now)
	}
	return Result{Memory: m, Scoring: s, reading: r}
}
