package extract

import (
	"slices"
	"strings"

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

// leans reports whether statement i opens with a word that points back, or without a subject.
func (x *extraction) leans(i int) bool {
	s := &x.Statements[i]
	if x.declared(i) && x.Of(i).Channel == prose.Typed && s.Cues.Has(prose.Standing|prose.Habit|prose.Rule) && !s.Opening.Has(prose.Dangling) {
		return false
	}
	return !s.Opening.Has(prose.Standing|prose.Habit) && x.rulings[i] != chosen && s.Opening.Has(prose.Dangling|prose.Connective|prose.Subjectless)
}

// addAntecedents prepends the sentences that the draft's first one leans on.
func (x *extraction) addAntecedents(d *draft) {
	for x.leans(d.first()) {
		i := d.first() - 1
		if !x.fits(d, i, longestBytes) || x.rulings[i] == rejected {
			return
		}
		s := &x.Statements[i]
		if x.isSubject(i) || x.SameBlock(d.first(), i) && !s.Asks() && len(x.Terms(i)) > 1 && !s.Opening.Has(prose.Narrate|prose.Agree) ||
			s.Form == prose.Paragraph && !x.Statements[d.first()].Listed() && x.supports(i, 0.1) {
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
		takes := func(i int) bool {
			return x.SameBlock(d.seed, i) && x.fits(d, i, textBytes) && x.supports(i, least) && !x.separate(d.seed, i)
		}
		switch {
		case takes(after) && (!takes(before) || x.verdicts[after][model.Keep] >= x.verdicts[before][model.Keep]):
			d.text = append(d.text, after)
		case takes(before):
			d.text = slices.Insert(d.text, 0, before)
		case x.Statements[d.last()].Form == prose.Heading && x.fits(d, after, longestBytes) && x.supports(after, least):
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
		if s.Form == prose.Code && (len(s.Text) > codeBytes || strings.Contains(s.Text, "\n")) {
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
			x.supports(i, 0.3) && x.continues(d, i) && !x.separate(d.seed, i) &&
			!x.SameBlock(i, i-1) && !x.SameBlock(i, i+1) && !x.Statements[i].Introduces()
	}
	for seed.Listed() && x.size(d.text) < 200 && x.rulings[d.seed] != chosen {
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

// continues reports whether list item i goes on about what a draft is about, and brings no subject of its own.
func (x *extraction) continues(d *draft, i int) bool {
	s := &x.Statements[i]
	shared := x.Shared(x.Terms(i), x.Union(d.text...))
	return float64(shared) >= 0.2*float64(x.Weight(x.Terms(i))) ||
		!strings.HasPrefix(s.Text, "**") && !strings.HasPrefix(s.Text, "`") && !s.Opening.Has(prose.Change|prose.Fix)
}

// addLead opens a list item with the line that introduces it, if that line says what it is about.
func (x *extraction) addLead(d *draft) {
	lead := x.Statements[d.first()].Lead
	if lead == prose.None || !x.fits(d, lead, textBytes) || x.rulings[d.seed] == chosen {
		return
	}
	s := &x.Statements[lead]
	if (len(x.Terms(lead)) >= 3 || len(s.Names) > 0) && !s.Cues.Has(prose.Narrate|prose.Status|prose.Pointer|prose.Listener) &&
		(x.verdicts[lead][model.Keep] >= 0.15 || x.leans(d.first())) && !x.leans(lead) && x.rulings[lead] != rejected {
		d.text = slices.Insert(d.text, 0, lead)
	}
}
