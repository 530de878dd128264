package text

// stem cuts an English word to its stem, in place, by the steps of Martin
// Porter's second algorithm. It is written out here because the generated
// Snowball stemmers allocate at each step, and would take most of a digest.
func stem(w []byte) []byte {
	if len(w) <= 2 || !isLower(w[len(w)-1]) {
		return w
	}
	if len(w) == 3 && w[2] != 'y' {
		// Only a plural of initials, such as "ids" or "prs", is cut from so short a word.
		if w[2] == 's' && isShortPlural(w) {
			return w[:2]
		}
		return w
	}
	r1 := firstRegion(w)
	r2 := region(w, r1)
	w = cutTense(cutPlural(w), r1)
	if n := len(w); n > 2 && w[n-1] == 'y' && !isVowel(w, n-2) {
		w[n-1] = 'i'
	}
	if len(w) > r1+1 {
		w = cutEnding(cutAdjective(cutDerivation(w, r1), r1, r2), r2)
	}
	n := len(w) - 1
	if w[n] == 'e' && (n >= r2 || n >= r1 && !endsShort(w[:n])) || w[n] == 'l' && n >= r2 && w[n-1] == 'l' {
		return w[:n]
	}
	return w
}

func isShortPlural(w []byte) bool {
	switch string(w) {
	case "ids", "prs", "ips", "dbs", "vms", "uis", "ops":
		return true
	}
	return false
}

func isVowel(w []byte, i int) bool {
	switch w[i] {
	case 'a', 'e', 'i', 'o', 'u':
		return true
	case 'y':
		return i > 0 && !isVowel(w, i-1)
	}
	return false
}

func hasVowel(w []byte) bool {
	for i := range w {
		if isVowel(w, i) {
			return true
		}
	}
	return false
}

// region returns the place after the first consonant that follows a vowel, from start on.
func region(w []byte, start int) int {
	for i := start + 1; i < len(w); i++ {
		if isVowel(w, i-1) && !isVowel(w, i) {
			return i + 1
		}
	}
	return len(w)
}

// firstRegion keeps "generate" apart from "general", and "community" from "communicate".
func firstRegion(w []byte) int {
	switch {
	case len(w) >= 5 && string(w[:5]) == "gener":
		return 5
	case len(w) >= 6 && string(w[:6]) == "commun":
		return 6
	}
	return region(w, 0)
}

// endsShort reports whether w ends in a short syllable, as "hop" does.
func endsShort(w []byte) bool {
	n := len(w)
	if n < 2 || isVowel(w, n-1) || !isVowel(w, n-2) {
		return false
	}
	return n == 2 || !isVowel(w, n-3) && w[n-1] != 'w' && w[n-1] != 'x' && w[n-1] != 'y'
}

func ends(w []byte, suffix string) bool {
	return len(w) >= len(suffix) && string(w[len(w)-len(suffix):]) == suffix
}

func cutPlural(w []byte) []byte {
	n := len(w)
	switch {
	case ends(w, "sses"), n > 4 && (ends(w, "ies") || ends(w, "ied")):
		return w[:n-2]
	case ends(w, "ies"), ends(w, "ied"):
		return w[:n-1]
	case w[n-1] == 's' && w[n-2] != 's' && w[n-2] != 'u' && (hasVowel(w[:n-2]) || !hasVowel(w)):
		return w[:n-1]
	}
	return w
}

func cutTense(w []byte, r1 int) []byte {
	n := len(w)
	switch {
	case ends(w, "eed"):
		if n-3 >= r1 {
			return w[:n-1]
		}
		return w
	case ends(w, "ed"):
		n -= 2
	case ends(w, "ing"):
		n -= 3
	case ends(w, "edly"):
		n -= 4
	case ends(w, "ingly"):
		n -= 5
	default:
		return w
	}
	if !hasVowel(w[:n]) {
		return w
	}
	w = w[:n]
	switch {
	case ends(w, "at"), ends(w, "bl"), ends(w, "iz"), r1 >= n && endsShort(w):
		return append(w, 'e')
	case n > 3 && w[n-1] == w[n-2]:
		switch w[n-1] {
		case 'b', 'd', 'g', 'm', 'n', 'p', 'r', 't':
			return w[:n-1]
		}
	}
	return w
}

// swap takes pairs of a suffix and its replacement, longest first. The first
// suffix that w has is replaced, if it starts at from or later.
func swap(w []byte, from int, pairs ...string) []byte {
	for i := 0; i < len(pairs); i += 2 {
		if start := len(w) - len(pairs[i]); ends(w, pairs[i]) {
			if start < from {
				return w
			}
			return append(w[:start], pairs[i+1]...)
		}
	}
	return w
}

// cutDerivation also brings the British -ise to -ize.
func cutDerivation(w []byte, r1 int) []byte {
	switch w[len(w)-1] {
	case 'l':
		return swap(w, r1, "ational", "ate", "tional", "tion")
	case 'n':
		return swap(w, r1, "ization", "ize", "isation", "ize", "ification", "ifi", "ation", "ate")
	case 'r':
		return swap(w, r1, "izer", "ize", "iser", "ize", "ifier", "ifi", "ator", "ate", "iour", "ior")
	case 'm':
		return swap(w, r1, "alism", "al")
	case 'e':
		return swap(w, r1+2, "ise", "ize")
	case 's':
		return swap(swap(w, r1+2, "is", "ize"), r1, "fulness", "ful", "ousness", "ous", "iveness", "ive")
	case 'i':
		if n := len(w); ends(w, "li") && n-2 >= r1 && n > 2 {
			switch w[n-3] {
			case 'c', 'd', 'e', 'g', 'h', 'k', 'm', 'n', 'r', 't':
				return w[:n-2]
			}
		}
		return swap(w, r1, "biliti", "ble", "lessli", "less", "aliti", "al", "ousli", "ous", "iviti", "ive",
			"fulli", "ful", "enci", "ence", "anci", "ance", "alli", "al", "bli", "ble", "logi", "log")
	}
	return w
}

func cutAdjective(w []byte, r1, r2 int) []byte {
	switch w[len(w)-1] {
	case 'e':
		return swap(swap(w, r2, "ative", ""), r1, "alize", "al", "icate", "ic")
	case 'i':
		return swap(w, r1, "iciti", "ic")
	case 'l':
		return swap(w, r1, "ical", "ic", "ful", "")
	case 's':
		return swap(w, r1, "ness", "")
	}
	return w
}

func cutEnding(w []byte, r2 int) []byte {
	if len(w) < r2+2 {
		return w
	}
	switch w[len(w)-1] {
	case 'e':
		return swap(w, r2, "ance", "", "ence", "", "able", "", "ible", "", "ate", "", "ive", "", "ize", "")
	case 't':
		return swap(w, r2, "ement", "", "ment", "", "ant", "", "ent", "")
	case 'n':
		return swap(w, r2-1, "sion", "s", "tion", "t")
	}
	return swap(w, r2, "al", "", "er", "", "ic", "", "ism", "", "iti", "", "ous", "")
}
