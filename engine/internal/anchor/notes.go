package anchor

import (
	"slices"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/symbols"
)

// Note is a memory at one of its places. Callers must not change what it points to.
type Note struct {
	Memory *memory.Memory
	Place
	// Incidental is set where digest guessed the place, and nothing in the statement bears it out.
	Incidental bool
	anchorRank int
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

// Drifted returns those of a memory's places that are changed or gone. Of the
// places that digest guessed, only the first counts, and those that the statement names.
func (r *Resolver) Drifted(m *memory.Memory) (drifted []Place) {
	for rank, place := range r.Places(m) {
		if place.State != Intact && (rank == 0 || !isGuessed(m) || place.isNamedIn(m.Text)) &&
			!slices.ContainsFunc(drifted, func(other Place) bool { return other.String()+other.Drift() == place.String()+place.Drift() }) {
			drifted = append(drifted, place)
		}
	}
	return drifted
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
	departed := r.departed(file)
	arrivals := slices.DeleteFunc(slices.Clone(departed), func(d departure) bool { return !d.mayBeIn(s) })
	for _, d := range arrivals {
		files, names = append(files, d.from.file), append(names, d.name)
	}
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
	inherited := map[*memory.Memory][]Note{}
	for _, d := range arrivals {
		for _, note := range r.inherited(d, s, memories) {
			inherited[note.Memory] = append(inherited[note.Memory], note)
		}
	}
	for _, m := range memories {
		var own []Note
		for rank, a := range m.Anchors {
			if !r.mayLeadTo(a, s, arrivals) {
				continue
			}
			if place := r.newQuery(m, a, s).place(); place.File == file {
				own = append(own, newNote(m, place, rank))
			}
		}
		notes = append(notes, r.weighed(m, s, append(own, inherited[m]...), departed)...)
	}
	sortNotes(notes)
	if len(r.views) >= maxAnswers {
		clear(r.views)
	}
	r.views[file] = notes
	return notes, nil
}

// mayLeadTo spares the parsing of other files for the anchors that are plainly still at home.
func (r *Resolver) mayLeadTo(a memory.Anchor, s *source, arrivals []departure) bool {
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
		arrived := slices.ContainsFunc(arrivals, func(d departure) bool { return d.name == name })
		return (alike || arrived || len(s.named("", name)) > 0) && !hasKey(homeKeys, nameKey(name))
	}
	return alike && 2*f.inKeys(homeKeys) < len(f.lines)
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
