package redact

import "strings"

const (
	privateOpen  = "<private>"
	privateClose = "</private>"
)

// privateSpans finds what the user put between private tags. Spans nest, and
// one that is never closed runs to the end of the text.
func (f *finder) privateSpans() {
	depth, start := 0, 0
	for i := 0; ; i++ {
		next := strings.IndexByte(f.text[i:], '<')
		if next < 0 {
			break
		}
		i += next
		switch {
		case hasPrefixFold(f.text[i:], privateOpen):
			// The tag alone in backticks is talk about the tag.
			if at(f.text, i-1) == '`' && at(f.text, i+len(privateOpen)) == '`' && !isGraphic(at(f.text, i-2)) && !isAlnum(at(f.text, i+len(privateOpen)+1)) {
				continue
			}
			if depth++; depth == 1 {
				start = i
			}
		case depth > 0 && hasPrefixFold(f.text[i:], privateClose):
			if depth--; depth == 0 {
				f.add(start, i+len(privateClose))
			}
		}
	}
	if depth > 0 {
		f.add(start, len(f.text))
	}
}

func withoutPrivateTags(s string) string {
	if !hasPrefixFold(s, privateOpen) {
		return s
	}
	s = s[len(privateOpen):]
	if end := len(s) - len(privateClose); end >= 0 && hasPrefixFold(s[end:], privateClose) {
		return s[:end]
	}
	return s
}

// keyLineLength is longer than any word, and shorter than a full line of a key.
const keyLineLength = 24

// privateKeys finds PEM, OpenSSH and PGP private keys, also when they are cut
// short or their line breaks are escaped.
func (f *finder) privateKeys() {
	const begin, dashes = "-----BEGIN ", "-----"
	for i := 0; ; {
		next := strings.Index(f.text[i:], begin)
		if next < 0 {
			return
		}
		start := i + next
		i = start + len(begin)
		title, _, closed := strings.Cut(window(f.text, i, 48), dashes)
		if !closed || !strings.Contains(title, "PRIVATE KEY") {
			continue
		}
		i += len(title) + len(dashes)
		body, _, _ := strings.Cut(f.text[i:], dashes)
		footer := dashes + "END " + title + dashes
		switch length := keyLength(body); {
		case strings.HasPrefix(f.text[i+len(body):], footer) && longestRun(body, isBase64) >= keyLineLength:
			f.add(start, i+len(body)+len(footer))
		case length > 0:
			f.add(start, i+length)
		}
	}
}

// keyLength returns how much of body is the lines of a key.
func keyLength(body string) (end int) {
	for {
		start := skip(body, end, func(c byte) bool { return c <= ' ' || c == '\\' })
		stop := skip(body, start, isBase64)
		if stop-start < keyLineLength {
			return end
		}
		end = stop
	}
}

func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }

func longestRun(s string, class func(byte) bool) (longest int) {
	for i := 0; i < len(s); i++ {
		end := skip(s, i, class)
		longest, i = max(longest, end-i), end
	}
	return longest
}
