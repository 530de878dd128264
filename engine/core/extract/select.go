package extract

import (
	"cmp"
	"slices"
	"strings"

	"claude-mem/engine/core/extract/model"
	"claude-mem/engine/core/extract/prose"
	"claude-mem/engine/core/memory"
)

// selectDrafts takes the best wording of each fact. A weaker draft about the same
// matter folds into it as a restatement, or joins it as its reason or its action.
func (x *extraction) selectDrafts() []*draft {
	x.owners = make([]*draft, len(x.Statements))
	var kept []*draft
	for _, d := range x.candidates() {
		if x.owners[d.seed] != nil {
			continue
		}
		// What better drafts have taken in the meantime is no longer to be had.
		d = x.compose(d.seed)
		closest, overlap := x.closest(d)
		switch {
		case closest != nil && overlap >= 0.55:
			closest.restatements, x.owners[d.seed] = append(closest.restatements, d.seed), closest
		case closest != nil && (overlap >= 0.3 || x.adjacent(closest, d)) && x.join(closest, d):
			x.claim(closest)
		case d.score-float64(0.2*overlap) >= x.MinScore:
			x.complete(d)
			x.claim(d)
			kept = append(kept, d)
		}
	}
	for _, d := range kept {
		x.addContext(d)
		d.kind = x.kind(d)
	}
	if !x.PreserveReasoning {
		kept = slices.DeleteFunc(kept, x.onlyReasoning)
	}
	slices.SortFunc(kept, func(a, b *draft) int { return a.seed - b.seed })
	return kept
}

// candidates returns a draft for each statement that comes near the least score, the best first.
func (x *extraction) candidates() []*draft {
	var drafts []*draft
	least := x.MinScore - 0.08
	for i := range x.Statements {
		if worth := x.worth(i); x.rulings[i] != rejected && worth >= least && x.canLead(i) {
			if d := x.compose(i); d.score >= least {
				drafts = append(drafts, d)
			}
		}
	}
	slices.SortStableFunc(drafts, func(a, b *draft) int { return cmp.Compare(b.score, a.score) })
	return drafts
}

// worth scores statement i as the core of a memory.
func (x *extraction) worth(i int) float64 {
	v := x.verdicts[i]
	f := 0.2
	return float64(f*v[model.Fact]) + float64((1-f)*v[model.Keep]) - float64(0.6*v[model.Trap])
}

// canLead reports whether statement i has the form of something that is stated.
func (x *extraction) canLead(i int) bool {
	s := &x.Statements[i]
	switch {
	case s.Form == prose.Code, len(s.Text) > longestBytes, len(x.Terms(i)) == 0:
		return false
	case x.rulings[i] == chosen:
		return true
	case s.Form == prose.Heading:
		return x.isSubject(i)
	}
	return !s.Asks()
}

// isSubject reports whether statement i is the first line of a commit message.
func (x *extraction) isSubject(i int) bool {
	return x.Of(i).Channel == prose.Committed && x.Of(i).Start == i
}

// claim marks a draft's statements as taken, and so those that repeat its core.
func (x *extraction) claim(d *draft) {
	own := d.statements()
	d.terms = x.Union(own...)
	for _, i := range own {
		if x.owners[i] == nil {
			x.owners[i] = d
		}
	}
	for _, echo := range x.Echoes(d.seed) {
		j := echo.Statement
		if float64(echo.Similarity) >= 55 && x.owners[j] == nil && x.verdicts[j][model.Keep] >= 0.3 && !x.differ(d.seed, j) {
			d.restatements, x.owners[j] = append(d.restatements, j), d
		}
	}
}

// closest returns the kept draft that says most of what d says, and the share of it.
func (x *extraction) closest(d *draft) (best *draft, overlap float64) {
	terms, most := x.Union(d.text...), -1
	consider := func(i int) {
		if other := x.owners[i]; other != nil && other != best {
			if shared := x.Shared(terms, other.terms); shared > most && !x.differ(d.seed, other.seed) {
				best, most = other, shared
			}
		}
	}
	for _, i := range d.text {
		for _, echo := range x.Echoes(i) {
			consider(echo.Statement)
		}
	}
	for _, i := range [...]int{d.first() - 1, d.first(), d.last() + 1} {
		if x.Beside(d.seed, i) {
			consider(i)
		}
	}
	return best, float64(max(most, 0)) / float64(max(x.Weight(terms), 1))
}

// adjacent reports whether two drafts are running text of one section, and not items of a list.
func (x *extraction) adjacent(a, b *draft) bool {
	if a.seed > b.seed {
		a, b = b, a
	}
	s, t := &x.Statements[a.last()], &x.Statements[b.first()]
	return b.first()-a.last() <= 1 && s.Passage == t.Passage && (s.Block == t.Block || !s.Listed() && !t.Listed())
}

// differ reports whether the later of two similar statements may amend the
// earlier one. Both are then kept, and it is for reconciling to order them.
func (x *extraction) differ(i, j int) bool {
	i, j = min(i, j), max(i, j)
	a, b := &x.Statements[i], &x.Statements[j]
	if x.Of(i).Turn == x.Of(j).Turn {
		return a.Passage == b.Passage && x.separate(i, j)
	}
	if b.Figures&^a.Figures != 0 && a.Figures&^b.Figures != 0 || ignores(a, b) && ignores(b, a) {
		return true
	}
	if a.Cues.Has(prose.Negation) != b.Cues.Has(prose.Negation) && x.declared(i) && x.declared(j) {
		return true
	}
	// A declaration that says all that the earlier one does, and little more, only repeats it.
	earlier := x.Union(i)
	shared := x.Shared(x.Terms(j), earlier)
	if shared == x.Weight(earlier) && !b.Cues.Has(prose.Moved) || shared == x.Weight(x.Terms(j)) {
		return false
	}
	return x.declared(j) && x.Of(j).Channel == prose.Typed ||
		b.Cues.Has(prose.Moved|prose.Decide|prose.Revert) && (x.declared(i) || x.declared(j))
}

// ignores reports whether a statement has a name for its subject, which the other does not mention.
func ignores(s, other *prose.Statement) bool {
	return len(s.Names) > 0 && strings.HasPrefix(strings.TrimLeft(s.Text, "`*"), s.Names[0].Text) && !strings.Contains(other.Text, s.Names[0].Last())
}

// separate reports whether two statements each declare something of their own, though in one breath.
func (x *extraction) separate(i, j int) bool {
	a, b := x.Statements[i].Cues, x.Statements[j].Cues
	return x.declared(i) && x.declared(j) && !x.leans(max(i, j)) && (a.Has(prose.Decide|prose.Standing) && b.Has(prose.Decide|prose.Standing) || (a|b).Has(prose.Todo)) ||
		x.Statements[max(i, j)].Opening.Has(prose.Todo)
}

// onlyReasoning reports whether a draft weighs a choice without naming any code.
func (x *extraction) onlyReasoning(d *draft) bool {
	return d.kind != memory.Convention && d.kind != memory.Preference && !slices.ContainsFunc(d.statements(), func(i int) bool {
		return len(x.Statements[i].Names)+x.Statements[i].Spans > 0
	})
}
