// Package nvim carries the Neovim plugin, so that the binary can install it.
package nvim

import "embed"

// Plugin holds the plugin's runtime files.
//
//go:embed plugin lua doc/claude-mem.txt
var Plugin embed.FS
