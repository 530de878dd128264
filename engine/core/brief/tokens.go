package brief

import (
	"strings"
	"unicode/utf8"
)

// CharsPerToken is the most UTF-16 units that Tokens counts as one token, so a
// budget in tokens is also a limit in characters.
const CharsPerToken = 4

// Tokens estimates what a text costs a model.
func Tokens(s string) int {
	quarters := 0
	for _, r := range s {
		quarters += weight(r)
	}
	return (quarters + CharsPerToken - 1) / CharsPerToken
}

// weight is a character's cost in quarters of a token. English takes about four
// characters a token, other alphabets two, and Chinese one.
func weight(r rune) int {
	const firstCJK = 0x2E80
	switch {
	case r < utf8.RuneSelf:
		return 1
	case r < firstCJK:
		return 2
	}
	return CharsPerToken
}

// Clip puts a text on one line, and ends it with "…" where it would pass so many tokens.
func Clip(s string, tokens int) string {
	s = oneLine(s)
	quarters := tokens * CharsPerToken
	for i, r := range s {
		if quarters -= weight(r); quarters < 0 {
			return strings.TrimSpace(s[:i]) + "…"
		}
	}
	return s
}
