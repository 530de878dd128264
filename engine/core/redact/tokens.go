package redact

import "strings"

const (
	// minToken is the length below which a value needs a label to count as a secret.
	minToken = 16
	// minRandom is the length from which a random string counts without a known prefix.
	minRandom = 20
	// minHex is the length of the shortest hexadecimal keys, 128 bits.
	minHex = 32
)

// issuerPrefixes open the tokens of well-known services.
const issuerPrefixes = "sk- sk_ rk_live_ rk_test_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- glptt- " +
	"xoxb- xoxp- xoxa- xoxr- xoxs- xoxe xapp- AIza ya29. GOCSPX- npm_ pypi- hf_ gsk_ xai- pplx- r8_ SG. key- " +
	"shpat_ shpss_ shpca_ shppa_ dop_v1_ doo_v1_ dapi dp.pt. dp.st. hvs. hvb. lin_api_ ntn_ secret_ sq0atp- sq0csp- " +
	"PMAK- NRAK- ATATT ATBB figd_ glsa_ glc_ sntrys_ sntryu_ sbp_ pscale_ tskey- dckr_pat_ rubygems_ xkeysib- pul- " +
	"AGE-SECRET-KEY- LTAI AKID eyJ"

func isToken(c byte) bool {
	return isAlnum(c) || c == '_' || c == '-' || c == '.' || c == '/' || c == '+' || c == '~'
}

// tokens finds the secrets that show by their own shape.
func (f *finder) tokens() {
	// A run of minToken bytes covers one of these places, so the rest need no look.
	for i := minToken - 1; i < len(f.text); i += minToken {
		if !isToken(f.text[i]) {
			continue
		}
		start, end := skipBack(f.text, i, isToken), skip(f.text, i, isToken)
		if end-start >= minToken {
			f.tokenRun(start, end)
		}
		i = end
	}
}

// tokenRun looks at a run of token characters, which may also be a path or a dotted name.
func (f *finder) tokenRun(start, end int) {
	end = max(start, skipBack(f.text, end, func(c byte) bool { return c == '.' }))
	run := f.text[start:end]
	if count(run, isDigit) == 0 && count(run, isUpper) < 4 && !strings.Contains(run, "sk-") || isPublic(f.text[:start], run) {
		return
	}
	if strings.ContainsAny(run, "/+") && all(run, isBase64) && len(run) >= minHex && !all(run[1:], isHex) && isRandom(run) && !hasWordSegments(run) {
		f.addPadded(start, end)
		return
	}
	for i := start; i < end; i++ {
		stop := min(end, skip(f.text, i, func(c byte) bool { return isToken(c) && c != '/' }))
		f.segment(i, stop)
		i = stop
	}
}

// segment looks at what stands between two slashes. From the first part that is
// a secret the rest goes too, since tokens join their parts with dots.
func (f *finder) segment(start, end int) {
	if dot := strings.LastIndexByte(f.text[start:end], '.'); dot > 0 && end-start-dot <= len(".jsonl") && !isUpper(at(f.text, start+dot+1)) {
		end = start + dot
	}
	for i := start; i+minToken <= end; i++ {
		stop := min(end, skip(f.text, i, func(c byte) bool { return isToken(c) && c != '.' }))
		part := f.text[i:stop]
		isFile := at(f.text, stop) == '.' && isAlnum(at(f.text, stop+1))
		if isIssued(window(f.text[:end], i, maxValue)) || isUnknownToken(part, isFile) && !followsID(f.text[:i]) {
			f.addPadded(i, end)
			return
		}
		i = stop
	}
}

func (f *finder) addPadded(start, end int) {
	if padded := skip(f.text, end, func(c byte) bool { return c == '=' }); !isAlnum(at(f.text, padded)) {
		end = padded
	}
	f.add(start, end)
}

// isIssued reports whether s has the shape of a well-known service's token.
func isIssued(s string) bool {
	if leading(s, "AKIA ASIA") != "" {
		return skip(s, 0, func(c byte) bool { return isUpper(c) || isDigit(c) }) == len("AKIA")+minToken
	}
	if leading(s, "SK") != "" && len(s) == len("SK")+minHex && all(s[2:], isHex) {
		return true
	}
	prefix := leading(s, issuerPrefixes)
	body := s[len(prefix):]
	return prefix != "" && len(body) >= 12 && !isStandIn(body) &&
		(longestRun(body, isAlnum) >= 8 || isRandom(body)) &&
		(!isWordy(body) || count(body, isDigit) >= 3 && longestRun(body, isAlnum) >= minToken)
}

// isUnknownToken reports whether s looks like a token of a service that is not
// listed. In a file's name only the clearest count, as hashes are common there.
func isUnknownToken(s string, isFile bool) bool {
	if len(s) < minRandom || isPublic("", s) {
		return false
	}
	last := s[strings.LastIndexAny(s, "_-")+1:]
	if all(last, isHex) && len(last) >= minHex {
		// Bare hexadecimal is a hash, but a short prefix marks a key.
		prefix := s[:len(s)-len(last)]
		return !isFile && prefix != "" && len(prefix) <= 12 && !namesID(strings.Trim(prefix, "_-"))
	}
	for part := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == '_' || r == '-' || r == '+' }) {
		if len(part) >= minRandom && !all(part, isHex) && isRandom(part) {
			return true
		}
	}
	return len(s) >= 24 && count(s, isUpper) > 3 && count(s, isLower) > 3 && count(s, isDigit) > 0 && longestRun(s, isAlnum) >= 10 && isRandom(s)
}

// isPublic reports whether a random string is an id, a checksum or a public key,
// judging by its own start and by the text before it.
func isPublic(before, s string) bool {
	const ulidLength = 26
	if len(s) == ulidLength && strings.HasPrefix(s, "01") {
		return true
	}
	if leading(s, "toolu_ srvtoolu_ msg_ req_ call_ resp_ chatcmpl- session_ sha1- sha256- sha384- sha512- pk_live_ pk_test_ "+
		"price_ prod_ cus_ sub_ pi_ evt_ acct_ PR_kw PRRT_kw PRRC_kw IC_kw I_kw AAAAC3Nza AAAAB3Nza "+
		"/var/folders/ /private/var/folders/ //docs.google.com/ //drive.google.com/ //claude.ai/") != "" {
		return true
	}
	return strings.HasSuffix(before, "h1:") || strings.HasSuffix(before, "SHA256:") || strings.HasSuffix(before, "base64,")
}

// followsID reports whether the text ends in a name such as "ID" or "voiceId".
func followsID(before string) bool {
	before = strings.TrimRight(before[max(0, len(before)-16):], " =:`\"'(")
	return strings.HasSuffix(before, "Id") || strings.HasSuffix(before, "ID") ||
		strings.HasSuffix(before, "id") && !isLetter(at(before, len(before)-3))
}

// namesID reports whether a word says that the value after it is no secret.
func namesID(word string) bool {
	return listed(" commit commits sha sha1 sha256 sha512 md5 hash digest checksum fingerprint id uuid guid trace span request "+
		"session revision rev ref tree blob etag checkpoint build cache tmp run job image in at by since ", word)
}

// hasWordSegments reports whether a string with slashes has the folder names of a path.
func hasWordSegments(s string) bool {
	words := 0
	for segment := range strings.SplitSeq(s, "/") {
		if len(segment) >= 3 && (all(segment[1:], isLower) || all(segment, isHex)) {
			words += len(segment)
		}
	}
	return words*5 >= len(s)
}
