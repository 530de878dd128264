package extract

import (
	"slices"
	"strings"

	"claude-mem/engine/core/extract/model"
	"claude-mem/engine/core/extract/prose"
)

// memoryBytes bounds the text, the reason and the action together.
const memoryBytes = 660

const (
	// troubled are the cues of a statement that describes a fault.
	troubled = prose.Failure | prose.RootCause | prose.Before
	// explaining are those of one that says why.
	explaining = troubled | prose.Cause | prose.Purpose | prose.Intent
	// remedying are those of one that says what was done.
	remedying = prose.Fix | prose.Now | prose.Contrast
)

func (x *extraction) cues(statements []int) (cues prose.Cue) {
	for _, i := range statements {
		cues |= x.Statements[i].Cues
	}
	return cues
}

func (x *extraction) room(d *draft) int {
	return memoryBytes - x.size(d.text) - x.size(d.reason) - x.size(d.action) - x.size(d.context)
}

// complete gives a draft the reason and the action that follow it in its message.
func (x *extraction) complete(d *draft) {
	const lookahead = 8
	cues := x.cues(d.text)
	for i := d.last() + 1; i <= d.last()+lookahead && x.Beside(d.seed, i); i++ {
		s := &x.Statements[i]
		if !x.supports(i, 0.35) || len(s.Text) > x.room(d) || s.Introduces() || s.Form == prose.Row || x.separate(d.seed, i) || x.digresses(i) {
			continue
		}
		next := i == d.last()+1 && (x.SameBlock(d.last(), i) || !s.Listed())
		switch {
		case d.action == nil && cues.Has(troubled) && !cues.Has(prose.Now|prose.Fix) && x.remedies(d, i):
			d.action = []int{i}
		case d.reason == nil && (next || x.SameBlock(d.last(), i) && !x.leans(i)) && s.Cues.Has(explaining):
			d.reason = []int{i}
		}
	}
}

// digresses reports whether statement i is about the paperwork or the checking of a change, which adds nothing to it.
func (x *extraction) digresses(i int) bool {
	s := &x.Statements[i]
	return !x.declared(i) && !s.Cues.Has(prose.Cause|prose.RootCause) &&
		(s.Cues.Has(prose.Documenting) || s.Cues.Has(prose.Narrate) && s.Cues.Has(prose.Speaker) || x.aboutTests(i))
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
	return i <= d.last()+3 && (s.Cues.Has(remedying) || x.Of(i).Channel == prose.Committed && !s.Cues.Has(troubled))
}

// join makes a weaker draft about the same matter a part of a kept one, if that has a place for it.
func (x *extraction) join(kept, weaker *draft) bool {
	if x.declared(weaker.seed) && !x.adjacent(kept, weaker) || x.digresses(weaker.seed) {
		return false
	}
	part := slices.DeleteFunc(slices.Clone(weaker.text), func(i int) bool {
		return i != weaker.seed && (x.owners[i] != nil || x.digresses(i) || 3*x.Shared(x.Terms(i), kept.terms) > 2*x.Weight(x.Terms(i)))
	})
	if x.size(part) > x.room(kept) {
		part = []int{weaker.seed}
	}
	follows := part[0] == kept.last()+1 || len(kept.reason) > 0 && part[0] == kept.reason[len(kept.reason)-1]+1
	if x.size(part) > x.room(kept) || !follows && x.leans(part[0]) && x.Statements[part[0]].Opening.Has(prose.Dangling) {
		return false
	}
	have, cues := x.cues(kept.text), x.cues(part)
	switch {
	case part[0] == kept.last()+1 && x.adjacent(kept, weaker) && x.size(kept.text)+x.size(part) <= longestBytes-thinBytes:
		kept.text = append(kept.text, part...)
	case kept.action == nil && have.Has(troubled) && !have.Has(prose.Now|prose.Fix) && cues.Has(remedying|prose.Change) && weaker.seed > kept.seed:
		kept.action = part
	case kept.reason == nil && cues.Has(explaining) && !cues.Has(prose.Now):
		kept.reason = part
	case kept.context == nil && x.Beside(kept.seed, weaker.seed):
		kept.context = part
	default:
		return false
	}
	return true
}

// addContext says what a draft is about by its heading, unless it has other context.
func (x *extraction) addContext(d *draft) {
	title := x.title(d)
	if title != prose.None && (d.context == nil || x.leans(d.first())) && !slices.Contains(d.statements(), title) {
		d.context = slices.Insert(d.context, 0, title)
	}
}

// title returns the heading of a draft if it names a subject, as "Summary" does not, and else prose.None.
func (x *extraction) title(d *draft) int {
	h := x.Statements[d.seed].Heading
	if h == prose.None || h >= d.first() {
		return prose.None
	}
	s := &x.Statements[h]
	// A few Chinese characters make several terms, but only a stock heading.
	const stockCharacters = 6
	if s.Wide > 0 && s.Wide <= stockCharacters && len(s.Names) == 0 {
		return prose.None
	}
	if len(s.Text) > thinBytes || strings.HasPrefix(s.Text, "<!--") || s.Asks() || s.Cues.Has(prose.Status|prose.Pointer) || x.rulings[h] == rejected {
		return prose.None
	}
	if len(x.Terms(h)) >= 3 && x.verdicts[h][model.Keep] >= 0.15 || x.leans(d.first()) && (len(s.Names) > 0 || len(x.Terms(h)) >= 3) {
		return h
	}
	return prose.None
}
