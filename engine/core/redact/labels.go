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
		} else if at(text, start-1) == '-' && isBlank(at(text, start-2)) {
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
	case "password", "passwords", "passwd", "passphrase", "passcode", "pwd", "pw", "psk", "pgpassword", "sshpass", "storepass", "keypass", "requirepass":
		return passwordLabel
	case "pass":
		if at(text, start-1) == '_' || strings.HasSuffix(text[:start], "--") || at(text, end) == '=' || strings.HasPrefix(text[end:], `":`) ||
			at(text, end) == ':' && strings.HasSuffix(text[:start], ", ") {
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
	case "secret":
		if follows(text, start, "client jwt webhook signing shared app session cookie hmac auth") || strings.HasPrefix(text[end:], " is ") {
			return passwordLabel
		}
		return tokenLabel
	case "token", "apikey", "authtoken", "accesskey", "secretkey", "bearer", "authorization", "credential", "credentials", "creds":
		return tokenLabel
	case "key":
		if follows(text, start, "api secret access private signing encryption master license account app auth admin") {
			return tokenLabel
		}
		if !follows(text, start, "primary foreign cache idempotency partition sort unique public lookup object") {
			return vagueLabel
		}
	case "auth":
		if at(text, start-1) == '_' {
			return tokenLabel
		}
		return vagueLabel
	case "sig", "signature", "salt", "cookie", "sessionid", "pat", "basic", "login", "secrets", "tokens", "keys", "sk":
		return vagueLabel
	}
	return noLabel
}

// follows reports whether one of the space-separated words comes right before start.
func follows(text string, start int, words string) bool {
	before := strings.ToLower(strings.TrimRight(text[max(0, start-16):start], "_-. "))
	for word := range strings.SplitSeq(words, " ") {
		if strings.HasSuffix(before, word) {
			return true
		}
	}
	return false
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
	// After a flag or a Dockerfile's ENV a space is all that stands before the value.
	isFlag := strings.HasPrefix(name, "-") || strings.HasSuffix(f.text[:start-len(name)], "ENV ")
	// A setting such as API_TOKEN holds the credential itself, whatever that looks like.
	if kind == tokenLabel && strings.HasSuffix(name, "_") && (at(f.text, nameEnd) == '=' || strings.HasPrefix(f.text[nameEnd:], `: "`)) {
		kind = passwordLabel
	}
	if !f.assigned(kind, nameEnd, isFlag) && !f.onNextLine(kind, nameEnd) {
		f.said(kind, start, nameEnd)
		f.saidBefore(kind, start)
		if at(f.text, skip(f.text, nameEnd, isBlank)) > '~' {
			f.saidInChinese(kind, nameEnd)
		}
	}
}
