package rank

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/text"
)

const (
	// queryBytes and maxConcepts bound the work for a pasted page of text.
	queryBytes  = 2000
	maxConcepts = 48
)

// query is what a user asked for, taken apart.
type query struct {
	concepts []concept
	// variants gives, for a term, the concepts that it stands for.
	variants map[string][]variant
	// spans are the times that the query may mean, likeliest first.
	spans []span
	// kind is set by a prefix such as "decision-", or by asking for a whole kind.
	kind memory.Kind
	// asksWhy is set for a question that a reason would answer.
	asksWhy bool
	// pairs are the concepts that stand next to each other in the query.
	pairs [][2]int
	// mass is the weight of all concepts together, once they are weighed.
	mass float64
	// rarest is the weight of a term that just one document holds.
	rarest float64
}

// concept is one term of a query, with the other terms that may stand for it.
type concept struct {
	term  string
	shape text.Shape
	// emphasis is below 1 for a term that says little by itself.
	emphasis float64
	others   []string
	// weight is emphasis times rarity. It is set once a source has been asked.
	weight float64
	// absent is set when the source does not hold the term as it was typed.
	absent bool
}

type variant struct {
	concept  int
	strength float64
}

// parse reads a query. Memories have kinds and chats do not, so only a search
// of memories passes kinds as true.
func parse(s string, now time.Time, kinds bool) *query {
	q := &query{variants: map[string][]variant{}}
	s = strings.TrimSpace(s[:runeStart(s, queryBytes)])
	if kinds {
		q.kind, s, _ = memory.CutKind(s)
	}
	q.spans, s = cutDates(s, now)
	if kind, topic, found := cutListing(s, len(q.spans) > 0); kinds && found && q.kind == "" {
		q.kind, s = kind, topic
	}
	q.asksWhy = containsAny(strings.ToLower(s), whyPhrases)
	q.addTerms(s)
	if (q.kind != "" || len(q.spans) > 0) && !slices.ContainsFunc(q.concepts, func(c concept) bool { return c.emphasis == 1 }) {
		// In "what happened last week", the date is all that there is to search for.
		return &query{kind: q.kind, spans: q.spans}
	}
	q.addRelated()
	return q
}

func (q *query) addTerms(s string) {
	filler := text.Terms(fillerWords)
	last, lastFiller := -1, false
	text.Scan(s, func(t text.Token) {
		at := slices.IndexFunc(q.concepts, func(c concept) bool { return c.term == string(t.Term) })
		if t.Shape == text.Compound || t.Shape == text.Character && lastFiller {
			lastFiller = false
			return
		}
		if at < 0 {
			if len(q.concepts) == maxConcepts {
				return
			}
			c := concept{term: string(t.Term), shape: t.Shape, emphasis: 1}
			switch {
			case t.Shape == text.Character:
				c.emphasis = characterEmphasis
			case slices.Contains(filler, c.term):
				c.emphasis = fillerEmphasis
				lastFiller = t.Shape == text.Bigram
			}
			at = len(q.concepts)
			q.concepts = append(q.concepts, c)
			q.variants[c.term] = []variant{{at, 1}}
		}
		if t.Shape == text.Word || t.Shape == text.Bigram {
			if last >= 0 && last != at {
				q.pairs = append(q.pairs, [2]int{last, at})
			}
			last = at
		}
	})
}

// addRelated lets synonyms stand for a concept, and "rollback" for "roll back".
func (q *query) addRelated() {
	relate := func(at int, term string, strength float64) {
		if !slices.ContainsFunc(q.variants[term], func(v variant) bool { return v.concept == at || v.strength == 1 }) {
			q.variants[term] = append(q.variants[term], variant{at, strength})
			q.concepts[at].others = append(q.concepts[at].others, term)
		}
	}
	for line := range strings.Lines(synonyms) {
		// Most lines are passed over without being stemmed, as a stem starts as its word does.
		if !slices.ContainsFunc(q.concepts, func(c concept) bool { return strings.Contains(line, c.term[:max(len(c.term)-2, min(len(c.term), 2))]) }) {
			continue
		}
		group := text.Terms(line)
		for at, c := range q.concepts {
			if c.shape != text.Character && slices.Contains(group, c.term) {
				for _, term := range group {
					relate(at, term, synonymStrength)
				}
			}
		}
	}
	for _, pair := range q.pairs[:min(len(q.pairs), 8)] {
		if a, b := q.concepts[pair[0]].term, q.concepts[pair[1]].term; a[0] < utf8.RuneSelf && b[0] < utf8.RuneSelf {
			for _, joined := range text.Terms(a + b) {
				if len(joined) > len(a) && joined != b {
					relate(pair[0], joined, formStrength)
					relate(pair[1], joined, formStrength)
				}
			}
		}
	}
}

// cutListing recognises a request for a whole kind, such as "what is still
// open", and returns what is left of it as the topic.
func cutListing(s string, dated bool) (kind memory.Kind, topic string, found bool) {
	lower := strings.ToLower(strings.TrimRight(s, "?？.。 "))
	for phrase := range strings.SplitSeq(openWorkPhrases, "|") {
		before, after, found := strings.Cut(lower, phrase)
		// "Why is the socket still open" asks about a socket, not for a list.
		if found && !hasTopic(before) && (after == "" || !isLetter(after[0])) {
			return memory.Todo, after, true
		}
	}
	if !dated {
		return "", s, false
	}
	terms := text.Terms(s)
	named, _ := memory.ParseKind(strings.Join(terms, ""))
	for _, kind := range memory.Kinds() {
		if slices.Equal(terms, text.Terms(string(kind))) || len(terms) == 1 && kind == named {
			return kind, "", true
		}
	}
	return "", s, false
}

func hasTopic(s string) bool {
	filler := text.Terms(fillerWords + " show list task item work issue 还有 有 还 任务 工作 事情 事")
	return slices.ContainsFunc(text.Terms(s), func(term string) bool { return !slices.Contains(filler, term) })
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// containsAny reports whether s holds one of the phrases, which are joined by bars.
func containsAny(s, phrases string) bool {
	for phrase := range strings.SplitSeq(phrases, "|") {
		if strings.Contains(s, phrase) {
			return true
		}
	}
	return false
}
