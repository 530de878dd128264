// Package clients tests claude-mem against the real Claude Code and the MCP Inspector.
// Only the model is a stand-in. The tests have the build tag e2e.
package clients
