package anchor

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/symbols"
)

// The parts of a note's weight. A memory that somebody typed starts at 1, and
// one from digest at the extractor's confidence.
const (
	// pinnedWeight outweighs all else, since the user asked for that.
	pinnedWeight = 10
	// namedWeight favours a statement that names the definition over one that was made while editing it.
	namedWeight = 0.15
	// echoWeight is gained with a strong echo in the code.
	echoWeight = 0.4
	// laterAnchorWeight is lost for each better anchor that the memory has.
	laterAnchorWeight = 0.05
	// asideWeight puts incidental notes, and those of deleted code, behind all others.
	asideWeight = 2
	// repeatWeight is lost by a note that only repeats one above it, and sameChatWeight by one from the same chat.
	repeatWeight, sameChatWeight = 1.0, 0.1
)

// How much of a statement a passage has: a few common words, a few rare ones, a phrase, a long one, most of a sentence.
const faintEcho, someEcho, clearEcho, loudEcho, strongEcho = 8, 16, 24, 36, 48

// isGuessed reports whether a memory's anchors are digest's, and not chosen or confirmed by a person.
func isGuessed(m *memory.Memory) bool {
	return m.Origin == memory.FromDigest && !slices.ContainsFunc(m.Anchors, func(a memory.Anchor) bool { return readMark(a.Fingerprint) != "" })
}

func newNote(m *memory.Memory, place Place, anchorRank int) Note {
	weight := cmp.Or(m.Confidence, 1) - laterAnchorWeight*float64(anchorRank)
	if m.Pinned {
		weight += pinnedWeight
	}
	if !isGuessed(m) {
		weight += namedWeight + echoWeight
	} else if place.isNamedIn(m.Text) {
		weight += namedWeight
	} else if place.isNamedIn(m.Reason) {
		weight += namedWeight / 2
	}
	if place.State == Gone {
		weight -= asideWeight
	}
	return Note{Memory: m, Place: place, anchorRank: anchorRank, weight: weight}
}

// isNamedIn reports whether prose speaks of a place, by its name of today or by the anchor's.
func (p Place) isNamedIn(prose string) bool {
	_, former := symbols.Split(p.Anchor.Symbol)
	switch {
	case p.Definition != nil:
		return mentions(withoutOthersMembers(prose, p.Definition), p.Definition.Name) || p.word == "" && former != "" && former != p.Definition.Name && mentions(prose, former)
	case p.State == Gone && former != "":
		return symbols.HasWord(prose, former)
	}
	return strings.Contains(prose, path.Base(cmp.Or(p.Anchor.File, p.File)))
}

// withoutOthersMembers takes out each "Type.name" whose type is not the definition's own.
func withoutOthersMembers(prose string, d *symbols.Definition) string {
	parts := strings.Split(prose, "."+d.Name)
	for i, before := range parts[:len(parts)-1] {
		start, _ := symbols.WordAt("", before, len(before))
		first, _ := utf8.DecodeRuneInString(before[start:])
		if !unicode.IsUpper(first) || before[start:] == d.Container || d.Container == "" {
			parts[i] += "." + d.Name
		}
	}
	return strings.Join(parts, "")
}

// mentions reports whether prose speaks of a name in code, and does not just use the same word.
func mentions(prose, name string) bool {
	return symbols.HasWord(prose, name) && (symbols.Distinctive(name) ||
		strings.Contains(prose, "`"+name+"`") || strings.Contains(prose, "`"+name+"("))
}

// weighed holds the notes that a memory from digest has in a file against the
// file's wording. It adds the definitions that the statement names or clearly
// echoes, and marks the places that nothing bears out.
func (r *Resolver) weighed(m *memory.Memory, s *source, notes []Note, departed []departure) []Note {
	if len(notes) == 0 || !isGuessed(m) || m.Text == "" {
		return notes
	}
	e, first := s.echoOf(m), notes[max(slices.IndexFunc(notes, func(note Note) bool { return note.State != Gone }), 0)]
	add := func(d *symbols.Definition) {
		if first.State != Gone && !slices.ContainsFunc(notes, func(note Note) bool { return note.Definition == d }) {
			place := Place{Anchor: memory.Anchor{File: first.Anchor.File}, State: first.State, File: s.file, Definition: d}
			notes = append(notes, newNote(m, place, first.anchorRank+1))
		}
	}
	for _, d := range s.namedIn(m.Text) {
		add(d)
	}
	some := func(test func(Note) bool) bool { return slices.ContainsFunc(notes, test) }
	// Where the symbol is gone, a like passage may be other code. So it may in a file that the code only moved to.
	if !some(func(note Note) bool { return note.State == Gone }) &&
		some(func(note Note) bool {
			return note.Anchor.File == "" || slices.Contains(r.homesOf(note.Anchor.File), s.file)
		}) {
		named := some(func(note Note) bool { return note.Definition != nil && note.isNamedIn(m.Text) })
		if d := e.winner(s, named); d != nil && !r.subjectLeft(m, s, departed) {
			add(d)
		}
	}
	loudest := slices.Max(e)
	for i := range notes {
		note, heard := &notes[i], loudest
		if note.Definition != nil {
			heard = e.in(note.Definition)
		}
		note.weight += echoWeight * float64(min(heard/strongEcho, 1))
		leftBehind := note.Definition == nil && !note.isNamedIn(m.Text) && r.subjectLeft(m, s, departed)
		if note.Incidental = !m.Pinned && (leftBehind || !note.isBorneOut(heard, loudest)); note.Incidental {
			note.weight -= asideWeight
		}
	}
	return notes
}

// isBorneOut judges a guessed place by its echo, and by the strongest in its file.
func (n Note) isBorneOut(heard, loudest float32) bool {
	switch {
	case n.State == Gone:
		return n.isNamedIn(n.Memory.Text)
	case n.Definition == nil && n.anchorRank > 0 && n.Anchor.Fingerprint == "" && symbols.Family(n.File) == "":
		// Code that reads or writes such files as README.md is often described by their names.
		return heard >= strongEcho
	case n.isStrangersMethod():
		return heard >= loudEcho
	case n.isNamedIn(n.Memory.Text) || n.Definition != nil && n.isNamedIn(n.Memory.Reason+"\n"+n.Memory.Action):
		return true
	case n.Definition != nil && n.Anchor.Symbol != "" && n.Anchor.Fingerprint == "" && symbols.Distinctive(n.Definition.Name):
		// The name only stood near the statement.
		return heard >= clearEcho || n.anchorRank == 0 && loudest < faintEcho
	case n.Definition == nil && n.anchorRank == 0 && n.Anchor.Fingerprint == "":
		// The file may only have been read at the time.
		return heard >= clearEcho || strings.ContainsFunc(n.Memory.Text, func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) })
	case n.anchorRank == 0:
		// A statement in another language than the code has no echo anywhere, so its first anchor stands.
		return heard >= faintEcho || loudest < clearEcho
	case n.Definition == nil:
		return heard >= loudEcho && n.Anchor.Fingerprint != "" || heard >= strongEcho
	case n.Anchor.Symbol == "" && n.Anchor.Fingerprint == "" && n.anchorRank > 1:
		return heard >= loudEcho
	case n.Anchor.Symbol == "" && n.anchorRank > 1:
		return heard >= clearEcho
	}
	return heard >= someEcho && 2*heard >= loudest
}

// isStrangersMethod reports whether only its name ties a method to a memory of other files. Many types implement one interface.
func (n Note) isStrangersMethod() bool {
	d := n.Definition
	return d != nil && d.Kind == symbols.Function && d.Container != "" && n.Anchor.File == "" &&
		!symbols.HasWord(n.Memory.Text, d.Container) &&
		slices.ContainsFunc(n.Memory.Anchors, func(a memory.Anchor) bool { return a.Fingerprint != "" }) &&
		!slices.ContainsFunc(n.Memory.Anchors, func(a memory.Anchor) bool { return path.Base(a.File) == path.Base(n.File) })
}

// namedIn returns the definitions, other than fields, that prose mentions, where the file has only one of the name.
func (s *source) namedIn(prose string) (named []*symbols.Definition) {
	s.definitions()
	for name := range symbols.Words(prose) {
		if found := s.byName[name]; len(found) == 1 && (found[0].Kind != symbols.Value || found[0].Container == "") && mentions(prose, name) {
			named = append(named, found[0])
		}
	}
	return named
}

func sortNotes(notes []Note) {
	slices.SortStableFunc(notes, func(a, b Note) int {
		if a.weight != b.weight {
			return cmp.Compare(b.weight, a.weight)
		}
		return memory.NewestFirst(a.Memory, b.Memory)
	})
}

// vary reorders sorted notes so that the first three, which a hover shows, say different things.
func vary(notes []Note) {
	const shown, considered = 3, 16
	if len(notes) <= shown {
		return
	}
	type candidate struct {
		Note
		terms  []uint32
		repeat float64
	}
	candidates := make([]candidate, min(len(notes), considered))
	for i := range candidates {
		candidates[i] = candidate{Note: notes[i], terms: termsOf(notes[i].Memory)}
	}
	for i := range candidates {
		next := 0
		if i < shown {
			for j, c := range candidates {
				if c.weight-c.repeat > candidates[next].weight-candidates[next].repeat {
					next = j
				}
			}
		}
		chosen := candidates[next]
		notes[i], candidates = chosen.Note, slices.Delete(candidates, next, next+1)
		for j := 0; j < len(candidates) && i < shown-1; j++ {
			c := &candidates[j]
			repeat := repeatWeight * float64(fingerprint{lines: c.terms}.inKeys(chosen.terms)) / float64(max(len(c.terms), 1))
			if shareChat(c.Memory, chosen.Memory) {
				repeat += sameChatWeight
			}
			c.repeat = max(c.repeat, repeat)
		}
	}
}

func shareChat(a, b *memory.Memory) bool {
	return len(a.Sources) > 0 && len(b.Sources) > 0 && a.Sources[0].Chat == b.Sources[0].Chat
}
