package signal

import (
	"math/bits"
	"strings"

	"claude-mem/engine/core/extract/model"
	"claude-mem/engine/core/extract/prose"
)

// Describe fills a row with the features by which the forest scores statement i.
func (r *Reading) Describe(i int, row *model.Row) {
	row.Width = 0
	r.wording(i, row)
	r.surroundings(i, row)
	r.course(i, row)
	r.topic(i, row)
	r.recurrence(i, row)
}

func flags(row *model.Row, cues prose.Cue, each ...prose.Cue) {
	for _, cue := range each {
		row.Flag(cues.Has(cue))
	}
}

// Reasoned holds the cues of a statement that explains rather than reports.
const Reasoned = prose.Cause | prose.Purpose | prose.Contrast | prose.Decide | prose.Rule | prose.Intent |
	prose.Mechanism | prose.Condition | prose.Failure | prose.RootCause | prose.Before | prose.Negation | prose.Risk

func (r *Reading) wording(i int, row *model.Row) {
	s := &r.Statements[i]
	row.Logit(r.Logits[i][:]...)
	row.Logit(r.Logits[i][model.Keep] - r.Logits[i][model.Trap] - model.LogitUnit)
	row.Add(len(s.Text)/12, len(r.Terms(i)), ending(s), len(s.Names), s.Numbers, s.Spans, bits.OnesCount64(uint64(s.Cues&Reasoned)))
	row.Flag(s.Form == prose.Paragraph, s.Form == prose.Bullet, s.Form == prose.Numbered, s.Form == prose.Heading,
		s.Form == prose.Row, s.Nested, strings.HasPrefix(s.Text, "**"))
	flags(row, s.Cues, prose.Cause|prose.Purpose, prose.Contrast, prose.Decide, prose.Moved, prose.Rule, prose.Standing|prose.Prefer,
		prose.Intent, prose.Failure, prose.RootCause, prose.Before, prose.Now, prose.Fix, prose.Todo, prose.Risk, prose.Need,
		prose.Hedge, prose.Muse, prose.Recommend, prose.Narrate, prose.Status, prose.Testing, prose.Chore, prose.Transient,
		prose.Speaker, prose.Listener, prose.Request, prose.Cosmetic)
	flags(row, s.Opening, prose.Change, prose.Dangling|prose.Connective)
}

// surroundings describes the sentences around a statement, and what heads them.
func (r *Reading) surroundings(i int, row *model.Row) {
	s, p := &r.Statements[i], r.Of(i)
	for _, j := range [...]int{i - 1, i + 1, s.Heading, s.Lead} {
		if r.Beside(i, j) {
			row.Logit(r.Logits[j][model.Keep], r.Logits[j][model.Trap])
		} else {
			row.Add(0, 0)
		}
	}
	var above prose.Cue
	for _, j := range [...]int{s.Heading, s.Lead} {
		if j != prose.None {
			above |= r.Statements[j].Cues
		}
	}
	flags(row, above, prose.Option, prose.Testing|prose.Chore, prose.Steps, prose.Overview, prose.RootCause|prose.Failure,
		prose.Fix, prose.Finding|prose.Recommend, prose.Decide|prose.Todo|prose.Risk)
	const window = 4
	var keep, trap, near int32
	before, after, better := 0, 0, 0
	for j := max(p.Start, i-window); j < min(p.End, i+window+1); j++ {
		keep, trap, near = keep+r.Logits[j][model.Keep], trap+r.Logits[j][model.Trap], near+1
		before += count(j < i && r.SameBlock(i, j))
		after += count(j > i && r.SameBlock(i, j))
		better += count(r.Logits[j][model.Fact] > r.Logits[i][model.Fact])
	}
	row.Logit(keep/near, trap/near)
	row.Add(before, after, better)
	row.Count(i-p.Start, p.End-i, p.End-p.Start, i-max(s.Heading, p.Start))
	row.Share(i-p.Start, p.End-p.Start)
}

// course describes the statement's message, its turn, and the turns that follow.
func (r *Reading) course(i int, row *model.Row) {
	p, scene := r.Of(i), &r.scenes[r.Statements[i].Passage]
	size := p.End - p.Start
	for channel := range prose.Aside + 1 {
		row.Flag(p.Channel == channel)
	}
	row.Logit(scene.keep/int32(size), scene.trap/int32(size), scene.best, r.Logits[i][model.Fact]-scene.best)
	for _, n := range [...]int{scene.proposals, scene.findings, scene.options, scene.reports} {
		row.Share(n, size)
	}
	row.Count(scene.editsBefore, scene.editsAfter, scene.passagesAfter, scene.laterEdits, scene.laterCommits, scene.laterPlans,
		scene.toEdit, scene.toCommit, len(r.Turns)-3-p.Turn, len(r.Statements)/4)
	row.Share(i, len(r.Statements))
	row.Flag(r.Web, p.Cues.Has(prose.Offer), r.Statements[p.End-1].Asks(), r.Overturned(i))
	flags(row, scene.after, prose.Retract|prose.Revert, prose.RootCause)

	turn, next, later := &r.Turns[p.Turn], &r.Turns[p.Turn+1], &r.Turns[p.Turn+2]
	row.Count(turn.Commits, turn.promptBytes/16, next.Edits, next.Commits, next.promptBytes/16)
	row.Flag(turn.question, next.question, next.Opening.Has(prose.Agree), next.Opening.Has(prose.Negation))
	flags(row, turn.Asked, prose.Finding, prose.Failure|prose.Pushback)
	flags(row, next.Asked, prose.Pushback|prose.Retract, prose.Contrast|prose.Moved|prose.Muse, prose.Fix)
	row.Flag((next.Asked | next.Said | later.Asked).Has(prose.Revert), next.Said.Has(prose.Retract), later.Asked.Has(prose.Pushback))
}

// topic describes where else the chat uses the statement's terms.
func (r *Reading) topic(i int, row *model.Row) {
	passage, message := int32(r.Statements[i].Passage+1), int32(r.Of(i).Message)
	var earlier, later [prose.Aside + 1]int
	var unique, fresh, abandoned, retracted, fixed, edited, toEdit, opening, closing, uses, lasting int
	for _, term := range r.Terms(i) {
		u := &r.terms[term]
		weight, before, after := int(u.weight), false, false
		for channel := range earlier {
			if first := u.first[channel]; first != 0 && first < passage {
				earlier[channel], before = earlier[channel]+weight, true
			}
			if u.last[channel] > passage {
				later[channel], after = later[channel]+weight, true
			}
		}
		unique += weight * count(u.count == 1)
		fresh += weight * count(!before)
		abandoned += weight * count(!after)
		retracted += weight * count(u.retracted > passage)
		fixed += weight * count(u.fixed > passage)
		edited += weight * count(u.firstEdit != 0 && u.firstEdit <= message)
		toEdit += weight * count(u.lastEdit > message)
		opening += weight * count(r.Statements[r.Users(term)[0]].Passage == 0)
		closing += weight * count(r.Of(int(u.latest-1)).Turn == r.Passages[len(r.Passages)-1].Turn)
		uses += min(int(u.count), 24)
		lasting += weight * int(u.latest-1-int32(i)) / (len(r.Statements) - i)
	}
	whole := int(r.weights[i])
	for _, part := range [...]int{
		unique, fresh, abandoned, retracted, fixed, edited, toEdit, opening, closing, lasting, earlier[prose.Typed], later[prose.Typed],
		earlier[prose.Pasted] + earlier[prose.Planned], later[prose.Planned], earlier[prose.Committed], later[prose.Committed],
		earlier[prose.Answer], later[prose.Answer], earlier[prose.Aside], later[prose.Aside],
	} {
		row.Share(part, whole)
	}
	row.Add(2*uses/max(1, len(r.Terms(i))), (whole-unique)/8)
}

// recurrence describes the statements that say much the same.
func (r *Reading) recurrence(i int, row *model.Row) {
	var channels [prose.Aside + 1]int
	var earlier, later, within, retracted, fixed, total, strong int
	var sums [model.Heads]int32
	best := int32(2 * hopeless)
	for _, echo := range r.Echoes(i) {
		j, level := echo.Statement, echo.Similarity/3
		cues, channel := r.Statements[j].Cues, r.Of(j).Channel
		switch {
		case r.Beside(i, j):
			within = max(within, level)
		case j < i:
			earlier, channels[channel] = max(earlier, level), max(channels[channel], level)
		default:
			later, channels[channel] = max(later, level), max(channels[channel], level)
			retracted = max(retracted, level*count(cues.Has(prose.Retract|prose.Revert|prose.Moved)))
			fixed = max(fixed, level*count(cues.Has(prose.Fix|prose.Now|prose.Before)))
		}
		total += level
		if echo.Similarity >= 30 {
			strong++
			best = max(best, r.Logits[j][model.Fact])
		}
		for head := range sums {
			sums[head] += int32(level) * r.Logits[j][head]
		}
	}
	row.Add(channels[:]...)
	row.Add(earlier, later, max(earlier, later), within, retracted, fixed, total/4, strong)
	row.Logit(best)
	// The statement's own score stands in where little resembles it.
	const own = 16
	for head, sum := range sums {
		row.Logit((sum + own*r.Logits[i][head]) / int32(total+own))
	}
}
