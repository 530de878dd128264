package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// spanBytes bounds the search for the end of a code span or a link.
const spanBytes = 240

// Word is the hash of a lower-case word, a mark, or a class such as "a number".
type Word uint32

// Wording is what the scanner reads in a text.
type Wording struct {
	// Words is the text in general terms: names and numbers stand as their
	// classes, and Chinese as the English words of the glossary.
	Words []Word
	Names []Name
	Cues  Cue
	// Opening holds the cues of the phrase that the text starts with.
	Opening Cue
	// Numbers counts the numbers, and Spans the spans of code.
	Numbers, Spans int
	// Figures has a bit for each number, picked by its hash.
	Figures uint64
	// Wide counts the Chinese and Japanese characters.
	Wide int
}

// The classes that stand for words which are particular to a project.
const (
	wordFile Word = iota + 1
	wordSymbol
	wordSpan
	wordNumber
	wordHash
	wordLink
	wordEmoji
	wordArrow
	wordDash
	// Unknown stands for a word of another language that the glossary lacks.
	Unknown
)

// Read returns the wording of a text.
func Read(text string) Wording { return newScanner(len(text)).read(text) }

// scanner reads many texts into shared arrays, which spares the allocator.
type scanner struct {
	lexicon *lexicon
	words   []Word
	names   []Name
	current Wording
}

func newScanner(bytes int) *scanner {
	return &scanner{
		lexicon: loadLexicon(), words: make([]Word, 0, bytes/6), names: make([]Name, 0, bytes/160),
	}
}

func (s *scanner) read(text string) Wording {
	words, names := len(s.words), len(s.names)
	s.current = Wording{}
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case c == ' ':
			i++
		case isAlnum(c) || c == '_':
			i = s.chunk(text, i, false)
		case c == '`':
			i = s.span(text, i)
		case c >= utf8.RuneSelf:
			i = s.wide(text, i)
		default:
			i = s.mark(text, i)
		}
	}
	w := s.current
	w.Words, w.Names = s.words[words:], s.names[names:]
	w.Cues, w.Opening = s.lexicon.cues(w.Words)
	return w
}

// mark reads ASCII punctuation, and skips the target of a link.
func (s *scanner) mark(text string, i int) int {
	switch c := text[i]; c {
	case ']':
		if strings.HasPrefix(text[i:], "](") {
			return i + 1 + max(0, strings.IndexByte(text[i:min(len(text), i+spanBytes)], ')'))
		}
	case ':', '?', '!', ',', ';', '(', '=', '{', '%', '"', '|', '<':
		s.words = append(s.words, Word(c))
	case '-':
		if strings.HasPrefix(text[i:], "- ") {
			s.words = append(s.words, wordDash)
		}
	}
	return i + 1
}

// span reads a span of code as one word, and notes the names inside it.
func (s *scanner) span(text string, i int) int {
	length := strings.IndexByte(text[i+1:min(len(text), i+spanBytes)], '`')
	if length <= 0 {
		return i + 1
	}
	code, words, names := text[i+1:i+1+length], len(s.words), len(s.names)
	for j := 0; j < len(code); j++ {
		if isAlnum(code[j]) || code[j] == '_' {
			j = s.chunk(code, j, true)
		}
	}
	class := wordSpan
	switch {
	case len(s.words) == words+1 && s.words[words] == wordHash:
		class = wordHash
	case len(s.names) == names+1 && s.names[names].File:
		class = wordFile
	case len(s.names) == names+1 && !strings.Contains(code, " "):
		class = wordSymbol
	}
	s.words = append(s.words[:words], class)
	s.current.Spans++
	return i + length + 2
}

// chunk reads a word, a number, an identifier, a path or an address, and returns where it ends.
func (s *scanner) chunk(text string, start int, quoted bool) int {
	end, hash := start+1, mix(hashSeed, text[start]|0x20)
	for end < len(text) && isLower(text[end]) {
		hash = mix(hash, text[end])
		end++
	}
	if !quoted && isLetter(text[start]) && (end == len(text) || text[end] == ' ' || text[end] == ',') {
		s.words = append(s.words, hash)
		return end
	}
	if strings.HasPrefix(text[end:], "://") {
		s.words = append(s.words, wordLink)
		for end < len(text) && text[end] > ' ' && text[end] < utf8.RuneSelf {
			end++
		}
		return end
	}
	end = chunkEnd(text, end)
	chunk := text[start:end]
	if name, found := readName(text, start, end, quoted); found {
		s.name(name)
		return lineSuffixEnd(text, end)
	}
	switch {
	case IsCommitHash(chunk):
		s.words = append(s.words, wordHash)
	case isDigit(chunk[0]) || chunk[0] == 'v' && len(chunk) > 1 && isDigit(chunk[1]):
		s.words = append(s.words, wordNumber)
		s.current.Numbers++
		s.current.Figures |= 1 << (Hash(chunk) % 61)
	default:
		for part := range strings.FieldsFuncSeq(chunk, func(r rune) bool { return r == '-' || r == '/' || r == '.' }) {
			s.words = append(s.words, Hash(part))
		}
	}
	return end
}

func (s *scanner) name(name Name) {
	class := wordSymbol
	if name.File {
		class = wordFile
	}
	s.words, s.names = append(s.words, class), append(s.names, name)
}

// wide reads what starts with a character outside ASCII.
func (s *scanner) wide(text string, i int) int {
	r, size := utf8.DecodeRuneInString(text[i:])
	switch {
	case isWide(r):
		return s.ideographs(text, i)
	case r == '—' || r == '–':
		s.words = append(s.words, wordDash)
	case r == '→' || r == '⇒':
		s.words = append(s.words, wordArrow)
	case r == '，' || r == '：' || r == '？' || r == '！' || r == '；' || r == '（':
		s.words = append(s.words, Word(r-'，'+','))
	case IsEmoji(r):
		s.words = append(s.words, wordEmoji)
	case unicode.IsLetter(r):
		size = len(text[i:]) - len(strings.TrimLeftFunc(text[i:], func(r rune) bool { return unicode.IsLetter(r) && !isWide(r) }))
		s.words = append(s.words, Unknown)
	}
	return i + size
}

// chunkEnd extends a chunk over the marks that join the parts of a name.
func chunkEnd(text string, end int) int {
	for end < len(text) {
		switch c := text[end]; {
		case isAlnum(c) || c == '_':
			end++
		case end+1 < len(text) && (isAlnum(text[end+1]) || text[end+1] == '_') && strings.IndexByte(`./\-'`, c) >= 0:
			end += 2
		case end+2 < len(text) && isLetter(text[end+2]) && (text[end:end+2] == "::" || text[end:end+2] == "/."):
			end += 3
		case end+3 < len(text) && text[end:end+3] == "’" && isLower(text[end+3]):
			end += 4
		default:
			return end
		}
	}
	return end
}

// lineSuffixEnd skips line numbers such as ":12-30" after a name.
func lineSuffixEnd(text string, end int) int {
	for end+1 < len(text) && (text[end] == ':' || text[end] == '-' || isDigit(text[end])) && isDigit(text[end+1]) {
		end++
		for end < len(text) && isDigit(text[end]) {
			end++
		}
	}
	return end
}

const hashSeed Word = 2166136261

func mix(hash Word, c byte) Word { return (hash ^ Word(c)) * 16777619 }

// Hash returns the word that a text stands for, in any letter case and without its apostrophes.
func Hash(text string) Word {
	hash := hashSeed
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == "’"[0] && strings.HasPrefix(text[i:], "’"):
			i += 2
		case c != '\'':
			hash = mix(hash, c|0x20)
		}
	}
	return hash
}

// Pair returns the word that stands for two words in a row.
func Pair(a, b Word) Word { return (a<<13|a>>19)*2654435761 ^ b*40503 }

// IsCommitHash reports whether a word looks like the hash of a commit.
func IsCommitHash(chunk string) bool {
	return len(chunk) >= 7 && strings.Trim(chunk, "0123456789abcdef") == "" &&
		strings.ContainsAny(chunk, "abcdef") && strings.ContainsAny(chunk, "0123456789")
}

// IsEmoji reports whether a character is a pictogram or a tick.
func IsEmoji(r rune) bool {
	return r >= 0x1F000 && r <= 0x1FAFF || r >= 0x2600 && r <= 0x27BF || r == 0x2B50
}

func isLower(c byte) bool  { return c-'a' < 26 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
