package redact

import (
	"strings"
	"unicode"
)

// maxValue bounds what is read as one value. Longer ones are random strings, which are found as such.
const maxValue = 256

// value is a word or a quoted string that may be a secret.
type value struct {
	text string
	// The span leaves out quotes and the sentence's punctuation.
	start, end int
	// next is where reading goes on.
	next   int
	quoted bool
}

// valueAt reads the value that starts at i or after the blanks there.
func (f *finder) valueAt(i int) value {
	text := window(f.text, 0, i+maxValue)
	i = skip(text, i, isBlank)
	if strings.HasPrefix(text[i:], "** ") {
		i += len("** ")
	}
	opens := [...]string{`\"`, `"`, `'`, "`", "**", "“", "‘", "「", "『"}
	closes := [...]string{`\"`, `"`, `'`, "`", "**", "”", "’", "」", "』"}
	for n, open := range opens {
		if !strings.HasPrefix(text[i:], open) {
			continue
		}
		start := i + len(open)
		inner, _, closed := strings.Cut(text[start:], closes[n])
		if closed && !strings.Contains(inner, "\n") && strings.TrimSpace(inner) == inner && !isAlnum(at(text, i-1)) {
			trimmed := strings.Trim(inner, "`\"'")
			start += strings.Index(inner, trimmed)
			return value{trimmed, start, start + len(trimmed), i + len(open) + len(inner) + len(closes[n]), true}
		}
		i = start
		break
	}
	// Accented letters belong to a value, but Chinese after it does not.
	end := i + lengthUntil(text[i:], func(r rune) bool {
		return r <= ' ' || r == '"' || r == '`' || r > '~' && (r >= firstCJK || !unicode.IsLetter(r))
	})
	end = i + nextField(text[i:end])
	end = max(i, skipBack(text, end, func(c byte) bool { return oneOf(c, ".,;:)'?") }))
	end = i + len(strings.TrimSuffix(text[i:end], "**"))
	if !strings.ContainsAny(text[i:end], "{[") {
		end = max(i, skipBack(text, end, func(c byte) bool { return oneOf(c, "}]") }))
	}
	return value{text[i:end], i, end, end, false}
}

// firstCJK is where the scripts begin that set no spaces between words.
const firstCJK = 0x2e80

func lengthUntil(s string, stop func(rune) bool) int {
	if i := strings.IndexFunc(s, stop); i >= 0 {
		return i
	}
	return len(s)
}

// nextField returns where the next field of a query, a connection string or an
// XML element begins. A password may hold the same characters.
func nextField(s string) int {
	for i := range len(s) {
		if oneOf(s[i], "&;,") {
			if name := skip(s, i+1, isName); name > i+2 && (at(s, name) == '=' || name == len(s) && s[i] == ';' && isWordy(s[i+1:])) {
				return i
			}
		} else if strings.HasPrefix(s[i:], "</") || strings.HasPrefix(s[i:], `\n`) {
			return i
		}
	}
	return len(s)
}

// fits reports whether the value can be the credential that a label names. A
// plain word counts only when it stands alone, with no sentence going on after it.
func (v value) fits(kind label, alone bool) bool {
	if isStandIn(v.text) || isCode(v.text) {
		return false
	}
	switch kind {
	case passwordLabel:
		if v.quoted {
			return len(v.text) >= 3 && !listed(ordinaryWords, v.text) && strings.Count(v.text, " ") < reach && !strings.Contains(strings.ToLower(v.text), "password ")
		}
		return isPasswordLike(v.text) || isOpaque(v.text) || len(v.text) >= 4 && (alone || count(v.text, isLetter) == 0 && len(v.text) >= safeLength) && !isOrdinary(v.text)
	case tokenLabel:
		return isOpaque(v.text) || len(v.text) >= 8 && isPasswordLike(v.text)
	default:
		return isOpaque(v.text)
	}
}

func (f *finder) addIf(v value, secret bool) bool {
	if secret {
		f.add(v.start, v.end)
	}
	return secret
}

// endsClause reports whether no English word follows at i.
func (f *finder) endsClause(i int) bool { return !isAlnum(at(f.text, skip(f.text, i, isBlank))) }

// endsPhrase reports whether what follows at i leaves the word before it complete.
func (f *finder) endsPhrase(i int) bool {
	start := skip(f.text, i, isBlank)
	return f.endsClause(i) || listed(" and but so for on in at until because since now if when which from with as then today btw too here ", f.text[start:skip(f.text, start, isLetter)])
}
