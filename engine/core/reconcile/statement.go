package reconcile

import (
	"slices"

	"claude-mem/engine/core/memory"
)

// Statement is a memory as Compare reads it. Its claim is what it says apart
// from its reasons: a decision changes with its claim, whatever reasons were given.
type Statement struct {
	memory *memory.Memory
	tokens []token
	// all holds every term of the text, and known those of the Reason section too.
	all, known set
	// exact holds the names and numbers, which a restatement must repeat.
	exact   set
	claim   set
	reasons set
	// affirmed is the claim without what it denies.
	affirmed set
	// choice and numbers are the values that the claim affirms, and matter is the
	// rest of it: what those values are for.
	choice, numbers, matter set
	// subject is the matter without the remarks that follow the first value.
	subject set
	// aspects are the light words of the subject.
	aspects set
	denials []denial
	// task is what a to-do asks for, and wanted the terms that its doing must repeat.
	task    []token
	wanted  set
	finding bool
	// cues has a bit for each cue in the claim.
	cues uint64
	// gist is the clause that sets a value, read by itself. It is nil if there is none.
	gist       *Statement
	gistClause uint16
	// topic is what the value of the gist is for.
	topic set
}

// denial is something that a claim turns down or says is not so.
type denial struct {
	terms set
	// scope is what the denial is said of: "the queue" in "the queue moved from Redis".
	scope set
	// named is set when a name or a number is denied.
	named bool
	// lack is set for a plain "not", which in a finding describes the fault.
	lack bool
}

// Prepare reads a memory once, for any number of comparisons.
func Prepare(m *memory.Memory) *Statement {
	s := newStatement(m, tokenize(m.Text))
	s.findGist()
	return s
}

func newStatement(m *memory.Memory, tokens []token) *Statement {
	parse(tokens)
	s := &Statement{memory: m, tokens: tokens, finding: isFinding(m)}
	s.all = collect(tokens, func(token) bool { return true })
	s.known = s.all
	if m.Reason != "" {
		s.known = collect(append(tokenize(m.Reason), tokens...), func(token) bool { return true })
	}
	s.exact = collect(tokens, func(t token) bool { return t.class != word })
	s.reasons = collect(tokens, func(t token) bool { return t.inReason })
	claim := s.claimTokens()
	s.claim = collect(claim, func(token) bool { return true })
	s.affirmed = collect(claim, func(t token) bool { return !t.isDenied() })
	s.choice = collect(claim, func(t token) bool { return t.role == chosen && t.cue != light || t.role == stated && t.family != 0 })
	s.numbers = collect(claim, func(t token) bool { return !t.isDenied() && (t.class == number || t.class == unit) })
	s.matter = collect(claim, isMatter)
	s.aspects = collect(withoutRemarks(claim), func(t token) bool { return t.cue == light && t.role == stated })
	s.subject = collect(withoutRemarks(claim), isMatter)
	for _, t := range claim {
		s.cues |= 1 << t.cue
	}
	s.denials = denials(claim)
	if m.Kind == memory.Todo {
		s.task = taskOf(claim)
		s.wanted = collect(s.task, func(t token) bool { return t.cue != light && t.cue != places })
	}
	return s
}

func (s *Statement) claimTokens() []token {
	return slices.DeleteFunc(slices.Clone(s.tokens), func(t token) bool { return t.inReason })
}

// withoutRemarks cuts a claim after the clause of its first value, unless the
// next clause restricts it, as "for admins" does.
func withoutRemarks(claim []token) []token {
	value := slices.IndexFunc(claim, isValue)
	for i := value + 1; value >= 0 && i+1 < len(claim); i++ {
		if hasCue(claim[i:i+1], pause, therefore, stop) && claim[i+1].cue != preposition && slices.ContainsFunc(claim[:i], isMatter) {
			return claim[:i]
		}
	}
	return claim
}

func isMatter(t token) bool {
	return t.role == stated && t.family == 0 && t.cue != light && t.cue != places && (t.class == word || t.class == name)
}

// says reports whether the claim holds any of the cues.
func (s *Statement) says(cues ...cue) bool {
	return slices.ContainsFunc(cues, func(c cue) bool { return s.cues&(1<<c) != 0 })
}

// announcesChange reports whether the claim itself says that things were different before.
func (s *Statement) announcesChange() bool {
	return s.says(change, back, move, replace, drop, formerly)
}

// maxDenials bounds the work on a long text, which is about too much to supersede anything.
const maxDenials = 4

func denials(claim []token) (found []denial) {
	for start := 0; start < len(claim) && len(found) < maxDenials; start++ {
		if !claim[start].isDenied() {
			continue
		}
		first, end := claim[start], start
		for end < len(claim) && claim[end].isDenied() && claim[end].clause == first.clause {
			end++
		}
		run := claim[start:end]
		d := denial{
			lack:  start > 0 && claim[start-1].cue == not,
			terms: collect(run, func(t token) bool { return t.cue != light && t.cue != places }),
			scope: collect(claim, func(t token) bool { return isMatter(t) && t.sentence == first.sentence && t.clause == first.clause }),
			named: slices.ContainsFunc(run, func(t token) bool { return t.class == name || t.class == number }),
		}
		// In "for scripts, use pnpm, not npm" the scope stands in the clauses before.
		if len(d.scope) == 0 {
			d.scope = collect(claim, func(t token) bool { return isMatter(t) && t.sentence == first.sentence && t.clause < first.clause })
		}
		if len(d.terms) > 0 || d.lack {
			found = append(found, d)
		}
		start = end - 1
	}
	return found
}
