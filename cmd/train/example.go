package main

import (
	"strings"
	"unicode"

	"claude-mem/engine/core/extract/prose"
	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/transcript"
)

// example is a labelled chat.
type example struct {
	project, name string
	chat          *prose.Chat
	facts         []fact
	// good holds the text that is a fact or harmless to keep, and trap the text that would mislead.
	good, trap shingles
	// chinese marks a chat of which a twentieth or more is Chinese or Japanese.
	chinese bool
	// written marks a chat of our own.
	written bool
	// truths holds what each statement is.
	truths []truth
}

// fact is something that it would be a real loss to forget.
type fact struct {
	Kind      memory.Kind `json:"kind"`
	Statement string      `json:"statement"`
	Units     []int       `json:"units"`
	Files     []string    `json:"files"`
	Symbols   []string    `json:"symbols"`
	// wordings holds the text of each unit.
	wordings []shingles
}

type truth struct {
	// fact is the fact that the statement carries, if any.
	fact       *fact
	keep, trap bool
}

// label sets what each statement of the chat is, by the text that it shares with the labelled units.
func (e *example) label(c *transcript.Chat, units []string, ok, trap []int) {
	e.chat, e.good, e.trap = prose.Parse(c), shingles{}, shingles{}
	whole := make([]shingles, len(e.facts))
	for i := range e.facts {
		f := &e.facts[i]
		whole[i] = shingles{}
		for _, n := range f.Units {
			f.wordings = append(f.wordings, cut(units[n]))
			whole[i].add(cut(units[n]))
		}
		e.good.add(whole[i])
	}
	for _, n := range ok {
		e.good.add(cut(units[n]))
	}
	for _, n := range trap {
		for shingle := range cut(units[n]) {
			if !e.good[shingle] {
				e.trap[shingle] = true
			}
		}
	}
	for _, s := range e.chat.Statements {
		text := cut(s.Text)
		verdict := e.verdict(text)
		t := truth{keep: verdict == "good", trap: verdict == "trap"}
		for i := range e.facts {
			if t.keep && t.fact == nil && (e.facts[i].heldBy(text) || 5*text.shared(whole[i]) >= 4*len(text)) {
				t.fact = &e.facts[i]
			}
		}
		e.truths = append(e.truths, t)
	}
}

// verdict says whether a text is "good", a "trap" or "noise".
func (e *example) verdict(text shingles) string {
	switch {
	case len(text) > 0 && 10*text.shared(e.trap) >= 3*len(text):
		return "trap"
	case len(text) > 0 && 2*text.shared(e.good) >= len(text):
		return "good"
	}
	return "noise"
}

// heldBy reports whether a text holds one of the fact's units.
func (f *fact) heldBy(text shingles) bool {
	const enough = 20
	for _, unit := range f.wordings {
		if shared := unit.shared(text); len(unit) > 0 && (5*shared >= 3*len(unit) || shared >= enough) {
			return true
		}
	}
	return false
}

// shingles is the set of a text's runs of three tokens, by which texts are matched.
type shingles map[[3]string]bool

func cut(text string) shingles {
	var tokens []string
	text = strings.ToLower(text) + " "
	start := 0
	for i, r := range text {
		if (unicode.IsLetter(r) || unicode.IsNumber(r)) && !isIdeograph(r) {
			continue
		}
		if start < i {
			tokens = append(tokens, text[start:i])
		}
		start = i + len(string(r))
		if isIdeograph(r) {
			tokens = append(tokens, string(r))
		}
	}
	set := shingles{}
	for i := 2; i < len(tokens); i++ {
		set[[3]string(tokens[i-2:i+1])] = true
	}
	return set
}

func isIdeograph(r rune) bool { return r >= 0x3040 && r <= 0x30FF || r >= 0x3400 && r <= 0x9FFF }

func (s shingles) add(other shingles) {
	for shingle := range other {
		s[shingle] = true
	}
}

func (s shingles) shared(other shingles) (count int) {
	for shingle := range s {
		if other[shingle] {
			count++
		}
	}
	return count
}
