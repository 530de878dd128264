package reconcile

import "slices"

// People give their reasons without saying "because": "customers saw stale
// prices, so I cut the TTL to 60 seconds". The gist of a short statement is the
// one clause that sets a value, and the other clauses are its asides.

const (
	// maxGistTokens leaves out long statements, which are about more than one thing.
	maxGistTokens = 70
	// maxAside is the most words that a superseded memory may say beside its gist and its reasons.
	maxAside = 6
)

// clauses cuts parsed tokens into clauses, each starting with the token that opened it.
func clauses(tokens []token) (all [][]token) {
	for start, end := 0, 0; start < len(tokens); start = end {
		for end < len(tokens) && tokens[end].clause == tokens[start].clause {
			end++
		}
		all = append(all, tokens[start:end])
	}
	return all
}

func isValue(t token) bool { return !t.isDenied() && (t.class == number || t.role == chosen) }

// findGist takes the clause that changes a value, or else the first that sets one.
func (s *Statement) findGist() {
	if len(s.tokens) > maxGistTokens {
		return
	}
	var best []token
	bestRank, said := 0, 0
	for _, clause := range clauses(s.tokens) {
		if slices.ContainsFunc(clause, func(t token) bool { return t.class != nothing }) {
			said++
		}
		if !slices.ContainsFunc(clause, isValue) || !slices.ContainsFunc(clause, isMatter) {
			continue
		}
		if rank := gistRank(clause); rank > bestRank {
			best, bestRank = clause, rank
		}
	}
	switch {
	case best == nil, s.finding && !slices.ContainsFunc(best, func(t token) bool { return t.class == number }):
		return
	case said == 1 && !s.finding && occasion(best) == 0:
		s.gist = s
	default:
		s.gistClause = best[0].clause
		if hasCue(best[:1], because, pause, stop, therefore) {
			best = best[1:]
		}
		s.gist = newStatement(s.memory, slices.Clone(best[occasion(best):]))
		// A limit for what fails is worded like a finding, and changes like any other.
		s.gist.finding = false
		s.gist.cues |= s.cues & (1 << change)
	}
	if s.topic = s.gist.subject; len(s.gist.numbers) > 0 {
		s.topic = s.gist.affirmedMatter()
	}
}

func gistRank(clause []token) (rank int) {
	if !clause[0].inReason {
		rank++
	}
	if hasCue(clause, change, move, replace, back) {
		rank += 2
		if slices.ContainsFunc(clause, func(t token) bool { return isValue(t) && t.class != word }) {
			rank += 2
		}
	}
	return rank
}

// occasion counts the tokens of an opening such as "after the audit" in "after the audit we switched to ...".
func occasion(clause []token) int {
	verb := slices.IndexFunc(clause, func(t token) bool { return t.cue == move || t.cue == replace })
	if verb < 0 || verb > maxPhrase+1 || clause[0].term != newTerm("after") {
		return 0
	}
	return verb
}

// asides returns the clauses other than the gist.
func (s *Statement) asides() [][]token {
	if s.gist == s {
		return nil
	}
	return slices.DeleteFunc(clauses(s.tokens), func(clause []token) bool { return clause[0].clause == s.gistClause })
}

// changesGist handles another value for the very same subject, whatever is said around it.
func changesGist(older, newer *Statement) float64 {
	was, is := older.gist, newer.gist
	if was == nil || is == nil || was == older && is == newer || !slices.Equal(older.topic, newer.topic) {
		return 0
	}
	namesOld := len(was.choice) > 0 && was.choice.within(newer.all)
	namesOld = namesOld && len(was.numbers) == 0 || was.numbers.beyond(is.numbers) > 0 && was.numbers.without(is.numbers).within(newer.all)
	if !namesOld && (!is.announcesChange() || newer.topic.words() < 2 && was.choice.shared(was.exact)+newer.topic.shared(newer.exact) == 0) || is.says(hedge, todo, not) ||
		!was.aspects.within(is.all) && !is.aspects.within(was.all) || older.restricts(newer, false) || newer.restricts(older, namesOld) {
		return 0
	}
	if older.saysMore(newer) {
		return 0
	}
	sureness := max(givesUp(was, is), changesNumber(was, is), changesChoice(was, is))
	if !namesOld {
		return min(sureness, vague)
	}
	return sureness
}

// saysMore reports whether the asides lay down something that would be hidden with the memory.
func (s *Statement) saysMore(newer *Statement) bool {
	aside := slices.DeleteFunc(slices.Concat(s.asides()...), func(t token) bool { return t.inReason })
	return hasCue(aside, use, places, not, and, did) || collect(aside, isMatter).beyond(newer.known) > maxAside
}

// suspects returns the first two terms of a short statement that stand where a choice does:
// after "use", "with" or "in", or at the start of a clause that speaks against it.
func (s *Statement) suspects() (terms []term) {
	if len(s.tokens) > maxGistTokens/2 {
		return nil
	}
	blames := s.gist != nil && s.gist.announcesChange()
	for i, t := range s.tokens {
		if t.class != name && (t.class != word || t.cue != content || t.term.words() < 1) || len(terms) == 2 {
			continue
		}
		opens := i == 0 || s.tokens[i-1].class == nothing && (i == 1 || s.tokens[i-2].clause != t.clause)
		if blames && t.clause != s.gistClause && (t.class == name || opens) || !blames && !t.inReason && s.isOldValue(i) {
			terms = append(terms, t.term)
		}
	}
	return terms
}

func (s *Statement) isOldValue(i int) bool {
	t := s.tokens[i]
	if t.isDenied() || i == 0 {
		return false
	}
	before := s.tokens[i-1].cue
	return t.role == chosen || before == with || t.class == name && (before == preposition || before == copula || before == to)
}

// blamesOld handles a newer statement that changes to something and says, apart
// from that, what was wrong with the older one's choice. Naming both the matter
// and the old choice, it may word the matter with another verb.
func blamesOld(older, newer *Statement) float64 {
	is := newer.gist
	if is == nil || is == newer || older.finding || len(older.tokens) > maxGistTokens/2 || !is.announcesChange() || len(is.numbers) > 0 ||
		len(is.choice) == 0 || is.choice.shared(older.all) > 0 || is.says(hedge, todo, not, also, allows) || len(older.denials) > 0 {
		return 0
	}
	i := slices.IndexFunc(older.suspects(), func(t term) bool { return newer.all.has(t) && !is.all.has(t) })
	if i < 0 {
		return 0
	}
	old := set{older.suspects()[i]}
	matter := older.matter
	if older.gist != nil {
		matter = older.gist.matter
	}
	if matter.shared(is.subject) == 0 || !is.subject.within(older.known) || matter.without(old).beyond(newer.known) > 1 ||
		older.gist != nil && (older.saysMore(newer) || older.restricts(newer, false)) || newer.restricts(older, true) {
		return 0
	}
	return sure
}

// restricts reports whether an aside may narrow the gist to something that other
// does not speak of, as in "for admins, ..." or "staging is slow, so ...", or take it back.
// An aside that speaks of the old value is free to name what was wrong with it.
func (s *Statement) restricts(other *Statement, namesOld bool) bool {
	for _, clause := range s.asides() {
		follows := clause[0].clause > s.gistClause
		if follows && clause[0].inReason {
			continue
		}
		if follows && (hasCue(clause, back) || hasCue(clause, not) && hasCue(clause, move, replace)) {
			return true
		}
		isNews := func(t token) bool { return t.class != nothing && !other.known.has(t.term) && !s.gist.all.has(t.term) }
		if !slices.ContainsFunc(clause, isNews) {
			continue
		}
		opening := slices.IndexFunc(clause, func(t token) bool { return t.class != nothing })
		heading := !follows && collect(clause, isMatter).words() <= 2 && !slices.ContainsFunc(clause[opening:], func(t token) bool { return t.class == nothing })
		if heading && !namesOld || hasCue(clause[:opening], preposition, with) || slices.ContainsFunc(clause, func(t token) bool {
			return isNews(t) && (t.class == name && !follows && !namesOld || t.scope && (!follows || s.announcesChange()))
		}) {
			return true
		}
	}
	return false
}

// dropEcho blanks an opening such as "I have told you before," which only says that the rest is not new.
func dropEcho(tokens []token) {
	end := slices.IndexFunc(tokens, func(t token) bool { return t.cue == pause || t.cue == therefore || t.cue == stop })
	if end < 0 || end+1 == len(tokens) {
		return
	}
	opening := tokens[:end]
	says := slices.ContainsFunc(opening, func(t token) bool { return t.class > word || t.scope }) || hasCue(opening, use, not, drop, move, replace, copula)
	if hasCue(opening, echo) && !says && collect(opening, func(token) bool { return true }).words() <= maxPhrase || end == 1 && opening[0].cue == back {
		for i := range opening {
			opening[i] = token{cue: filler}
		}
	}
}
