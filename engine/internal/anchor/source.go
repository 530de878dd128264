package anchor

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/symbols"
)

// source is one version of a file. What is derived from it is computed on first use.
type source struct {
	file  string
	text  string
	lines []string
	// parser is nil where a guess at the definitions will do.
	parser *symbols.Parser

	hashes  []uint32
	keys    []uint32
	terms   []uint64
	owners  []*symbols.Definition
	echo    echo
	parsed  []symbols.Definition
	byName  map[string][]*symbols.Definition
	shapes  map[*symbols.Definition]uint32
	imports []string
}

func newSource(file, text string, parser *symbols.Parser) *source {
	return &source{file: file, text: text, lines: strings.Split(text, "\n"), parser: parser}
}

// site is a definition in a file.
type site struct {
	source     *source
	definition *symbols.Definition
}

func (s *source) definitions() []symbols.Definition {
	if s.byName == nil {
		if s.parser == nil {
			s.parsed = symbols.Guess(s.file, s.text)
		} else {
			s.parsed = s.parser.Definitions(s.file, s.text)
		}
		s.byName, s.shapes = map[string][]*symbols.Definition{}, map[*symbols.Definition]uint32{}
		for i := range s.parsed {
			s.byName[s.parsed[i].Name] = append(s.byName[s.parsed[i].Name], &s.parsed[i])
		}
	}
	return s.parsed
}

// named returns the definitions that a possibly qualified symbol can mean.
func (s *source) named(qualifier, name string) []site {
	s.definitions()
	var exact, loose []site
	first, _ := utf8.DecodeRuneInString(qualifier)
	for _, d := range s.byName[name] {
		switch {
		case qualifier == "" || strings.EqualFold(qualifier, d.Container) || d.Container == "" && isModule(s.file, qualifier):
			exact = append(exact, site{s, d})
		case d.Container != "" && !unicode.IsUpper(first):
			// The qualifier may be a variable, as in "pool.Open".
			loose = append(loose, site{s, d})
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return loose
}

// isModule reports whether code would use the name for the file or its package.
func isModule(file, name string) bool {
	plain := strings.NewReplacer("-", "", "_", "").Replace
	return strings.EqualFold(plain(name), plain(stem(file))) || plain(name) == plain(path.Base(path.Dir(file)))
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// enclosing returns the definitions that hold a range of lines, innermost first.
func (s *source) enclosing(first, last int) []*symbols.Definition {
	var found []*symbols.Definition
	definitions := s.definitions()
	for i := len(definitions) - 1; i >= 0; i-- {
		if d := &definitions[i]; d.Holds(first) && d.Holds(last) {
			found = append(found, d)
		}
	}
	return found
}

// lineHashes returns each line's hash, or 0 for a line that tells nothing.
func (s *source) lineHashes() []uint32 {
	if s.hashes == nil {
		s.hashes = make([]uint32, len(s.lines))
		for i, line := range s.lines {
			if hash, telling := memory.HashLine(line); telling {
				s.hashes[i] = hash
			}
		}
	}
	return s.hashes
}

// shapeText is a definition on one line, without its name and the comments above it.
func (s *source) shapeText(d *symbols.Definition) string {
	// The prefix makes even the shortest definition long enough for a fingerprint.
	return "whole definition" + symbols.ReplaceWord(strings.Join(s.lines[d.Line:d.End+1], " "), d.Name, "")
}

// shape is a hash that only an edit changes, and no renaming, move or reformatting.
func (s *source) shape(d *symbols.Definition) uint32 {
	hash, known := s.shapes[d]
	if !known {
		hash, _ = memory.HashLine(s.shapeText(d))
		s.shapes[d] = hash
	}
	return hash
}

// searchKeys returns the sorted hashes of the file's lines, and of the names
// and shapes that it seems to define. It does not parse.
func (s *source) searchKeys() []uint32 {
	if s.keys == nil {
		keys := slices.Clone(s.lineHashes())
		for _, d := range symbols.Guess(s.file, s.text) {
			shape, _ := memory.HashLine(s.shapeText(&d))
			keys = append(keys, nameKey(d.Name), shape)
		}
		slices.Sort(keys)
		s.keys = slices.Clone(slices.Compact(keys))
	}
	return s.keys
}

func nameKey(name string) uint32 {
	hash, _ := memory.HashLine(name)
	return hash | 1<<31
}

func hasKey(keys []uint32, key uint32) bool {
	_, found := slices.BinarySearch(keys, key)
	return found
}

// usesWord reports whether the code, and not only a comment, holds the word.
func (s *source) usesWord(word string) bool {
	return strings.Contains(s.text, word) && slices.ContainsFunc(s.lines, func(line string) bool {
		return symbols.HasWord(line, word) && !symbols.IsComment(strings.TrimSpace(line))
	})
}
