package anchor

import (
	"slices"
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/symbols"
)

// Glimpse is a memory of a file.
type Glimpse struct {
	Memory *memory.Memory
	// Gone lists the memory's symbols that the file no longer holds.
	Gone []string
}

// Glance returns the memories of a file, best first, in about the time it takes
// to read it. It uses neither a grammar nor git, so it follows no renames.
func Glance(root, file string, store Store) ([]Glimpse, error) {
	t := newTree(root, nil, &symbols.Parser{})
	defer t.close()
	s := t.source(file)
	if s == nil {
		s = newSource(file, "", nil)
	}
	var defined []string
	for _, d := range symbols.Guess(file, s.text) {
		if d.Kind != symbols.Value && symbols.Distinctive(d.Name) {
			defined = append(defined, d.Name)
		}
	}
	memories, err := store.Anchored([]string{file}, defined)
	var notes []Note
	gone := map[*memory.Memory][]string{}
	for _, m := range memories {
		for rank, a := range m.Anchors {
			_, name := symbols.Split(a.Symbol)
			holds, spelled := symbols.HasWord(s.text, name), cleanFile(a.File)
			// A shortened path may mean another file, unless something more fits.
			shortened := spelled != "" && endsWith(file, spelled) && !t.exists(spelled) &&
				(holds || name == "" && (strings.Contains(spelled, "/") || symbols.Distinctive(stem(spelled))))
			if spelled != file && !shortened && (a.File != "" || !slices.Contains(defined, name)) {
				continue
			}
			place := Place{Anchor: a, File: file, State: Intact}
			if name != "" && !holds && (s.text != "" || !t.exists(file)) {
				place.State, gone[m] = Gone, append(gone[m], a.Symbol)
			}
			notes = append(notes, newNote(m, place, rank))
		}
	}
	sortNotes(notes)
	var glimpses []Glimpse
	for _, note := range Distinct(notes) {
		glimpses = append(glimpses, Glimpse{note.Memory, gone[note.Memory]})
	}
	return glimpses, err
}
