package testenv

import "path/filepath"

// Example puts the bundled example in the home, with its transcripts where
// Claude Code keeps them and not yet digested. It returns the project's folder.
func (h *Home) Example() string {
	h.t.Helper()
	h.Run(h.Dir, filepath.Join(Root(h.t), "docs", "example", "unpack"), h.Dir)
	return filepath.Join(h.Dir, "shop")
}
