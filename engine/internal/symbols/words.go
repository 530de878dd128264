package symbols

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Split cuts a symbol as people and languages write it, such as
// "(*Pool).Open()" or "db::Pool<T>::open", into its name and the qualifier
// just before that. The name is empty for what is not a symbol.
func Split(symbol string) (qualifier, name string) {
	symbol = strings.TrimSpace(symbol)
	if rest, isReceiver := strings.CutPrefix(symbol, "("); isReceiver {
		symbol = strings.Replace(strings.TrimPrefix(rest, "*"), ")", "", 1)
	}
	symbol, _, _ = strings.Cut(strings.ReplaceAll(symbol, "->", "."), "(")
	if before, _, generic := strings.Cut(symbol, "<"); generic && strings.Contains(symbol, ">") {
		symbol = before + symbol[strings.LastIndexByte(symbol, '>')+1:]
	}
	// Elixir and Erlang write the number of arguments after a slash.
	if before, arity, found := strings.Cut(symbol, "/"); found && strings.Trim(arity, "0123456789") == "" {
		symbol = before
	}
	for part := range strings.FieldsFuncSeq(symbol, func(r rune) bool { return strings.ContainsRune(`.:#\`, r) }) {
		qualifier, name = name, strings.TrimRight(strings.TrimPrefix(part, "$"), "?!")
	}
	if strings.ContainsFunc(name, func(r rune) bool { return !isWordRune(r) && r != '-' }) {
		return "", ""
	}
	return qualifier, name
}

// WordAt returns the byte range of the identifier at or just before an offset in a line.
func WordAt(file, line string, byteOffset int) (start, end int) {
	hyphens := Family(file) == "shell"
	outside := func(r rune) bool { return !isWordRune(r) && (r != '-' || !hyphens) }
	start = len(strings.TrimRightFunc(line[:byteOffset], func(r rune) bool { return !outside(r) }))
	if length := strings.IndexFunc(line[byteOffset:], outside); length >= 0 {
		return start, byteOffset + length
	}
	return start, len(line)
}

// IndexWord returns the offset at which text first holds word as a whole identifier, or -1.
func IndexWord(text, word string) int {
	for from := 0; word != ""; {
		i := strings.Index(text[from:], word)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(word)
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		after, _ := utf8.DecodeRuneInString(text[end:])
		if !isWordRune(before) && !isWordRune(after) {
			return start
		}
		from = end
	}
	return -1
}

// Words yields the identifiers of a text.
func Words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return !isWordRune(r) })
}

// HasWord reports whether text holds word as a whole identifier.
func HasWord(text, word string) bool { return IndexWord(text, word) >= 0 }

// ReplaceWord replaces each whole occurrence of an identifier.
func ReplaceWord(text, word, replacement string) string {
	var b strings.Builder
	for i := IndexWord(text, word); i >= 0; i = IndexWord(text, word) {
		b.WriteString(text[:i])
		b.WriteString(replacement)
		text = text[i+len(word):]
	}
	if b.Len() == 0 {
		return text
	}
	return b.String() + text
}

// Distinctive reports whether a name is made of several words, so that it does
// not turn up in prose or in unrelated code by accident.
func Distinctive(name string) bool {
	name = strings.Trim(name, "_")
	if name == "" {
		return false
	}
	first, size := utf8.DecodeRuneInString(name)
	return strings.ContainsAny(name, "_-") || unicode.Is(unicode.Han, first) && len(name) > 2*size ||
		strings.ContainsFunc(name[size:], unicode.IsUpper) && strings.ContainsFunc(name, unicode.IsLower)
}

// IsComment reports whether a line, without its indentation, is a comment in a common syntax.
func IsComment(line string) bool {
	for _, prefix := range [...]string{"//", "/*", "* ", "*/", "# ", "##", "-- ", "---"} {
		if strings.HasPrefix(line, prefix) {
			return true
		}
	}
	return line == "*" || line == "#"
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
