//go:build vsix

package vscode

import _ "embed"

//go:embed dist/claude-mem.vsix
var vsix string
