package anchor

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/symbols"
)

// State says what has become of the code that a memory is about.
type State string

// The states of anchored code.
const (
	Intact  State = "intact"
	Changed State = "changed"
	Gone    State = "gone"
)

// Place is where an anchor leads today.
type Place struct {
	Anchor memory.Anchor
	State  State
	// File is empty if the anchor leads to no file.
	File string
	// Definition is nil for a memory about the file as a whole.
	Definition *symbols.Definition
	// word is the anchor's symbol where the repository has no definition of it.
	word string
}

// Line returns the line of the definition's name, counted from 0, or -1 without a definition.
func (p Place) Line() int {
	if p.Definition == nil {
		return -1
	}
	return p.Definition.Line
}

// String spells a place as "file:line symbol", with lines counted from 1.
func (p Place) String() string {
	if p.Definition == nil {
		return p.File
	}
	return fmt.Sprint(p.File, ":", p.Definition.Line+1, " ", p.Definition.Qualified())
}

// Drift says in a sentence what has become of the code, or nothing if it is as it was.
func (p Place) Drift() string {
	_, name := symbols.Split(p.Anchor.Symbol)
	switch {
	case p.State == Gone && name == "":
		return p.Anchor.File + " is gone."
	case p.State == Gone && p.File == "" && p.Anchor.File != "":
		return name + " is gone, and so is " + p.Anchor.File + "."
	case p.State == Gone:
		return name + " is gone."
	}
	var drift []string
	if p.Definition != nil && name != "" && name != p.Definition.Name && p.word == "" {
		drift = append(drift, "This was "+name+" at the time.")
	}
	if p.State == Changed {
		drift = append(drift, "The code has changed since.")
	}
	return strings.Join(drift, " ")
}

// query is one anchor on its way to a place.
type query struct {
	*Resolver
	memory          *memory.Memory
	anchor          memory.Anchor
	qualifier, name string
	fingerprint     fingerprint
	// home is the anchor's file as it is today, or nil.
	home *source
	// focus is the file being looked at. It is always searched, whatever its keys say.
	focus *source
}

func (r *Resolver) newQuery(m *memory.Memory, a memory.Anchor, focus *source) *query {
	q := &query{Resolver: r, memory: m, anchor: a, fingerprint: readFingerprint(a.Fingerprint), focus: focus}
	q.qualifier, q.name = symbols.Split(a.Symbol)
	q.home = r.home(a.File, q.name, q.fingerprint)
	return q
}

func (q *query) place() Place {
	if q.name == "" {
		return q.placeLines()
	}
	if q.home != nil {
		// Where the file had the name twice, the one that is left may be the other.
		f := q.fingerprint
		if sites := q.home.named(q.qualifier, q.name); len(sites) > 1 ||
			len(sites) == 1 && (f.mark != markNamesake || f.hasShape(sites[0]) || f.inDefinition(sites[0], "") > 0) {
			return q.at(q.choose(sites))
		}
	}
	p := q.past(q.formerFile(), q.qualifier, q.name, q.fingerprint)
	if q.fingerprint.whole() || p.revision != "" {
		return q.placeLost(p)
	}
	return q.placeMention(p)
}

// formerFile is the path under which git may know the anchor's file.
func (q *query) formerFile() string {
	file := cleanFile(q.anchor.File)
	if q.home != nil && len(q.history.changesOf(file)) == 0 {
		return q.home.file
	}
	return file
}

// choose picks among the definitions of one name in the anchor's file.
func (q *query) choose(sites []site) site {
	f := q.fingerprint
	if len(sites) == 1 && f.mark == markDefinition && !f.hasShape(sites[0]) && f.inDefinition(sites[0], "") < 2 {
		// The code may have been renamed, and its name given to other code.
		if at, found := q.likeliest(f, &past{}, []*source{q.home}); found && f.hasShape(at) {
			return at
		}
	}
	at, found := narrow(sites, f.hasShape,
		func(at site) bool { return 2*f.inDefinition(at, "") > len(f.lines) },
		q.namesContainer,
		func(at site) bool { return at.definition.Kind == symbols.Type },
		func(at site) bool { return at.definition.Container == "" },
		func(at site) bool { return at.definition.Kind == symbols.Function })
	overloads := !slices.ContainsFunc(sites, func(at site) bool { return at.definition.Container != sites[0].definition.Container })
	switch {
	case found:
		return at
	case overloads:
		return sites[0]
	}
	return site{source: q.home}
}

// namesContainer reports whether the memory speaks of the type that a definition belongs to.
func (q *query) namesContainer(at site) bool {
	container := at.definition.Container
	return container != "" && (symbols.HasWord(q.memory.Text, container) ||
		slices.ContainsFunc(q.memory.Anchors, func(a memory.Anchor) bool { return a.Symbol == container }))
}

// narrow applies each test that some site passes, until one site is left.
func narrow(sites []site, tests ...func(site) bool) (site, bool) {
	for _, test := range tests {
		if len(sites) > 1 && slices.ContainsFunc(sites, test) {
			sites = only(sites, test)
		}
	}
	if len(sites) != 1 {
		return site{}, false
	}
	return sites[0], true
}

func only(sites []site, test func(site) bool) []site {
	return slices.DeleteFunc(slices.Clone(sites), func(at site) bool { return !test(at) })
}

// placeLost places a symbol that the anchor's file is known to have defined.
func (q *query) placeLost(p *past) Place {
	if at, found := q.follow(p); found {
		return q.at(at)
	}
	// The code may have been moved and rewritten. Its name still leads to it if git shows that definition to be new.
	if p.revision != "" && symbols.Distinctive(q.name) {
		if at, found := narrow(only(q.namesakes(), func(at site) bool {
			return at.definition.Qualified() == p.qualified && !q.isCopy(at) && !q.predates(at, p)
		})); found {
			return q.at(at)
		}
	}
	return q.gone()
}

func (q *query) isBeside(at site) bool {
	return q.anchor.File != "" && path.Dir(at.source.file) == path.Dir(cleanFile(q.anchor.File))
}

// placeMention places a symbol that may never have been defined in the anchor's file.
func (q *query) placeMention(p *past) Place {
	used := q.home != nil && q.home.usesWord(q.name)
	if !used {
		if at, found := q.follow(p); found && (at.source == q.home || q.anchor.File != "") {
			return q.at(at)
		}
	}
	namesakes := q.namesakes()
	if at, found := q.definitionMeant(namesakes, used); found {
		// The fingerprint is of lines in another file, so it says nothing of this one.
		q.fingerprint = fingerprint{}
		return q.at(at)
	}
	switch {
	case used:
		place := q.at(holder(q.home, q.fingerprint))
		place.word = q.name
		return place
	case q.anchor.File == "":
		return Place{Anchor: q.anchor, State: Intact, word: q.name}
	case q.home != nil && (p.mentioned || q.typed() || !q.history.exists() && len(namesakes) == 0):
		return q.gone()
	}
	return q.placeLines()
}

// definitionMeant picks the definition that a name without a defining file refers to.
func (q *query) definitionMeant(sites []site, used bool) (site, bool) {
	if used {
		return q.firstUse(q.home, q.qualifier, q.name)
	}
	inMemory := func(at site) bool {
		return slices.ContainsFunc(q.memory.Anchors, func(a memory.Anchor) bool {
			return slices.Contains(q.homesOf(a.File), at.source.file)
		})
	}
	// Unless git shows that the anchor's file never defined the name, a
	// definition in another folder may be a namesake that outlived it.
	anywhere := q.anchor.File == "" || !q.typed() && (q.history.exists() || q.home == nil)
	plain := !symbols.Distinctive(q.name) && q.qualifier == "" && !q.typed()
	return narrow(only(sites, func(at site) bool {
		if plain {
			return inMemory(at) && at.definition.Kind != symbols.Value
		}
		return anywhere || q.isBeside(at)
	}), inMemory, q.isBeside, q.namesContainer,
		func(at site) bool {
			return at.definition.Container == "" && at.definition.Kind != symbols.Value && isAlone(at, sites)
		})
}

// isAlone reports whether all namesakes of a definition are fields, which prose seldom means.
func isAlone(at site, sites []site) bool {
	return !slices.ContainsFunc(sites, func(other site) bool { return other != at && other.definition.Kind != symbols.Value })
}

// namesakes returns the definitions of the anchor's symbol anywhere in the repository.
func (q *query) namesakes() []site {
	files := q.filesDefining(q.name)
	if len(files) > maxSearchedFiles {
		return nil
	}
	var sites []site
	for _, s := range q.sources(files, q.focus) {
		sites = append(sites, only(s.named(q.qualifier, q.name), func(at site) bool {
			// Outside the anchor's file, "http.Get" must not be taken for a method Get.
			return q.qualifier == "" || symbols.Distinctive(q.name) || at.definition.Container == "" ||
				at.definition.Container == q.qualifier
		})...)
	}
	return sites
}

// placeLines places an anchor by its file and its fingerprint alone.
func (q *query) placeLines() Place {
	f := q.fingerprint
	if q.home != nil && (f.mark != "" || 2*f.inKeys(q.home.searchKeys()) >= len(f.lines)) {
		return q.at(holder(q.home, f))
	}
	if at, found := q.follow(&past{}); found {
		return q.at(at)
	}
	if q.home != nil {
		return q.at(holder(q.home, f))
	}
	file := cleanFile(q.anchor.File)
	if file == "" || len(q.homesOf(file)) > 0 || q.tree.isFolder(file) {
		return Place{Anchor: q.anchor, State: Intact}
	}
	if s := q.fileWith(f, file); s != nil {
		return q.at(holder(s, f))
	}
	// A conversation also names files that were never part of the repository.
	if q.typed() || len(q.history.changesOf(file)) > 0 || len(f.lines) > 0 && !q.history.exists() {
		return q.gone()
	}
	return Place{Anchor: q.anchor, State: Intact}
}

// typed reports whether somebody chose the anchor. Digest only infers its
// anchors, and so does remember from a file's name in the statement.
func (q *query) typed() bool {
	a := q.anchor
	named := a.Symbol == "" && a.Fingerprint == "" && strings.Contains(q.memory.Text, a.File)
	return q.memory.Origin != memory.FromDigest && q.memory.Origin != memory.FromImport && !named
}

func (q *query) at(at site) Place {
	return Place{Anchor: q.anchor, State: q.fingerprint.stateOf(at, q.name), File: at.source.file, Definition: at.definition}
}

func (q *query) gone() Place {
	place := Place{Anchor: q.anchor, State: Gone}
	if q.home != nil {
		place.File = q.home.file
	}
	return place
}
