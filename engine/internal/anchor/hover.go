package anchor

import (
	"slices"
	"strings"
	"unicode"

	"claude-mem/engine/internal/symbols"
)

// Word is an identifier in a line, with the notes of what it stands for.
type Word struct {
	StartByte, EndByte int
	Notes              []Note
}

// At returns the word at a position: a definition, or a use of one. Lines count from 0.
func (r *Resolver) At(file string, line, byteOffset int) (Word, error) {
	defer r.begin()()
	s := r.tree.source(file)
	if s == nil || line < 0 || line >= len(s.lines) {
		return Word{}, nil
	}
	return r.wordAt(s, line, min(max(byteOffset, 0), len(s.lines[line])))
}

// Line returns the text of a line, or "" if there is none.
func (r *Resolver) Line(file string, line int) string {
	defer r.begin()()
	if s := r.tree.source(file); s != nil && line >= 0 && line < len(s.lines) {
		return s.lines[line]
	}
	return ""
}

// OnLines returns the notes of the definitions that hold some lines, innermost
// first, and then those of the symbols that the lines define or use.
func (r *Resolver) OnLines(file string, first, last int) ([]Note, error) {
	defer r.begin()()
	s := r.tree.source(file)
	if s == nil || first < 0 || first >= len(s.lines) {
		return nil, nil
	}
	var notes []Note
	for _, d := range s.enclosing(first, first) {
		found, err := r.notesOf(site{s, d})
		if err != nil {
			return nil, err
		}
		notes = append(notes, found...)
	}
	// Past this length a line is data or minified, and nobody asks about its words.
	const maxLineBytes = 1000
	for line := first; line <= min(last, len(s.lines)-1); line++ {
		for offset := 0; offset < min(len(s.lines[line]), maxLineBytes); {
			word, err := r.wordAt(s, line, offset)
			if err != nil {
				return nil, err
			}
			notes, offset = append(notes, word.Notes...), max(word.EndByte, offset)+1
		}
	}
	return Distinct(notes), nil
}

// OnSymbol returns the notes of a symbol as a file defines or uses it. Without
// a file, it returns those of every definition of the symbol.
func (r *Resolver) OnSymbol(file, symbol string) ([]Note, error) {
	defer r.begin()()
	qualifier, name := symbols.Split(symbol)
	files := []string{file}
	if file == "" {
		files = r.filesDefining(name)
	}
	var notes []Note
	for _, file := range files {
		s := r.tree.source(file)
		if s == nil {
			continue
		}
		sites := s.named(qualifier, name)
		if len(sites) == 0 && len(files) == 1 {
			if at, found := r.firstUse(s, qualifier, name); found {
				sites = []site{at}
			}
		}
		for _, at := range sites {
			found, err := r.notesOf(at)
			if err != nil {
				return nil, err
			}
			notes = append(notes, found...)
		}
	}
	if len(notes) > 0 {
		return Distinct(notes), nil
	}
	// The symbol may be somebody else's, or gone, or go by another name now.
	return r.anchoredTo(name, func(q *query, _ Place) bool {
		return (qualifier == "" || q.qualifier == "" || q.qualifier == qualifier) &&
			(file == "" || q.anchor.File == file || q.home != nil && q.home.file == file)
	})
}

func (r *Resolver) wordAt(s *source, line, byteOffset int) (Word, error) {
	var word Word
	word.StartByte, word.EndByte = symbols.WordAt(s.file, s.lines[line], byteOffset)
	name := s.lines[line][word.StartByte:word.EndByte]
	if err := r.loadCatalog(); err != nil || !strings.ContainsFunc(name, unicode.IsLetter) || len(r.catalog.files) == 0 {
		return word, err
	}
	u := readUse(s, line, word.StartByte, word.EndByte)
	at, defined := u.definition()
	if !defined && r.mayHaveNotes(s, name) {
		at, defined = r.meaning(u)
	}
	var err error
	if defined {
		word.Notes, err = r.notesOf(at)
	} else if symbols.Distinctive(name) && u.shadowed() {
		word.Notes, err = r.notesOfLocal(u)
	} else if symbols.Distinctive(name) || u.qualifier != "" {
		word.Notes, err = r.anchoredTo(name, func(q *query, place Place) bool {
			return place.word != "" && (place.File == "" || place.File == s.file) && !u.shadowed() &&
				(symbols.Distinctive(name) || q.qualifier == u.qualifier || q.qualifier == "" && place.File != "") &&
				(place.File != "" || len(r.filesDefining(name)) == 0)
		})
	}
	return word, err
}

// mayHaveNotes spares the parsing of other files for a name whose definitions no anchor can reach.
func (r *Resolver) mayHaveNotes(s *source, name string) bool {
	return r.catalog.names[name] || len(s.named("", name)) > 0 || slices.ContainsFunc(r.filesDefining(name), func(file string) bool {
		files, names := r.catalog.printedIn(r.tree.keys(file))
		return len(files)+len(names)+len(r.spellingsOf(file)) > 0
	})
}

func (r *Resolver) filesDefining(name string) []string {
	key := nameKey(name)
	return r.tree.search(func(keys []uint32) bool { return hasKey(keys, key) })
}

func (r *Resolver) notesOf(at site) ([]Note, error) {
	all, err := r.view(at.source.file)
	var notes []Note
	d := at.definition
	// A method that only passes its call on to a function of the same name stands for that too.
	isWrapper := d.Container != "" && d.End == d.Line+2 && strings.Contains(at.source.lines[d.Line+1], " "+d.Name+"(")
	for _, note := range all {
		// A type's fields are part of its definition.
		if other := note.Definition; other != nil && (*other == *d || isWrapper && other.Qualified() == d.Name ||
			d.Kind == symbols.Type && other.Kind == symbols.Value && other.Container == d.Name && d.Holds(other.Line)) {
			notes = append(notes, note)
		}
	}
	notes = Distinct(notes)
	vary(notes)
	return notes, err
}

// notesOfLocal returns the notes that name a variable, among those of its function and of its file as a whole.
func (r *Resolver) notesOfLocal(u use) ([]Note, error) {
	all, err := r.view(u.source.file)
	var notes []Note
	for _, note := range all {
		if (note.Definition == nil || note.Definition.Holds(u.line)) && note.State != Gone && symbols.HasWord(note.Memory.Text, u.name) {
			notes = append(notes, note)
		}
	}
	return Distinct(notes), err
}

// anchoredTo returns the notes of the anchors that spell a name and pass a test.
func (r *Resolver) anchoredTo(name string, test func(*query, Place) bool) ([]Note, error) {
	if err := r.loadCatalog(); err != nil || name == "" || !r.catalog.names[name] {
		return nil, err
	}
	memories, err := r.memories("\x00"+name, nil, []string{name})
	var notes []Note
	for _, m := range memories {
		for rank, a := range m.Anchors {
			if _, anchored := symbols.Split(a.Symbol); anchored != name {
				continue
			}
			q := r.newQuery(m, a, nil)
			if place := q.place(); test(q, place) {
				notes = append(notes, newNote(m, place, rank))
			}
		}
	}
	sortNotes(notes)
	return Distinct(notes), err
}
