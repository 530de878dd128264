package reconcile

import "claude-mem/engine/core/memory"

// CloseDone marks as done the to-dos that the deeds of any chat close. Each
// element of chats is what EncodeDeeds gave. Call it before All.
func CloseDone(ms []*memory.Memory, chats [][]byte) {
	var open []*Statement
	for _, m := range ms {
		if m.Kind == memory.Todo && m.Status == memory.Active && !m.Protected() {
			open = append(open, Prepare(m))
		}
	}
	if len(open) == 0 {
		return
	}
	for _, encoded := range chats {
		deeds := DecodeDeeds(encoded)
		for _, task := range open {
			if task.memory.Status == memory.Active && deeds.Close(task) {
				task.memory.Status = memory.Done
			}
		}
	}
}
