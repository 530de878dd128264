package signal

import (
	"math/bits"

	"claude-mem/engine/core/extract/prose"
)

// The families of keys. Each is paired with a word or a number to make a key.
const (
	keyCue prose.Word = iota + 1000
	keyOpening
	keyFirst
	keyHeading
	keyLead
	keyShape
	keyLength
	keyEnding
	keyChannelCue
)

// contextWords is how many words of a heading or a lead-in count.
const contextWords = 6

// WordingKeys appends the features that a text has by itself: its words, its
// pairs of words, how it opens, and its cues.
func WordingKeys(keys []uint32, w *prose.Wording) []uint32 {
	previous := keyFirst
	for _, word := range w.Words {
		if word == prose.Unknown {
			keys = append(keys, 0, 0)
			continue
		}
		keys = append(keys, uint32(word), uint32(prose.Pair(previous, word)))
		previous = word
	}
	keys = cueKeys(keys, keyCue, w.Cues)
	return cueKeys(keys, keyOpening, w.Opening)
}

// Keys appends the features by which the word model scores statement i.
func Keys(keys []uint32, c *prose.Chat, i int) []uint32 {
	s, channel := &c.Statements[i], prose.Word(c.Of(i).Channel)
	keys = WordingKeys(keys, &s.Wording)
	keys = cueKeys(keys, prose.Pair(keyChannelCue, channel), s.Cues)
	keys = append(keys, uint32(keyShape), key(keyShape, channel), key(keyShape, 16+channel*8+prose.Word(s.Form)),
		key(keyLength, prose.Word(bits.Len(uint(len(s.Text))))), key(keyEnding, prose.Word(ending(s))))
	keys = contextKeys(keys, keyHeading, c, s.Heading)
	return contextKeys(keys, keyLead, c, s.Lead)
}

func key(family, word prose.Word) uint32 { return uint32(prose.Pair(family, word)) }

func cueKeys(keys []uint32, family prose.Word, cues prose.Cue) []uint32 {
	for ; cues != 0; cues &= cues - 1 {
		keys = append(keys, key(family, prose.Word(bits.TrailingZeros64(uint64(cues)))))
	}
	return keys
}

func contextKeys(keys []uint32, family prose.Word, c *prose.Chat, i int) []uint32 {
	if i == prose.None {
		return keys
	}
	words := c.Statements[i].Words
	for _, word := range words[:min(len(words), contextWords)] {
		keys = append(keys, key(family, word))
	}
	return keys
}

// ending numbers the ways in which a statement can end.
func ending(s *prose.Statement) int {
	switch {
	case s.Closed():
		return 0
	case s.Introduces():
		return 2
	case s.Asks():
		return 3
	}
	return 1
}
