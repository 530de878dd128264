package extract

import (
	"slices"
	"strings"

	"claude-mem/engine/core/extract/anchor"
	"claude-mem/engine/core/extract/prose"
	"claude-mem/engine/core/extract/signal"
)

// appraise scores a draft by its core, by the rest of its text, and by how well it reads alone.
func (x *extraction) appraise(d *draft) float64 {
	if x.declared(d.seed) {
		return x.worth(d.seed)
	}
	var sum float64
	var cues prose.Cue
	var named bool
	for _, i := range d.text {
		sum += float64(x.worth(i) * float64(len(x.Statements[i].Text)+1))
		cues |= x.Statements[i].Cues
		named = named || len(x.Statements[i].Names)+x.Statements[i].Spans > 0
	}
	size := x.size(d.text)
	// The gain makes up for the costs below, of which most drafts pay one.
	const gain = 1.1
	score := min(1, gain*(x.worth(d.seed)+sum/float64(size))/2)
	first, last, channel := &x.Statements[d.first()], &x.Statements[d.last()], x.Of(d.seed).Channel
	unexplained := x.leans(d.first()) && !first.Opening.Has(prose.Connective)
	seed := x.Statements[d.seed].Cues
	titled := x.title(d) != prose.None
	for _, flaw := range [...]struct {
		found bool
		cost  float64
	}{
		{unexplained && !titled, 0.7},
		{unexplained && titled, 0.9},
		{last.Introduces(), 0.8},
		{first.Opening.Has(prose.Narrate), 0.8},
		{first.Form == prose.Row, 0.8},
		{size < thinBytes/2, 0.85},
		{size < thinBytes && !cues.Has(arguing|prose.RootCause|prose.Rule|prose.Intent), 0.85},
		{channel != prose.Committed && !named, 0.88},
		{channel == prose.Aside && !cues.Has(prose.RootCause|prose.Cause), 0.92},
		{channel == prose.Typed && cues.Has(prose.Speaker|prose.Request) || slices.ContainsFunc(first.Names, isMachinePath), 0.85},
		{cues.Has(prose.Pointer), 0.85},
		{cues.Has(prose.Speaker|prose.Listener) || channel == prose.Typed, 0.9},
		{x.advises(d.seed), 0.7},
		{x.outdated(d, cues), 0.85},
		{x.aboutTests(d.seed) || x.commitsTests(d.seed), 0.6},
		{seed.Has(prose.Recommend) && !cues.Has(prose.Cause|prose.Failure|prose.Condition|prose.Contrast), 0.85},
		{channel == prose.Answer && seed.Has(prose.Speaker|prose.Listener), 0.9},
		{x.passing(d, cues), 0.8},
		{cues.Has(prose.Cosmetic) && !cues.Has(prose.Cause|prose.RootCause), 0.85},
		{x.listsFile(d.first()) && !cues.Has(arguing), 0.88},
		{first.Opening.Has(prose.Status) && !cues.Has(prose.Cause|prose.RootCause), 0.85},
		{seed.Has(prose.Paperwork), 0.8},
		{x.aboutDocuments(d), 0.7},
		{cues.Has(prose.Change) && !cues.Has(signal.Reasoned), 0.8},
	} {
		if flaw.found {
			score *= flaw.cost
		}
	}
	return score
}

// outdated reports whether a draft describes, as if it still held, a fault that the chat went on to fix.
func (x *extraction) outdated(d *draft, cues prose.Cue) bool {
	p := x.Of(d.seed)
	if p.Channel == prose.Committed || cues.Has(prose.Now|prose.Fix|prose.Before|prose.Decide|prose.Purpose|prose.Intent) ||
		!cues.Has(prose.Failure|prose.Transient|prose.Finding|prose.Need|prose.Recommend) {
		return false
	}
	return p.Channel == prose.Answer && x.Turns[p.Turn].Edits == 0 && x.Turns[p.Turn+1].Edits > 0 || p.Channel != prose.Answer && x.Turns[p.Turn].Edits > 0
}

// aboutTests reports whether statement i only tells what a test checks.
func (x *extraction) aboutTests(i int) bool {
	s := &x.Statements[i]
	return !s.Cues.Has(prose.Failure|prose.RootCause|prose.Absolute) && (s.Cues.Has(prose.Asserting) ||
		s.Cues.Has(prose.Testing) && s.Cues.Has(prose.Change) || len(s.Names) > 0 && anchor.IsTest(s.Names[0].Text))
}

// aboutDocuments reports whether a draft only tells of a change to a comment or a document.
func (x *extraction) aboutDocuments(d *draft) bool {
	s := &x.Statements[d.first()]
	return (s.Cues.Has(prose.Documenting) || x.Statements[d.seed].Cues.Has(prose.Documenting)) &&
		!x.cues(d.text).Has(prose.RootCause|prose.Absolute|prose.Standing)
}

// commitsTests reports whether statement i is in the message of a commit that only adds tests.
func (x *extraction) commitsTests(i int) bool {
	p := x.Of(i)
	subject := &x.Statements[p.Start]
	return p.Channel == prose.Committed && subject.Cues.Has(prose.Testing) && !subject.Cues.Has(prose.Fix|prose.Failure|prose.Purpose) &&
		!x.Statements[i].Cues.Has(prose.RootCause)
}

// passing reports whether a draft says how things "currently" are in a chat that went on to change them.
func (x *extraction) passing(d *draft, cues prose.Cue) bool {
	if !x.Statements[d.seed].Cues.Has(prose.Transient) || cues.Has(prose.Now|prose.Todo|prose.Risk|prose.Decide) {
		return false
	}
	return slices.ContainsFunc(x.Turns[x.Of(d.seed).Turn:], func(t signal.Turn) bool { return t.Edits > 0 })
}

// listsFile reports whether statement i is an entry in a list of changed files.
func (x *extraction) listsFile(i int) bool {
	s := &x.Statements[i]
	if len(s.Names) == 0 || !s.Names[0].File {
		return false
	}
	rest, opens := strings.CutPrefix(strings.TrimLeft(s.Text, "*`"), s.Names[0].Text)
	return opens && strings.IndexAny(strings.TrimLeft(rest, "*` "), ":：—-(") == 0
}

func isMachinePath(n prose.Name) bool { return n.File && (n.Text[0] == '/' || n.Text[0] == '~') }
