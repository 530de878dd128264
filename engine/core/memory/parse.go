package memory

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileBytes is the size past which a file is not taken for a memory.
const MaxFileBytes = 1 << 20

// SyntaxError says where a memory file cannot be read.
type SyntaxError struct {
	Line    int
	Message string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%d: %s", e.Line, e.Message) }

// Parse reads a memory file as we or any editor saved it. The file's name gives
// the kind where the front matter does not. ID and Time stay empty if the file
// has none. Every error is a *SyntaxError.
func Parse(name string, data []byte) (*Memory, error) {
	f, err := parseFile(name, data)
	if err != nil {
		return nil, err
	}
	return f.memory, nil
}

// file is a parsed memory file, with what Revise needs to change it in place.
type file struct {
	memory *Memory
	format int
	// front holds the lines of the front matter, each with its line end.
	front []string
	// pairs holds the front matter's keys and values in turn.
	pairs []*yaml.Node
	body  string
}

func parseFile(name string, data []byte) (*file, error) {
	if len(data) > MaxFileBytes {
		return nil, &SyntaxError{1, "the file is over 1 MB: split it into short memories"}
	}
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(data))
	if err != nil {
		return nil, &SyntaxError{1, "the file is not text: save it as UTF-8"}
	}
	lines := strings.SplitAfter(unixLines(text), "\n")
	if i := slices.IndexFunc(lines, opensConflict); i >= 0 {
		return nil, &SyntaxError{i + 1, "the file has merge conflict markers: resolve the conflict"}
	}
	f := &file{memory: &Memory{Kind: Decision, Status: Active, Edited: true}, format: Format}
	if kind, _, found := CutKind(name); found {
		f.memory.Kind = kind
	}
	before, rest, err := f.cutFront(lines)
	if err != nil {
		return nil, err
	}
	f.body = strings.Join(rest, "")
	if err := f.readFront(before); err != nil {
		return nil, err
	}
	// What a newer claude-mem wrote is not ours to rewrite.
	f.memory.Edited = f.memory.Edited || f.format > Format
	f.memory.readBody(rest)
	if f.memory.Text == "" {
		return nil, &SyntaxError{len(lines) - len(rest) + 1, "the memory has no statement: write one after the front matter"}
	}
	return f, nil
}

func opensConflict(line string) bool { return strings.HasPrefix(line, "<<<<<<< ") }

// isMarkup reports whether a line of a memory's text would be read as part of
// the file's structure, were it not for the backslashes before it.
func isMarkup(line string) bool {
	line = strings.TrimLeft(line, `\`)
	return heading(line) != "" || opensConflict(line)
}

// cutFront sets f.front, and returns how many lines stand before it and the lines after it.
func (f *file) cutFront(lines []string) (before int, rest []string, err error) {
	for before < len(lines)-1 && strings.TrimSpace(lines[before]) == "" {
		before++
	}
	if strings.TrimSpace(lines[before]) != "---" {
		return 0, lines, nil
	}
	before++
	for end := before; end < len(lines); end++ {
		if strings.TrimRight(lines[end], " \t\n") == "---" {
			f.front = lines[before:end]
			return before, lines[end+1:], nil
		}
	}
	return 0, nil, &SyntaxError{before, "the front matter is not closed: end it with a line of ---"}
}

func (f *file) readFront(linesBefore int) error {
	// YAML also ends lines at these, which would put its line numbers out of step with ours.
	if i := slices.IndexFunc(f.front, func(line string) bool { return strings.ContainsAny(line, "\u0085\u2028\u2029") }); i >= 0 {
		return &SyntaxError{linesBefore + i + 1, "the front matter has a Unicode line separator: remove it"}
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(strings.Join(f.front, "")), &document); err != nil {
		line, message := 1, err.Error()
		if located, ok := errors.AsType[*yaml.LoadError](err); ok {
			line, message = located.Mark.Line, located.Message
		}
		return &SyntaxError{linesBefore + line, "the front matter is not valid YAML: " + message}
	}
	if len(document.Content) == 0 || document.Content[0].ShortTag() == "!!null" {
		return nil
	}
	top := document.Content[0]
	if top.Kind != yaml.MappingNode || top.Style&yaml.FlowStyle != 0 {
		return &SyntaxError{linesBefore + top.Line, "the front matter must be lines of `key: value`"}
	}
	f.pairs = top.Content
	for i := 0; i < len(f.pairs); i += 2 {
		if err := f.readField(f.pairs[i], f.pairs[i+1]); err != nil {
			return &SyntaxError{linesBefore + f.pairs[i].Line, err.Error()}
		}
	}
	return nil
}

func (m *Memory) readBody(lines []string) {
	parts := map[string]*strings.Builder{"": {}, "Context": {}}
	current, quoting := "", false
	for _, line := range lines {
		if name := heading(line); name != "" {
			if current, quoting = name, false; parts[name] == nil {
				parts[name] = &strings.Builder{}
			}
			continue
		}
		if isMarkup(line) {
			line = line[1:]
		}
		if current != evidenceSection {
			parts[current].WriteString(line)
			continue
		}
		quote, isQuote := strings.CutPrefix(line, ">")
		switch quote = strings.TrimPrefix(quote, " "); {
		case isQuote && quoting:
			m.Evidence[len(m.Evidence)-1] += quote
		case isQuote:
			m.Evidence = append(m.Evidence, quote)
		case strings.TrimSpace(line) != "":
			// What a person appends to the file lands below the evidence, and is their own note.
			parts["Context"].WriteString(line)
		}
		quoting = isQuote
	}
	m.Text = strings.TrimSpace(parts[""].String())
	for _, s := range m.sections() {
		if part := parts[s.name]; part != nil {
			*s.text = strings.TrimSpace(part.String())
		}
	}
	for i, quote := range m.Evidence {
		m.Evidence[i] = strings.TrimSpace(quote)
	}
}

// heading returns the section that a line opens, or "".
func heading(line string) string {
	if !strings.HasPrefix(line, "#") {
		return ""
	}
	switch strings.ToLower(strings.Trim(line, "#:： \t\n")) {
	case "reason", "原因", "理由":
		return "Reason"
	case "action", "行动", "行動":
		return "Action"
	case "context", "背景":
		return "Context"
	case "question":
		return "Question"
	case "evidence":
		return evidenceSection
	}
	return ""
}
