package redact

import "strings"

// reach is how many words may stand between a label and its value.
const reach = 8

// mention is the state of reading the words after a label.
type mention struct {
	kind label
	// before is the text just before the label, in lower case.
	before string
	// words counts the words read, and previous is the last of them.
	words    int
	previous string
	// linked is set after a word such as "is", which a value may follow.
	linked bool
	// strayed is set once the sentence is about something else, as in "the password field is".
	strayed bool
}

// said handles "the password for staging is X", "set the token to X" and, for
// values that give themselves away, any mention shortly after the label.
func (f *finder) said(kind label, labelStart, i int) {
	m := mention{kind: kind, before: strings.ToLower(f.text[max(0, labelStart-40):labelStart])}
	if m.linked = strings.HasPrefix(f.text[i:], "'s "); m.linked {
		i += len("'s")
	}
	if i = skip(f.text, i, func(c byte) bool { return oneOf(c, "`*\"':,") }); !isBlank(at(f.text, i)) {
		return
	}
	for m.words < reach {
		v := f.valueAt(i)
		if v.text == "" || f.addIf(v, m.showsItself(v) || f.isGiven(m, v)) || oneOf(at(f.text, v.next), ".!?;\n") {
			return
		}
		if kind == passwordLabel && m.linked && !m.strayed && f.passphrase(v) {
			return
		}
		m.pass(v.text, at(f.text, v.next) == ':')
		i = skip(f.text, v.next, func(c byte) bool { return oneOf(c, ",:)") })
	}
}

// showsItself reports whether a value's own shape makes it the secret that the label names.
func (m mention) showsItself(v value) bool {
	near := m.linked || m.words == 0
	if isOpaque(v.text) && !namesID(m.previous) {
		return m.kind > vagueLabel || near || !all(v.text, isHex) && !strings.Contains(v.text, "-")
	}
	return (m.kind == passwordLabel && near || m.kind > vagueLabel && m.previous == "/") && isPasswordLike(v.text)
}

// isGiven reports whether the sentence gives a value as the secret, whatever it looks like.
func (f *finder) isGiven(m mention, v value) bool {
	mentions := func(word string) bool { return strings.Contains(m.before, word) }
	switch {
	case m.kind == vagueLabel || m.strayed:
		return false
	case m.linked && m.previous == "to":
		// "Enter the password to continue" gives none.
		assigns := m.words > 1 || mentions("chang") || mentions("set ") || mentions("updat") || mentions("rotat")
		return v.fits(m.kind, assigns && f.endsClause(v.next))
	case m.linked:
		return v.fits(m.kind, f.endsPhrase(v.next))
	case m.kind == passwordLabel && m.words == 0:
		logsIn := strings.HasSuffix(m.before, "with ") || mentions(" login ") && at(f.text, v.next) <= ' '
		return (v.quoted || logsIn) && v.fits(m.kind, f.endsClause(v.next))
	}
	return false
}

// pass moves on by a word that was not the secret.
func (m *mention) pass(word string, beforeColon bool) {
	link := beforeColon || listed(" is are was be to as by becomes remains = ", word)
	adverb := listed(" now still just currently ", word)
	switch {
	case link || adverb:
	case m.linked:
		m.strayed = m.strayed || !listed(" set changed reset been ", word)
	case m.words == 0:
		m.strayed = !listed(" for of on in at we i you that has will should must changed set ", word)
	}
	m.linked = link || m.linked && adverb
	m.previous = word
	m.words++
}

// passphrase finds several plain words that fill the rest of a clause.
func (f *finder) passphrase(first value) bool {
	v := first
	for words := 1; words <= reach && v.text != "" && all(v.text, isLower) && (v.text == "correct" || !isOrdinary(v.text)); words++ {
		if f.endsPhrase(v.next) {
			return words >= 3 && f.addIf(value{start: first.start, end: v.end}, true)
		}
		v = f.valueAt(v.next)
	}
	return false
}

// saidBefore handles "use X as the password" and "X is the API key".
func (f *finder) saidBefore(kind label, start int) {
	from := max(0, start-48)
	before := f.text[from:start]
	link := max(strings.LastIndex(before, " as "), strings.LastIndex(before, " is "))
	if link < 0 || strings.Count(before[link:], " ") > 5 || strings.ContainsAny(before[link:], ",.;\n") ||
		leading(before[link+len(" as "):], "the our my your its") == "" {
		return
	}
	end := from + link
	v := f.valueAt(skipBack(f.text, end, isGraphic))
	f.addIf(v, kind > vagueLabel && isOpaque(v.text) || kind == passwordLabel && isPasswordLike(v.text))
}
