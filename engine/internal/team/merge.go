package team

import (
	"fmt"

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
