package extract

import (
	"slices"

	"claude-mem/engine/core/extract/model"
	"claude-mem/engine/core/extract/prose"
	"claude-mem/engine/core/extract/signal"
	"claude-mem/engine/core/memory"
)

// Lengths are in bytes, because a Chinese character says about as much as three letters.
const (
	// textBytes is the length that a memory's text grows to.
	textBytes = 340
	// longestBytes is what it may reach in order to stand alone.
	longestBytes = 520
	// thinBytes is the length below which a statement seldom says enough alone.
	thinBytes = 110
)

// draft is a memory in the making. Its parts list statements in the order in which they are read.
type draft struct {
	seed                          int
	text, reason, action, context []int
	restatements                  []int
	kind                          memory.Kind
	score                         float64
	terms                         []signal.Term
}

// statements returns all that the draft quotes, its core first.
func (d *draft) statements() []int {
	all := slices.Concat(d.text, d.reason, d.action, d.context)
	at := slices.Index(all, d.seed)
	all[0], all[at] = all[at], all[0]
	return all
}

func (d *draft) first() int { return d.text[0] }
func (d *draft) last() int  { return d.text[len(d.text)-1] }

// compose grows a statement into a passage that stands alone, and scores it.
func (x *extraction) compose(seed int) *draft {
	d := &draft{seed: seed, text: []int{seed}}
	x.addAntecedents(d)
	x.addNeighbours(d)
	x.addAntecedents(d)
	x.addIntroduced(d)
	x.addSiblings(d)
	x.addLead(d)
	if n := len(d.text); n > 1 && d.last() != seed && x.Statements[d.last()].Introduces() {
		d.text = d.text[:n-1]
	}
	d.score = x.appraise(d)
	return d
}

func (x *extraction) size(statements []int) (bytes int) {
	for _, i := range statements {
		bytes += len(x.Statements[i].Text) + 1
	}
	return bytes
}

// fits reports whether statement i can join a draft without making it longer than the limit.
func (x *extraction) fits(d *draft, i, limit int) bool {
	return x.Beside(d.seed, i) && x.size(d.text)+len(x.Statements[i].Text) <= limit
}

// supports reports whether statement i is free, and likely enough to be worth keeping.
func (x *extraction) supports(i int, least float64) bool {
	s, v := &x.Statements[i], x.verdicts[i]
	return x.owners[i] == nil && v[model.Keep]-v[model.Trap] >= least && s.Form != prose.Code && s.Form != prose.Heading &&
		!s.Asks() && !s.Cues.Has(prose.Offer) && !s.Opening.Has(prose.Narrate)
}

// leans reports whether statement i opens with a word that points back.
func (x *extraction) leans(i int) bool {
	s := &x.Statements[i]
	if s.Opening.Has(prose.Standing) || x.choices[i] {
		return false
	}
	// In a commit message, "this" is the commit, and its subject is given as context.
	return s.Opening.Has(prose.Dangling | prose.Connective)
}

// addAntecedents prepends the sentences that the draft's first one leans on.
func (x *extraction) addAntecedents(d *draft) {
	for x.leans(d.first()) {
		i := d.first() - 1
		if !x.fits(d, i, longestBytes) {
			return
		}
		s := &x.Statements[i]
		if x.isSubject(i) || x.SameBlock(d.first(), i) && !s.Asks() && len(x.Terms(i)) > 1 ||
			s.Form == prose.Paragraph && x.Statements[d.first()].Opening.Has(prose.Dangling) && x.supports(i, 0.1) {
			d.text = slices.Insert(d.text, 0, i)
			continue
		}
		return
	}
}

// addNeighbours takes in the good sentences of the same paragraph or item.
func (x *extraction) addNeighbours(d *draft) {
	for {
		least := 0.35
		if x.size(d.text) < thinBytes {
			least = 0.2
		}
		before, after := d.first()-1, d.last()+1
		takes := func(i int) bool { return x.SameBlock(d.seed, i) && x.fits(d, i, textBytes) && x.supports(i, least) }
		switch {
		case takes(after) && (!takes(before) || x.verdicts[after][model.Keep] >= x.verdicts[before][model.Keep]):
			d.text = append(d.text, after)
		case takes(before):
			d.text = slices.Insert(d.text, 0, before)
		case x.isSubject(d.last()) && x.fits(d, after, longestBytes) && x.supports(after, least):
			d.text = append(d.text, after)
		default:
			return
		}
	}
}

// addIntroduced appends the list, the line of code or the sentence that a colon announces.
func (x *extraction) addIntroduced(d *draft) {
	const codeBytes = 90
	lead := d.last()
	if !x.Statements[lead].Introduces() {
		return
	}
	for i := lead + 1; x.fits(d, i, textBytes+thinBytes); i++ {
		s := &x.Statements[i]
		if s.Lead != lead && i > lead+1 || s.Form == prose.Heading || s.Form == prose.Row || x.owners[i] != nil {
			return
		}
		if s.Form == prose.Code && (len(s.Text) > codeBytes || slices.Contains([]byte(s.Text), '\n')) {
			return
		}
		d.text = append(d.text, i)
	}
}

// addSiblings joins a short list item with the good ones beside it.
func (x *extraction) addSiblings(d *draft) {
	seed := &x.Statements[d.seed]
	takes := func(i int) bool {
		return x.fits(d, i, textBytes) && x.Statements[i].Listed() && x.Statements[i].Lead == seed.Lead &&
			x.supports(i, 0.4) && !x.SameBlock(i, i-1) && !x.SameBlock(i, i+1) && !x.Statements[i].Introduces()
	}
	for seed.Listed() && x.size(d.text) < 200 && !x.choices[d.seed] {
		switch {
		case takes(d.last() + 1):
			d.text = append(d.text, d.last()+1)
		case takes(d.first() - 1):
			d.text = slices.Insert(d.text, 0, d.first()-1)
		default:
			return
		}
	}
}

// addLead opens a list item with the line that introduces it, if that line says what it is about.
func (x *extraction) addLead(d *draft) {
	lead := x.Statements[d.first()].Lead
	if lead == prose.None || !x.fits(d, lead, textBytes) || x.choices[d.seed] {
		return
	}
	s := &x.Statements[lead]
	if (len(x.Terms(lead)) >= 3 || len(s.Names) > 0) && !s.Cues.Has(prose.Narrate|prose.Status|prose.Pointer|prose.Listener) &&
		x.verdicts[lead][model.Keep] >= 0.15 && !x.leans(lead) {
		d.text = slices.Insert(d.text, 0, lead)
	}
}

// appraise scores a draft by its core, by the rest of its text, and by how well it reads alone.
func (x *extraction) appraise(d *draft) float64 {
	if x.verdicts[d.seed] == certain {
		return x.worth(d.seed)
	}
	var sum float64
	for _, i := range d.text {
		sum += float64(x.worth(i) * float64(len(x.Statements[i].Text)+1))
	}
	size := x.size(d.text)
	w := 0.5
	score := float64((1-w)*x.worth(d.seed)) + float64(w*sum/float64(size))
	first, last := &x.Statements[d.first()], &x.Statements[d.last()]
	for _, flaw := range [...]struct {
		found bool
		cost  float64
	}{
		{x.leans(d.first()) && first.Opening.Has(prose.Dangling), 0.75},
		{last.Introduces(), 0.8},
		{first.Opening.Has(prose.Narrate), 0.8},
		{first.Form == prose.Row, 0.8},
		{size < thinBytes/2, 0.85},
	} {
		if flaw.found {
			score *= flaw.cost
		}
	}
	return min(score, 0.99)
}

// complete gives a kept draft its kind, and the reason, action and context that the chat gave.
func (x *extraction) complete(d *draft) {
	const lookahead = 8
	var cues prose.Cue
	var wording prose.Wording
	for _, i := range d.text {
		cues |= x.Statements[i].Cues
		wording.Words = append(wording.Words, x.Statements[i].Words...)
	}
	wording.Cues, wording.Opening = cues, x.Statements[d.first()].Opening
	d.kind = classify(&wording, x.Model.Kinds)
	room := 620 - x.size(d.text)
	for i := d.last() + 1; i <= d.last()+lookahead && x.Beside(d.seed, i); i++ {
		s := &x.Statements[i]
		if !x.supports(i, 0.35) || len(s.Text) > room || s.Introduces() || s.Form == prose.Row {
			continue
		}
		next := i == d.last()+1 && (x.SameBlock(d.last(), i) || !s.Listed())
		switch {
		case d.action == nil && cues.Has(prose.Failure|prose.RootCause|prose.Before) && !cues.Has(prose.Now|prose.Fix) && x.remedies(d, i):
			d.action, room = []int{i}, room-len(s.Text)
		case d.reason == nil && (next || x.SameBlock(d.last(), i) && !x.leans(i)) && s.Cues.Has(prose.Cause|prose.Purpose|prose.Before|prose.Failure):
			d.reason, room = []int{i}, room-len(s.Text)
		}
	}
	if h := x.Statements[d.seed].Heading; h != prose.None && h < d.first() && x.titles(h) {
		d.context = []int{h}
	}
}

// remedies reports whether statement i says how the fault that a draft describes was put right.
func (x *extraction) remedies(d *draft, i int) bool {
	s, seed := &x.Statements[i], &x.Statements[d.seed]
	if s.Listed() && seed.Listed() && !x.SameBlock(d.seed, i) && s.Heading == seed.Heading && s.Lead == seed.Lead {
		return false
	}
	for _, above := range [...]int{s.Heading, s.Lead} {
		if above > d.last() {
			return x.Statements[above].Cues.Has(prose.Fix)
		}
	}
	return i <= d.last()+3 && (s.Cues.Has(prose.Fix|prose.Now|prose.Contrast) || x.Of(i).Channel == prose.Committed && !s.Cues.Has(prose.Before|prose.Failure))
}

// titles reports whether a heading says what its section is about, as "Summary" does not.
func (x *extraction) titles(heading int) bool {
	s := &x.Statements[heading]
	return len(x.Terms(heading)) >= 3 && len(s.Text) <= thinBytes && !s.Asks() &&
		x.verdicts[heading][model.Keep] >= 0.15
}
