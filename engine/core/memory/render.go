package memory

import (
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Format is the version of the memory file that this package writes.
const Format = 1

// Markdown returns the file for a new memory. A private one is sealed, so that
// a later edit by hand can be told from our own writing.
func Markdown(m *Memory) []byte {
	var front strings.Builder
	for _, e := range entries(m) {
		front.WriteString(e.lines)
	}
	for _, key := range slices.Sorted(maps.Keys(m.Fields)) {
		front.WriteString(scalar(key) + ": " + flow(m.Fields[key]) + "\n")
	}
	return assemble(front.String(), body(m), !m.Shared && !m.Edited)
}

// FileName returns the name that a new memory's file gets, and then keeps.
func FileName(m *Memory) string {
	const maxSlugBytes = 48
	var slug strings.Builder
	for word := range strings.FieldsFuncSeq(strings.ToLower(m.Text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}) {
		if room := maxSlugBytes - slug.Len(); len(word) > room {
			if slug.Len() == 0 {
				slug.WriteString(strings.ToValidUTF8(word[:room], "") + "-")
			}
			break
		}
		slug.WriteString(word + "-")
	}
	return string(m.Kind) + "-" + slug.String() + m.ID + ".md"
}

// entry is one top-level key of the front matter. It has no lines when the
// memory has the key's default value.
type entry struct{ key, lines string }

func entries(m *Memory) []entry {
	one := func(key, value string, wanted bool) entry {
		if !wanted {
			return entry{key: key}
		}
		return entry{key, key + ": " + value + "\n"}
	}
	var anchors, sources string
	for _, a := range m.Anchors {
		anchors += item("file", a.File, "symbol", a.Symbol, "fingerprint", a.Fingerprint)
	}
	for _, s := range m.Sources {
		sources += item("chat", s.Chat, "message", s.Message, "time", spellTime(s.Time), "role", s.Role)
	}
	ids := func(list []string) (items string) {
		for _, id := range list {
			items += "\n  - " + scalar(id)
		}
		return items
	}
	list := func(key, items string) entry {
		if items == "" {
			return entry{key: key}
		}
		return entry{key, key + ":" + items + "\n"}
	}
	return []entry{
		one("format", strconv.Itoa(Format), true),
		one("id", scalar(m.ID), true),
		one("kind", string(m.Kind), true),
		one("status", string(m.Status), m.Status != Active && m.Status != ""),
		one("date", spellTime(m.Time), !m.Time.IsZero()),
		one("branch", scalar(m.Branch), m.Branch != ""),
		one("origin", scalar(string(m.Origin)), m.Origin != ""),
		one("author", scalar(m.Author), m.Author != ""),
		one("confidence", strconv.FormatFloat(m.Confidence, 'f', 2, 64), m.Confidence != 0),
		one("judged_by", scalar(m.JudgedBy), m.JudgedBy != ""),
		one("pinned", "true", m.Pinned),
		one("reviewed", "true", m.Reviewed),
		one("shared", "true", m.Shared),
		list("replaces", ids(m.Replaces)),
		list("disputes", ids(m.Disputes)),
		list("anchors", anchors),
		list("sources", sources),
	}
}

// item writes a list item that maps keys to values, leaving out empty values.
func item(pairs ...string) string {
	var out strings.Builder
	lead := "\n  - "
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			out.WriteString(lead + pairs[i] + ": " + scalar(pairs[i+1]))
			lead = "\n    "
		}
	}
	return out.String()
}

// scalar quotes every string that YAML might read as anything but that string.
// Go's escapes are all valid in a double-quoted YAML scalar.
func scalar(s string) string {
	plain := s != "" && unicode.IsLetter(rune(s[0])) && !strings.ContainsFunc(s, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./", r)
	})
	switch strings.ToLower(s) {
	case "true", "false", "null", "yes", "no", "on", "off", "y", "n":
		plain = false
	}
	if plain {
		return s
	}
	return strconv.Quote(s)
}

// flow writes the value of a user's field on one line.
func flow(value any) string {
	var parts []string
	switch v := value.(type) {
	case nil:
		return "null"
	case string:
		return scalar(v)
	case []any:
		for _, element := range v {
			parts = append(parts, flow(element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, scalar(key)+": "+flow(v[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	default:
		return fmt.Sprint(v)
	}
}

func spellTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}

func body(m *Memory) string {
	var out strings.Builder
	out.WriteString("\n" + escape(m.Text))
	for _, s := range m.sections() {
		if strings.TrimSpace(*s.text) != "" {
			out.WriteString("\n## " + s.name + "\n\n" + escape(*s.text))
		}
	}
	if len(m.Evidence) > 0 {
		out.WriteString("\n## " + evidenceSection + "\n")
	}
	for _, quote := range m.Evidence {
		out.WriteString("\n> " + strings.ReplaceAll(tidy(quote), "\n", "\n> ") + "\n")
	}
	return out.String()
}

const evidenceSection = "Evidence"

type section struct {
	name string
	text *string
}

func (m *Memory) sections() []section {
	return []section{{"Reason", &m.Reason}, {"Action", &m.Action}, {"Context", &m.Context}, {"Question", &m.Question}}
}

// escape puts a backslash before each line that would read as markup.
func escape(text string) string {
	var out strings.Builder
	for line := range strings.Lines(tidy(text) + "\n") {
		if isMarkup(line) {
			out.WriteByte('\\')
		}
		out.WriteString(line)
	}
	return out.String()
}

// Tidy makes a new memory what its file will read back as.
func (m *Memory) Tidy() {
	m.Text, m.Time = tidy(m.Text), m.Time.UTC()
	for _, s := range m.sections() {
		*s.text = tidy(*s.text)
	}
	for i := range m.Evidence {
		m.Evidence[i] = tidy(m.Evidence[i])
	}
	for i := range m.Sources {
		m.Sources[i].Time = m.Sources[i].Time.UTC()
	}
	m.Confidence = math.Round(m.Confidence*100) / 100
}

// tidy returns text as a memory file holds it: valid UTF-8 with Unix line ends
// and no space around it.
func tidy(text string) string {
	return strings.TrimSpace(unixLines(strings.ToValidUTF8(text, "\uFFFD")))
}

func unixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

func assemble(front, body string, sealed bool) []byte {
	if sealed {
		front += `seal: "` + seal(front, body) + "\"\n"
	}
	return []byte("---\n" + front + "---\n" + body)
}

// seal is a checksum of a file's words. White space is left out, so that an
// editor which only changes line ends has not edited the memory.
func seal(front, body string) string {
	words := make([]byte, 0, len(front)+len(body))
	for _, part := range []string{front, body} {
		for i := range len(part) {
			if part[i] > ' ' {
				words = append(words, part[i])
			}
		}
	}
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(words))
}
