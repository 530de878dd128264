package reconcile

import (
	"slices"
	"strconv"

	"claude-mem/engine/core/memory"
)

const (
	maxKeys = 12
	// pairKeys is how many pairs of neighbouring terms become keys, out of the
	// first openingWords of the claim, where the matter is named.
	pairKeys     = 4
	openingWords = 8
	// shortClaim is the most words of matter for which single terms become keys.
	// A longer claim cannot be superseded by one that shares only a word with it.
	shortClaim = maxLost + 2
)

// Keys returns the statement's blocking keys. Only statements that share one
// need comparing. A key is a pair of terms wherever that will do, since a single
// word is shared by too many memories.
func (s *Statement) Keys() []string {
	var keys []string
	add := func(kind byte, hash uint32) {
		if key := string(kind) + strconv.FormatUint(uint64(hash), 36); len(keys) < maxKeys && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	// Restatements are likely to share the terms that come first in a fixed random order.
	add('w', sketch(s.telling(), 0))
	add('w', sketch(s.all, 1))
	for _, t := range s.suspects() {
		add('v', uint32(t))
	}
	if s.gist != nil && s.topic.words() <= shortClaim+2 {
		add('g', sketch(s.topic, 0))
	}
	claim := s.claimTokens()
	if s.matter.words() <= shortClaim || s.announcesChange() {
		if family := s.tool().family; family != 0 {
			add('f', uint32(family))
		}
		for _, t := range s.values(claim) {
			add('v', uint32(t))
		}
	}
	if s.memory.Kind == memory.Todo {
		claim = s.task
	}
	for _, pair := range openingPairs(claim) {
		add('p', pair)
	}
	if s.matter.words() <= shortClaim && len(s.numbers)+len(s.choice) > 0 {
		// "The limit is now 50" has one word to meet "the upload limit is 20" by.
		for _, t := range s.lastOfMatter(claim) {
			add('m', uint32(t))
		}
	}
	add('w', sketch(s.all, 2))
	return keys
}

// sketch hashes the three terms that come first in the order that the seed draws.
func sketch(terms set, seed uint32) uint32 {
	hashes := make([]uint32, len(terms))
	for i, t := range terms {
		hashes[i] = mix(uint32(t) + seed)
	}
	slices.Sort(hashes)
	for _, hash := range hashes[:min(len(hashes), 3)] {
		seed = mix(seed ^ hash)
	}
	return seed
}

func mix(x uint32) uint32 {
	x = (x ^ x>>16) * 0x45d9f3b
	x = (x ^ x>>16) * 0x45d9f3b
	return x ^ x>>16
}

// values returns the first term that the claim chooses and the first that it denies.
func (s *Statement) values(claim []token) (terms []term) {
	for _, denied := range []bool{false, true} {
		i := slices.IndexFunc(claim, func(t token) bool {
			return (t.class == name || t.class == word && t.cue == content) && t.role != stated && t.isDenied() == denied
		})
		if i >= 0 {
			terms = append(terms, claim[i].term)
		}
	}
	return terms
}

// openingPairs returns a fixed sample of the pairs of neighbours at the claim's start.
func openingPairs(claim []token) []uint32 {
	var pairs []uint32
	var previous term
	length := 0.0
	for _, t := range claim {
		if t.class != word && t.class != name || t.cue == light || t.cue == places {
			continue
		}
		if previous != 0 {
			pairs = append(pairs, mix(uint32(previous))+mix(uint32(t.term)))
		}
		if previous, length = t.term, length+t.term.words(); length >= openingWords {
			break
		}
	}
	slices.Sort(pairs)
	pairs = slices.Compact(pairs)
	return pairs[:min(len(pairs), pairKeys)]
}

// lastOfMatter returns the terms of the matter next to the claim's first value.
func (s *Statement) lastOfMatter(claim []token) (terms []term) {
	value := slices.IndexFunc(claim, func(t token) bool { return t.class == number || t.role == chosen })
	if value < 0 {
		return nil
	}
	isTopic := func(t token) bool { return s.matter.has(t.term) }
	before := slices.Clone(claim[:value])
	slices.Reverse(before)
	for _, side := range [][]token{before, claim[value:]} {
		if i := slices.IndexFunc(side, isTopic); i >= 0 {
			terms = append(terms, side[i].term)
		}
	}
	return terms
}
