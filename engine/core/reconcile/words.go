package reconcile

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"claude-mem/engine/core/text"
)

// chunk reads a run without spaces, such as a word, a path or a version.
func (t *tokenizer) chunk(start int) int {
	end := t.chunkEnd(start)
	chunk := t.text[start:end]
	plain := strings.ToLower(withoutApostrophe(chunk))
	if t.inCode && !isDigit(chunk[0]) {
		t.name(plain)
		return end
	}
	if digits, suffix := splitNumber(plain); digits != "" {
		if t.last().cue == stop && suffix == "" && end < len(t.text) && strings.ContainsRune(".)", rune(t.text[end])) {
			return end // It numbers an item of a list.
		}
		t.number(digits)
		if suffix != "" {
			t.word(suffix)
		}
		return end
	}
	// "One" counts only before what it counts.
	if rest := t.text[end:]; plain == "one" && strings.HasPrefix(rest, " ") && !strings.HasPrefix(rest, " of ") && t.last().cue != filler {
		t.number("1")
		return end
	}
	// "To keep" gives a reason, but not in "we decided to keep".
	if t.entries[plain].opens && (plain != "to" || t.last().class != nothing || t.last().cue == pause || t.last().cue == stop) {
		if phraseEnd := t.phrase(plain, end); phraseEnd > end {
			return phraseEnd
		}
	}
	e, known := t.entries[plain]
	startsSentence := t.last().cue == stop || t.last().cue == therefore && strings.HasSuffix(strings.TrimRight(t.text[:start], " *"), ":")
	capital := strings.IndexFunc(chunk, unicode.IsUpper) == 0 && !startsSentence && plain != "i" || strings.ContainsFunc(chunk[1:], unicode.IsUpper)
	switch {
	case known && e.family == 0 && (e.cue != content && e.cue != places || e.dimension != 0 || !capital):
		t.word(plain)
	case plain == "follow-up" || plain == "to-do":
		t.mark(todo)
	case capital || t.chinese || e.family != 0 || strings.ContainsAny(plain, "_./+0123456789"):
		t.name(plain)
	default:
		for part := range strings.SplitSeq(plain, "-") {
			// The "in" of "built-in" is no preposition.
			if c := t.entries[part].cue; part == plain || c != preposition && c != to && c != with && c != back && part != "off" {
				t.word(part)
			}
		}
	}
	return end
}

func (t *tokenizer) chunkEnd(start int) (end int) {
	for i, r := range t.text[start:] {
		i += start
		switch {
		case !isHan(r) && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '+'):
			end = i + utf8.RuneLen(r)
		case r == ',' && isDigit(t.text[i-1]) && i+3 < len(t.text) && strings.Trim(t.text[i+1:i+4], "0123456789") == "":
		case !strings.ContainsRune("./-'’", r):
			return end
		}
	}
	return end
}

func withoutApostrophe(s string) string {
	i := strings.IndexAny(s, "'’")
	switch {
	case i <= 0:
		return s
	case strings.HasSuffix(s, "t"):
		return s[:i] + "t"
	}
	return s[:i]
}

// phrase reads the longest phrase of the lexicon that starts with a word, and returns where it ends.
func (t *tokenizer) phrase(phrase string, end int) (phraseEnd int) {
	const maxWords = 4
	var found string
	for range maxWords - 1 {
		next := end + 1
		if next >= len(t.text) || t.text[end] != ' ' {
			break
		}
		if end = t.chunkEnd(next); end <= next {
			break
		}
		phrase += "_" + strings.ToLower(t.text[next:end])
		if _, known := t.entries[phrase]; known {
			found, phraseEnd = phrase, end
		}
	}
	if found != "" {
		t.known(found, t.entries[found])
	}
	return phraseEnd
}

func (t *tokenizer) word(plain string) {
	switch digits := englishNumber(plain); {
	case digits != "":
		t.number(digits)
	case plain == "so" && t.last().cue == stop:
		t.mark(therefore)
	case plain == "as" && t.last().cue == pause:
		t.mark(because)
	case plain == "off" && t.recently(move):
		t.mark(from)
	case plain == "cut" && !t.recently(copula):
		t.mark(move)
	case plain == "down" && t.last().class == nothing:
		t.mark(move)
	case plain == "over" && t.recently(use):
		t.mark(instead)
	default:
		t.known(plain, t.entries[plain])
	}
}

// recently reports whether a cue is among the last few tokens.
func (t *tokenizer) recently(c cue) bool {
	return hasCue(t.tokens[max(0, len(t.tokens)-maxPhrase-1):], c)
}

func (t *tokenizer) known(plain string, e entry) {
	switch {
	case e.dimension != 0 && t.last().class == number:
		t.tokens[len(t.tokens)-1].dimension = e.dimension
		t.tokens = append(t.tokens, token{term: newTerm(e.meaning), class: unit})
	case e.cue == provided:
		t.mark(provided, preposition)
	case e.cue == disable:
		t.mark(not)
		t.word("enable")
	case e.cue == content || e.cue == light || e.cue == places || e.cue == label:
		if e.meaning != "" {
			plain = e.meaning
		}
		if stem := t.stem(plain); stem != 0 {
			t.tokens = append(t.tokens, token{term: stem, class: word, cue: e.cue, scope: e.scope})
		}
	default:
		t.mark(e.cue)
	}
}

func (t *tokenizer) name(plain string) {
	// A name of one word must equal that word where it opens a sentence.
	var id term
	if !strings.ContainsFunc(plain, func(r rune) bool { return !unicode.IsLetter(r) }) {
		id = t.stem(plain)
	}
	t.tokens = append(t.tokens, token{term: cmp.Or(id, newTerm(plain)), class: name, family: t.entries[plain].family})
}

func (t *tokenizer) stem(plain string) term {
	stem := stemOf(plain)
	return cmp.Or(t.meanings[stem], stem)
}

func (t *tokenizer) number(digits string) {
	class := number
	if t.last().cue == label {
		class = name
	}
	t.tokens = append(t.tokens, token{term: newTerm(digits), class: class})
}

// stemOf returns the term of a word, or 0 for a word that says nothing.
func stemOf(plain string) (stem term) {
	switch plain {
	case "before", "after", "above", "below", "same", "other", "more", "most", "until", "once", "some":
		// A search can do without these, but they change what is claimed.
		return newTerm(plain)
	}
	text.Scan(plain, func(t text.Token) { stem = newTerm(string(t.Term)) })
	return stem
}
