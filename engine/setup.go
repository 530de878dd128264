package engine

import "claude-mem/engine/internal/disk"

// Plan is what connecting another program to claude-mem, or disconnecting it, still has to change.
type Plan struct {
	Target string `json:"target"`
	Steps  []Step `json:"steps"`
	// Afterwards tells the user what to do for the change to take effect.
	Afterwards string `json:"afterwards,omitempty"`
}

// Step is one change.
type Step struct {
	// Path is the file or folder that changes.
	Path string `json:"path"`
	// Change says how, such as "add the MCP server claude-mem".
	Change string       `json:"change"`
	Apply  func() error `json:"-"`
}

// RewriteFile replaces another program's file in one step. A link to it and its
// permissions stay, and a new one is private.
func RewriteFile(path string, data []byte) error { return disk.Rewrite(path, data, disk.Private) }
