package extract

import (
	"slices"
	"strings"
	"unicode"

	"claude-mem/engine/core/extract/model"
	"claude-mem/engine/core/extract/prose"
)

// ruling is what a rule says of a statement. Rules overrule the model where people expect certainty.
type ruling uint8

const (
	// rejected marks musing, and what was withdrawn, passed over or only echoed.
	rejected ruling = iota + 1
	// declared marks what is plainly said to last.
	declared
	// chosen marks the option that the user picked.
	chosen
)

// declaredOdds is the least probability that a declared statement is given.
const declaredOdds = 0.85

func (x *extraction) reject(i int) {
	x.rulings[i], x.verdicts[i] = rejected, model.Verdict{model.Trap: 1}
}

func (x *extraction) declare(i int) {
	odds := max(declaredOdds, x.worth(i))
	x.rulings[i], x.verdicts[i] = declared, model.Verdict{model.Fact: odds, model.Keep: odds}
}

func (x *extraction) declared(i int) bool { return x.rulings[i] >= declared }

// The numbers of statements up to which a message, and a chat, are brief.
const briefPassage, briefChat = 6, 40

// applyRules keeps what is plainly declared, and drops musing and overturned diagnoses.
func (x *extraction) applyRules() {
	for i := range x.Statements {
		switch {
		case x.muses(i) || (x.Promising(i) || x.brief()) && x.Overturned(i):
			x.reject(i)
		case x.declares(i):
			x.declare(i)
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
	if s.Asks() || s.Introduces() || s.Form != prose.Paragraph && !s.Listed() || len(x.Terms(i)) == 0 ||
		s.Cues.Has(prose.Muse|prose.Hedge|prose.Offer) || s.Opening.Has(prose.Option) || s.Cues.Has(prose.Pointer) && len(s.Words) <= briefPassage {
		return false
	}
	switch {
	case p.Channel == prose.Typed && statesRule(s):
		return true
	case len(x.Terms(i)) < 2, s.Opening.Has(prose.Narrate):
		return false
	case s.Opening.Has(prose.Decide) && p.End-p.Start <= briefPassage && (s.Cues.Has(arguing) || len(s.Names) > 0):
		return true
	case !x.brief(), s.Cues.Has(prose.Recommend|prose.Transient) && !s.Cues.Has(prose.Todo):
		return false
	case p.Channel == prose.Typed:
		return x.informs(i)
	}
	return !x.advises(i) && (p.Channel != prose.Aside || s.Cues.Has(prose.RootCause)) && x.announces(i) || s.Cues.Has(prose.Decide)
}

// brief reports whether the chat is too short for recurrence to say anything.
// Such a chat has little else in it, so plain wording is taken at its word.
func (x *extraction) brief() bool { return len(x.Statements) <= briefChat }

// advises reports whether statement i is in a web chat, where most of what is said is general
// advice or about a throwaway piece of code, and is no root cause that the user confirmed.
func (x *extraction) advises(i int) bool {
	s, next := &x.Statements[i], &x.Turns[x.Of(i).Turn+1]
	explains := s.Cues.Has(prose.RootCause) || s.Cues.Has(prose.Cause) && len(s.Names) > 0 && !s.Cues.Has(prose.Listener|prose.Need)
	return x.Web && (!explains || !next.Opening.Has(prose.Agree) || next.Asked.Has(prose.Pushback))
}

// arguing are the cues of a statement that gives a reason for a choice.
const arguing = prose.Cause | prose.Purpose | prose.Contrast

// announces reports whether statement i says that something was decided, changed for a reason, found out or left open.
func (x *extraction) announces(i int) bool {
	s := &x.Statements[i]
	if s.Cues.Has(prose.Decide) || s.Opening.Has(prose.Risk|prose.Todo) {
		return true
	}
	if s.Cues.Has(prose.Status|prose.Chore) && !s.Cues.Has(arguing) {
		return false
	}
	// A slip that the model made and mended is of no use later, and nor is a lesson in general terms.
	if s.Cues.Has(prose.Speaker) && s.Cues.Has(prose.Failure) || s.Cues.Has(prose.Listener|prose.Request) && !s.Cues.Has(prose.RootCause) {
		return false
	}
	specific := s.Numbers+len(s.Names) > 0
	// "Leave it for next week" does not say what is left.
	if s.Cues.Has(prose.Todo) && !s.Opening.Has(prose.Agree|prose.Errand) || s.Cues.Has(prose.RootCause) && len(x.Terms(i)) > 3 || s.Cues.Has(prose.Moved) && s.Numbers > 0 {
		return true
	}
	return s.Cues.Has(arguing) && len(x.Terms(i)) > 3 &&
		(specific || s.Cues.Has(prose.Moved|prose.Failure) || !s.Cues.Has(prose.Speaker|prose.Need) && !x.Turns[x.Of(i).Turn].Asked.Has(prose.Request))
}

// informs reports whether the user's statement i tells the model how things are, and is no errand.
func (x *extraction) informs(i int) bool {
	s := &x.Statements[i]
	binding := s.Cues.Has(prose.Oblige | prose.Contrast | prose.Rule)
	switch {
	case s.Cues.Has(prose.Pushback), s.Opening.Has(prose.Errand|prose.Request) && !binding, s.Opening.Has(prose.Request) && s.Cues.Has(prose.Need):
		return false
	case s.Cues.Has(prose.Speaker) && !s.Cues.Has(prose.Decide|prose.Moved):
		return false
	case x.announces(i):
		return true
	case s.Cues.Has(prose.Now) && s.Numbers > 0 && len(x.Terms(i)) >= 3 && !s.Cues.Has(prose.Failure|prose.Status|prose.Listener):
		return true
	case s.Cues.Has(prose.Moved):
		// A change in few words that names nothing in Latin letters, such as 改成红色, is a small one.
		return strings.ContainsFunc(s.Text, unicode.IsLower) || len(x.Terms(i)) > 2*briefPassage
	case s.Cues.Has(arguing|prose.Oblige) && !s.Cues.Has(prose.Failure|prose.Listener|prose.Request),
		s.Cues.Has(prose.Oblige) && !s.Cues.Has(prose.Failure|prose.Listener|prose.Transient|prose.Need):
		return true
	}
	return len(x.Terms(i)) >= 3 && x.onlyNoted(i)
}

// onlyNoted reports whether the model did nothing about the user's statement i but take note of it.
func (x *extraction) onlyNoted(i int) bool {
	next := x.Statements[i].Passage + 1
	if next == len(x.Passages) {
		return false
	}
	reply := &x.Passages[next]
	return reply.Channel == prose.Answer && x.Turns[reply.Turn].Edits == 0 && x.Statements[reply.Start].Opening.Has(prose.Acknowledge) &&
		!reply.Cues.Has(prose.Narrate|prose.Status)
}

// statesRule reports whether a user's statement is meant to hold beyond the task at hand.
func statesRule(s *prose.Statement) bool {
	if s.Cues.Has(prose.Transient) || s.Opening.Has(prose.Condition) || s.Cues.Has(prose.Request|prose.Before) && s.Cues.Has(prose.Speaker) && !s.Opening.Has(prose.Standing|prose.Absolute) {
		return false
	}
	forbids := s.Opening.Has(prose.Rule|prose.Request|prose.Connective) && s.Cues.Has(prose.Rule) && s.Cues.Has(prose.Negation)
	return s.Cues.Has(prose.Standing|prose.Prefer) || s.Opening.Has(prose.Absolute) ||
		s.Cues.Has(prose.Habit) && (s.Cues.Has(prose.Absolute|prose.Contrast) || forbids) && !s.Cues.Has(prose.Failure|prose.Revert)
}

// aboutWork reports whether a chat is about software at all, which a web chat often is not.
func (x *extraction) aboutWork() bool {
	return slices.ContainsFunc(x.Statements, func(s prose.Statement) bool {
		return s.Cues.Has(prose.Technical|prose.Standing) || len(s.Names) > 0
	})
}
