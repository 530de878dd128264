package rank

import (
	"unicode/utf8"

	"claude-mem/engine/core/text"
)

// typoBytes is the shortest term in which one wrong letter is taken for a typo.
const typoBytes = 5

// hit is one place at which a text holds a concept.
type hit struct {
	variant
	// position counts terms, and offset bytes.
	position, offset int
}

// match appends the hits in s to hits, and counts the terms of s.
func (q *query) match(hits []hit, s string) (all []hit, length int) {
	text.Scan(s, func(t text.Token) {
		if t.Shape == text.Word || t.Shape == text.Bigram {
			length++
		}
		if variants, found := q.variants[string(t.Term)]; found {
			for _, v := range variants {
				hits = append(hits, hit{v, length, t.Offset})
			}
			return
		}
		if t.Term[0] >= utf8.RuneSelf || len(t.Term) < rootBytes {
			return
		}
		for i := range q.concepts {
			if c := &q.concepts[i]; c.term[0] == t.Term[0] && c.emphasis == 1 {
				if strength := c.resembles(string(t.Term), t.Shape); strength > 0 {
					hits = append(hits, hit{variant{i, strength}, length, t.Offset})
				}
			}
		}
	})
	return hits, length
}

// resembles says how surely another term is a form of the concept, or what a typo in it meant.
func (c *concept) resembles(term string, shape text.Shape) float64 {
	shorter, common := min(len(term), len(c.term)), 0
	for common < shorter && term[common] == c.term[common] {
		common++
	}
	switch {
	case !isLetter(term[0]):
		return 0
	case c.absent && len(c.term) >= typoBytes && oneEditApart(term[common:], c.term[common:]):
		return typoStrength
	case shape != text.Word && c.shape != text.Identifier:
		// Its parts have been matched already.
		return 0
	case common >= rootBytes && common == shorter, common > rootBytes && common >= shorter-1:
		return formStrength * float64(common) / float64(max(len(term), len(c.term)))
	}
	return 0
}

// oneEditApart takes two strings that differ in their first letter, and reports
// whether changing, adding or dropping that letter, or swapping it with the next, makes them equal.
func oneEditApart(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	if len(a) != len(b) {
		return a[1:] == b
	}
	return a == "" || a[1:] == b[1:] || len(a) > 1 && a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:]
}

// closeness raises near[p] to how closely the concepts of the query's pair p stand in hits.
func (q *query) closeness(near []float64, hits []hit, weight float64) {
	for i, a := range hits {
		for _, b := range hits[i+1:] {
			gap := b.position - a.position
			if gap > closeTerms {
				break
			}
			for p, pair := range q.pairs {
				distance := max(gap, 1)
				if pair == [2]int{b.concept, a.concept} {
					distance++
				} else if pair != [2]int{a.concept, b.concept} {
					continue
				}
				near[p] = max(near[p], weight*a.strength*b.strength/float64(distance))
			}
		}
	}
}

// closenessScore sums what closeness found, as a share of the query.
func (q *query) closenessScore(near []float64) (score float64) {
	for p, pair := range q.pairs {
		score += near[p] * min(q.concepts[pair[0]].weight, q.concepts[pair[1]].weight)
	}
	return score / q.mass
}

// share sums a value for each concept, as a share of the query.
func (q *query) share(values []float64) (sum float64) {
	for i, value := range values {
		sum += value * q.concepts[i].weight
	}
	return sum / q.mass
}

// saturate is BM25's curve: each repeat of a term adds less, and all of them less than 1+k.
func saturate(frequency, k float64) float64 { return frequency * (1 + k) / (frequency + k) }

// wordsHeld counts the concepts with a value, leaving out fillers and single characters.
func (q *query) wordsHeld(values []float64) (count int) {
	for i, value := range values {
		if value > 0 && q.concepts[i].emphasis == 1 {
			count++
		}
	}
	return count
}
