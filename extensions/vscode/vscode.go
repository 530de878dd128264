// Package vscode carries the VS Code extension, so that the binary can install it.
package vscode

// ID is the name by which VS Code knows the extension.
const ID = "claude-mem.claude-mem"

// VSIX returns the packaged extension. It is empty unless make built the binary.
func VSIX() string { return vsix }
