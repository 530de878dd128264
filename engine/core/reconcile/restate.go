package reconcile

import "slices"

const (
	// minSimilarity is the lowest threshold that has any effect. Below it,
	// statements share a subject at most.
	minSimilarity = 0.7
	// sameOverlap is the overlap of terms that counts as DefaultThreshold.
	sameOverlap = 0.76
	// doubtful is the most for statements that fold only under a lowered threshold.
	doubtful = 0.8
	// sameClaim is the most for statements whose reasons differ.
	sameClaim = 0.9
	// maxRule is the most words of matter in a claim that counts as a rule.
	maxRule = 7
	// maxNews is the most words that a restatement may add, since folding hides them.
	maxNews = 2
)

// similarity says how nearly two statements say the same, from 0 to 1. It is 0
// when they differ in a way that matters however many words they share.
func similarity(older, newer *Statement) float64 {
	if older.memory.Text == newer.memory.Text {
		return 1
	}
	alike := wording(older, newer)
	// A rule is the same rule when it comes back without its reason or with another.
	// A finding is not: there the reason is what was found.
	settles := len(newer.choice)+len(newer.numbers) > 0 && newer.matter.words() <= maxRule && !older.finding && !newer.finding
	if len(older.reasons)+len(newer.reasons) > 0 && (len(newer.reasons) == 0 || settles) &&
		scale(older.claim.overlap(newer.claim)) >= minSimilarity && newer.exact.within(older.known) {
		alike = max(alike, min(wording(older.claimOnly(), newer.claimOnly()), sameClaim))
	}
	return alike
}

// wording is the similarity of two statements word for word.
func wording(older, newer *Statement) float64 {
	alike := scale(older.all.overlap(newer.all))
	if alike < minSimilarity || !agree(older, newer) {
		return 0
	}
	// In a short claim every word counts: "in tests" is not "in unit tests".
	spare := max(0, (older.claim.words()+newer.claim.words()-6)/4)
	news, omitted := newer.telling().beyond(older.known), older.telling().beyond(newer.all)
	if news > maxNews || news+omitted > spare || min(news, omitted) >= maxNews {
		return min(alike, doubtful)
	}
	return alike
}

// telling returns the claim without the words that mean little on their own.
func (s *Statement) telling() set {
	return collect(s.tokens, func(t token) bool { return !t.inReason && t.cue != light && t.cue != places })
}

func scale(overlap float64) float64 { return 1 - (1-overlap)*(1-DefaultThreshold)/(1-sameOverlap) }

func (s *Statement) claimOnly() *Statement {
	short := *s
	short.tokens, short.all = s.claimTokens(), s.claim
	short.exact = s.exact.without(s.all.without(s.claim))
	return &short
}

// agree reports whether nothing but wording sets two statements apart.
func agree(a, b *Statement) bool {
	return a.exact.within(b.all) && b.exact.within(a.all) && a.says(hedge) == b.says(hedge) && sameDenials(a, b) &&
		!narrows(a, b) && !narrows(b, a) && !substitutes(a, b) && !swapsRoles(a, b)
}

// narrows reports whether a is b with a restriction, such as "in staging".
func narrows(a, b *Statement) bool {
	for i := 1; i < len(a.tokens); i++ {
		if t := a.tokens[i]; a.tokens[i-1].cue == preposition && t.cue == content && !t.inReason && !b.all.has(t.term) {
			return b.claim.within(a.all)
		}
	}
	return false
}

// sameDenials reports whether both statements say no as often, and to the same things.
func sameDenials(a, b *Statement) bool {
	heads := func(s *Statement) (first []term) {
		open := false
		for i, t := range s.tokens {
			open = open || t.cue == not || t.cue == drop || t.role == rejected && (i == 0 || s.tokens[i-1].role != rejected)
			if open && t.class != nothing {
				first, open = append(first, t.term), false
			}
		}
		if open {
			first = append(first, 0)
		}
		return first
	}
	deniedIn := func(s *Statement, terms []term) bool {
		denied := collect(s.tokens, token.isDenied)
		return !slices.ContainsFunc(terms, func(t term) bool { return t != 0 && !denied.has(t) })
	}
	headsA, headsB := heads(a), heads(b)
	return len(headsA) == len(headsB) && (deniedIn(b, headsA) || deniedIn(a, headsB))
}

// terms returns the tokens that name something.
func (s *Statement) terms() []token {
	return slices.DeleteFunc(slices.Clone(s.tokens), func(t token) bool { return t.class == nothing })
}

// substitutes reports whether each statement has a word of its own in the same
// place, as "read timeout" and "write timeout" do.
func substitutes(a, b *Statement) bool {
	// neighbours returns the shared terms before and after the words that other lacks.
	neighbours := func(s, other *Statement) (before, after []term) {
		terms := s.terms()
		for i, t := range terms {
			if other.all.has(t.term) {
				continue
			}
			if i > 0 && other.all.has(terms[i-1].term) {
				before = append(before, terms[i-1].term)
			}
			if i+1 < len(terms) && other.all.has(terms[i+1].term) {
				after = append(after, terms[i+1].term)
			}
		}
		slices.Sort(before)
		slices.Sort(after)
		return before, after
	}
	beforeA, afterA := neighbours(a, b)
	beforeB, afterB := neighbours(b, a)
	return set(beforeA).shared(beforeB) > 0 || set(afterA).shared(afterB) > 0
}

// swapWindow is how far apart, in terms, two things can stand and still be seen to trade places.
const swapWindow = 8

// swapsRoles reports whether two things trade places, as in "the server overrides
// the client" and "the client overrides the server".
func swapsRoles(a, b *Statement) bool {
	type place struct {
		index int
		token token
	}
	// Only terms that each statement has once have one place to compare.
	places := func(s *Statement) map[term]place {
		found := map[term]place{}
		for i, t := range s.tokens {
			if _, again := found[t.term]; again {
				i = -1
			}
			found[t.term] = place{i, t}
		}
		return found
	}
	inA, inB := places(a), places(b)
	var pairs [][2]place
	for _, t := range a.terms() {
		if other, both := inB[t.term]; both && other.index >= 0 && inA[t.term].index >= 0 {
			pairs = append(pairs, [2]place{inA[t.term], other})
		}
	}
	for i, first := range pairs {
		near := pairs[i+1 : min(len(pairs), i+1+swapWindow)]
		for j, last := range near {
			if last[1].index > first[1].index || first[0].token.inReason != last[0].token.inReason || first[1].token.inReason != last[1].token.inReason {
				continue
			}
			// "For tests we use Jest" only moves the choice to the end.
			if (first[0].token.role == stated) != (last[0].token.role == stated) && first[0].token.role == first[1].token.role && last[0].token.role == last[1].token.role {
				continue
			}
			if class := first[0].token.class; class != word && class == last[0].token.class {
				return true
			}
			if first[0].token.clause != last[0].token.clause || first[1].token.clause != last[1].token.clause {
				continue
			}
			// They turn about a word between them, or about a cue such as "to".
			pivots := slices.ContainsFunc(near[:j], func(p [2]place) bool { return p[1].index > last[1].index && p[1].index < first[1].index })
			betweenA, betweenB := a.tokens[first[0].index+1:last[0].index], b.tokens[last[1].index+1:first[1].index]
			if pivots || slices.ContainsFunc([]cue{to, from, instead, preposition, with}, func(c cue) bool { return hasCue(betweenA, c) && hasCue(betweenB, c) }) {
				return true
			}
		}
	}
	return false
}
