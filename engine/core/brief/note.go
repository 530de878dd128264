package brief

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/text"
	"claude-mem/engine/core/transcript"
)

const (
	// leastNoteTokens is what the shortest note takes.
	leastNoteTokens = 12
	// A pasted page must not take a whole briefing, so each part of a note has a limit.
	statementTokens = 250
	detailTokens    = 80
	labelTokens     = 30
	notePlaces      = 2
)

// Note is a memory on one line: its words in quotation marks, then its id, kind,
// date, source and place in the code.
func Note(m *memory.Memory, o Options) string {
	words := Clip(m.Text, statementTokens)
	for _, detail := range [][2]string{{" Why: ", m.Reason}, {" Action: ", m.Action}} {
		if detail[1] != "" && !strings.Contains(m.Text, detail[1]) {
			words += detail[0] + Clip(detail[1], detailTokens)
		}
	}
	facts := []string{"id " + Clip(m.ID, labelTokens), string(m.Kind), Day(m.Time, o.Now), source(m)}
	if m.Status != memory.Active {
		facts = append(facts, string(m.Status))
	}
	for _, a := range m.Anchors[:min(len(m.Anchors), notePlaces)] {
		facts = append(facts, Clip(strings.Trim(a.File+":"+a.Symbol, ":"), labelTokens))
	}
	if len(m.Conflicts) > 0 {
		facts = append(facts, "disputed by "+Clip(m.Conflicts[0].ID, labelTokens))
	}
	if mark := o.Marks[m.ID]; mark != "" {
		facts = append(facts, Clip(mark, detailTokens))
	}
	return Defuse(`- "` + words + `" (` + strings.Join(facts, ", ") + ")\n")
}

// Day spells the date of a time, in the zone of now.
func Day(t, now time.Time) string {
	if t.IsZero() {
		return "undated"
	}
	return t.In(now.Location()).Format(time.DateOnly)
}

func source(m *memory.Memory) string {
	const chatIDTokens = 2
	switch {
	case m.Shared:
		return "shared by " + cmp.Or(Clip(m.Author, labelTokens), "the team")
	case m.Origin == memory.FromClaude:
		return "noted by Claude"
	case m.Origin == memory.FromImport:
		return "imported"
	case m.Origin == memory.FromDigest && len(m.Sources) > 0:
		return "chat " + strings.TrimSuffix(Clip(m.Sources[0].Chat, chatIDTokens), "…")
	}
	return "noted by the user"
}

const closing = "</claude-mem>"

func opening(project string) string {
	if project == "" {
		return transcript.Marker + ">\n"
	}
	return transcript.Marker + ` project="` + strings.NewReplacer(`"`, "'", "<", "‹", ">", "›").Replace(Clip(project, labelTokens)) + "\">\n"
}

// Defuse makes text printable, and unable to open or close our tag or the one in
// which Claude Code passes it on. Any other "<" stays, since it may be code.
func Defuse(s string) string {
	if s = text.Printable(s); !strings.Contains(s, "<") {
		return s
	}
	parts := strings.Split(s, "<")
	var safe strings.Builder
	safe.WriteString(parts[0])
	for _, part := range parts[1:] {
		name := strings.TrimLeftFunc(part, func(r rune) bool { return r == '/' || unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
		if slices.ContainsFunc([]string{"claude-mem", "system-reminder"}, func(tag string) bool {
			return len(name) >= len(tag) && strings.EqualFold(name[:len(tag)], tag)
		}) {
			safe.WriteString("‹")
		} else {
			safe.WriteString("<")
		}
		safe.WriteString(part)
	}
	return safe.String()
}

func oneLine(s string) string { return Defuse(strings.Join(strings.Fields(s), " ")) }

// plain keeps only the words of a text, so that its markup and line breaks do not matter.
func plain(s string) string {
	return " " + strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }), " ") + " "
}

// isKnown reports whether plain text holds a memory's statement.
func isKnown(m *memory.Memory, known string) bool {
	// Its first words rule most memories out, at a fraction of the cost.
	const headBytes = 24
	if space := strings.LastIndexByte(m.Text[:min(len(m.Text), headBytes)], ' '); space > 0 &&
		!strings.Contains(known, strings.TrimSpace(plain(oneLine(m.Text[:space])))) {
		return false
	}
	words := plain(Clip(m.Text, statementTokens))
	return strings.TrimSpace(words) != "" && strings.Contains(known, words)
}
