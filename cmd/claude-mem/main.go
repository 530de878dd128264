// Command claude-mem turns conversations with Claude into memories, and brings
// them back in the editor, in a search and to Claude.
package main

import (
	"context"
	"os"

	"claude-mem/cmd/claude-mem/cli"
	"claude-mem/engine"
	"claude-mem/lsp"
)

func main() {
	paceCollector()
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr, frontEnds()))
}

func frontEnds() cli.FrontEnds {
	return cli.FrontEnds{
		LSP: func(ctx context.Context, e *engine.Engine, c cli.Connection) error {
			return lsp.Serve(ctx, e, lsp.Options{In: c.In, Out: c.Out, Log: c.Log, Project: c.Project})
		},
	}
}
