package redact

import "strings"

// at returns the byte at i, or 0 outside the text.
func at(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

func isLower(c byte) bool  { return c-'a' < 26 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isHex(c byte) bool    { return isDigit(c) || c|0x20-'a' < 6 }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isName(c byte) bool   { return isAlnum(c) || c == '_' || c == '-' }

// isGraphic reports whether c is visible ASCII. Chinese sets no space between
// words, so a value ends where ASCII does.
func isGraphic(c byte) bool { return c > ' ' && c <= '~' }

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// skip returns the first place from i whose byte is not in the class.
func skip(s string, i int, class func(byte) bool) int {
	for i < len(s) && class(s[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the run of the class that ends at i.
func skipBack(s string, i int, class func(byte) bool) int {
	for i > 0 && class(s[i-1]) {
		i--
	}
	return i
}

func all(s string, class func(byte) bool) bool { return skip(s, 0, class) == len(s) }

func count(s string, class func(byte) bool) (n int) {
	for i := range len(s) {
		if class(s[i]) {
			n++
		}
	}
	return n
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// listed reports whether a list of words, each with a space on both sides, has
// the word in any letter case. Such lists cost nothing at start-up.
func listed(list, word string) bool {
	return word != "" && len(word) < 32 && !strings.Contains(word, " ") && strings.Contains(list, " "+strings.ToLower(word)+" ")
}

// leading returns the first of the space-separated options that s begins with.
func leading(s, options string) string {
	for i := 0; s != ""; i++ {
		next := strings.IndexByte(options[i:], s[0])
		if next < 0 {
			break
		}
		if i += next; i == 0 || options[i-1] == ' ' {
			if option, _, _ := strings.Cut(options[i:], " "); strings.HasPrefix(s, option) {
				return option
			}
		}
	}
	return ""
}

// window returns at most length bytes of s from i.
func window(s string, i, length int) string { return s[i:min(len(s), i+length)] }
