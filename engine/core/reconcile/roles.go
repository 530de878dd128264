package reconcile

import "slices"

// role says what a sentence does with a token.
type role uint8

const (
	// stated is the role of the matter that a sentence is about.
	stated role = iota
	// chosen is the role of Y in "use Y" and "from X to Y".
	chosen
	// rejected is the role of X in "from X to Y" and "instead of X".
	rejected
	// negated is the role of what follows "not" or "no longer".
	negated
)

func (t token) isDenied() bool { return t.role == rejected || t.role == negated }

// parse gives each token its sentence, its clause and its role.
func parse(tokens []token) {
	var sentence, clause uint16
	start := 0
	inReason, leadsWithReason, said := false, false, false
	for i := range tokens {
		t := &tokens[i]
		switch t.cue {
		case because:
			if !inReason {
				inReason, leadsWithReason = true, !said
			}
		case pause:
			inReason = inReason && !leadsWithReason
		case stop, therefore:
			inReason = false
		}
		if t.cue == because || t.cue == pause || t.cue == stop || t.cue == therefore {
			assignRoles(tokens[start:i])
			clause, start = clause+1, i
		}
		if t.cue == stop && said {
			sentence, said = sentence+1, false
		}
		said = said || t.class != nothing
		t.sentence, t.clause, t.inReason = sentence, clause, inReason
	}
	assignRoles(tokens[start:])
}

func hasCue(tokens []token, cues ...cue) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return slices.Contains(cues, t.cue) })
}

// maxClause bounds the tokens that are searched for patterns, so that a text
// without punctuation takes linear time.
const maxClause = 80

func assignRoles(clause []token) {
	for part := range slices.Chunk(clause, maxClause) {
		assignChoices(part)
		assignDenials(part)
		assignFinalValue(part)
	}
}

// assignFinalValue takes the end of "branches start from main" or "the queue is
// Kafka" for a choice, if the clause has made no other.
func assignFinalValue(clause []token) {
	start, value := lastPhrase(clause)
	if len(value) == 0 || value[0].class >= number || slices.ContainsFunc(clause, func(t token) bool { return t.role != stated || t.class == number }) {
		return
	}
	if start > 1 && (clause[start-1].cue == from || value[0].class == name && hasCue(clause[start-1:start], to, copula, with)) {
		assign(value, chosen)
	}
}

func assignChoices(clause []token) {
	moves := hasCue(clause, move, back)
	for i, t := range clause {
		before, after := clause[:i], clause[i+1:]
		switch t.cue {
		case use:
			assign(phrase(after), chosen)
		case from:
			if moves {
				assign(phrase(after), rejected)
			}
		case to, copula, back:
			if t.cue == to && hasCue(before, move, back) || i > 0 && (before[i-1].cue == move || before[i-1].cue == back) || t.cue == back {
				assign(phrase(after), chosen)
			}
			// In "把 X 换成 Y" only a name can be the old choice: other words are the matter.
			if i > 1 && before[i-1].cue == move && before[i-2].class == name && len(after) > 0 && after[0].class == name && clause[0].cue == filler ||
				i > 1 && before[i-1].cue == move && before[i-2].class == number && !hasCue(before, from) {
				assign(before[i-2:i-1], rejected)
			}
		case with:
			if hasCue(before, places) {
				assign(phrase(after), chosen)
			}
		case preposition:
			// "Rewrote the API in Rust" chooses too.
			if (hasCue(before, places) || hasCue(before, move) && !hasCue(clause, to, from) && len(after) == 1) && len(after) > 0 && after[0].class == name {
				assign(phrase(after), chosen)
			}
		case replace:
			assignReplacement(before, after)
		case instead:
			if !hasCue(before, use) {
				assignLast(before, chosen)
			}
			assign(phrase(after), rejected)
		}
	}
}

func assignReplacement(before, after []token) {
	if len(after) > 0 && (after[0].cue == with || after[0].cue == copula || after[0].cue == to) {
		assignLast(before, rejected)
		assign(phrase(after[1:]), chosen)
		return
	}
	assign(phrase(after), rejected)
	if i := slices.IndexFunc(after, func(t token) bool { return t.cue == with }); i >= 0 {
		assign(phrase(after[i+1:]), chosen)
	} else {
		assignLast(before, chosen)
	}
}

func assignDenials(clause []token) {
	for i, t := range clause {
		if t.cue != not && t.cue != drop && t.cue != formerly {
			continue
		}
		rest := clause[i+1:]
		if t.cue == drop && i > 0 && clause[i-1].cue == copula {
			assignLast(clause[:i], rejected)
			continue
		}
		for j := 1; j < len(rest) && t.cue != formerly; j++ {
			// "Dropped X in favour of Y" and "不用 X 改用 Y" turn without a comma,
			// and "removed X from Y" does not deny Y.
			// But "不要把 X 换成 Y" and "不要从 X 换成 Y" forbid the move.
			moves := rest[j].cue == move && (t.cue != not || rest[0].cue != filler && !hasCue(rest[:j], from))
			turns := rest[j].cue == use || moves || t.cue == drop && rest[j].cue == from
			if last := rest[j-1]; turns && (last.class == name || t.cue == drop && last.class == word && last.cue == content) {
				rest = rest[:j]
			}
		}
		assign(rest, negated)
	}
}

func assign(tokens []token, r role) {
	for i := range tokens {
		if !tokens[i].isDenied() {
			tokens[i].role = r
		}
	}
}

// maxPhrase is the most words that name one thing.
const maxPhrase = 3

// phrase returns the tokens at the start that name one thing.
func phrase(tokens []token) []token {
	for len(tokens) > 0 && (tokens[0].cue == filler || tokens[0].cue == use) {
		tokens = tokens[1:]
	}
	length := 0.0
	for i, t := range tokens {
		// A name or a number is complete without the words after it.
		complete := i > 0 && tokens[i-1].class != word && t.class == word
		if length += t.term.words(); t.class == nothing || complete || length > maxPhrase {
			return tokens[:i]
		}
	}
	return tokens
}

func assignLast(tokens []token, r role) {
	_, last := lastPhrase(tokens)
	assign(last, r)
}

// lastPhrase returns the last tokens that name one thing, and where they start.
func lastPhrase(tokens []token) (int, []token) {
	end := len(tokens)
	for end > 0 && tokens[end-1].class == nothing {
		end--
	}
	start := end
	for start > 0 && end-start < maxPhrase && tokens[start-1].class == tokens[end-1].class {
		start--
	}
	return start, tokens[start:end]
}
