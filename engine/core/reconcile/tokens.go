package reconcile

import (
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
	scope             bool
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
	dropEcho(t.tokens)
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
	case strings.ContainsRune(";:；：", r):
		t.mark(therefore)
	case strings.ContainsRune(",()—–，（）、", r):
		t.mark(pause)
	case r == '→' && t.last().class >= number && strings.IndexAny(strings.TrimLeft(rest, " `*"), "0123456789") == 0:
		t.mark(move, to)
	case r == '%' && t.last().class == number:
		t.word("percent")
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
	// It labels what follows in "方案 2", and names nothing in "鉴权方案".
	if phrase == "方案" && t.last().class != nothing {
		e.cue = filler
	}
	// After a word it is "after that", and only at the start of a clause "later".
	if phrase == "之后" && t.last().class != nothing {
		e.cue = filler
	}
	if e.meaning != "" || e.cue != content && e.cue != light && e.cue != places && e.cue != label {
		t.known(phrase, e)
		return end
	}
	for _, character := range phrase {
		t.tokens = append(t.tokens, token{term: newTerm(string(character)), class: word, cue: e.cue, scope: e.scope})
	}
	return end
}
