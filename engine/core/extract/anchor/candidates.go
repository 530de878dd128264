package anchor

import (
	"path"
	"strings"

	"claude-mem/engine/core/extract/model"
	"claude-mem/engine/core/extract/prose"
	"claude-mem/engine/core/extract/signal"
)

const (
	// nearStatements and nearEdits say how far from a statement candidates are looked for.
	nearStatements = 7
	nearEdits      = 10
	// top is the strength of the closest tie.
	top = model.Levels - 1
)

// The ways in which a candidate can be tied to a memory.
const (
	inText = iota
	inBlock
	inHeading
	namedBefore
	namedAfter
	inEcho
	besideEcho
	inPrompt
	editedBefore
	editedAfter
	editedInTurn
	editedAfterEcho
	throughSymbol
	leadsEdit
	links
	tieCount
)

// Candidate is a file or a symbol that a memory may be about.
type Candidate struct {
	place *place
	ties  [tieCount]int
	// edit is the edit of it that the memory most likely concerns, and fit how likely.
	edit, fit int
}

// Name returns the file's path or the symbol.
func (c *Candidate) Name() (name string, file bool) { return c.place.name, c.place.file }

// Search holds the candidates of one memory.
type Search struct {
	Candidates []Candidate

	f     *Finder
	own   []int
	terms []signal.Term
	// named counts the symbols (0) and the files (1) in the memory's own text, and found those among the candidates.
	named, found [2]int
}

// Search gathers the candidates for a memory made of the given statements, its core first.
func (f *Finder) Search(own []int) *Search {
	s := &Search{f: f, own: own, terms: f.r.Union(own...), Candidates: make([]Candidate, 0, 24)}
	for _, i := range own {
		s.tieNames(i, inText, top-min(2*len(s.Candidates), top/2))
	}
	for _, c := range s.Candidates {
		s.named[c.sort()]++
	}
	s.surroundings(own[0])
	s.edits(own[0])
	for _, i := range own {
		s.echoes(i)
	}
	for _, file := range f.busiest {
		s.tie(file, links, 0)
	}
	s.definitions()
	for i := range s.Candidates {
		s.Candidates[i].place.candidate = 0
		s.found[s.Candidates[i].sort()]++
	}
	return s
}

func (c *Candidate) sort() int {
	if c.place.file {
		return 1
	}
	return 0
}

// tie makes a place a candidate, tied at least so strongly in one way.
func (s *Search) tie(p *place, way, strength int) *Candidate {
	if p.candidate == 0 {
		s.Candidates = append(s.Candidates, Candidate{place: p, edit: prose.None})
		p.candidate = len(s.Candidates)
	}
	c := &s.Candidates[p.candidate-1]
	c.ties[way] = max(c.ties[way], strength)
	c.ties[links]++
	return c
}

func (s *Search) tieNames(i, way, strength int) {
	if i == prose.None {
		return
	}
	const most = 8
	for _, p := range s.f.named[i][:min(len(s.f.named[i]), most)] {
		s.tie(p, way, strength)
	}
}

// tieEdit ties an edit's file and first symbols. Fit says how likely the memory concerns that very edit.
func (s *Search) tieEdit(e, way, strength, fit int) {
	const most = 4
	change := &s.f.edits[e]
	s.tie(change.file, way, strength).concern(e, fit)
	for rank, symbol := range change.symbols[:min(len(change.symbols), most)] {
		c := s.tie(symbol, way, strength)
		c.ties[leadsEdit] = max(c.ties[leadsEdit], top-4*rank-len(change.symbols))
		c.concern(e, fit)
	}
}

func (c *Candidate) concern(edit, fit int) {
	if fit > c.fit {
		c.edit, c.fit = edit, fit
	}
}

func (s *Search) surroundings(i int) {
	r := s.f.r
	s.tieNames(r.Statements[i].Lead, inHeading, top)
	s.tieNames(r.Statements[i].Heading, inHeading, top/2)
	for j := max(0, i-nearStatements); j < min(len(r.Statements), i+nearStatements+1); j++ {
		strength := top - 2*max(i-j, j-i)
		if !r.Beside(i, j) || r.Statements[j].Heading != r.Statements[i].Heading {
			strength -= 2 * nearStatements
		}
		switch {
		case r.SameBlock(i, j):
			s.tieNames(j, inBlock, strength)
		case j < i:
			s.tieNames(j, namedBefore, strength)
		default:
			s.tieNames(j, namedAfter, strength)
		}
	}
	if prompt := r.Turns[r.Of(i).Turn].Prompt; prompt != prose.None {
		p := r.Passages[prompt]
		for j := p.Start; j < min(p.End, p.Start+nearStatements); j++ {
			s.tieNames(j, inPrompt, 1)
		}
	}
}

func (s *Search) edits(i int) {
	at, turn := s.f.editAfter(i), s.f.r.Of(i).Turn
	for e := max(0, at-nearEdits); e < min(len(s.f.edits), at+nearEdits); e++ {
		way, distance, turns := editedBefore, at-1-e, turn-s.f.edits[e].turn
		if e >= at {
			way, distance, turns = editedAfter, e-at, -turns
		}
		if turns > 2 || turns > 0 && distance > nearEdits/2 {
			continue
		}
		s.tieEdit(e, way, max(1, top-distance-10*turns), 0)
		if turns == 0 {
			s.tie(s.f.edits[e].file, editedInTurn, 0).ties[editedInTurn]++
		}
	}
	s.announced(i, 100)
}

// announced ties the edit that follows at once on what the model says while it works.
func (s *Search) announced(i, similarity int) {
	p := s.f.r.Of(i)
	if e := s.f.editAfter(i); e < len(s.f.edits) && s.f.edits[e].message == p.Message+1 && p.Channel == prose.Aside {
		s.tieEdit(e, editedAfterEcho, similarity/3, similarity)
	}
}

func (s *Search) echoes(i int) {
	r := s.f.r
	for _, echo := range r.Echoes(i) {
		j, strength := echo.Statement, echo.Similarity/3
		s.tieNames(j, inEcho, strength)
		s.tieNames(r.Statements[j].Lead, besideEcho, strength)
		s.tieNames(r.Statements[j].Heading, besideEcho, strength)
		for _, k := range [...]int{j - 1, j + 1} {
			if r.SameBlock(j, k) {
				s.tieNames(k, besideEcho, strength)
			}
		}
		s.announced(j, echo.Similarity)
	}
}

// definitions ties the files in which the symbols that the memory names were edited.
func (s *Search) definitions() {
	for i := range len(s.Candidates) {
		c := s.Candidates[i]
		strength := max(c.ties[inText], c.ties[inBlock]/2, c.ties[inHeading]/2, c.ties[inEcho])
		if c.place.file || len(c.place.edits) == 0 || strength == 0 {
			continue
		}
		s.tie(s.f.edits[s.definition(c.place)].file, throughSymbol, strength)
	}
}

// Describe fills a row with the features by which the forest scores a candidate.
func (s *Search) Describe(c *Candidate, row *model.Row) {
	r, p := s.f.r, c.place
	row.Width = 0
	row.Add(c.ties[:]...)
	row.Flag(p.file, p.quoted, p.called, p.plain, p.dotted, IsTest(p.name), strings.Contains(p.name, "/"),
		p.name[0] < 'a', strings.Contains(p.name, "_"))
	row.Count(len(p.edits), p.mentions, len(s.f.edits), s.named[0], s.named[1], s.found[c.sort()], r.Turns[r.Of(s.own[0]).Turn].Edits)
	row.Share(len(p.edits), len(s.f.edits))
	row.Add(c.sort()*sortOfFile(p.name), len(p.name)/2*(1-c.sort()), int(r.Of(s.own[0]).Channel))
	row.Add(max(c.ties[inText], c.ties[inBlock], c.ties[inHeading], c.ties[inEcho], c.ties[throughSymbol]),
		max(c.ties[editedBefore], c.ties[editedAfter]))
	if !p.cut {
		name := path.Base(p.name)
		if p.file {
			name = strings.TrimSuffix(name, path.Ext(name))
		}
		p.terms, p.others = r.Find(name)
		p.cut = true
	}
	const unusedWeight = 8
	shared := r.Shared(p.terms, s.terms)
	row.Add(shared / 2)
	row.Share(shared, r.Weight(p.terms)+unusedWeight*p.others)
}
