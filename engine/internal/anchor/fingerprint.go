package anchor

import (
	"math/bits"
	"slices"
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/symbols"
)

// A fingerprint from a conversation holds the hashes of edited lines. One that
// is taken from the code starts with a mark that says what it covers.
const (
	// markDefinition stands before the shape of a whole definition.
	markDefinition = "="
	// markTwin does too, where another definition of the file had the same shape.
	markTwin = "~"
	// markNamesake does too, where another definition of the file had the same name.
	markNamesake = "+"
	markFile     = "*"
	// markCopies follows the lines, before the hashes of the other files that held like code.
	markCopies = " !"
)

type fingerprint struct {
	mark   string
	shape  uint32
	lines  []uint32
	copies []uint32
}

func readFingerprint(text string) fingerprint {
	var f fingerprint
	text, copies, _ := strings.Cut(text, markCopies)
	if f.mark = readMark(text); f.mark != "" {
		var word string
		word, text, _ = strings.Cut(text[1:], " ")
		if shape := memory.LineHashes(word); len(shape) > 0 {
			f.shape = shape[0]
		}
	}
	// A fingerprint of ours is far shorter, but one from a cloned repository may not be.
	const maxHashes = 64
	f.lines, f.copies = memory.LineHashes(text), memory.LineHashes(copies)
	f.lines, f.copies = f.lines[:min(len(f.lines), maxHashes)], f.copies[:min(len(f.copies), maxHashes)]
	return f
}

func readMark(text string) string {
	if text != "" && strings.Contains(markDefinition+markTwin+markNamesake+markFile, text[:1]) {
		return text[:1]
	}
	return ""
}

// pathLine makes a path long enough to be hashed as a line is.
func pathLine(file string) string { return "a copy is in the file " + file + "\n" }

// hadCopyIn reports whether a file already held like code when the fingerprint was taken.
func (f fingerprint) hadCopyIn(file string) bool {
	hash, _ := memory.HashLine(pathLine(file))
	return slices.Contains(f.copies, hash)
}

// mayBeIn reports whether a file holds enough of the fingerprint to be worth parsing.
func (f fingerprint) mayBeIn(keys []uint32) bool {
	count := f.inKeys(keys)
	return f.whole() && hasKey(keys, f.shape) || count > 0 && 2*(count+1) >= len(f.lines)
}

// whole reports whether the fingerprint was taken from a whole definition.
func (f fingerprint) whole() bool { return f.mark != "" && f.mark != markFile }

// fingerprintOf leaves out the lines that the file also has elsewhere, even
// under another name, so that a look-alike cannot take the place of a deleted definition.
func fingerprintOf(at site) string {
	s, d := at.source, at.definition
	mark, elsewhere := markDefinition, linesOutside(s, d.Start, d.End)
	for i := range s.definitions() {
		other := site{s, &s.parsed[i]}
		if nested(at, other) {
			continue
		}
		if s.shape(other.definition) == s.shape(d) {
			mark = markTwin
		}
		other.eachLine(d.Name, func(hash uint32) { elsewhere[hash] = true })
	}
	if len(s.named("", d.Name)) > 1 {
		mark = markNamesake
	}
	return strings.TrimSpace(mark + memory.Fingerprint(s.shapeText(d)) + " " + fingerprintOfLines(s, d.Start, d.End, elsewhere))
}

func linesOutside(s *source, first, last int) map[uint32]bool {
	outside := map[uint32]bool{}
	for i, hash := range s.lineHashes() {
		outside[hash] = outside[hash] || i < first || i > last
	}
	return outside
}

func fingerprintOfLines(s *source, first, last int, leftOut map[uint32]bool) string {
	var own strings.Builder
	for i := first; i <= last; i++ {
		if !leftOut[s.lineHashes()[i]] {
			own.WriteString(s.lines[i] + "\n")
		}
	}
	return memory.Fingerprint(own.String())
}

func fingerprintOfFile(s *source) string {
	return strings.TrimSpace(markFile + " " + memory.Fingerprint(s.text))
}

// inKeys counts the fingerprint's lines that a file holds.
func (f fingerprint) inKeys(keys []uint32) (count int) {
	for _, hash := range f.lines {
		if hasKey(keys, hash) {
			count++
		}
	}
	return count
}

// inDefinition counts the fingerprint's lines that a definition holds. If it
// once had another name, a line that differs only by that name counts too.
func (f fingerprint) inDefinition(at site, formerName string) int {
	var found uint64
	at.eachLine(formerName, func(hash uint32) {
		if i := slices.Index(f.lines, hash); i >= 0 {
			found |= 1 << i
		}
	})
	return bits.OnesCount64(found)
}

// eachLine visits the hashes of a definition's lines, and those they would have under another name.
func (at site) eachLine(otherName string, visit func(hash uint32)) {
	s, d := at.source, at.definition
	renamed := otherName != "" && otherName != d.Name
	for i, hash := range s.lineHashes()[d.Start : d.End+1] {
		visit(hash)
		if line := s.lines[d.Start+i]; renamed && strings.Contains(line, d.Name) {
			hash, _ = memory.HashLine(symbols.ReplaceWord(line, d.Name, otherName))
			visit(hash)
		}
	}
}

// hasShape reports whether a definition is, but for its name, the one that was fingerprinted.
func (f fingerprint) hasShape(at site) bool {
	return f.whole() && at.source.shape(at.definition) == f.shape
}

// stateOf says whether the code has changed since the fingerprint was taken.
// The lines of an edit may be anywhere in the file, and a conversation often
// revises some of them, so they count as changed once a third is missing.
func (f fingerprint) stateOf(at site, formerName string) State {
	if f.whole() && at.definition != nil {
		if f.hasShape(at) {
			return Intact
		}
		return Changed
	}
	if f.mark == markFile || len(f.lines) == 0 {
		return Intact
	}
	held := f.inKeys(at.source.searchKeys())
	if at.definition != nil {
		held = max(held, f.inDefinition(at, formerName))
	}
	if 3*held <= 2*len(f.lines) {
		return Changed
	}
	return Intact
}
