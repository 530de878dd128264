package memory

import "cmp"

// NewestFirst is the order in which memories are listed. The id breaks ties.
func NewestFirst(a, b *Memory) int { return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(a.ID, b.ID)) }
