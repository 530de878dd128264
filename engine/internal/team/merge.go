package team

import (
	"fmt"
	"slices"

	"claude-mem/engine/core/memory"
)

// Sums identify the parts of a shared memory that people change apart from each
// other, so that an edit on one machine and an archiving on another both hold.
type Sums struct {
	Wording   string `json:"w,omitempty"`
	Status    string `json:"s,omitempty"`
	Relations string `json:"r,omitempty"`
}

// Sum hashes a memory as it is sent. Its author is no part of it.
func Sum(m *memory.Memory) Sums {
	wording := &memory.Memory{Edited: true}
	copyWording(wording, m)
	return Sums{memory.NewID(string(memory.Markdown(wording))), string(m.Status), memory.NewID(fmt.Sprint(m.Replaces, m.Disputes, m.Reviewed))}
}

func copyWording(to, from *memory.Memory) {
	to.Text, to.Reason, to.Action, to.Context = from.Text, from.Reason, from.Action, from.Context
	to.Kind, to.Time, to.Anchors, to.Fields = from.Kind, from.Time, from.Anchors, from.Fields
}

// Merge brings into a local memory the parts that the team has changed since a
// common version. It reports whether that overwrote a wording which was changed
// here too, and which the caller must then keep.
func Merge(local, remote *memory.Memory, common, mine, theirs Sums) (disputed bool) {
	if theirs.Wording != common.Wording && theirs.Wording != mine.Wording {
		disputed = mine.Wording != common.Wording
		copyWording(local, remote)
	}
	if theirs.Status != common.Status {
		local.Status = remote.Status
	}
	switch {
	case theirs.Relations == common.Relations:
	case mine.Relations == common.Relations:
		local.Replaces, local.Disputes, local.Reviewed = remote.Replaces, remote.Disputes, remote.Reviewed
	default:
		local.Replaces, local.Disputes = union(remote.Replaces, local.Replaces), union(remote.Disputes, local.Disputes)
		local.Reviewed = local.Reviewed || remote.Reviewed
	}
	local.Author, local.Shared = remote.Author, true
	return disputed
}

func union(first, second []string) []string {
	return slices.Concat(first, slices.DeleteFunc(slices.Clone(second), func(id string) bool { return slices.Contains(first, id) }))
}
