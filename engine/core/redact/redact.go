// Package redact removes secrets from text before anything stores or sends it.
//
// Only the secret goes: the sentence around it stays readable. Every finder is
// one pass of hand-written code, because all prose comes through here and
// regular expressions would cost more than the rest of a digest.
package redact

import (
	"slices"
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/transcript"
)

// Placeholder stands where a secret was.
const Placeholder = "[redacted]"

// Text returns s without its secrets.
func Text(s string) string {
	together([]*string{&s})
	return s
}

// Chat removes the secrets from a chat in place, and returns how many places it
// changed. A secret found once also goes wherever else the chat repeats it.
func Chat(c *transcript.Chat) (found int) {
	texts := make([]*string, 0, 2*len(c.Messages)+2)
	texts = append(texts, &c.Title, &c.Dir)
	for i := range c.Messages {
		m := &c.Messages[i]
		texts = append(texts, &m.Text, &m.Branch)
		if m.Edit != nil {
			texts = appendEach(append(texts, &m.Edit.File), m.Edit.Names)
		}
	}
	return together(texts)
}

// Memory removes the secrets from a memory in place, and returns how many
// places it changed. Ids are left alone, since other records refer to them.
func Memory(m *memory.Memory) (found int) {
	texts := []*string{&m.Text, &m.Reason, &m.Action, &m.Context, &m.Question, &m.Branch, &m.Author}
	texts = appendEach(texts, m.Evidence)
	for i := range m.Anchors {
		texts = append(texts, &m.Anchors[i].File, &m.Anchors[i].Symbol)
	}
	fields := stringFields("", m.Fields, nil)
	for i := range fields {
		texts = append(texts, &fields[i].line)
	}
	found = together(texts)
	for _, f := range fields {
		if f.line != f.label+f.value {
			f.store(strings.TrimPrefix(f.line, f.label))
		}
	}
	return found
}

// field is a string in a memory's front matter. It is read as the line
// "name: value", since the name may be all that marks the value as a secret.
type field struct {
	label, value, line string
	store              func(any)
}

func stringFields(name string, value any, store func(any)) (fields []field) {
	switch value := value.(type) {
	case string:
		label := Text(name) + ": "
		return []field{{label, value, label + value, store}}
	case []any:
		for i := range value {
			fields = append(fields, stringFields(name, value[i], func(v any) { value[i] = v })...)
		}
	case map[string]any:
		for key := range value {
			fields = append(fields, stringFields(key, value[key], func(v any) { value[key] = v })...)
		}
	}
	return fields
}

func appendEach(texts []*string, list []string) []*string {
	for i := range list {
		texts = append(texts, &list[i])
	}
	return texts
}

// maxPasses bounds the work on text that is built to reveal one secret a pass.
const maxPasses = 8

// together redacts texts that belong to one another. A replacement can change
// how its neighbours read, so changed texts are read again: that is what makes
// a second call find nothing.
func together(texts []*string) (found int) {
	unread := texts
	for range maxPasses {
		var known secrets
		spans := map[*string][]span{}
		for _, text := range unread {
			if hits := find(*text); len(hits) > 0 {
				spans[text] = hits
				known.learn(*text, hits)
			}
		}
		if len(spans) == 0 {
			break
		}
		unread = nil
		for _, text := range texts {
			if hits := append(spans[text], known.find(*text)...); len(hits) > 0 {
				hits = merge(hits)
				*text = replace(*text, hits)
				found += len(hits)
				unread = append(unread, text)
			}
		}
	}
	return found
}

// span is a range of bytes that holds a secret.
type span struct{ start, end int }

// finder gathers the secrets of one text.
type finder struct {
	text  string
	spans []span
}

func find(text string) []span {
	f := finder{text: text}
	f.privateSpans()
	f.privateKeys()
	f.urls()
	f.tokens()
	f.labels()
	f.chineseLabels()
	return f.spans
}

func (f *finder) add(start, end int) {
	if start < end && f.text[start:end] != Placeholder {
		f.spans = append(f.spans, span{start, end})
	}
}

// merge sorts spans and joins those that touch.
func merge(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	merged := spans[:1]
	for _, s := range spans[1:] {
		if last := &merged[len(merged)-1]; s.start <= last.end {
			last.end = max(last.end, s.end)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

func replace(text string, spans []span) string {
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, s := range spans {
		out.WriteString(text[done:s.start])
		out.WriteString(Placeholder)
		done = s.end
	}
	out.WriteString(text[done:])
	return out.String()
}
