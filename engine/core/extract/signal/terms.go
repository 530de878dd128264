package signal

import (
	"cmp"
	"math/bits"
	"slices"

	"claude-mem/engine/core/extract/prose"
	"claude-mem/engine/core/text"
)

// maxTerms bounds the work on one statement, however long its line is.
const maxTerms = 64

// Term numbers a term within one chat.
type Term int32

// Vocabulary knows which statements of a chat use which terms.
type Vocabulary struct {
	ids   map[uint32]Term
	terms []usage
	// The terms of statement i are all[starts[i]:starts[i+1]], and postings lists each term's statements.
	all      []Term
	starts   []int32
	postings []int32
}

// usage says where a term occurs.
type usage struct {
	count, weight int32
	// offset is where the term's statements start in the postings.
	offset int32
	// latest is the last statement that has it, counted from 1.
	latest int32
	// first and last hold, for each channel, the first and last passage that has it, counted from 1.
	first, last [prose.Aside + 1]int32
	// retracted and fixed are the last passages that have it beside a retraction or a fix.
	retracted, fixed int32
	// firstEdit and lastEdit are the first and last messages that edit a file or a symbol named with it, counted from 1.
	firstEdit, lastEdit int32
}

func newVocabulary(c *prose.Chat) *Vocabulary {
	n := len(c.Statements)
	v := &Vocabulary{
		ids: make(map[uint32]Term, min(3*n, 1024)), terms: make([]usage, 0, min(3*n, 1024)),
		all: make([]Term, 0, 8*n), starts: make([]int32, 1, n+1),
	}
	var i int
	note := func(t text.Token) { v.note(c, i, t) }
	for i = range c.Statements {
		if s := &c.Statements[i]; s.Form != prose.Code {
			text.Scan(s.Text, note)
		}
		v.starts = append(v.starts, int32(len(v.all)))
	}
	v.index()
	edited := func(term Term) {
		u := &v.terms[term]
		u.firstEdit, u.lastEdit = cmp.Or(u.firstEdit, int32(i+1)), int32(i+1)
	}
	for i = range c.Messages {
		if edit := c.Messages[i].Edit; edit != nil {
			v.scan(prose.Name{Text: edit.File, File: true}.Last(), edited)
			for _, name := range edit.Names {
				v.scan(name, edited)
			}
		}
	}
	return v
}

// note records that statement i holds a token.
func (v *Vocabulary) note(c *prose.Chat, i int, t text.Token) {
	if t.Shape == text.Character || len(v.all)-int(v.starts[i]) >= maxTerms {
		return
	}
	hash := hashTerm(t.Term)
	term, known := v.ids[hash]
	if !known {
		term = Term(len(v.terms))
		v.ids[hash], v.terms = term, append(v.terms, usage{})
	}
	u := &v.terms[term]
	if u.latest == int32(i+1) {
		return
	}
	s, channel := &c.Statements[i], c.Of(i).Channel
	passage := int32(s.Passage + 1)
	u.count++
	u.latest, u.last[channel] = int32(i+1), passage
	if u.first[channel] == 0 {
		u.first[channel] = passage
	}
	if s.Cues.Has(prose.Retract | prose.Revert | prose.Pushback) {
		u.retracted = passage
	}
	if s.Cues.Has(prose.Fix | prose.Now) {
		u.fixed = passage
	}
	v.all = append(v.all, term)
}

// index weighs each term by its rarity, and lists its statements.
func (v *Vocabulary) index() {
	const smoothing = 60
	statements, end := len(v.starts)-1, int32(0)
	for term := range v.terms {
		u := &v.terms[term]
		ratio := (statements + smoothing) / int(u.count+1)
		u.weight = int32(1 + bits.Len(uint(ratio*ratio)))
		end += u.count
		u.offset = end
	}
	v.postings = make([]int32, len(v.all))
	for i := statements - 1; i >= 0; i-- {
		for _, term := range v.Terms(i) {
			v.terms[term].offset--
			v.postings[v.terms[term].offset] = int32(i)
		}
	}
}

func hashTerm(term []byte) uint32 {
	hash := uint32(2166136261)
	for _, c := range term {
		hash = (hash ^ uint32(c)) * 16777619
	}
	return hash
}

// scan visits the terms of a text that the chat's statements also use, and returns how many others it has.
func (v *Vocabulary) scan(s string, visit func(Term)) (others int) {
	text.Scan(s, func(t text.Token) {
		if t.Shape == text.Character {
			return
		}
		if term, known := v.ids[hashTerm(t.Term)]; known {
			visit(term)
		} else {
			others++
		}
	})
	return others
}

// Find returns the terms of a text that the chat's statements also use, and how many others it has.
func (v *Vocabulary) Find(s string) (terms []Term, others int) {
	others = v.scan(s, func(term Term) { terms = append(terms, term) })
	slices.Sort(terms)
	return slices.Compact(terms), others
}

// Terms returns the terms of statement i, each once.
func (v *Vocabulary) Terms(i int) []Term { return v.all[v.starts[i]:v.starts[i+1]] }

// Union returns the terms of several statements in order, each once.
func (v *Vocabulary) Union(statements ...int) []Term {
	var terms []Term
	for _, i := range statements {
		terms = append(terms, v.Terms(i)...)
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// Weight sums the rarity of terms.
func (v *Vocabulary) Weight(terms []Term) (weight int) {
	for _, term := range terms {
		weight += int(v.terms[term].weight)
	}
	return weight
}

// Shared sums the rarity of the terms that are also in a sorted list.
func (v *Vocabulary) Shared(terms, sorted []Term) (weight int) {
	for _, term := range terms {
		if _, found := slices.BinarySearch(sorted, term); found {
			weight += int(v.terms[term].weight)
		}
	}
	return weight
}

// Users returns the statements that hold a term, in order.
func (v *Vocabulary) Users(term Term) []int32 {
	u := &v.terms[term]
	return v.postings[u.offset : u.offset+u.count]
}
