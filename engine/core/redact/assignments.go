package redact

import "strings"

// assigned handles name=value in the spellings of code, settings, headers, flags
// and Markdown tables. It reports whether it found a secret.
func (f *finder) assigned(kind label, nameEnd int, isFlag bool) bool {
	text := f.text
	i := skip(text, nameEnd, func(c byte) bool { return oneOf(c, "\"'`*]\\") })
	i = skip(text, i, isBlank)
	sign := leading(text[i:], ":= => -> == = : ： | > (")
	if sign == "" && !isFlag || (sign == ">" || sign == "(") && i != nameEnd || at(text, i+len(sign)) == ':' {
		return false
	}
	v := f.valueAt(i + len(sign))
	if sign == "(" && (!v.quoted || !follows(text, max(0, skipBack(text, nameEnd-1, isLower)-1), "set with")) {
		return false
	}
	if listed(" bearer basic token bot digest ", v.text) && isBlank(at(text, v.end)) {
		v = f.valueAt(v.end)
	}
	// A cookie has a name of its own.
	if _, cookie, named := strings.Cut(v.text, "="); named && isOpaque(cookie) {
		return f.addIf(value{start: v.end - len(cookie), end: v.end}, true)
	}
	// A colon or a bar also sets off prose, which goes on after its first word.
	bare := sign == "=" && !isBlank(at(text, i+1)) || isFlag
	if sign == "|" || sign == "==" && !v.quoted || sign == "->" || sign == "" && kind != passwordLabel {
		return f.addIf(v, isOpaque(v.text) || kind == passwordLabel && isPasswordLike(v.text))
	}
	return f.addIf(v, v.fits(kind, bare || f.endsClause(v.next)))
}

// onNextLine handles a value below its label: in YAML, or in a block of code after "is".
func (f *finder) onNextLine(kind label, nameEnd int) bool {
	rest, _, broken := strings.Cut(window(f.text, nameEnd, len(" is: \r\n")), "\n")
	if rest := strings.Trim(rest, ": \r"); !broken || kind == vagueLabel || rest != "" && rest != "is" {
		return false
	}
	i := skip(window(f.text, 0, nameEnd+maxValue), nameEnd+len(rest), func(c byte) bool { return c <= ' ' || c == '`' })
	if strings.HasPrefix(f.text[i:], "value:") {
		v := f.valueAt(i + len("value:"))
		return f.addIf(v, v.fits(kind, true))
	}
	v := f.valueAt(i)
	return f.addIf(v, rest != "" && at(f.text, v.next) <= ' ' && f.endsClause(v.next) && (isOpaque(v.text) || isPasswordLike(v.text)))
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
