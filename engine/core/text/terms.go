// Package text is the one tokeniser: it turns prose, in any script, and the
// identifiers in it into the terms that are indexed, searched and compared.
package text

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxTermBytes leaves out hashes and encoded data, which nobody types.
const maxTermBytes = 48

// Shape says how a term was cut from the text.
type Shape uint8

// The shapes of a term.
const (
	// Word is a stemmed word, a number, or one part of an identifier.
	Word Shape = iota
	// Identifier is a whole name such as loadPrices. It follows its parts.
	Identifier
	// Bigram is two CJK characters, or one that stands alone.
	Bigram
	// Character is one Chinese character of a longer run. Terms leaves these out.
	Character
	// Compound is two words with a hyphen between them, as one. Terms leaves these out too.
	Compound
)

// Token is a term and where it stands.
type Token struct {
	// Term is only valid until the next token. It holds no ASCII but a-z and 0-9.
	Term []byte
	// Offset is the byte at which the word starts in the text.
	Offset int
	Shape  Shape
}

// Terms returns the terms of s in order: stemmed words, identifiers in parts
// and whole, and CJK bigrams, without stop words.
func Terms(s string) []string {
	joined := make([]byte, 0, len(s))
	ends := make([]int32, 0, len(s)/6+1)
	Scan(s, func(t Token) {
		if t.Shape != Character && t.Shape != Compound {
			joined = append(joined, t.Term...)
			ends = append(ends, int32(len(joined)))
		}
	})
	all, terms, start := string(joined), make([]string, len(ends)), int32(0)
	for i, end := range ends {
		terms[i], start = all[start:end], end
	}
	return terms
}

// Scan calls emit for each token of s, without allocating for each.
func Scan(s string, emit func(Token)) {
	sc := scanners.Get().(*scanner)
	sc.emit, sc.term = emit, sc.buffer[:0]
	for i := 0; i < len(s); {
		if c := s[i]; c < utf8.RuneSelf && !isAlphanumeric(c) {
			i++
			continue
		}
		i = sc.next(s, i)
	}
	sc.emit = nil
	scanners.Put(sc)
}

type scanner struct {
	emit func(Token)
	// term lies in buffer.
	term   []byte
	buffer [maxTermBytes + utf8.UTFMax]byte
	stems  stems
}

// next reads whatever starts at s[start], and returns where it ends.
func (sc *scanner) next(s string, start int) int {
	end, lower, ascii := start, true, true
	for end < len(s) {
		c := s[end]
		if isLower(c) {
			end++
			continue
		}
		if isAlphanumeric(c) || c == '_' {
			lower = lower && end == start && isUpper(c)
			end++
			continue
		}
		if c < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRuneInString(s[end:])
		if end == start && isCJK(r) {
			return sc.cjk(s, start)
		}
		if isCJK(r) || !unicode.In(r, unicode.L, unicode.Nd, unicode.M) {
			if end == start {
				return end + size
			}
			break
		}
		end, ascii = end+size, false
	}
	word := s[start:end]
	ending, length := contraction(s[end:])
	switch {
	case ending == "t":
		sc.word(fold(word)+ending, start)
	case !ascii:
		sc.identifier(fold(word), start)
	case lower:
		sc.word(word, start)
		sc.compound(s, start, end)
	default:
		sc.identifier(word, start)
	}
	return end + length
}

// compound lets "e-mail" and "front-end" meet "email" and "frontend". The first word is s[start:end].
func (sc *scanner) compound(s string, start, end int) {
	if end == len(s) || s[end] != '-' {
		return
	}
	last := end + 1
	for last < len(s) && isLower(s[last]) {
		last++
	}
	if last > end+1 && sc.lower(s[start:last]) {
		sc.emit(Token{Term: stem(sc.term), Offset: start, Shape: Compound})
	}
}

// contraction reads an ending such as 's or 't at the start of s, and returns its length.
func contraction(s string) (ending string, length int) {
	var start int
	switch {
	case len(s) > 1 && s[0] == '\'':
		start = 1
	case len(s) > 3 && s[:3] == "’":
		start = 3
	default:
		return "", 0
	}
	end := start
	for end < len(s) && isAlphanumeric(s[end]) {
		end++
	}
	switch s[start:end] {
	case "t", "T":
		return "t", end
	case "s", "S", "d", "m", "ll", "re", "ve":
		return "", end
	}
	return "", 0
}

// fold takes the accents off a word and narrows full-width letters.
func fold(word string) string {
	folded := make([]byte, 0, len(word))
	for _, r := range norm.NFKD.String(word) {
		switch {
		case r >= 0x300 && r <= 0x36f:
		case r >= utf8.RuneSelf:
			folded = utf8.AppendRune(folded, unicode.ToLower(r))
		case isAlphanumeric(byte(r)) || r == '_':
			folded = append(folded, byte(r))
		}
	}
	return string(folded)
}

// identifier emits the parts of a name, and then the name itself if it has several.
func (sc *scanner) identifier(name string, offset int) {
	if len(name) > 2*maxTermBytes {
		return
	}
	parts, start := 0, 0
	for i := 0; i <= len(name); i++ {
		if i < len(name) && name[i] != '_' && (i == start || !startsPart(name, start, i)) {
			continue
		}
		if i > start {
			sc.word(name[start:i], offset)
			parts++
		}
		if start = i; i < len(name) && name[i] == '_' {
			start++
		}
	}
	if parts > 1 && sc.lower(name) {
		sc.emit(Token{Term: stem(sc.term), Offset: offset, Shape: Identifier})
	}
}

// startsPart reports whether a new part of name starts at i, the last having started at start.
func startsPart(name string, start, i int) bool {
	before, c := name[i-1], name[i]
	switch {
	case isDigit(c):
		// "sha256" is split, but not "v2" or a commit's hash.
		end := i
		for end < len(name) && isDigit(name[end]) {
			end++
		}
		return i-start > 1 && !isDigit(before) && !isDigit(name[i-2]) && (end == len(name) || !isLower(name[end]))
	case !isUpper(c):
		return false
	case !isUpper(before):
		return isLower(before) || i+1 < len(name) && isLower(name[i+1])
	}
	// "HTTPServer" has two parts, and "URLs" one.
	plural := i+1 < len(name) && name[i+1] == 's' && (i+2 == len(name) || !isLower(name[i+2]))
	return i+1 < len(name) && isLower(name[i+1]) && !plural
}

// lower puts word into sc.term in lower case, and reports whether it can be a term.
func (sc *scanner) lower(word string) bool {
	term := sc.term[:0]
	for i := 0; i < len(word) && len(term) <= maxTermBytes; i++ {
		if c := word[i]; isUpper(c) {
			term = append(term, c+'a'-'A')
		} else if c != '_' && c != '-' {
			term = append(term, c)
		}
	}
	sc.term = term
	return len(term) > 0 && len(term) <= maxTermBytes
}

func isLower(c byte) bool        { return c-'a' < 26 }
func isUpper(c byte) bool        { return c-'A' < 26 }
func isDigit(c byte) bool        { return c-'0' < 10 }
func isAlphanumeric(c byte) bool { return (c|0x20)-'a' < 26 || isDigit(c) }
