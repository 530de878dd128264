package anchor

import (
	"cmp"
	"slices"
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/symbols"
)

// Note is a memory at one of its places. Callers must not change what it points to.
type Note struct {
	Memory *memory.Memory
	Place
	// Incidental is set where the code was only edited near the statement, which is more about other code.
	Incidental bool
	weight     float64
}

// InFile returns the notes that belong to a file, best first. A memory has one
// for each definition that it is about, or else one for the file as a whole.
func (r *Resolver) InFile(file string) ([]Note, error) {
	defer r.begin()()
	notes, err := r.view(file)
	var shown []Note
	type spot struct {
		memory *memory.Memory
		line   int
	}
	onDefinition, taken := map[*memory.Memory]bool{}, map[spot]bool{}
	for _, note := range notes {
		onDefinition[note.Memory] = onDefinition[note.Memory] || note.Definition != nil
	}
	for _, note := range notes {
		at := spot{note.Memory, -1}
		if note.Definition != nil {
			at.line = note.Definition.Line
		} else if onDefinition[note.Memory] {
			continue
		}
		if !taken[at] {
			shown, taken[at] = append(shown, note), true
		}
	}
	return shown, err
}

// OfLostFile returns the notes of the anchors that name a file which no longer exists.
func (r *Resolver) OfLostFile(file string) ([]Note, error) {
	defer r.begin()()
	if r.tree.exists(file) {
		return nil, nil
	}
	memories, err := r.options.Store.Anchored([]string{file}, nil)
	var notes []Note
	for _, m := range memories {
		for rank, a := range m.Anchors {
			if cleanFile(a.File) == file {
				notes = append(notes, newNote(m, r.newQuery(m, a, nil).place(), rank))
			}
		}
	}
	sortNotes(notes)
	return Distinct(notes), err
}

// Places returns where each anchor of a memory leads, in their order.
func (r *Resolver) Places(m *memory.Memory) []Place {
	defer r.begin()()
	places := make([]Place, len(m.Anchors))
	for i, a := range m.Anchors {
		places[i] = r.newQuery(m, a, nil).place()
	}
	return places
}

// view returns a note for each anchor that leads into a file, best first.
func (r *Resolver) view(file string) ([]Note, error) {
	if notes, known := r.views[file]; known {
		return notes, nil
	}
	s := r.tree.source(file)
	if err := r.loadCatalog(); err != nil || s == nil || len(r.catalog.files) == 0 {
		return nil, err
	}
	files, names := r.catalog.printedIn(s.searchKeys())
	arrivals := r.arrivals(s)
	names = append(names, arrivals...)
	for _, d := range s.definitions() {
		if r.catalog.names[d.Name] {
			names = append(names, d.Name)
		}
	}
	memories, err := r.memories(file, append(files, r.spellingsOf(file)...), names)
	if err != nil {
		return nil, err
	}
	var notes []Note
	for _, m := range memories {
		for rank, a := range m.Anchors {
			if !r.mayLeadTo(a, s, arrivals) {
				continue
			}
			if place := r.newQuery(m, a, s).place(); place.File == file {
				notes = append(notes, newNote(m, place, rank))
			}
		}
	}
	sortNotes(notes)
	if len(r.views) >= maxAnswers {
		clear(r.views)
	}
	r.views[file] = notes
	return notes, nil
}

// mayLeadTo spares the parsing of other files for the anchors that are plainly still at home.
func (r *Resolver) mayLeadTo(a memory.Anchor, s *source, arrivals []string) bool {
	homes := r.homesOf(a.File)
	if slices.Contains(homes, s.file) {
		return true
	}
	var homeKeys []uint32
	if len(homes) == 1 {
		homeKeys = r.tree.keys(homes[0])
	}
	f := readFingerprint(a.Fingerprint)
	alike := f.inKeys(s.searchKeys()) > 0 || f.whole() && hasKey(s.searchKeys(), f.shape)
	if _, name := symbols.Split(a.Symbol); name != "" {
		return (alike || slices.Contains(arrivals, name) || len(s.named("", name)) > 0) && !hasKey(homeKeys, nameKey(name))
	}
	return alike && 2*f.inKeys(homeKeys) < len(f.lines)
}

// The parts of a note's weight. A memory that somebody typed starts at 1, and
// one from digest at the extractor's confidence.
const (
	// pinnedWeight outweighs all else, since the user asked for that.
	pinnedWeight = 10
	// namedWeight favours a statement that names the definition over one that was made while editing it.
	namedWeight = 0.3
	// laterAnchorWeight is lost for each better anchor that the memory has.
	laterAnchorWeight = 0.05
	// goneWeight puts memories of deleted code behind all others.
	goneWeight = 2
)

func newNote(m *memory.Memory, place Place, anchorRank int) Note {
	weight := cmp.Or(m.Confidence, 1) - laterAnchorWeight*float64(anchorRank)
	if m.Pinned {
		weight += pinnedWeight
	}
	if m.Origin != memory.FromDigest || place.Definition != nil && symbols.HasWord(m.Text, place.Definition.Name) {
		weight += namedWeight
	}
	if place.State == Gone {
		weight -= goneWeight
	}
	named := strings.Contains(m.Text+m.Reason, stem(place.File)) && place.Definition == nil ||
		place.Definition != nil && symbols.HasWord(m.Text+" "+m.Reason, place.Definition.Name)
	incidental := m.Origin == memory.FromDigest && !m.Protected() && anchorRank > 0 && place.Anchor.Symbol == "" && !named
	return Note{Memory: m, Place: place, Incidental: incidental, weight: weight}
}

func sortNotes(notes []Note) {
	slices.SortStableFunc(notes, func(a, b Note) int {
		if a.weight != b.weight {
			return cmp.Compare(b.weight, a.weight)
		}
		return cmp.Or(b.Memory.Time.Compare(a.Memory.Time), cmp.Compare(a.Memory.ID, b.Memory.ID))
	})
}

// Distinct keeps the first note of each memory.
func Distinct(notes []Note) []Note {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(notes), func(note Note) bool {
		repeated := seen[note.Memory.ID]
		seen[note.Memory.ID] = true
		return repeated
	})
}
