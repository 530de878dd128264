package extract

import (
	"slices"

	"claude-mem/engine/core/extract/model"
	"claude-mem/engine/core/extract/prose"
)

// The verdicts of the rules, which overrule the model where people expect certainty.
var (
	certain  = model.Verdict{model.Fact: 0.8, model.Keep: 0.9}
	rejected = model.Verdict{model.Trap: 1}
)

// The numbers of statements up to which a message, and a chat, are brief.
const briefPassage, briefChat = 6, 16

// applyRules keeps what is plainly declared, and drops musing and overturned diagnoses.
func (x *extraction) applyRules() {
	for i := range x.Statements {
		switch {
		case x.muses(i) || x.Promising(i) && x.Overturned(i):
			x.verdicts[i] = rejected
		case x.declares(i) && x.worth(i) < certain[model.Fact]:
			x.verdicts[i] = certain
		}
	}
}

// muses reports whether statement i only plays with an idea.
func (x *extraction) muses(i int) bool {
	s := &x.Statements[i]
	return s.Opening.Has(prose.Muse|prose.Hedge|prose.Offer) || x.Of(i).Channel == prose.Typed && s.Cues.Has(prose.Muse)
}

// declares reports whether statement i is a user's standing rule, or is announced as something that lasts.
func (x *extraction) declares(i int) bool {
	s, p := &x.Statements[i], x.Of(i)
	if s.Asks() || s.Form == prose.Heading || s.Form == prose.Row || s.Form == prose.Quote || len(x.Terms(i)) == 0 || s.Introduces() ||
		s.Cues.Has(prose.Muse|prose.Hedge|prose.Offer|prose.Option) || x.Turns[p.Turn+1].Asked.Has(prose.Retract|prose.Revert) {
		return false
	}
	if p.Channel == prose.Typed && statesRule(s) {
		return true
	}
	if len(x.Terms(i)) < 2 || s.Opening.Has(prose.Narrate|prose.Request) || x.Web && p.Channel != prose.Typed && !s.Cues.Has(prose.Decide) {
		return false
	}
	explained := s.Cues.Has(prose.Cause | prose.Purpose | prose.Contrast)
	if s.Opening.Has(prose.Decide) && p.End-p.Start <= briefPassage && (explained || len(s.Names) > 0) {
		return true
	}
	// A brief chat gives the model no recurrence to go by, and has little else in it.
	if len(x.Statements) > briefChat || s.Cues.Has(prose.Recommend|prose.Transient) && !s.Cues.Has(prose.Todo) {
		return false
	}
	return s.Cues.Has(prose.Decide|prose.Todo) || s.Cues.Has(prose.RootCause) && len(x.Terms(i)) > 3 ||
		s.Cues.Has(prose.Moved) && (explained || s.Numbers > 0 || p.Channel == prose.Typed) && !s.Cues.Has(prose.Chore|prose.Status)
}

// statesRule reports whether a user's statement is meant to hold beyond the task at hand.
func statesRule(s *prose.Statement) bool {
	if s.Cues.Has(prose.Transient) || s.Opening.Has(prose.Condition) || s.Cues.Has(prose.Request) && s.Cues.Has(prose.Speaker) {
		return false
	}
	return s.Cues.Has(prose.Standing|prose.Prefer) || s.Opening.Has(prose.Absolute) ||
		s.Cues.Has(prose.Habit) && s.Cues.Has(prose.Absolute|prose.Contrast) && !s.Cues.Has(prose.Failure|prose.Revert)
}

// aboutWork reports whether a chat is about software at all, which a web chat often is not.
func (x *extraction) aboutWork() bool {
	return slices.ContainsFunc(x.Statements, func(s prose.Statement) bool {
		return s.Cues.Has(prose.Technical|prose.Standing) || len(s.Names) > 0
	})
}
