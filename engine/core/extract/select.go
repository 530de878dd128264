package extract

import (
	"cmp"
	"slices"

	"claude-mem/engine/core/extract/model"
	"claude-mem/engine/core/extract/prose"
	"claude-mem/engine/core/memory"
)

// selectDrafts takes the best wording of each fact, and folds the others into it.
func (x *extraction) selectDrafts() []*draft {
	x.owners = make([]*draft, len(x.Statements))
	var candidates []*draft
	for i := range x.Statements {
		if x.worth(i) >= x.MinScore*0.7 && x.canLead(i) {
			if d := x.compose(i); d.score >= x.MinScore {
				candidates = append(candidates, d)
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b *draft) int { return cmp.Compare(b.score, a.score) })
	var kept []*draft
	for _, d := range candidates {
		if x.owners[d.seed] != nil {
			continue
		}
		// What better drafts have taken in the meantime is no longer to be had.
		if d = x.compose(d.seed); d.score < x.MinScore {
			continue
		}
		if same := x.restated(d); same != nil {
			same.restatements, x.owners[d.seed] = append(same.restatements, d.seed), same
			continue
		}
		x.complete(d)
		if !x.PreserveReasoning && x.onlyReasoning(d) {
			continue
		}
		x.claim(d)
		kept = append(kept, d)
	}
	slices.SortFunc(kept, func(a, b *draft) int { return a.seed - b.seed })
	return kept
}

// worth scores statement i as the core of a memory.
func (x *extraction) worth(i int) float64 {
	v := x.verdicts[i]
	f := 0.2
	return 1.0 * (float64(f*v[model.Fact]) + float64((1-f)*v[model.Keep]) - float64(0.5*v[model.Trap]))
}

// canLead reports whether statement i has the form of something that is stated.
func (x *extraction) canLead(i int) bool {
	s := &x.Statements[i]
	switch {
	case x.choices[i]:
		return true
	case s.Form == prose.Code, s.Asks(), len(s.Text) > longestBytes, len(x.Terms(i)) == 0:
		return false
	case s.Form == prose.Heading:
		return x.isSubject(i)
	}
	return true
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
		if float64(echo.Similarity) >= 50.0 && x.owners[j] == nil && x.verdicts[j][model.Keep] >= 0.3 && !x.differ(d.seed, j) {
			d.restatements, x.owners[j] = append(d.restatements, j), d
		}
	}
}

// restated returns the kept draft that already says most of what d says, if there is one.
func (x *extraction) restated(d *draft) *draft {
	terms := x.Union(d.text...)
	var best *draft
	most := int(0.6 * float64(x.Weight(terms)))
	for _, i := range d.text {
		for _, echo := range x.Echoes(i) {
			other := x.owners[echo.Statement]
			if other == nil || other == best {
				continue
			}
			if shared := x.Shared(terms, other.terms); shared > most && !x.differ(d.seed, other.seed) {
				best, most = other, shared
			}
		}
	}
	return best
}

// differ reports whether the later of two similar statements may amend the
// earlier one. Both are then kept, and it is for reconciling to order them.
func (x *extraction) differ(i, j int) bool {
	i, j = min(i, j), max(i, j)
	a, b := &x.Statements[i], &x.Statements[j]
	if x.Of(i).Turn == x.Of(j).Turn {
		return false
	}
	if a.Figures != 0 && b.Figures != 0 && b.Figures&^a.Figures != 0 && a.Figures&^b.Figures != 0 {
		return true
	}
	return b.Cues.Has(prose.Moved|prose.Decide|prose.Standing|prose.Revert) && (x.Of(j).Channel == prose.Typed || b.Cues.Has(prose.Decide) ||
		a.Cues.Has(prose.Decide|prose.Standing)) && a.Text != b.Text
}

// onlyReasoning reports whether a draft weighs a choice without naming any code.
func (x *extraction) onlyReasoning(d *draft) bool {
	return d.kind != memory.Convention && d.kind != memory.Preference && !slices.ContainsFunc(d.statements(), func(i int) bool {
		return len(x.Statements[i].Names)+x.Statements[i].Spans > 0
	})
}
