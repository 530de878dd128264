package prose

import (
	_ "embed"
	"strings"
	"sync"
	"unicode/utf8"

	"claude-mem/engine/core/text"
)

// wideBytes is the size of a Chinese or Japanese character.
const wideBytes = 3

//go:embed glossary.txt
var glossaryList string

// glossary maps Chinese and Japanese phrases to English words. It also holds,
// without words, every beginning of a phrase.
type glossary map[Word][]Word

var loadGlossary = sync.OnceValue(func() glossary {
	g := glossary{}
	for line := range strings.Lines(glossaryList) {
		english, phrases, _ := strings.Cut(line, "=")
		var words []Word
		for word := range strings.FieldsSeq(english) {
			words = append(words, Hash(word))
		}
		for phrase := range strings.FieldsSeq(phrases) {
			key := hashSeed
			for i := 0; i+wideBytes <= len(phrase); i += wideBytes {
				key = extend(key, phrase[i:])
				if _, known := g[key]; !known {
					g[key] = nil
				}
			}
			g[key] = words
		}
	}
	return g
})

// isWide reports whether a character is Chinese or Japanese.
func isWide(r rune) bool { return r >= 0x3040 && r <= 0x30FF || r >= 0x3400 && r <= 0x9FFF }

// ideographs reads a run of Chinese or Japanese, and returns where it ends. The
// phrases that the glossary knows become English words, so that what was learned
// from English chats carries over. Any other two characters count as one word.
func (s *scanner) ideographs(run string, i int) int {
	g, unknown := loadGlossary(), 0
	for i < len(run) {
		r, size := utf8.DecodeRuneInString(run[i:])
		if !isWide(r) {
			break
		}
		words, length := g.longest(run[i:])
		if length > 0 {
			s.words, unknown = append(s.words, words...), 0
		} else {
			if unknown%2 == 0 {
				s.words = append(s.words, Unknown)
			}
			length = size
			unknown++
		}
		s.current.Wide += length / size
		i += length
	}
	return i
}

// longest returns the words and the length of the longest known phrase that opens a run.
func (g glossary) longest(run string) (words []Word, length int) {
	key := hashSeed
	for i := 0; i+wideBytes <= len(run); i += wideBytes {
		key = extend(key, run[i:])
		found, known := g[key]
		if !known {
			break
		}
		if found != nil {
			words, length = found, i+wideBytes
		}
	}
	return words, length
}

// extend adds the first character of a run to the key of a phrase.
func extend(key Word, run string) Word {
	c := text.Simplify(run[:wideBytes])
	return mix(mix(mix(key, c[0]), c[1]), c[2])
}
