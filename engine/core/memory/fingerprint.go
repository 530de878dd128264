package memory

import (
	"slices"
	"strings"
)

const (
	// fingerprintLines bounds a fingerprint, however long the edit was.
	fingerprintLines = 12
	// minLineWeight leaves out lines such as "}" and "return nil", which stand everywhere.
	minLineWeight  = 12
	lineHashLength = 6
)

// Fingerprint identifies lines of code without holding them: the hashes of up
// to twelve telling lines, spread evenly over the code and joined by spaces.
func Fingerprint(code string) string {
	var hashes []uint32
	for line := range strings.Lines(code) {
		if hash, telling := HashLine(line); telling {
			hashes = append(hashes, hash)
		}
	}
	count := min(len(hashes), fingerprintLines)
	words := make([]string, 0, count)
	for i := range count {
		if word := spellHash(hashes[i*len(hashes)/count]); !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// HashLine hashes a line of code without its white space, so that reformatting
// changes nothing. It reports whether the line is long enough to tell code apart.
func HashLine(line string) (hash uint32, telling bool) {
	hash = 2166136261
	weight := 0
	for i := range len(line) {
		if c := line[i]; c > ' ' {
			hash = (hash ^ uint32(c)) * 16777619
			weight++
		}
	}
	return hash >> (32 - 5*lineHashLength), weight >= minLineWeight
}

// LineHashes returns the values of HashLine that a fingerprint holds.
func LineHashes(fingerprint string) []uint32 {
	var hashes []uint32
	for word := range strings.FieldsSeq(fingerprint) {
		var hash uint32
		for _, c := range word {
			hash = hash<<5 | uint32(strings.IndexRune(idAlphabet, c)&31)
		}
		hashes = append(hashes, hash)
	}
	return hashes
}

func spellHash(hash uint32) string {
	var word [lineHashLength]byte
	for i := range word {
		word[lineHashLength-1-i] = idAlphabet[hash>>(5*i)&31]
	}
	return string(word[:])
}
