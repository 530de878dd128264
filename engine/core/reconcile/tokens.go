package reconcile

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"claude-mem/engine/core/text"
)

// class says what sort of thing a token names.
type class uint8

const (
	nothing class = iota // a cue alone
	word
	name
	number
	unit
)

// token is a word, a Chinese character, a name, a number or a cue.
type token struct {
	term              term
	class             class
	cue               cue
	dimension, family uint8
	// The rest is filled in when the sentence is parsed.
	role     role
	inReason bool
	clause   uint16
	sentence uint16
}

// tokenize cuts a statement into tokens. Unlike a search, a comparison needs the
// small words too, and it takes Chinese by the character, because bigrams change
// when words change places.
func tokenize(s string) []token {
	chinese := strings.ContainsFunc(s, isHan)
	if chinese {
		s = text.Simplify(s)
	}
	t := tokenizer{text: s, dictionary: lexicon(), chinese: chinese, tokens: make([]token, 0, len(s)/5)}
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case isHan(r):
			i = t.han(i)
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			i = t.chunk(i)
		default:
			i += size
			t.punctuation(r, s[i:])
		}
	}
	return t.tokens
}

type tokenizer struct {
	dictionary
	text    string
	tokens  []token
	chinese bool
	inCode  bool
}

func isHan(r rune) bool { return r >= 0x3400 && r <= 0x9fff }

func (t *tokenizer) last() token {
	if len(t.tokens) == 0 {
		return token{cue: stop}
	}
	return t.tokens[len(t.tokens)-1]
}

func (t *tokenizer) mark(cues ...cue) {
	for _, c := range cues {
		t.tokens = append(t.tokens, token{cue: c})
	}
}

func (t *tokenizer) punctuation(r rune, rest string) {
	switch {
	case r == '`':
		t.inCode = !t.inCode
	case r == '=':
		t.mark(copula)
	case r == '<' || r == '>' || r == '≤' || r == '≥' || r == '!' && t.inCode:
		t.tokens = append(t.tokens, token{term: newTerm(string(r)), class: name})
	case t.inCode:
	case strings.ContainsRune("?？", r):
		t.mark(hedge, stop)
	case strings.ContainsRune(".!\n。！", r):
		t.mark(stop)
	case (r == ':' || r == '：') && len(t.tokens) <= maxPhrase+1 && hasCue(t.tokens, move) && !slices.ContainsFunc(t.tokens, func(t token) bool { return t.class > word }):
		// An opening such as "slight change:" announces the change and names nothing.
		t.tokens = append(t.tokens[:0], token{cue: change})
	case strings.ContainsRune(",;:()—–，；：（）、", r):
		t.mark(pause)
	case r == '→' && t.last().class >= number && strings.IndexAny(strings.TrimLeft(rest, " `*"), "0123456789") == 0:
		t.mark(move, to)
	case r == '#':
		t.mark(label)
	}
}

// maxHanPhrase is the length of the lexicon's longest Chinese phrase.
const maxHanPhrase = 5

func (t *tokenizer) han(start int) (end int) {
	const size = len("中")
	if digits, end := hanNumber(t.text, start); digits != "" {
		t.number(digits)
		return end
	}
	for end = min(len(t.text), start+maxHanPhrase*size); end > start+size; end-- {
		if _, known := t.entries[t.text[start:end]]; known {
			break
		}
	}
	phrase := t.text[start:end]
	e := t.entries[phrase]
	if phrase == "避免" && t.last().cue == pause {
		e.cue = because
	}
	if e.meaning != "" || e.cue != content && e.cue != light && e.cue != places && e.cue != label {
		t.known(phrase, e)
		return end
	}
	for _, character := range phrase {
		t.tokens = append(t.tokens, token{term: newTerm(string(character)), class: word, cue: e.cue})
	}
	return end
}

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
	startsSentence := t.last().cue == stop || t.last().cue == pause && strings.HasSuffix(strings.TrimRight(t.text[:start], " *"), ":")
	capital := strings.IndexFunc(chunk, unicode.IsUpper) == 0 && !startsSentence && len(chunk) > 1 || strings.ContainsFunc(chunk[1:], unicode.IsUpper)
	switch {
	case known && e.family == 0 && (e.cue != content && e.cue != places || e.dimension != 0 || !capital):
		t.word(plain)
	case capital || t.chinese || e.family != 0 || strings.ContainsAny(plain, "_./+0123456789"):
		t.name(plain)
	default:
		for part := range strings.SplitSeq(plain, "-") {
			// The "in" of "built-in" is no preposition.
			if c := t.entries[part].cue; part == plain || c != preposition && c != to && c != with && c != back {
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
	case plain == "as" && t.last().cue == pause:
		t.mark(because)
	case plain == "off" && t.recently(move):
		t.mark(from)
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
	case e.cue == content || e.cue == light || e.cue == places || e.cue == label:
		if e.meaning != "" {
			plain = e.meaning
		}
		if stem := t.stem(plain); stem != 0 {
			t.tokens = append(t.tokens, token{term: stem, class: word, cue: e.cue})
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
