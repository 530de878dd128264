package prose

import (
	_ "embed"
	"strings"
	"sync"
)

// Cue is a set of the things that a statement's phrases signal.
type Cue uint64

// The cues, in the order of their sections in cues.txt.
const (
	Cause Cue = 1 << iota
	Purpose
	Contrast
	Decide
	Moved
	Rule
	Absolute
	Oblige
	Standing
	Habit
	Prefer
	Intent
	Mechanism
	Condition
	Failure
	RootCause
	Before
	Now
	Fix
	Change
	Todo
	Risk
	Need
	Hedge
	Muse
	Option
	Recommend
	Offer
	Finding
	Retract
	Turnabout
	Withdraw
	Revert
	Pushback
	Agree
	Confirm
	Acknowledge
	Narrate
	Status
	Testing
	Chore
	Paperwork
	Steps
	Overview
	Transient
	Pointer
	Dangling
	Connective
	Subjectless
	Negation
	Speaker
	Listener
	Request
	Recall
	Errand
	Technical
	Cosmetic
	Asserting
	Documenting
	// CueCount is the number of cues that a statement can have.
	CueCount = iota
)

// Has reports whether any of the given cues is in the set.
func (c Cue) Has(cues Cue) bool { return c&cues != 0 }

//go:embed cues.txt
var cueList string

const lexiconSlots = 1 << 13

// lexicon finds cue phrases. It is a hash table of its own because every word
// of every chat is looked up in it.
type lexicon [lexiconSlots]entry

type entry struct {
	key Word
	// continues is set when a longer phrase starts with this one.
	continues bool
	cues      Cue
}

var loadLexicon = sync.OnceValue(func() *lexicon {
	l := new(lexicon)
	var cue Cue
	for line := range strings.Lines(cueList) {
		if line[0] == '#' {
			cue = max(1, cue<<1)
			continue
		}
		for phrase := range strings.SplitSeq(line, ",") {
			var last *entry
			for word := range strings.FieldsSeq(phrase) {
				key := Hash(word)
				if last != nil {
					last.continues, key = true, Pair(last.key, key)
				}
				last = l.find(key)
				last.key = key
			}
			if last != nil {
				last.cues |= cue
			}
		}
	}
	return l
})

// find returns the entry of a phrase, or the empty one where it would stand.
func (l *lexicon) find(key Word) *entry {
	for i := key ^ key>>15; ; i++ {
		if e := &l[i%lexiconSlots]; e.key == key || e.key == 0 {
			return e
		}
	}
}

// cues returns the cues of all phrases among the words, and of those that open them.
func (l *lexicon) cues(words []Word) (all, opening Cue) {
	opened := false
	for i, word := range words {
		e := l.find(word)
		all |= e.cues
		for j := i + 1; e.continues && j < len(words); j++ {
			e = l.find(Pair(e.key, words[j]))
			all |= e.cues
		}
		if !opened && word != wordEmoji {
			opening, opened = all, true
		}
	}
	return all, opening
}
