// Package extract reads a chat as a whole and keeps the statements that will
// still matter months later, each with the code that it is about.
package extract

import (
	"path"
	"strconv"
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/transcript"
)

// DefaultMinScore is the score from which a statement is kept.
const DefaultMinScore = 0.5

// Options steers extraction.
type Options struct {
	// Root is the repository's root as the chat spells it. Anchors are relative to it.
	Root string
	// MinScore, from 0 to 1, trades recall for precision.
	MinScore float64
	// PreserveReasoning keeps the weighing of a choice though it names no code.
	PreserveReasoning bool
}

// Memories returns what is worth keeping from a chat, in the order in which it was said.
func Memories(c *transcript.Chat, o Options) []memory.Memory {
	var found []memory.Memory
	for i, m := range c.Messages {
		if !m.IsProse() || m.Role == transcript.Summary {
			continue
		}
		for place, line := range strings.Split(m.Text, "\n") {
			score := 0.0
			if holds(strings.ToLower(line), "decided", "because", "root cause", "we use", "instead of", "因为", "统一", "决定") {
				score = 0.8
			}
			if score == 0 || score < o.MinScore || len(line) > 600 {
				continue
			}
			found = append(found, memory.Memory{
				ID: memory.NewID(m.ID, strconv.Itoa(place)), Kind: Classify(line), Status: memory.Active,
				Text: strings.Trim(line, "-* \r"), Anchors: anchors(c.Messages[:i], line, o.Root),
				Sources: []memory.Source{{Chat: c.ID, Message: m.ID, Time: m.Time, Role: string(m.Role)}},
				Time:    m.Time, Branch: m.Branch, Origin: memory.FromDigest, Confidence: score,
			})
		}
	}
	return found
}

func anchors(before []transcript.Message, text, root string) []memory.Anchor {
	files, symbols := Names(text)
	var last memory.Anchor
	for _, m := range before {
		if m.Edit == nil {
			continue
		}
		if file, inside := strings.CutPrefix(m.Edit.File, root+"/"); inside && root != "" {
			last = memory.Anchor{File: file, Fingerprint: m.Edit.Fingerprint}
		}
	}
	if len(files) > 0 && path.Base(files[0]) != path.Base(last.File) {
		last = memory.Anchor{File: files[0]}
	}
	if len(symbols) > 0 {
		last.Symbol = symbols[0]
	}
	if last == (memory.Anchor{}) {
		return nil
	}
	return []memory.Anchor{last}
}

func holds(text string, phrases ...string) bool {
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}

// Classify returns the kind of memory that a statement most likely is.
func Classify(text string) memory.Kind {
	switch lower := strings.ToLower(text); {
	case holds(lower, "todo", "still need", "待办"):
		return memory.Todo
	case holds(lower, "root cause", "bug", "failed", "根本原因"):
		return memory.Pitfall
	case holds(lower, "always", "never", "we use", "统一"):
		return memory.Convention
	}
	return memory.Decision
}

// Names returns the relative files and the symbols that a text names.
func Names(text string) (files, symbols []string) {
	for i, span := range strings.Split(text, "`") {
		span = strings.TrimSuffix(span, "()")
		switch {
		case i%2 == 0 || span == "" || strings.ContainsAny(span, " :") || span[0] == '/' || span[0] == '.':
		case path.Ext(span) != "":
			files = append(files, span)
		default:
			symbols = append(symbols, span)
		}
	}
	return files, symbols
}
