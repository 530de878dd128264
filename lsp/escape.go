package lsp

import (
	"strings"
	"unicode"
)

// inert returns Markdown that shows text as it is, on one line. Only its code
// spans stay markup, since nothing inside one is ever a link, an image or HTML.
func inert(text string) string {
	text = oneLine(text)
	var b strings.Builder
	// At the start of a line, punctuation or "1." would begin a block.
	digits := len(text) - len(strings.TrimLeft(text, "0123456789"))
	if rest := text[digits:]; digits == 0 && strings.IndexAny(rest, "#>-+=|") == 0 ||
		digits > 0 && (strings.HasPrefix(rest+" ", ". ") || strings.HasPrefix(rest+" ", ") ")) {
		b.WriteString(text[:digits] + `\`)
		text = rest
	}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '`':
			if span := codeSpan(text[i:]); span != "" && (i == 0 || text[i-1] != '`') {
				b.WriteString(span)
				i += len(span) - 1
				continue
			}
			b.WriteString("\\`")
		case c == '<':
			b.WriteString("&lt;")
		case strings.IndexByte(`\*~[]`, c) >= 0,
			c == '_' && (i == 0 || i == len(text)-1 || !isAlphanumeric(text[i-1]) || !isAlphanumeric(text[i+1])),
			c == '&' && i+1 < len(text) && text[i+1] != ' ' && text[i+1] != '&',
			c == '(' && i > 0 && (text[i-1] == ']' || text[i-1] == '$'):
			b.WriteString(`\` + text[i:i+1])
		default:
			b.WriteByte(c)
		}
	}
	return b.String()
}

// codeSpan returns the span in single backticks that text starts with. It
// leaves one that would be markup to a renderer that paired the backticks differently.
func codeSpan(text string) string {
	code, rest, closed := strings.Cut(text[1:], "`")
	if !closed || code == "" || strings.HasPrefix(rest, "`") || strings.Contains(code, "](") || opensTag(code) {
		return ""
	}
	return text[:len(code)+2]
}

// opensTag tells "<img" from the bracket of "List<T>" or "a < b".
func opensTag(code string) bool {
	for i := range len(code) - 1 {
		if code[i] == '<' && code[i+1] != ' ' && (i == 0 || !isAlphanumeric(code[i-1]) || strings.ContainsAny(code[i:], "=:/")) {
			return true
		}
	}
	return false
}

func isAlphanumeric(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " ")
}

func shorten(text string, maxRunes int) string {
	runes := []rune(oneLine(text))
	if len(runes) <= maxRunes {
		return string(runes)
	}
	return strings.TrimSpace(string(runes[:maxRunes-1])) + "…"
}
