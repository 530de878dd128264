package anchor

import (
	"slices"
)

// maxSearchedFiles bounds how many files are parsed to find one definition.
// A name or a line that more files have tells nothing anyway.
const maxSearchedFiles = 12

// lead is the share of a fingerprint by which the best definition must beat any other.
const lead = 0.2

// follow finds a definition that is no longer where, or what, its anchor says.
func (q *query) follow(p *past) (site, bool) {
	for _, f := range []fingerprint{q.fingerprint, p.fingerprint} {
		if f.mark == markFile || len(f.lines) == 0 && !f.whole() {
			continue
		}
		// An exact copy anywhere beats a likeness in the same file.
		if q.home != nil {
			if at, found := q.likeliest(f, p, []*source{q.home}); found && (!f.whole() || f.hasShape(at)) {
				return at, true
			}
		}
		if at, found := q.likeliest(f, p, q.sourcesLike(f)); found {
			return at, true
		}
	}
	return site{}, false
}

// sourcesLike returns the files that may hold the fingerprinted code.
func (q *query) sourcesLike(f fingerprint) []*source {
	files := q.tree.search(f.mayBeIn)
	if len(files) > maxSearchedFiles {
		// A signature that many files share must not hide the few that hold more.
		files = slices.DeleteFunc(files, func(file string) bool {
			keys := q.tree.keys(file)
			return (!f.whole() || !hasKey(keys, f.shape)) && 3*f.inKeys(keys) < max(2*len(f.lines), 6)
		})
	}
	if len(files) > maxSearchedFiles {
		files = nil
	}
	return q.sources(files, q.home, q.focus)
}

func (q *query) sources(files []string, more ...*source) []*source {
	var sources []*source
	for _, file := range files {
		more = append(more, q.tree.source(file))
	}
	for _, s := range more {
		if s != nil && !slices.ContainsFunc(sources, func(other *source) bool { return other.file == s.file }) {
			sources = append(sources, s)
		}
	}
	return sources
}

// likeliest returns the definition that fits a fingerprint clearly better than all others.
func (q *query) likeliest(f fingerprint, p *past, sources []*source) (site, bool) {
	type candidate struct {
		site
		likeness float64
	}
	var candidates []candidate
	var best candidate
	for _, s := range sources {
		for i := range s.definitions() {
			at := site{s, &s.parsed[i]}
			if likeness := q.likeness(f, at, p); likeness > 0 && !q.isCopy(at) && !q.predates(at, p) {
				candidates = append(candidates, candidate{at, likeness})
				// An inner definition comes after its container, and wins a tie.
				if likeness >= best.likeness {
					best = candidate{at, likeness}
				}
			}
		}
	}
	for _, other := range candidates {
		if other.likeness > best.likeness-lead && !nested(other.site, best.site) {
			return site{}, false
		}
	}
	return best.site, best.likeness > 0 && (best.source == q.home || p.revision != "" || q.copiesStayed())
}

// isCopy reports whether a definition is in a file that held like code from the start.
func (q *query) isCopy(at site) bool {
	return at.source != q.home && q.fingerprint.hadCopyIn(at.source.file)
}

// copiesStayed reports whether the known copies are all still in their files.
// Otherwise what turns up elsewhere may be one of them.
func (q *query) copiesStayed() bool {
	f, stayed := q.fingerprint, 0
	if len(f.copies) > 0 {
		for _, file := range q.tree.search(f.mayBeIn) {
			if f.hadCopyIn(file) {
				stayed++
			}
		}
	}
	return stayed >= len(f.copies)
}

func nested(a, b site) bool {
	return a.source == b.source && (a.definition.Holds(b.definition.Line) || b.definition.Holds(a.definition.Line))
}

// likeness is the share of the fingerprint that a definition holds, raised by
// the same shape and the same name. It is 0 if that is too little to go by: the
// more has changed of name and file, the more of the code has to be the same.
func (q *query) likeness(f fingerprint, at site, p *past) float64 {
	count := f.inDefinition(at, q.name)
	share := float64(count) / float64(max(len(f.lines), 1))
	sameName, sameFile, sameShape := at.definition.Name == q.name, at.source == q.home, f.hasShape(at)
	// Git vouches that a candidate is new, which a twin of the lost code is not.
	vouched := p.revision != ""
	var enough bool
	switch {
	case sameName:
		enough = sameShape || count >= 2 && share >= 0.4
	case sameShape:
		enough = count >= 2 || vouched && count > 0 || sameFile && (f.mark == markDefinition || vouched)
	case sameFile:
		enough = count >= 2 && share >= 0.5 || count == len(f.lines) && count > 0 && !f.whole()
	default:
		enough = count >= 3 && share >= 0.6
	}
	if !enough {
		return 0
	}
	if sameShape {
		share++
	}
	if sameName {
		share += 2 * lead
	}
	return share
}

// holder returns the innermost definition that holds most of the edited lines that a file still has.
func holder(s *source, f fingerprint) site {
	at := site{source: s}
	held := f.inKeys(s.searchKeys())
	if f.mark != "" || held == 0 || 3*held < len(f.lines) {
		return at
	}
	for i := range s.definitions() {
		inner := site{s, &s.parsed[i]}
		if 3*f.inDefinition(inner, "") < 2*held {
			continue
		}
		if at.definition != nil && !nested(at, inner) {
			return site{source: s}
		}
		at = inner
	}
	return at
}
