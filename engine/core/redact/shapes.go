package redact

import "strings"

// isRandom reports whether s reads as drawn by chance rather than made of words:
// it keeps changing between capitals, small letters and digits.
func isRandom(s string) bool {
	changes, pairs := 0, 0
	for i := 1; i < len(s); i++ {
		if a, b := s[i-1], s[i]; isAlnum(a) && isAlnum(b) {
			if pairs++; isDigit(a) != isDigit(b) || isLower(a) != isLower(b) {
				changes++
			}
		}
	}
	// By chance the class changes at 6 pairs in 10, and in one letter case at 3 or 4.
	least := pairs * 2 / 5
	if count(s, isLower) == 0 || count(s, isUpper) == 0 {
		least = pairs / 9
	}
	return changes >= max(3, least) && !isWordy(s)
}

// isWordy reports whether most of s is pronounceable words, as in an identifier.
func isWordy(s string) bool {
	inWords := 0
	mixed := count(s, isLower) > 0
	for i := 0; i < len(s); {
		end := skip(s, i+1, isLower)
		if isUpper(s[i]) && (!mixed || !isAlnum(at(s, i-1)) && !isAlnum(at(s, skip(s, i, isUpper)))) {
			end = skip(s, i, isUpper)
		}
		if !isLetter(s[i]) {
			end = i + 1
		} else if isPronounceable(s[i:end]) {
			inWords += end - i
		}
		i = end
	}
	return inWords*2 > count(s, isAlnum)
}

// followers lists, for each letter from a to z, the letters that commonly follow it in English.
var followers = [26]string{
	"bcdfgiklmnprstuvwy", "aeijlorsuy", "acehiklmorstuy", "adegilorsuy", "abcdefghijlmnopqrstuvwxy", "aefilorstuy",
	"aeghilnorsu", "aeiortuy", "abcdefgklmnoprstvxz", "esu", "aefinpst", "abdefhilopstuvy",
	"abdeilmopsu", "acdefgiklmnoprstuvy", "abcdefgijklmnoprstuvw", "adehiloprstuy", "u", "acdefgiklmnoprstuvwy",
	"acefhiklmnoprstuwy", "acdehilmoprstuwy", "abcdefgilmnprst", "aeio", "aehinors", "aceipt",
	"eilmnopst", "ae",
}

// isPronounceable allows a word one odd pair of letters in eight.
func isPronounceable(word string) bool {
	odd := 0
	for i := 1; i < len(word); i++ {
		if !oneOf(word[i]|0x20, followers[word[i-1]|0x20-'a']) {
			odd++
		}
	}
	return len(word) >= 3 && odd*8 <= len(word)
}

// isOpaque reports whether a value means nothing to a reader: next to the name
// of a credential that makes it one, though a hash or a UUID looks the same.
func isOpaque(s string) bool {
	if len(s) >= minToken && all(s, func(c byte) bool { return isHex(c) || c == '-' }) {
		return count(s, isHex) >= minToken && count(s, isLetter) > 0
	}
	return len(s) >= 12 && longestRun(s, isAlnum) >= 8 && !isStandIn(s) && !isCode(s) && !isPublic("", s) && !hasWordSegments(s) &&
		(isRandom(s) || longestRun(s, isAlnum) >= minToken && !isWordy(s))
}

// isPasswordLike reports whether a word mixes letters with digits or symbols the
// way passwords do and names, versions and quantities do not.
func isPasswordLike(s string) bool {
	letters, digits := count(s, isLetter), count(s, isDigit)
	symbols := count(s, func(c byte) bool { return oneOf(c, "!@#$%^&*?+") })
	if len(s) < 5 || letters < 3 || digits+symbols == 0 || !all(s, isGraphic) || isStandIn(s) || isCode(s) {
		return false
	}
	name := strings.ToLower(s[:skip(s, 0, isLetter)])
	return !listed(" sha md argon pbkdf base utf aes rsa oauth ed ecdsa hmac hs rs es int uint float http tls ipv pkcs rfc iso ", name) &&
		!strings.EqualFold(s, "1password") && (!isDigit(s[0]) || !strings.Contains(s, "-"))
}

// isStandIn reports whether a value only shows where a secret would go.
func isStandIn(s string) bool {
	if s == "" || strings.HasPrefix(s, Placeholder[:len(Placeholder)-1]) || strings.Contains(s, "...") || strings.Contains(s, "…") {
		return true
	}
	last := s[len(s)-1]
	switch s[0] {
	case '<':
		return last == '>' || all(s[1:], isName) && count(s, isDigit) == 0
	case '{', '[':
		return last == '}' || last == ']' || count(s, isAlnum) == 0
	case '$', '%':
		name := strings.TrimSuffix(s[1:], "%")
		if oneOf(at(s, 1), "{(") || all(name, isName) && (count(name, isLower) == 0 || count(name, isDigit) == 0) {
			return true
		}
	}
	lower := strings.ToLower(s)
	return count(s, isAlnum) == 0 && all(s, isGraphic) || strings.Contains(lower, "xxxx") || lower == "xxx" || strings.Contains(s, "***") ||
		leading(lower, "your_ your- yourpass #{") != "" || strings.HasSuffix(lower, "_here") || strings.HasSuffix(lower, "-here") ||
		listed(" password passwd pass pwd token secret key redacted ", lower)
}

// isCode reports whether a value is an expression, a variable or a path, which
// tells where a secret comes from and not what it is.
func isCode(s string) bool {
	name := s[:skip(s, 0, func(c byte) bool { return isAlnum(c) || oneOf(c, "_.&*") })]
	switch {
	case leading(s, "./ ../ ~/ -- http:// https:// op:// arn:") != "":
		return true
	case strings.Contains(s, "/") && hasWordSegments(s):
		// A user name and a password are often written as admin/hunter2.
		return strings.Count(s, "/") > 1 || strings.Contains(s, ".") || !isDigit(s[len(s)-1])
	case name != "" && oneOf(at(s, len(name)), "([<{") && (isWordy(name) || all(name, isLetter) && len(name) < 4):
		return true
	case name != s || !isWordy(s):
		return false
	}
	lower := strings.ToLower(s)
	if digits := count(s, isDigit); strings.Contains(s, ".") {
		return digits <= 1 || !isDigit(s[len(s)-1])
	} else if digits > 0 {
		return false
	}
	return strings.Contains(s, "_") && count(s, isLower) == 0 ||
		strings.HasSuffix(lower, "password") || strings.HasSuffix(lower, "token") || strings.HasSuffix(lower, "_secret") || strings.HasSuffix(lower, "key") && !all(s, isLower)
}

// ordinaryWords are what sentences and type declarations put after "password is"
// or "password:" when they do not give one.
const ordinaryWords = " a an the this that these those it its it's they their your you my our his her we i " +
	"not no none never always also still now then only just even already again too very so as at by for from in into of off on out " +
	"over to under via with within without up down and or but if when where what which who why how because since unless until while " +
	"is are was were be been being has have had do does did can cannot could will would should must may might " +
	"there here both either neither any all some each one two same other another different separate more less most " +
	"empty blank null nil undefined true false yes unset set reset missing present absent wrong right correct incorrect valid invalid " +
	"weak strong short long shorter longer old new good bad fine ok okay safe unsafe secure insecure secret private public sensitive " +
	"optional mandatory necessary unnecessary enough random unique static dynamic plain plaintext cleartext clear visible hidden " +
	"known unknown kept sent read written shown given taken chosen put left lost forgotten found held built made gone stolen broken " +
	"part per like below above inside outside elsewhere somewhere whatever something nothing anything case default temporary stale " +
	"string str text bytes byte int number bool boolean varchar option secretstr securestring field value type hash bcrypt scrypt " +
	"argon2 argon2id pbkdf2 base64 sha256 sha512 lowercase uppercase alphanumeric numeric overkill vault keychain keyring " +
	"use uses see get enter ask prompt prompts check store add remove change run try login auth user users ready back due subject " +
	"identical equal important irrelevant critical simple complex local global current available env environment config min max " +
	"done fixed works fails failed error errors continue proceed match support fields input manager policy length strength " +
	"expiring working failing leaking changing showing appearing getting going coming hashing pending rotating matching causing " +
	"sitting living ending breaking logging using handling everything "

// isOrdinary reports whether a word is likelier to go on with the sentence than to be a password.
func isOrdinary(word string) bool {
	if first, _, hyphened := strings.Cut(word, "-"); hyphened && strings.Count(word, "-") == 1 && count(word, isDigit) == 0 {
		return isOrdinary(first) || isOrdinary(word[len(first)+1:])
	}
	if !all(word[min(1, len(word)):], isLower) && !all(word, isUpper) {
		return listed(ordinaryWords, word)
	}
	for ending := range strings.SplitSeq("ed ally ely tly rly sly bly ily able ible tion", " ") {
		if strings.HasSuffix(strings.ToLower(word), ending) {
			return true
		}
	}
	return listed(ordinaryWords, word)
}
