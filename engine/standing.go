package engine

import (
	"errors"
	"io/fs"

	"claude-mem/engine/core/brief"
	"claude-mem/engine/core/redact"
	"claude-mem/engine/internal/disk"
	"claude-mem/engine/internal/index"
)

// standingNotes returns the user's own text in memory.md. The global memories in
// its block reach a briefing from their files.
func (e *Engine) standingNotes() string {
	notes, err := disk.ReadText(e.Config.MemoryPath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		e.warn(err.Error() + ": the briefing goes without it")
	}
	// Where the markers are damaged, all of the text counts as the user's. Doctor reports that.
	if host, err := brief.ParseHost(notes); err == nil {
		notes = host.Own()
	}
	return redact.Text(notes)
}

// refreshStanding lists the global memories in memory.md, after the user's text.
func (w *writer) refreshStanding() error {
	view := index.View{{Project: GlobalProject}}
	w.see(scope{view: view})
	memories := w.loadCurrent(w.ix, view, w.ix.All(view, ""))
	host, err := readHost(w.Config.MemoryPath, disk.Private)
	switch err = errors.Join(err, w.ix.Err()); {
	case err != nil:
	case len(memories) > 0:
		err = host.save(brief.Listing(memories, w.Now()))
	case host.HasBlock:
		err = host.removeBlock()
	}
	return err
}
