package reconcile

import "slices"

// term is the hash of a stem, a name, a number or a Chinese character. Its lowest
// bit is set for a character, which says about half as much as a word.
type term uint32

func newTerm(s string) term {
	hash := uint32(2166136261)
	for i := range len(s) {
		hash = (hash ^ uint32(s[i])) * 16777619
	}
	if len(s) == len("中") && s[0] >= 0xe3 {
		return term(hash | 1)
	}
	return term(hash &^ 1)
}

// words is how much a term says, in words.
func (t term) words() float64 { return 1 - float64(t&1)/2 }

// set holds terms in ascending order, each once.
type set []term

// collect returns the set of the tokens that pass a test.
func collect(tokens []token, keep func(token) bool) (s set) {
	for _, t := range tokens {
		if t.class != nothing && keep(t) {
			s = append(s, t.term)
		}
	}
	slices.Sort(s)
	return slices.Compact(s)
}

func (s set) has(t term) bool {
	_, found := slices.BinarySearch(s, t)
	return found
}

// words is how much the set says.
func (s set) words() (n float64) {
	for _, t := range s {
		n += t.words()
	}
	return n
}

// shared is how many words both sets hold.
func (s set) shared(other set) (n float64) {
	for i, j := 0, 0; i < len(s) && j < len(other); {
		switch {
		case s[i] < other[j]:
			i++
		case s[i] > other[j]:
			j++
		default:
			n += s[i].words()
			i, j = i+1, j+1
		}
	}
	return n
}

// beyond is how many words s holds that other lacks.
func (s set) beyond(other set) float64 { return s.words() - s.shared(other) }

func (s set) within(other set) bool { return s.beyond(other) == 0 }

func (s set) without(other set) set { return slices.DeleteFunc(slices.Clone(s), other.has) }

// overlap is the Dice coefficient: the share of both sets that they have in common.
func (s set) overlap(other set) float64 {
	return 2 * s.shared(other) / max(1, s.words()+other.words())
}
