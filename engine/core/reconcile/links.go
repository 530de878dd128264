package reconcile

import (
	"cmp"
	"slices"

	"claude-mem/engine/core/memory"
)

// writeLinks records in the fact's memories what became of it.
func (f *fact) writeLinks(fold bool) {
	head := f.head
	for _, m := range f.members {
		if fold && m != head {
			m.FoldedInto = head.ID
			head.Reason = cmp.Or(head.Reason, m.Reason)
			head.Restatements = append(head.Restatements, m.Ref())
		}
		if f.successor != nil && (m.Status == memory.Archived || !isRetired(m)) {
			m.SupersededBy = f.successor.head.ID
			m.Status = replacedStatus(m)
		}
	}
	if fold && len(f.members) > 1 {
		f.gatherSourcesAndAnchors()
	}
	head.History = f.history()
	if !f.holds() {
		return
	}
	rivals := slices.DeleteFunc(f.conflicts, func(rival *fact) bool {
		// Once the user has looked at both and kept both, nothing is left to ask.
		return !rival.holds() || head.Reviewed && rival.head.Reviewed
	})
	slices.SortFunc(rivals, latestFirst)
	for _, rival := range slices.Compact(rivals) {
		head.Conflicts = append(head.Conflicts, rival.head.Ref())
	}
}

func replacedStatus(m *memory.Memory) memory.Status {
	switch {
	case m.Status == memory.Archived:
		return memory.Archived
	case m.Kind == memory.Todo:
		return memory.Done
	}
	return memory.Superseded
}

func (f *fact) gatherSourcesAndAnchors() {
	var sources []memory.Source
	var anchors []memory.Anchor
	messages, places := map[[2]string]bool{}, map[[2]string]bool{}
	for _, m := range append([]*memory.Memory{f.head}, f.members...) {
		for _, s := range m.Sources {
			if key := [2]string{s.Chat, s.Message}; !messages[key] {
				messages[key], sources = true, append(sources, s)
			}
		}
		for _, a := range m.Anchors {
			if key := [2]string{a.File, a.Symbol}; !places[key] {
				places[key], anchors = true, append(anchors, a)
			}
		}
	}
	f.head.Sources = append(f.head.Sources[:0:0], sources...)
	f.head.Anchors = append(f.head.Anchors[:0:0], anchors...)
}

// history lists the latest facts that f replaced, directly or through others.
func (f *fact) history() (refs []memory.Ref) {
	open := slices.Clone(f.replaced)
	for len(open) > 0 && len(refs) < maxHistory {
		slices.SortFunc(open, latestFirst)
		refs = append(refs, open[0].head.Ref())
		open = append(open[1:min(len(open), maxHistory)], open[0].replaced...)
	}
	return refs
}

func latestFirst(a, b *fact) int { return Order(b.head, a.head) }
