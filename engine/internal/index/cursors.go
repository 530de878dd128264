package index

import (
	"claude-mem/engine/core/transcript"
	"claude-mem/engine/internal/vault"
)

// Cursor says how far a transcript has been digested.
type Cursor struct {
	// Stamp is the transcript's when it was digested, or zero if it has not been.
	vault.Stamp
	// Dir is the folder that the transcript's chat started in.
	Dir string
	// Project is where its chats went, or "" if they went to several.
	Project string
	// Unsaved is set when the settings kept its chats from being saved.
	Unsaved bool
}

// Resume is what it takes to read a transcript on from where digest stopped.
type Resume struct {
	At transcript.Cursor
	// Check identifies the bytes before the offset, which a rewrite would change.
	Check string
	// ChatPath is the saved chat that holds what was read, and Sum its content then.
	ChatPath, Sum string
}

// Cursor returns a transcript's cursor, and whether it has one. The path is a key
// that need not be readable.
func (ix *Index) Cursor(path string) (c Cursor, found bool) {
	for row := range ix.rows("SELECT modified, size, dir, project, unsaved FROM cursors WHERE path = ?", path) {
		c = Cursor{vault.Stamp{Modified: row.ColumnInt64(0), Size: row.ColumnInt64(1)}, row.ColumnText(2), row.ColumnText(3), row.ColumnBool(4)}
		found = true
	}
	return c, found
}

// Resume returns how to resume a transcript, or nil.
func (ix *Index) Resume(path string) (r *Resume) {
	ix.decode(&r, "SELECT resume FROM cursors WHERE path = ?", path)
	return r
}

// PutCursor records a transcript's cursor.
func (ix *Index) PutCursor(path string, c Cursor, r *Resume) {
	ix.exec("INSERT OR REPLACE INTO cursors VALUES(?, ?, ?, ?, ?, ?, ?)", path, c.Size, c.Modified, c.Dir, c.Project, c.Unsaved, ix.encode(r))
}
