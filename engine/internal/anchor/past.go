package anchor

import (
	"slices"

	"claude-mem/engine/internal/symbols"
)

// past is what git knows of a symbol that its file no longer defines.
type past struct {
	// mentioned is set if the file ever held the name.
	mentioned bool
	// revision is the last at which the file defined it, if it ever did.
	revision    string
	fingerprint fingerprint
	// neighbours are the qualified names that the file defined at that revision.
	neighbours []string
}

// past looks a symbol up in the old versions of its file, under each name that the file has had.
func (r *Resolver) past(file, qualifier, name string) *past {
	r.history.load()
	key := [3]string{file, qualifier, name}
	if r.history.pasts[key] == nil {
		r.history.pasts[key] = r.findPast(file, qualifier, name)
	}
	return r.history.pasts[key]
}

func (r *Resolver) findPast(file, qualifier, name string) *past {
	p := &past{}
	if file == "" {
		return p
	}
	for _, file := range slices.Backward(r.history.names(file)) {
		for _, v := range r.history.versions(file) {
			if !symbols.HasWord(v.text, name) {
				continue
			}
			p.mentioned = true
			if !slices.ContainsFunc(symbols.Guess(file, v.text), func(d symbols.Definition) bool { return d.Name == name }) {
				continue
			}
			old := r.history.source(v, r.tree.parser)
			if sites := old.named(qualifier, name); len(sites) > 0 {
				p.revision, p.neighbours = v.revision, qualifiedNames(old.definitions())
				if len(sites) == 1 {
					p.fingerprint = readFingerprint(fingerprintOf(sites[0]))
				}
				return p
			}
		}
	}
	return p
}

// predates reports whether a definition already stood beside the lost one, so that it cannot be its successor.
func (r *Resolver) predates(at site, name string, p *past) bool {
	if p.revision == "" {
		return false
	}
	qualified := at.definition.Qualified()
	if at.definition.Name != name && slices.Contains(p.neighbours, qualified) {
		return true
	}
	key := version{file: at.source.file, revision: p.revision}
	names, known := r.history.defined[key]
	if !known {
		for _, v := range r.history.read(key) {
			names = qualifiedNames(r.history.source(v, r.tree.parser).definitions())
		}
		r.history.defined[key] = names
	}
	return slices.Contains(names, qualified)
}

// source keeps the last old version that was parsed, which is often needed for several symbols.
func (h *history) source(v version, parser *symbols.Parser) *source {
	if h.parsed == nil || h.parsed.file != v.file || h.parsed.text != v.text {
		h.parsed = newSource(v.file, v.text, parser)
	}
	return h.parsed
}

func qualifiedNames(definitions []symbols.Definition) []string {
	names := make([]string, len(definitions))
	for i, d := range definitions {
		names[i] = d.Qualified()
	}
	return names
}
