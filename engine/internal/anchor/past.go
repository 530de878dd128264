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
	revision string
	// file and qualified are the names that the file and the definition had then.
	file, qualified string
	fingerprint     fingerprint
	// neighbours and shapes are the qualified names and the shapes of all that the file defined then.
	neighbours []string
	shapes     []uint32
}

type pastKey struct {
	file, qualifier, name string
	shape                 uint32
}

// past looks a symbol up in the old versions of its file, under each name that the file has had.
func (r *Resolver) past(file, qualifier, name string, f fingerprint) *past {
	r.history.load()
	key := pastKey{file, qualifier, name, f.shape}
	if r.history.pasts[key] == nil {
		r.history.pasts[key] = r.findPast(file, qualifier, name, f)
	}
	return r.history.pasts[key]
}

func (r *Resolver) findPast(file, qualifier, name string, f fingerprint) *past {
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
				p.file = file
				if at, found := narrow(sites, f.hasShape, func(at site) bool { return isAlone(at, sites) }); found {
					p.qualified, p.fingerprint = at.definition.Qualified(), readFingerprint(fingerprintOf(at))
				}
				for i := range old.parsed {
					p.shapes = append(p.shapes, old.shape(&old.parsed[i]))
				}
				return p
			}
		}
	}
	return p
}

// predates reports whether a definition already stood beside the lost one, so that it cannot be its successor.
func (q *query) predates(at site, p *past) bool {
	if p.revision == "" {
		return false
	}
	qualified := at.definition.Qualified()
	if at.source == q.home {
		return qualified != p.qualified && slices.Contains(p.neighbours, qualified) ||
			slices.Contains(p.shapes, at.source.shape(at.definition)) && !p.fingerprint.hasShape(at)
	}
	for _, file := range append(q.formerNames(at.source.file), at.source.file) {
		if file == p.file {
			continue
		}
		// Its name or its lines tell, since a copy may have been renamed as well.
		old := q.history.outline(version{file: file, revision: p.revision})
		held := p.fingerprint.inDefinition(at, "")
		if slices.Contains(old.names, qualified) || held >= 2 && p.fingerprint.inKeys(old.keys) >= held {
			return true
		}
	}
	return qualified != p.qualified && slices.Contains(p.neighbours, qualified)
}

// outline is what a version of a file seems to have defined, and its search keys.
type outline struct {
	names []string
	keys  []uint32
}

func (h *history) outline(wanted version) outline {
	o, known := h.outlines[wanted]
	if !known {
		for _, v := range h.read(wanted) {
			o = outline{qualifiedNames(symbols.Guess(v.file, v.text)), newSource(v.file, v.text, nil).searchKeys()}
		}
		h.outlines[wanted] = o
	}
	return o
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
