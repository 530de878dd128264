package anchor

import (
	"cmp"
	"slices"

	"claude-mem/engine/core/extract/model"
	"claude-mem/engine/core/extract/prose"
	"claude-mem/engine/core/memory"
)

const (
	// most is how many files, and how many symbols, a memory is anchored to.
	most = 3
	// The probabilities from which the best file or symbol, and any other, is
	// chosen. The labels name only a few of the right places, so these are lower than they seem.
	firstOdds, furtherOdds = 0.12, 0.25
	// sureFit is the similarity from which an edit is taken to be the one that a memory concerns.
	sureFit = 35
)

type choice struct {
	*Candidate
	odds float64
}

// Anchors returns the places that the memory is about, the most likely first.
// A general memory gets only those that it names, or whose symbols it names.
func (s *Search) Anchors(forest model.Forest, general bool) []memory.Anchor {
	var row model.Row
	var logit [1]int32
	var likely []choice
	for i := range s.Candidates {
		if c := &s.Candidates[i]; c.ties[inText] == 0 && (general && c.ties[throughSymbol] <= top/2 || isPaperwork(c.place.name)) {
			continue
		}
		s.Describe(&s.Candidates[i], &row)
		forest.Score(&row, logit[:])
		if odds := model.Probability(logit[0]) * s.bias(&s.Candidates[i]); odds >= firstOdds {
			likely = append(likely, choice{&s.Candidates[i], odds})
		}
	}
	slices.SortStableFunc(likely, func(a, b choice) int { return cmp.Compare(b.odds, a.odds) })
	var chosen [2][]choice
	for _, c := range likely {
		if have := chosen[c.sort()]; len(have) == 0 || len(have) < most && c.odds >= furtherOdds {
			chosen[c.sort()] = append(have, c)
		}
	}
	return s.pair(chosen[1], chosen[0])
}

// bias favours what the memory itself names, and disfavours the tests that were only edited beside it.
func (s *Search) bias(c *Candidate) float64 {
	switch p := c.place; {
	case c.ties[inText] > 0 && !p.plain:
		return 2
	case c.ties[inText] == 0 && (IsTest(p.name) || !p.file && len(p.edits) > 0 && s.f.edits[s.definition(p)].file.test):
		return 0.6
	}
	return 1
}

// pair gives each symbol the file that it was edited in or named with, and adds the files left over.
func (s *Search) pair(files, symbols []choice) []memory.Anchor {
	var anchors []memory.Anchor
	for _, c := range symbols {
		a := memory.Anchor{Symbol: c.place.name}
		if len(c.place.edits) > 0 {
			e := s.definition(c.place)
			if c.fit >= sureFit && !s.f.edits[c.edit].file.test {
				e = c.edit
			}
			a.File, a.Fingerprint = s.f.edits[e].file.name, s.f.edits[e].Fingerprint
		} else if c.ties[inText] > 0 && s.named[1] == 1 && len(files) > 0 && files[0].ties[inText] > 0 {
			a.File = files[0].place.name
		}
		anchors = append(anchors, a)
	}
	for _, c := range files {
		if slices.ContainsFunc(anchors, func(a memory.Anchor) bool { return a.File == c.place.name }) {
			continue
		}
		a := memory.Anchor{File: c.place.name}
		if e := s.concerned(c.Candidate); e != prose.None {
			a.Fingerprint = s.f.edits[e].Fingerprint
		}
		anchors = append(anchors, a)
	}
	return anchors
}

// definition returns the last edit of a place up to the end of the memory's turn, or else its first.
func (s *Search) definition(p *place) int {
	turn := s.f.r.Of(s.own[0]).Turn
	at, _ := slices.BinarySearchFunc(p.edits, turn+1, func(e, turn int) int { return s.f.edits[e].turn - turn })
	// A test's double defines the same names as the code that it stands in for.
	for _, e := range slices.Backward(p.edits[max(0, at-nearEdits):at]) {
		if !s.f.edits[e].file.test {
			return e
		}
	}
	return p.edits[max(0, at-1)]
}

// concerned returns the one edit of a file that the memory is about, or prose.None when that is in doubt.
func (s *Search) concerned(c *Candidate) int {
	switch {
	case c.fit >= sureFit:
		return c.edit
	case c.ties[editedInTurn] == 1, len(c.place.edits) == 1:
		return s.definition(c.place)
	}
	return prose.None
}
