package text

import (
	"encoding/binary"
	"sync"
)

const (
	// shortWordBytes is the longest word whose stem is remembered.
	shortWordBytes = 15
	stemSlotBits   = 11
)

// shortWord holds a word's bytes, then zeros, and its length in the last byte.
type shortWord [shortWordBytes + 1]byte

// stems remembers the stems of recent words: a few hundred words make up most of any text.
type stems [1 << stemSlotBits]struct{ word, stem shortWord }

var scanners = sync.Pool{New: func() any { return new(scanner) }}

func shorten[T string | []byte](word T) (w shortWord) {
	w[shortWordBytes] = byte(copy(w[:shortWordBytes], word))
	return w
}

func (w *shortWord) slot() uint64 {
	const spread = 0x9e3779b97f4a7c15
	return (binary.LittleEndian.Uint64(w[:8])*spread + binary.LittleEndian.Uint64(w[8:])) * spread >> (64 - stemSlotBits)
}

// word emits a word's stem, unless it is a stop word.
func (sc *scanner) word(word string, offset int) {
	if len(word) > shortWordBytes {
		sc.term = sc.stemOf(word)
	} else {
		short := shorten(word)
		known := &sc.stems[short.slot()]
		if known.word != short {
			known.word, known.stem = short, shorten(sc.stemOf(word))
		}
		*(*shortWord)(sc.buffer[:]) = known.stem
		sc.term = sc.buffer[:known.stem[shortWordBytes]]
	}
	if len(sc.term) > 0 {
		sc.emit(Token{Term: sc.term, Offset: offset})
	}
}

// stemOf returns a word's stem, which is empty for one that makes no term.
func (sc *scanner) stemOf(word string) []byte {
	if !sc.lower(word) {
		return sc.term[:0]
	}
	switch base := baseForm(sc.term); base {
	case stopWord:
		return sc.term[:0]
	case "":
	default:
		sc.term = append(sc.term[:0], base...)
	}
	return stem(sc.term)
}
