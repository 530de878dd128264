package rank

import (
	"math"
	"slices"
	"strings"

	"claude-mem/engine/core/text"
)

// Relevant returns the memories that clearly bear on a prompt, the best first.
// Nobody asked for them, so it would rather miss one than bring a stray one.
func Relevant(src Source, prompt string, o Options) ([]Result, error) {
	if strings.HasPrefix(prompt, "/") && !strings.Contains(strings.Fields(prompt)[0][1:], "/") {
		// What follows a slash command is mostly its template.
		return []Result{}, nil
	}
	prompt = withoutAddresses(prompt[:runeStart(prompt, queryBytes)])
	q := parse(prompt, o.Now, false)
	// A date in a prompt is seldom a wish to hear what was said then.
	q.spans = nil
	routine := text.Terms(routineWords)
	topics := 0
	for i := range q.concepts {
		c := &q.concepts[i]
		if slices.Contains(routine, c.term) || c.term[0] <= '9' || len(c.term) == 1 {
			c.emphasis = min(c.emphasis, routineEmphasis)
		}
		if c.emphasis == 1 {
			topics++
		}
	}
	if topics < 2 {
		return []Result{}, nil
	}
	results, err := q.search(src, o)
	best, needed, near := 0.0, orderBearing, orderCloseness
	for _, r := range results {
		best = max(best, r.Score)
	}
	if standsAlone(prompt) {
		needed, near = questionBearing, 0
	}
	results = slices.DeleteFunc(results, func(r Result) bool {
		return r.Score < runnerUpShare*best || q.bearing(r.reading) < needed || r.reading.closeness < near
	})
	return Merge(results, o), err
}

// withoutAddresses drops URLs, and the folders of absolute paths: their words say where, not what.
func withoutAddresses(prompt string) string {
	words := strings.Fields(prompt)
	for i, word := range words {
		switch bare := strings.TrimLeft(word, "`'\"(@"); {
		case strings.Contains(word, "://") || strings.Contains(word, ".com/"):
			words[i] = ""
		case strings.HasPrefix(bare, "/") || strings.HasPrefix(bare, "~/") || strings.Contains(bare, `:\`):
			words[i] = word[strings.LastIndexAny(word, `/\`)+1:]
		}
	}
	return strings.Join(words, " ")
}

// standsAlone reports whether a prompt is one question that needs nothing said before it.
// Such a prompt asks for knowledge, which is what a memory is.
func standsAlone(prompt string) bool {
	s := " " + strings.ToLower(strings.TrimRight(prompt, "?？ ")) + " "
	first, _, _ := strings.Cut(strings.TrimSpace(s), " ")
	first, _, _ = strings.Cut(first, "'")
	asks := slices.Contains(strings.Fields(questionOpenings), first) || containsAny(s, chineseQuestionWords)
	return asks && !containsAny(s, pointingPhrases)
}

// bearing is how many rare words a memory shares with the prompt, times how
// much of the prompt and of the statement those words are.
func (q *query) bearing(r reading) float64 {
	if q.wordsHeld(r.held) < 2 {
		return 0
	}
	var rareWords float64
	for i, c := range q.concepts {
		if c.emphasis == 1 {
			rareWords += c.weight / q.rarest * (r.stated[i] + (r.held[i]-r.stated[i])*asideStrength)
		}
	}
	// A short prompt is never much of a statement, so it is enough that its rare words are most of it.
	stated := q.share(r.stated)
	if stated > 0.5 && rareWords >= shortPromptWords {
		return rareWords * max(stated, math.Sqrt(stated*r.similarity))
	}
	return rareWords * math.Sqrt(stated*r.similarity)
}
