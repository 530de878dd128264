package anchor

import (
	"hash/crc32"
	"math"
	"slices"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/text"
	"claude-mem/engine/internal/symbols"
)

// Digest never sees the code, so its anchors are guesses from the conversation.
// The code can confirm or improve a guess: names, strings and comments that were
// written together with a statement share its rarer words and its phrases.

// reach is how many lines above and below a line count as its passage.
const reach = 5

// eachTerm visits a hash of each term, and of each two words that follow each other.
func eachTerm(prose string, visit func(hash uint32, offset int)) {
	var previous uint32
	text.Scan(prose, func(t text.Token) {
		if t.Shape == text.Character || t.Shape == text.Compound {
			return
		}
		hash := crc32.ChecksumIEEE(t.Term)
		visit(hash, t.Offset)
		if t.Shape == text.Word {
			visit(previous*31+hash+1, t.Offset)
			previous = hash
		}
	})
}

// termsOf returns the sorted hashes of a statement and its reason.
func termsOf(m *memory.Memory) (hashes []uint32) {
	eachTerm(m.Text+"\n"+m.Reason, func(hash uint32, _ int) { hashes = append(hashes, hash) })
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// termLines returns, sorted, each term's hash in the upper half and a line that has it in the lower.
func (s *source) termLines() []uint64 {
	if s.terms == nil {
		s.terms = make([]uint64, 0, len(s.text)/4)
		line, end := 0, len(s.lines[0])
		eachTerm(s.text, func(hash uint32, offset int) {
			for ; offset > end; line++ {
				end += 1 + len(s.lines[line+1])
			}
			s.terms = append(s.terms, uint64(hash)<<32|uint64(line))
		})
		slices.Sort(s.terms)
		s.terms = slices.Compact(s.terms)
	}
	return s.terms
}

// lineOwners returns, for each line, the innermost definition that holds it, or nil.
// A field counts for its type.
func (s *source) lineOwners() []*symbols.Definition {
	if s.owners == nil {
		s.owners = make([]*symbols.Definition, len(s.lines))
		for i := range s.definitions() {
			d := &s.parsed[i]
			for line := d.Start; line <= d.End && (d.Kind != symbols.Value || d.Container == ""); line++ {
				s.owners[line] = d
			}
		}
	}
	return s.owners
}

// echo holds, for each line of a file, how much of a memory's wording the passage
// around it has. A term counts by how rare it is in the file, and a passage ends with its definition.
type echo []float32

// echoOf returns an echo that is valid until the next call.
func (s *source) echoOf(m *memory.Memory) echo {
	// In a short file, every word would seem common.
	const shortestFile = 200
	terms, owners := s.termLines(), s.lineOwners()
	s.echo = append(s.echo[:0], make(echo, len(s.lines))...)
	// A long statement has more words that a passage may share by chance.
	const usualTerms = 50
	hashes := termsOf(m)
	scale := math.Sqrt(usualTerms / float64(max(len(hashes), usualTerms)))
	for _, hash := range hashes {
		first, _ := slices.BinarySearch(terms, uint64(hash)<<32)
		count, _ := slices.BinarySearch(terms[first:], uint64(hash)<<32|math.MaxUint32)
		passages := max(len(s.lines), shortestFile) / reach
		if count == 0 || count >= passages {
			continue
		}
		weight, next := float32(scale*math.Log(float64(passages)/float64(count))), 0
		for _, entry := range terms[first : first+count] {
			line := int(uint32(entry))
			for near := max(next, line-reach); near <= min(line+reach, len(owners)-1); near++ {
				if owners[near] == owners[line] {
					s.echo[near] += weight
					next = near + 1
				} else if near > line {
					break
				}
			}
		}
	}
	return s.echo
}

// in returns the echo of a definition's best passage.
func (e echo) in(d *symbols.Definition) float32 { return slices.Max(e[d.Start : d.End+1]) }

// winner returns the definition with a clear echo, well above any other's, or nil.
// It takes more where the statement names a definition of the file.
func (e echo) winner(s *source, besideNamed bool) (best *symbols.Definition) {
	var first, second float32
	owners := s.lineOwners()
	for line, heard := range e {
		if heard > first && owners[line] != nil {
			best, first = owners[line], heard
		}
	}
	for line, heard := range e {
		if d := owners[line]; heard > second && d != nil && !nested(site{s, d}, site{s, best}) {
			second = heard
		}
	}
	if first < clearEcho || besideNamed && first < loudEcho || second > (1-lead)*first {
		return nil
	}
	return best
}
