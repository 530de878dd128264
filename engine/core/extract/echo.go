package extract

import (
	"strings"

	"claude-mem/engine/core/extract/prose"
	"claude-mem/engine/core/extract/signal"
	"claude-mem/engine/core/transcript"
)

// recentNotes bounds how many recalled lines are compared through any one term.
const recentNotes = 32

// notes indexes the lines of our own output that the model has been shown so far.
type notes struct {
	// sizes holds each line's number of terms, and figures its numbers.
	sizes   []int
	figures []uint64
	byTerm  map[signal.Term][]int
}

// silenceEchoes rejects what the model only repeats from memories that it was
// shown, unless the user confirms it. Otherwise a memory would keep itself
// fresh, and a forgotten one would come back.
func (x *extraction) silenceEchoes() {
	shown, message := notes{byTerm: map[signal.Term][]int{}}, 0
	for n := range x.Passages {
		p := &x.Passages[n]
		for ; message < p.Message; message++ {
			if m := &x.Messages[message]; m.Role == transcript.Recalled {
				shown.add(x.Vocabulary, m.Text)
			}
		}
		if len(shown.sizes) == 0 || p.Channel == prose.Typed || p.Channel == prose.Answer && x.confirmed(p) {
			continue
		}
		for i := p.Start; i < p.End; i++ {
			s := &x.Statements[i]
			if s.Cues.Has(prose.Recall) || shown.hold(x.Terms(i), s) {
				x.reject(i)
			}
		}
	}
}

// confirmed reports whether the user's next words say that an answer is right.
func (x *extraction) confirmed(p *prose.Passage) bool {
	next := &x.Turns[p.Turn+1]
	return next.Opening.Has(prose.Confirm) && !next.Asked.Has(prose.Negation|prose.Request) && !p.Cues.Has(prose.Offer)
}

func (n *notes) add(v *signal.Vocabulary, output string) {
	for line := range strings.Lines(output) {
		terms, others := v.Find(line)
		for _, term := range terms {
			n.byTerm[term] = append(n.byTerm[term], len(n.sizes))
		}
		n.sizes, n.figures = append(n.sizes, len(terms)+others), append(n.figures, prose.Read(line).Figures)
	}
}

// hold reports whether a statement says little more than one of the lines. One
// that reports a change has to match more closely, since it names what it replaces.
func (n *notes) hold(terms []signal.Term, s *prose.Statement) bool {
	shared := map[int]int{}
	for _, term := range terms {
		lines := n.byTerm[term]
		for _, line := range lines[max(0, len(lines)-recentNotes):] {
			shared[line]++
		}
	}
	for line, count := range shared {
		switch {
		case count < min(2, len(terms)):
		case s.Cues.Has(prose.Moved | prose.Now):
			if s.Figures&^n.figures[line] == 0 && 4*count >= 3*len(terms) {
				return true
			}
		case 3*count >= len(terms) || count >= 3 && 2*count >= n.sizes[line]:
			return true
		}
	}
	return false
}
