package anchor

import (
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/symbols"
)

// Take completes an anchor from the code as it is: a symbol gets its file, and
// either gets a fingerprint. What the code does not show is left as it was given.
func (r *Resolver) Take(a memory.Anchor) memory.Anchor {
	defer r.begin()()
	q := r.newQuery(&memory.Memory{Origin: memory.FromUser}, memory.Anchor{File: a.File, Symbol: a.Symbol}, nil)
	var sites []site
	switch {
	case q.home != nil && q.name == "":
		a.File, a.Fingerprint = q.home.file, fingerprintOfFile(q.home)
	case q.home != nil:
		a.File, sites = q.home.file, q.home.named(q.qualifier, q.name)
	case a.File == "" && q.name != "":
		sites = q.namesakes()
	}
	if at, found := narrow(sites, func(at site) bool { return isAlone(at, sites) || at.definition.Kind == symbols.Type && q.home != nil }); found {
		a.File, a.Fingerprint = at.source.file, r.fingerprintWithCopies(at)
	}
	return a
}

// TakeLines returns the anchor for a range of lines, which count from 0: the
// innermost definition that holds them, or else the lines themselves.
func (r *Resolver) TakeLines(file string, first, last int) memory.Anchor {
	defer r.begin()()
	s := r.tree.source(file)
	if s == nil {
		return memory.Anchor{File: file}
	}
	last = min(last, len(s.lines)-1)
	for first < last && strings.TrimSpace(s.lines[first]) == "" {
		first++
	}
	for first < last && strings.TrimSpace(s.lines[last]) == "" {
		last--
	}
	if enclosing := s.enclosing(first, last); len(enclosing) > 0 {
		return r.anchorOf(site{s, enclosing[0]})
	}
	if first >= 0 && first <= last {
		if lines := fingerprintOfLines(s, first, last, linesOutside(s, first, last)); lines != "" {
			return memory.Anchor{File: file, Fingerprint: lines}
		}
	}
	return memory.Anchor{File: file, Fingerprint: fingerprintOfFile(s)}
}

// Retake returns the anchor of a place as the code is now, so that it counts as intact again.
func (r *Resolver) Retake(place Place) memory.Anchor {
	defer r.begin()()
	s := r.tree.source(place.File)
	switch {
	case s == nil || place.State == Gone:
		return place.Anchor
	case place.word != "":
		return memory.Anchor{File: s.file, Symbol: place.Anchor.Symbol}
	case place.Definition != nil:
		for _, at := range s.named("", place.Definition.Name) {
			if *at.definition == *place.Definition {
				return r.anchorOf(at)
			}
		}
	}
	return memory.Anchor{File: s.file, Fingerprint: fingerprintOfFile(s)}
}

func (r *Resolver) anchorOf(at site) memory.Anchor {
	symbol := at.definition.Name
	if len(at.source.named("", symbol)) > 1 {
		symbol = at.definition.Qualified()
	}
	return memory.Anchor{File: at.source.file, Symbol: symbol, Fingerprint: r.fingerprintWithCopies(at)}
}

// maxComparedFiles keeps remembering quick. In a larger repository, git alone tells copies from the original.
const maxComparedFiles = 5000

// fingerprintWithCopies also notes the other files that hold like code, so that it is never taken for this code.
func (r *Resolver) fingerprintWithCopies(at site) string {
	text := fingerprintOf(at)
	if len(r.tree.files()) > maxComparedFiles {
		return text
	}
	f := readFingerprint(text)
	q := &query{Resolver: r, name: at.definition.Name, home: at.source}
	var copies strings.Builder
	for _, s := range q.sourcesLike(f) {
		for i := range s.definitions() {
			if s != at.source && q.likeness(f, site{s, &s.parsed[i]}, &past{}) > 0 {
				copies.WriteString(pathLine(s.file))
				break
			}
		}
	}
	if copies.Len() == 0 {
		return text
	}
	return text + markCopies + memory.Fingerprint(copies.String())
}
