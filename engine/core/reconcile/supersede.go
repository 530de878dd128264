package reconcile

import (
	"slices"
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/text"
)

// The Similarity of a Supersedes edge.
const (
	sure = 1.0
	// vague is for "the limit is now 50", which may mean any of several limits.
	// Resolve follows it only when it can mean just one.
	vague = 0.5
)

// maxLost is how many words of its claim a superseded memory may have that the
// newer one does not speak of. More would hide something that may still be true.
const maxLost = 3

// supersedes says how sure it is that newer changes what older says, or 0.
func supersedes(older, newer *Statement) float64 {
	if newer.says(hedge, todo) || older.says(hedge) || older.claim.shared(newer.all) == 0 && !areRivals(older, newer) {
		return 0
	}
	if newer.says(once) && !newer.says(change, move, replace) || newer.says(provided) && !older.says(provided) {
		return 0
	}
	// Within one chat a thing is said many times in many ways, and a change of mind
	// is announced. A pitfall and its fix are both worth keeping.
	if isSameChat(older.memory, newer.memory) && (older.memory.Kind == memory.Pitfall || !newer.announcesChange() && !areRivals(older, newer)) {
		return 0
	}
	// A light word may be left out, but the default size is not the maximum size.
	if !older.aspects.within(newer.all) && !newer.aspects.within(older.all) {
		return 0
	}
	sureness := max(changesGist(older, newer), blamesOld(older, newer))
	if older.matter.beyond(newer.known) <= maxLost+1 {
		sureness = max(sureness, givesUp(older, newer), takesUp(older, newer), changesNumber(older, newer), changesChoice(older, newer))
	}
	if sureness > 0 && newer.staysWith(older) {
		return 0
	}
	return sureness
}

// staysWith reports whether a statement refuses a change, or ends by choosing what other chose.
func (s *Statement) staysWith(other *Statement) bool {
	refuses, lastChosen := false, term(0)
	for _, t := range s.tokens {
		switch {
		case t.cue == not:
			refuses = true
		case t.role == chosen && t.class == name:
			lastChosen = t.term
		case t.role == stated:
			refuses = false
		case refuses && t.role == negated && !t.inReason && (t.cue == move || t.cue == replace || t.cue == drop):
			return true
		}
	}
	return s.says(move, replace) && len(s.numbers) == 0 && len(other.choice) == 1 && other.choice[0] == lastChosen
}

func isSameChat(a, b *memory.Memory) bool {
	return len(a.Sources) > 0 && len(b.Sources) > 0 && a.Sources[0].Chat != "" && a.Sources[0].Chat == b.Sources[0].Chat
}

// isFinding reports whether a memory tells what went wrong. That stays true when
// the code moves on, and two findings alike in wording are two findings. The
// kind alone is too often a guess to go by.
func isFinding(m *memory.Memory) bool {
	if m.Kind != memory.Pitfall {
		return false
	}
	lower := text.Simplify(strings.ToLower(m.Text))
	for sign := range strings.SplitSeq(faultSigns, ",") {
		if strings.Contains(lower, sign) {
			return true
		}
	}
	return false
}

const faultSigns = "fail,crash,bug,broke,error, cause,caused,panic, hang,leak ,flaky,wrong, race,fix,problem,issue,silent,doesn't,does not,didn't,did not," +
	"导致,失败,报错,错误,原因,根因,崩溃,问题,异常,没有"

// givesUp handles a newer statement that denies what the older affirms.
func givesUp(older, newer *Statement) (sureness float64) {
	if older.finding || newer.finding && !newer.announcesChange() || hasChoiceOf(older, newer) {
		return 0
	}
	for _, d := range newer.denials {
		given := d.terms.without(newer.affirmed)
		if len(given) == 0 || d.lack && newer.finding || !older.upholds(d.terms) {
			continue
		}
		// A memory that tells of a change also names what it left behind.
		if (older.says(move, replace) || len(older.denials) > 0) && !given.within(older.choice) && older.numbers.shared(given) == 0 {
			continue
		}
		rest := older.matter.without(d.terms)
		lost, narrower := rest.beyond(newer.known), d.scope.beyond(older.known)
		switch {
		case lost > maxLost:
		case len(d.scope) == 0 && d.terms.words() <= 2:
			if givesUpEverywhere(older, newer, d, lost) {
				sureness = sure
			}
		case narrower == 0 && lost == 0, narrower == 0 && newer.announcesChange() && d.weight() >= lost+2:
			sureness = sure
		case older.choice.shared(given) > 0 && (narrower == 0 && lost <= 2 && len(newer.choice) > 0 || lost == 0 && d.named && newer.announcesChange() && narrower <= 1):
			sureness = max(sureness, vague)
		}
	}
	return sureness
}

// givesUpEverywhere judges a denial that names no scope: "we moved from Jest to
// Vitest" speaks for the whole project, unless it goes on about something else.
func givesUpEverywhere(older, newer *Statement, d denial, lost float64) bool {
	extra := newer.matter.beyond(older.known)
	if extra > maxLost {
		return false
	}
	wasChoice := len(older.choice) > 0 && older.choice.within(d.terms)
	if lost == 0 {
		return wasChoice || d.named || d.terms.words() == 2 && (extra == 0 || newer.says(drop))
	}
	return wasChoice && (newer.says(move, replace, drop, change) || areRivals(older, newer) && lost <= 2)
}

// hasChoiceOf reports whether s affirms what other chooses. "Use X, not Y" then changes nothing.
func hasChoiceOf(s, other *Statement) bool {
	choice := other.choice
	for _, d := range other.denials {
		choice = choice.without(d.terms)
	}
	held := choice.without(choice.without(s.affirmed))
	return len(held) > 0 && (len(held) == len(choice) || held.shared(other.exact) > 0 && held.shared(s.exact)+held.shared(s.choice) > 0)
}

// weight is how much a denial says. A name says much more than a word.
func (d denial) weight() float64 {
	if d.named {
		return d.scope.words() + d.terms.words() + 2
	}
	return d.scope.words() + d.terms.words()
}

// upholds reports whether the claim affirms all of the terms. What stands before
// a "not" is not upheld: "these packages must not be upgraded".
func (s *Statement) upholds(terms set) bool {
	if !terms.within(s.affirmed) {
		return false
	}
	return !slices.ContainsFunc(s.denials, func(d denial) bool {
		return terms.within(d.terms) || d.lack && d.scope.shared(terms) > 0
	})
}

// takesUp handles a newer statement that affirms what the older denies.
func takesUp(older, newer *Statement) float64 {
	if hasChoiceOf(newer, older) || older.finding || newer.finding {
		return 0
	}
	for _, d := range older.denials {
		taken := d.terms.without(older.affirmed)
		if len(taken) == 0 || !newer.upholds(d.terms) || older.matter.beyond(newer.known) > maxLost {
			continue
		}
		extra, unmet := newer.matter.without(d.terms).beyond(older.known), d.scope.beyond(newer.known)
		returns := newer.says(back) && newer.choice.shared(taken) > 0
		if extra == 0 && unmet == 0 || returns && (extra == 0 || unmet == 0 && extra <= 2) || newer.announcesChange() && unmet == 0 && d.terms.words()+d.scope.words() >= max(3, 2*extra) {
			return sure
		}
	}
	return 0
}

// changesNumber handles another number for the same matter.
func changesNumber(older, newer *Statement) float64 {
	if older.numbers.within(newer.numbers) || newer.numbers.within(older.numbers) || older.finding || newer.says(also) || deniesOther(older, newer) ||
		!newer.setsNumbers(older.numbers) ||
		older.dimension() != newer.dimension() && older.dimension() != 0 && newer.dimension() != 0 {
		return 0
	}
	was, is := older.affirmedMatter(), newer.affirmedMatter()
	lost, extra := was.beyond(newer.known), is.beyond(older.known)
	switch {
	case was.shared(is) == 0 || extra > 0 || newer.matter.beyond(older.known) > 2*maxLost || len(older.denials) > 0 && !older.announcesChange():
		return 0
	case slices.Equal(was, is) && (newer.announcesChange() || !newer.finding):
		return sure
	case newer.announcesChange() && max(lost, older.matter.beyond(newer.known)) <= maxLost && is.beyond(was) <= 1:
		return vague
	}
	return 0
}

// setsNumbers reports whether the claim's numbers, apart from those known, are
// values. In "shard 2 lives in Frankfurt" the number only says which shard.
func (s *Statement) setsNumbers(known set) bool {
	changed := false
	for i, t := range s.tokens {
		changed = changed || hasCue(s.tokens[i:i+1], change, move, back, replace) && !s.says(allows)
		if t.class != number || t.inReason || t.isDenied() || known.has(t.term) {
			continue
		}
		if !changed && t.dimension == 0 && t.role != chosen && (i == 0 || !hasCue(s.tokens[i-1:i], copula, to, preposition, light, places)) {
			return false
		}
	}
	return true
}

// deniesOther reports whether newer names what it replaces, and that is not in older.
func deniesOther(older, newer *Statement) bool {
	return slices.ContainsFunc(newer.denials, func(d denial) bool { return !d.terms.within(older.claim) })
}

// affirmedMatter is the matter of a claim whose value is a number, so that its choices are part of it.
func (s *Statement) affirmedMatter() set {
	return collect(withoutRemarks(s.claimTokens()), func(t token) bool {
		return !t.isDenied() && t.cue != light && t.cue != places && (t.class == word || t.class == name)
	})
}

// counting is the dimension of a number of things, such as "10 files".
const counting = 255

// dimension is that of the first number that the claim affirms, or 0 for a bare number.
func (s *Statement) dimension() uint8 {
	i := slices.IndexFunc(s.tokens, func(t token) bool { return t.class == number && !t.inReason && !t.isDenied() })
	switch {
	case i < 0:
		return 0
	case i+1 < len(s.tokens) && s.tokens[i+1].class == word:
		return counting
	}
	return s.tokens[i].dimension
}

// changesChoice handles another choice for the same matter, when the old one goes unmentioned.
func changesChoice(older, newer *Statement) float64 {
	was, is := older.choice.without(newer.affirmed), newer.choice.without(older.affirmed)
	if len(was) == 0 || len(is) == 0 || older.finding || newer.finding || newer.says(also, allows) || was.shared(older.numbers)+is.shared(newer.numbers) > 0 {
		return 0
	}
	if !slices.Equal(older.numbersBeforeChoice(), newer.numbersBeforeChoice()) {
		return 0
	}
	lost, extra := older.subject.beyond(newer.known), newer.subject.beyond(older.known)
	same := older.subject.shared(newer.subject)
	switch {
	case areRivals(older, newer) && (lost == 0 && extra == 0 || newer.announcesChange() && (len(newer.matter) == 0 && lost <= 2 || len(older.matter) == 0 && extra <= 1)):
		return sure
	case same == 0 || extra > 0 || deniesOther(older, newer):
		return 0
	case lost == 0 && (newer.announcesChange() && (same >= 2 || was.words()+is.words() <= 3 && newer.matter.within(older.known)) || older.says(use, places) && newer.says(use, places) && was.within(older.exact) && is.within(newer.exact)):
		return sure
	case newer.announcesChange() && lost <= 1 && same >= 2:
		return vague
	}
	return 0
}

// numbersBeforeChoice say which thing a choice is for, as in "the v2 API uses cursors".
func (s *Statement) numbersBeforeChoice() set {
	end := max(0, slices.IndexFunc(s.tokens, func(t token) bool { return t.role == chosen }))
	return collect(s.tokens[:end], func(t token) bool { return t.class == number && t.role == stated && t.clause == s.tokens[end].clause })
}

// areRivals reports whether the statements choose different tools for one purpose.
func areRivals(a, b *Statement) bool {
	x, y := a.tool(), b.tool()
	return x.family != 0 && x.family == y.family && x.term != y.term
}

// tool returns the first of the rival tools that the claim affirms.
func (s *Statement) tool() token {
	for _, t := range s.tokens {
		if t.family != 0 && !t.inReason && !t.isDenied() {
			return t
		}
	}
	return token{}
}
