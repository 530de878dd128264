package collection

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"claude-mem/engine/core/brief"
	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/rank"
)

const (
	// searchTop is how many results a search has, like --top.
	searchTop = 50
	// maxLinks bounds the sources and restatements on a card, for a fact stated a thousand times.
	maxLinks = 20
)

// Query chooses cards. Its zero value chooses all, the newest first.
type Query struct {
	Text    string      `json:"text"`
	Kind    memory.Kind `json:"kind"`
	Project string      `json:"project"`
	Chat    string      `json:"chat"`
	// Since and Until are the first and the last day, as YYYY-MM-DD in the zone of Now.
	Since string `json:"since"`
	Until string `json:"until"`
	// Now is what "last week" and recency are reckoned from, in the user's zone.
	Now time.Time `json:"now"`
}

// Check reports a kind or a day that no card could have.
func (q Query) Check() error {
	for _, day := range []string{q.Since, q.Until} {
		if _, err := time.Parse(time.DateOnly, day); err != nil && day != "" {
			return fmt.Errorf("%q is no day: write it as YYYY-MM-DD", day)
		}
	}
	if q.Kind != "" && !slices.Contains(memory.Kinds(), q.Kind) {
		return fmt.Errorf("%q is no kind: use one of %v", q.Kind, memory.Kinds())
	}
	return nil
}

// Card is a current memory, which stands for its restatements and for what it replaced.
type Card struct {
	memory.Memory
	// Stated counts the messages that stated it, of which Sources may list only the first.
	Stated  int  `json:"stated"`
	Dropped bool `json:"dropped"`
}

// Page is a part of the cards that a query chooses.
type Page struct {
	Cards []Card `json:"cards"`
	Total int    `json:"total"`
	// Literal is set if the ranker found nothing, and the cards merely hold the text.
	Literal bool `json:"literal"`
	// Kinds counts the cards as if no kind were asked for, and Days as if no period were.
	Kinds map[memory.Kind]int `json:"kinds"`
	Days  map[string]int      `json:"days"`
}

// Search returns at most limit cards from an offset on. A limit of 0 means all.
func (c *Collection) Search(q Query, offset, limit int) Page {
	p := Page{Cards: []Card{}, Kinds: map[memory.Kind]int{}, Days: map[string]int{}}
	anyKind := q
	anyKind.Kind = ""
	matches, literal := c.match(anyKind)
	for _, m := range matches {
		if q.during(m) {
			p.Kinds[m.Kind]++
		}
	}
	if q.Kind != "" {
		matches, literal = c.match(q)
	}
	dropped := c.droppedCards()
	for _, m := range matches {
		if p.Days[brief.Day(m.Time, q.Now)]++; !q.during(m) {
			continue
		}
		if p.Total++; p.Total > offset && (limit == 0 || len(p.Cards) < limit) {
			p.Cards = append(p.Cards, card(m, dropped[m.ID]))
		}
	}
	p.Literal = literal && p.Total > 0
	return p
}

// Brief words the cards that a query chooses for a model, as recall does.
func (c *Collection) Brief(q Query, tokenBudget int) brief.Briefing {
	matches, _ := c.match(q)
	dropped, projects := c.droppedCards(), map[string]bool{}
	matches = slices.DeleteFunc(matches, func(m *memory.Memory) bool { return dropped[m.ID] || !q.during(m) })
	for _, m := range matches {
		projects[m.Project] = true
	}
	o := brief.Options{Project: strings.Join(slices.Sorted(maps.Keys(projects)), ", "), Now: q.Now, TokenBudget: tokenBudget}
	if strings.TrimSpace(q.Text) != "" || q.Kind != "" {
		return brief.Notes("", matches, o)
	}
	return brief.Project(matches, o)
}

func (q Query) during(m *memory.Memory) bool {
	if q.Since == "" && q.Until == "" {
		return true
	}
	day := brief.Day(m.Time, q.Now)
	return q.Since <= day && day <= cmp.Or(q.Until, day)
}

// match applies all of a query but its period.
func (c *Collection) match(q Query) (matches []*memory.Memory, literal bool) {
	s, text, filter := scope{q.Project, q.Chat}, strings.TrimSpace(q.Text), rank.Filter{Kind: q.Kind}
	if text != "" {
		results, _ := rank.Search(c.index(s), text, rank.Options{Now: q.Now, Top: searchTop, Filter: filter}) // An index in memory cannot fail.
		for _, r := range results {
			matches = append(matches, r.Memory)
		}
		if len(matches) > 0 {
			return matches, false
		}
	}
	// The start of a word means nothing to the ranker, but something to one who is still typing.
	text = strings.ToLower(text)
	matches = slices.DeleteFunc(c.within(s), func(m *memory.Memory) bool {
		return !filter.Admits(m) || text != "" && !strings.Contains(strings.ToLower(m.Text), text)
	})
	slices.SortFunc(matches, memory.NewestFirst)
	return matches, text != ""
}

func (c *Collection) index(s scope) *rank.Index {
	if c.link(); len(c.linked) == 1 && c.linked[s.project] != nil {
		s.project = "" // The only project needs no index of its own.
	}
	if c.indexes[s] == nil {
		// Beside that of everything, only the latest is kept.
		maps.DeleteFunc(c.indexes, func(other scope, _ *rank.Index) bool { return other != scope{} })
		c.indexes[s] = rank.NewIndex(c.within(s))
	}
	return c.indexes[s]
}

func card(m *memory.Memory, dropped bool) Card {
	c := Card{Memory: *m, Stated: len(m.Sources), Dropped: dropped}
	c.Sources, c.Restatements = m.Sources[:min(len(m.Sources), maxLinks)], m.Restatements[:min(len(m.Restatements), maxLinks)]
	c.Path, c.Fields, c.Anchors = pathOf(m), map[string]any{}, append([]memory.Anchor{}, m.Anchors...)
	return c
}
