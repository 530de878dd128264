package text

import "strings"

// Simplify returns s with its Traditional Chinese characters in their Simplified forms.
func Simplify(s string) string {
	return strings.Map(func(r rune) rune {
		if !isHan(r) {
			return r
		}
		return []rune(simplify(string(r)))[0]
	}, s)
}
