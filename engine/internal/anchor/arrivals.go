package anchor

import (
	"maps"
	"slices"
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/symbols"
)

// Most of digest's anchors have no fingerprint of a definition, so only git can
// tell that one was renamed or moved: it left a file that changed together with the one it is in now.

const (
	// maxDonors bounds the old versions that are read for one file, for each reason to read them.
	maxDonors = 100
	// recentCommits is how many of a file's commits are searched for definitions that no anchor names.
	recentCommits = 5
)

// departure is a definition as it was before it left its file, or lost its name.
type departure struct {
	from        version
	name        string
	fingerprint fingerprint
}

func (d departure) mayBeIn(s *source) bool {
	count := d.fingerprint.inKeys(s.searchKeys())
	return count > 0 && 2*count >= len(d.fingerprint.lines)
}

// departed returns the definitions that a file's donors have lost, the file itself among them.
func (r *Resolver) departed(file string) (departed []departure) {
	if !r.history.exists() {
		return nil
	}
	if r.donors[file] == nil {
		r.donors[file] = r.findDonors(file)
	}
	donors := slices.Clone(r.donors[file])
	for _, open := range slices.Sorted(maps.Keys(r.tree.unsaved)) {
		donors = append(donors, version{file: open, revision: "HEAD"})
	}
	r.readDepartures(donors)
	seen := map[[2]string]bool{}
	for _, v := range donors {
		keys := r.keysOfHome(v.file)
		for _, d := range r.departures[v] {
			if key := [2]string{v.file, d.name}; !hasKey(keys, nameKey(d.name)) && !seen[key] {
				departed, seen[key] = append(departed, d), true
			}
		}
	}
	return departed
}

func (r *Resolver) keysOfHome(file string) []uint32 {
	if homes := r.homesOf(file); len(homes) == 1 {
		return r.tree.keys(homes[0])
	}
	return nil
}

// findDonors returns the versions that a file's definitions may come from, latest first: its own
// and those of anchored files, as they are committed and as they were before the commits that they share.
func (r *Resolver) findDonors(file string) []version {
	age := map[string]int{}
	for i, c := range r.history.changesOf(file) {
		age[c.commit] = i + 1
	}
	var committed, recent, older []version
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(r.catalog.files)), func(other string) bool { return other == file })
	for _, other := range append([]string{file}, others...) {
		if r.history.isCommitted(other) && (other == file || r.history.sizeOf(other) != r.tree.entry(other).stamp.size-1) {
			committed = append(committed, version{file: other, revision: "HEAD"})
		}
		for _, c := range r.history.changesOf(other) {
			switch v := (version{file: other, revision: c.commit + "^"}); {
			case age[c.commit] == 0:
			case age[c.commit] <= recentCommits:
				recent = append(recent, v)
			case r.lacksAnchoredSymbol(other):
				older = append(older, v)
			}
		}
	}
	donors := []version{}
	for _, versions := range [][]version{committed, recent, older} {
		donors = append(donors, versions[:min(len(versions), maxDonors)]...)
	}
	return donors
}

func (r *Resolver) lacksAnchoredSymbol(file string) bool {
	return slices.ContainsFunc(r.catalog.unprinted[file], func(name string) bool { return !hasKey(r.tree.keys(file), nameKey(name)) })
}

// readDepartures keeps all that HEAD defines, since typing may take any of it
// away, and of an older version only what its file has lost.
func (r *Resolver) readDepartures(versions []version) {
	var unread []version
	for _, v := range versions {
		if _, known := r.departures[v]; !known {
			r.departures[v], unread = nil, append(unread, v)
		}
	}
	for _, v := range r.history.read(unread...) {
		from, lines, keys := version{file: v.file, revision: v.revision}, strings.Split(v.text, "\n"), r.keysOfHome(v.file)
		for _, d := range symbols.Guess(v.file, v.text) {
			if v.revision == "HEAD" || !hasKey(keys, nameKey(d.Name)) {
				code := strings.Join(lines[d.Line+1:d.End+1], "\n")
				r.departures[from] = append(r.departures[from], departure{from, strings.Clone(d.Name), readFingerprint(memory.Fingerprint(code))})
			}
		}
	}
}

// inherited returns the notes that an arrived definition had in its old place
// and that no anchor leads to: those of a bare name, and those of the file's wording.
func (r *Resolver) inherited(d departure, s *source, memories []*memory.Memory) (notes []Note) {
	var place *Place
	for _, m := range memories {
		rank := slices.IndexFunc(m.Anchors, func(a memory.Anchor) bool {
			_, name := symbols.Split(a.Symbol)
			// With a fingerprint, the anchor is of its own file's definition, which may be a namesake.
			return name == d.name && (a.File == "" || a.Fingerprint == "" && symbols.Distinctive(name)) && len(r.filesDefining(name)) == 0
		})
		inFile := slices.IndexFunc(m.Anchors, func(a memory.Anchor) bool { return a.File == d.from.file })
		if rank < 0 && (inFile < 0 || !isGuessed(m)) {
			continue
		}
		if place == nil {
			place = new(r.newQuery(&memory.Memory{Origin: memory.FromDigest}, memory.Anchor{File: d.from.file, Symbol: d.name}, s).place())
		}
		if place.File != s.file || place.Definition == nil {
			return nil
		}
		if rank >= 0 {
			notes = append(notes, newNote(m, *place, rank))
		} else if mentions(m.Text, d.name) || r.echoedBefore(m, d) {
			notes = append(notes, newNote(m, *place, inFile+1))
		}
	}
	return notes
}

// echoedBefore reports whether a statement echoed a definition above all else in the file that it has left.
func (r *Resolver) echoedBefore(m *memory.Memory, d departure) bool {
	old := r.olds[d.from]
	if old == nil {
		const maxOlds = 32
		if len(r.olds) >= maxOlds {
			clear(r.olds)
		}
		old = newSource(d.from.file, "", nil)
		for _, v := range r.history.read(d.from) {
			old = newSource(v.file, v.text, nil)
		}
		r.olds[d.from] = old
	}
	if slices.ContainsFunc(m.Anchors, func(a memory.Anchor) bool {
		_, name := symbols.Split(a.Symbol)
		return a.File == old.file && a.Fingerprint != "" && name != "" && len(old.named("", name)) == 0
	}) {
		return false // What the statement was about had gone before.
	}
	echoed := old.echoOf(m).winner(old, len(old.namedIn(m.Text)) > 0)
	return echoed != nil && echoed.Name == d.name
}

// subjectLeft reports whether a file has lost the definition that a statement names or echoes best.
func (r *Resolver) subjectLeft(m *memory.Memory, s *source, departed []departure) bool {
	return slices.ContainsFunc(departed, func(d departure) bool {
		return slices.Contains(r.homesOf(d.from.file), s.file) && !d.mayBeIn(s) && (mentions(m.Text, d.name) || r.echoedBefore(m, d))
	})
}
