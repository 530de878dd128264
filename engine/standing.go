package engine

import (
	"errors"
	"io/fs"

	"claude-mem/engine/core/redact"
	"claude-mem/engine/internal/disk"
)

// standingNotes returns the user's own text in memory.md.
func (e *Engine) standingNotes() string {
	notes, err := disk.ReadText(e.Config.MemoryPath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		e.warn(err.Error() + ": the briefing goes without it")
	}
	return redact.Text(notes)
}
