// Command claude-mem turns conversations with Claude into memories, and brings
// them back in the editor, in a search and to Claude.
package main

import (
	"context"
	"os"
	"slices"

	"claude-mem/cmd/claude-mem/cli"
	"claude-mem/cmd/claude-mem/hook"
	"claude-mem/cmd/claude-mem/install"
	"claude-mem/cmd/claude-mem/mcp"
	"claude-mem/engine"
	"claude-mem/lsp"
	"claude-mem/wasm/web"
)

func main() {
	paceCollector()
	args := os.Args[1:]
	// A hook has no time to build the commands, and must not fail on a wrong argument.
	if len(args) > 0 && args[0] == "hook" && !slices.Contains(args, "--help") && !slices.Contains(args, "-h") {
		hook.Run(args[1:], os.Stdin, os.Stdout, os.Stderr)
		return
	}
	if len(args) == 0 && hasClient() {
		args = []string{"mcp"}
	}
	os.Exit(cli.Run(args, os.Stdin, os.Stdout, os.Stderr, frontEnds()))
}

// hasClient reports whether a program is at the other end of standard input. Node.js connects a socket there.
func hasClient() bool {
	info, err := os.Stdin.Stat()
	return err == nil && info.Mode()&(os.ModeNamedPipe|os.ModeSocket) != 0
}

func frontEnds() cli.FrontEnds {
	return cli.FrontEnds{
		LSP: func(ctx context.Context, e *engine.Engine, c cli.Connection) error {
			return lsp.Serve(ctx, e, lsp.Options{In: c.In, Out: c.Out, Log: c.Log, Project: c.Project})
		},
		MCP: func(ctx context.Context, e *engine.Engine, c cli.Connection) error {
			return mcp.Serve(ctx, e, mcp.Options{In: c.In, Out: c.Out, Project: c.Project})
		},
		Web:       web.Serve,
		Hook:      hook.Run,
		Installer: cli.Installer{Targets: install.Names(), Plan: install.Plan, Checks: install.Checks, HasHooks: install.HasHooks},
	}
}
