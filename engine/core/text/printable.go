package text

import (
	"strings"
	"unicode"
)

// Printable replaces the characters that a terminal would obey, or that reorder
// what a reader sees, so that the text stays text. Line feeds and tabs stay.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return -1
		case r != '\n' && r != '\t' && unicode.IsControl(r), r >= '\u202A' && r <= '\u202E', r >= '\u2066' && r <= '\u2069':
			return unicode.ReplacementChar
		}
		return r
	}, s)
}
