package anchor

import (
	"maps"
	"slices"
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/symbols"
)

// maxDonors bounds the old versions that are read for one file.
const maxDonors = 100

// departure is an anchored definition as it was before it left its file.
type departure struct {
	name        string
	fingerprint fingerprint
}

// arrivals returns the former names of the definitions that were both moved
// into a file and renamed. Where the anchor has no fingerprint, only git can
// tell: such code left a file that changed together with this one.
func (r *Resolver) arrivals(s *source) (names []string) {
	departures, known := r.departures[s.file]
	if !known && len(r.catalog.unprinted) > 0 {
		for _, v := range r.history.read(r.donors(s.file)...) {
			departures = append(departures, r.departuresFrom(v)...)
		}
		r.departures[s.file] = departures
	}
	for _, d := range departures {
		if count := d.fingerprint.inKeys(s.searchKeys()); count > 0 && 2*count >= len(d.fingerprint.lines) {
			names = append(names, d.name)
		}
	}
	return names
}

// donors returns the files that lack an anchored symbol: as they are committed,
// and as they were before each commit that they share with a file.
func (r *Resolver) donors(file string) (donors []version) {
	if !r.history.exists() {
		return nil
	}
	commits := map[string]bool{}
	for _, c := range r.history.changesOf(file) {
		commits[c.commit] = true
	}
	var committed []version
	for _, other := range slices.Sorted(maps.Keys(r.catalog.unprinted)) {
		changes := r.history.changesOf(other)
		if other == file || len(changes) == 0 || len(r.missingFrom(other)) == 0 {
			continue
		}
		committed = append(committed, version{file: other, revision: "HEAD"})
		for _, c := range changes {
			if commits[c.commit] {
				donors = append(donors, version{file: other, revision: c.commit + "^"})
			}
		}
	}
	return append(committed[:min(len(committed), maxDonors)], donors[:min(len(donors), maxDonors)]...)
}

func (r *Resolver) missingFrom(file string) []string {
	keys := r.tree.keys(file)
	return slices.DeleteFunc(slices.Clone(r.catalog.unprinted[file]), func(name string) bool { return hasKey(keys, nameKey(name)) })
}

func (r *Resolver) departuresFrom(v version) (departures []departure) {
	missing := r.missingFrom(v.file)
	if !slices.ContainsFunc(missing, func(name string) bool { return strings.Contains(v.text, name) }) {
		return nil
	}
	lines := strings.Split(v.text, "\n")
	for _, d := range symbols.Guess(v.file, v.text) {
		if i := slices.Index(missing, d.Name); i >= 0 {
			code := strings.Join(lines[d.Line+1:d.End+1], "\n")
			departures = append(departures, departure{missing[i], readFingerprint(memory.Fingerprint(code))})
		}
	}
	return departures
}
