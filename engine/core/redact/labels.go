package redact

import "strings"

// label says how much a name promises about the value that goes with it.
type label int

const (
	noLabel label = iota
	// vagueLabel, such as "key", names harmless things as often: its value must be opaque.
	vagueLabel
	// tokenLabel names a credential that a machine made, which is never a plain word.
	tokenLabel
	// passwordLabel names a credential that a person chose, which may be any word.
	passwordLabel
)

// reach is how many words may stand between a label and its value.
const reach = 8

// labels finds the secrets that show by what they are called: in assignments,
// headers, command lines and English prose.
func (f *finder) labels() {
	text := f.text
	for i := 0; i < len(text); i++ {
		if !isLetter(text[i]) {
			continue
		}
		start := i
		i = skip(text, i+1, isLower)
		if i == start+1 && isUpper(text[start]) {
			if i = skip(text, i, isUpper); isLower(at(text, i)) {
				i--
			}
		}
		if kind := labelOf(text, start, i); kind != noLabel {
			f.labelled(kind, start, i)
		} else if i-start <= 2 && at(text, start-1) == '-' && !isName(at(text, start-2)) || at(text, start-1) == '-' && text[start] == 'p' && isBlank(at(text, start-2)) {
			f.shortFlag(start)
		}
		i--
	}
}

// labelOf judges one word, or one part of a name such as dbPassword.
func labelOf(text string, start, end int) label {
	var lower [len("authorization")]byte
	if end-start > len(lower) || end-start < 2 || !oneOf(text[start]|0x20, "psktabcil") {
		return noLabel
	}
	for i := range end - start {
		lower[i] = text[start+i] | 0x20
	}
	switch string(lower[:end-start]) {
	case "password", "passwd", "passphrase", "passcode", "pwd", "pw", "psk", "pgpassword", "sshpass", "storepass", "keypass", "requirepass":
		return passwordLabel
	case "pass":
		if at(text, start-1) == '_' || strings.HasSuffix(text[:start], "--") || at(text, end) == '=' || strings.HasPrefix(text[end:], `":`) {
			return passwordLabel
		}
		return vagueLabel
	case "pin":
		if text[start:end] == "PIN" {
			return passwordLabel
		}
	case "identified":
		if hasPrefixFold(text[end:], " by '") {
			return passwordLabel
		}
	case "secret", "token", "apikey", "authtoken", "accesskey", "secretkey", "bearer", "authorization", "credential", "credentials", "creds":
		return tokenLabel
	case "key":
		before := strings.TrimRight(text[max(0, start-12):start], "_-. ")
		for kind := range strings.SplitSeq("api secret access private signing encryption master license account app auth admin", " ") {
			if len(before) >= len(kind) && strings.EqualFold(before[len(before)-len(kind):], kind) {
				return tokenLabel
			}
		}
		return vagueLabel
	case "auth", "sig", "signature", "salt", "cookie", "sessionid", "pat", "basic", "login", "passwords", "secrets", "tokens", "keys", "sk":
		return vagueLabel
	}
	return noLabel
}

func (f *finder) labelled(kind label, start, end int) {
	nameEnd := skip(window(f.text, 0, end+48), end, isName)
	if rest := strings.Trim(f.text[end:nameEnd], "_-"); rest != "" {
		// TOKEN_URL and passwordHash name something else, but PASSWORD_PROD does not.
		if !all(rest, isDigit) && !listed(" prod production staging dev test live old new value base key string ", rest) {
			return
		}
	}
	name := f.text[max(0, start-48):start]
	name = name[skipBack(name, len(name), isName):]
	isFlag := at(f.text, start-len(name)) == '-'
	if !f.assigned(kind, nameEnd, isFlag) {
		f.said(kind, start, nameEnd)
		f.saidBefore(kind, start)
		if at(f.text, skip(f.text, nameEnd, isBlank)) > '~' {
			f.saidInChinese(kind, nameEnd)
		}
	}
}

// assigned handles name=value in the spellings of code, settings, headers, flags
// and Markdown tables. It reports whether it found a secret.
func (f *finder) assigned(kind label, nameEnd int, isFlag bool) bool {
	text := f.text
	i := skip(text, nameEnd, func(c byte) bool { return oneOf(c, "\"'`*]\\") })
	i = skip(text, i, isBlank)
	sign := leading(text[i:], ":= => == = : ： | >")
	if sign == "" && !isFlag || sign == ">" && i != nameEnd || at(text, i+len(sign)) == ':' {
		return false
	}
	v := f.valueAt(i + len(sign))
	if listed(" bearer basic token bot digest ", v.text) && isBlank(at(text, v.end)) {
		v = f.valueAt(v.end)
	}
	// A colon or a bar also sets off prose, which goes on after its first word.
	bare := sign == "=" && !isBlank(at(text, i+1)) || isFlag
	if sign == "|" || sign == "==" && !v.quoted || sign == "" && kind != passwordLabel {
		return f.addIf(v, isOpaque(v.text) || kind == passwordLabel && isPasswordLike(v.text))
	}
	return f.addIf(v, v.fits(kind, bare || f.endsClause(v.next)))
}

// said handles "the password for staging is X", "set the token to X" and, for
// values that give themselves away, any mention shortly after the label.
func (f *finder) said(kind label, labelStart, i int) {
	if i = skip(f.text, i, func(c byte) bool { return oneOf(c, "`*\"':,") }); !isBlank(at(f.text, i)) {
		return
	}
	before := strings.ToLower(f.text[max(0, labelStart-40):labelStart])
	assigns := strings.Contains(before, "chang") || strings.Contains(before, "set ") || strings.Contains(before, "updat") || strings.Contains(before, "rotat")
	previous, linked, subject := "", false, true
	for n := range reach {
		v := f.valueAt(i)
		if v.next == i || v.text == "" && f.endsClause(v.next) {
			return
		}
		switch {
		case isOpaque(v.text) && !namesID(previous) && (kind > vagueLabel || linked || n == 0 || isRandom(v.text) && !all(v.text, isHex) && !strings.Contains(v.text, "-")),
			kind == passwordLabel && (linked || n == 0) && (isPasswordLike(v.text) || subject && v.quoted && v.fits(kind, true)),
			kind > vagueLabel && linked && subject && v.fits(kind, previous != "to" && f.endsPhrase(v.next) || (assigns || n > 1) && f.endsClause(v.next)),
			kind == passwordLabel && n == 0 && strings.HasSuffix(before, "with ") && v.fits(kind, f.endsClause(v.next)):
			f.add(v.start, v.end)
			return
		case kind == passwordLabel && linked && subject && f.passphrase(v):
			return
		case oneOf(at(f.text, v.next), ".!?;\n"):
			return
		}
		// The label stays the subject through "for the staging database", but not through "field".
		link := listed(" is was be to as by becomes remains = ", v.text) || at(f.text, v.next) == ':'
		if n == 0 && !link && !listed(" for of on in at has will should must changed set now ", v.text) || linked && !link && !listed(" now still just currently set changed reset been ", v.text) {
			subject = false
		}
		linked = link || linked && listed(" now still just currently ", v.text)
		previous, i = v.text, skip(f.text, v.next, func(c byte) bool { return oneOf(c, ",:)") })
	}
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

// shortFlag handles the commands that take a password after one letter.
func (f *finder) shortFlag(letter int) {
	line := f.text[max(0, letter-200):letter]
	line = line[strings.LastIndexByte(line, '\n')+1:]
	runs := func(commands string) bool {
		for command := range strings.SplitSeq(commands, ",") {
			if strings.Contains(line, command) {
				return true
			}
		}
		return false
	}
	spaced := isBlank(at(f.text, letter+1))
	v := f.valueAt(letter + 1)
	switch flag := f.text[letter]; {
	case flag == 'p' && !spaced && runs("mysql,mariadb"),
		flag == 'p' && spaced && runs("sshpass,docker login,mongo,az login"),
		flag == 'a' && spaced && runs("redis-cli"),
		flag == 'P' && spaced && runs("sqlcmd"):
		f.addIf(v, v.fits(passwordLabel, true))
	case flag == 'u' && runs("curl "):
		if user, password, _ := strings.Cut(v.text, ":"); !isStandIn(password) {
			f.add(v.start+len(user)+1, v.end)
		}
	}
}
