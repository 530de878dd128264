package rank

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"

	"claude-mem/engine/core/text"
)

const (
	// postingLimit bounds what one term costs, however large the store is.
	postingLimit = 1000
	// relatedLimit does so for a synonym or another form, which count for less.
	relatedLimit = 300
	// rootBytes is how much of a word must be right for another form of it to be found.
	rootBytes = 4
	// typoRootBytes is how much must be right in a word that nothing holds.
	typoRootBytes = 3
)

// holders says, for each key that holds a concept, how surely it does so.
type holders map[int64]float64

func (h holders) add(keys []int64, strength float64) {
	for _, key := range keys {
		h[key] = max(h[key], strength)
	}
}

// gathered is what a source's postings say about a query.
type gathered struct {
	// exact and all have one entry for each concept; all includes related terms.
	exact, all []holders
	dated      holders
}

// batch collects lookups, so that a source across a network is asked only a few times.
type batch struct {
	lookups []Lookup
	takers  []func([]int64)
}

func (b *batch) ask(l Lookup, take func([]int64)) {
	b.lookups, b.takers = append(b.lookups, l), append(b.takers, take)
}

func (b *batch) run(p Postings, limit int) error {
	if len(b.lookups) == 0 {
		return nil
	}
	answers, err := p.Holders(b.lookups, limit)
	for i, keys := range answers {
		b.takers[i](keys)
	}
	*b = batch{}
	return err
}

// gather asks for the holders of each concept among memories, or among passages.
func (q *query) gather(p Postings, passages bool) (*gathered, error) {
	places := []string{inStatement, elsewhere}
	if passages {
		places = places[:1]
	}
	g := &gathered{dated: holders{}}
	var b batch
	find := func(h holders, term string, prefix bool, strength float64) {
		for _, place := range places {
			b.ask(Lookup{Terms: []string{place + term}, Prefix: prefix}, func(keys []int64) {
				if place == elsewhere {
					h.add(keys, strength*elsewhereStrength)
				} else {
					h.add(keys, strength)
				}
			})
		}
	}
	for i, c := range q.concepts {
		g.exact, g.all = append(g.exact, holders{}), append(g.all, holders{})
		find(g.exact[i], c.term, false, 1)
	}
	for _, l := range q.dateLookups() {
		b.ask(l, func(keys []int64) { g.dated.add(keys, 1) })
	}
	if err := b.run(p, postingLimit); err != nil {
		return nil, err
	}
	q.askTogether(&b, g)
	for i := range q.concepts {
		c := &q.concepts[i]
		c.absent = len(g.exact[i]) == 0
		if c.emphasis < 1 || len(g.exact[i]) >= relatedLimit {
			continue
		}
		for _, term := range c.others {
			find(g.all[i], term, false, synonymStrength)
		}
		if root := c.root(); root != "" && (!passages || len(root) == typoRootBytes) {
			find(g.all[i], root, true, rootStrength)
		}
	}
	err := b.run(p, relatedLimit)
	for i, exact := range g.exact {
		for key, strength := range exact {
			g.all[i][key] = max(g.all[i][key], strength)
		}
	}
	return g, err
}

// askTogether finds the older holders of terms so common that their postings
// were cut short, where they stand with the rarest term or with each other.
func (q *query) askTogether(b *batch, g *gathered) {
	var present []int
	for i, c := range q.concepts {
		if len(g.exact[i]) > 0 && c.emphasis == 1 {
			present = append(present, i)
		}
	}
	slices.SortStableFunc(present, func(a, b int) int { return cmp.Compare(len(g.exact[a]), len(g.exact[b])) })
	present = present[:min(len(present), 4)]
	for n := 2; n <= len(present); n++ {
		if len(g.exact[present[n-1]]) < postingLimit {
			continue
		}
		var l Lookup
		for _, i := range present[:n] {
			l.Terms = append(l.Terms, inStatement+q.concepts[i].term)
		}
		b.ask(l, func(keys []int64) {
			for _, i := range present[:n] {
				g.all[i].add(keys, 1)
			}
		})
	}
}

// root returns the beginning that other forms of the concept share with it, or "".
func (c *concept) root() string {
	switch {
	case c.shape == text.Bigram || !isLetter(c.term[0]) || c.term[len(c.term)-1] >= utf8.RuneSelf || len(c.term) < rootBytes:
		return ""
	case c.absent && len(c.term) >= typoBytes:
		return c.term[:typoRootBytes]
	}
	return c.term[:max(rootBytes, len(c.term)-2)]
}

// rarity is the inverse document frequency. It reckons with a few more
// documents than there are, so that a nearly empty store still tells terms apart.
func rarity(holding, size int) float64 {
	if holding >= postingLimit {
		holding *= 2
	}
	size = min(size, SizeLimit)
	return math.Log(1 + (float64(max(size-holding, 0))+unseenDocuments)/(float64(holding)+0.5))
}

// weigh sets the weight of each concept from how many of size documents hold it.
func (q *query) weigh(g *gathered, size int) {
	q.mass, q.rarest = 0, rarity(1, size)
	for i := range q.concepts {
		c := &q.concepts[i]
		exact := len(g.exact[i])
		c.weight = c.emphasis * rarity(exact+int(relatedShare*float64(len(g.all[i])-exact)), size)
		if c.absent {
			c.weight *= absentEmphasis
		}
		if c.absent && c.shape == text.Bigram {
			c.weight *= strayBigramEmphasis
		}
		q.mass += c.weight
	}
}

// estimates returns, for each key, the share of the query that its postings cover.
func (q *query) estimates(g *gathered) holders {
	sums := holders{}
	for i, h := range g.all {
		for key, strength := range h {
			sums[key] += strength * q.concepts[i].weight / q.mass
		}
	}
	return sums
}

// best returns the keys, the highest value first and the newest first among equals.
func (h holders) best() []int64 {
	type entry struct {
		key   int64
		value float64
	}
	entries := make([]entry, 0, len(h))
	for key, value := range h {
		entries = append(entries, entry{key, value})
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(b.value, a.value), cmp.Compare(b.key, a.key)) })
	keys := make([]int64, len(entries))
	for i, e := range entries {
		keys[i] = e.key
	}
	return keys
}
