package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"claude-mem/engine"
)

// FrontEnds are the other front ends. Main passes them in, since none imports another.
type FrontEnds struct {
	LSP Server
}

// Server serves one client until it leaves.
type Server func(ctx context.Context, e *engine.Engine, c Connection) error

// Connection is a server's client.
type Connection struct {
	In       io.Reader
	Out, Log io.Writer
	// Project is the value of --project.
	Project string
}

func (a *app) serve(server Server) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, _ []string) error {
		e, err := a.engine()
		if err != nil {
			return err
		}
		return server(command.Context(), e, Connection{a.stdin, command.OutOrStdout(), command.ErrOrStderr(), a.projectName})
	}
}

func (a *app) lsp() *cobra.Command {
	command := &cobra.Command{
		Use:     "lsp",
		Short:   "Run the language server",
		Long:    "Runs the language server on standard input and output. An editor starts it.",
		Example: "  claude-mem lsp --stdio",
		Args:    cobra.NoArgs,
		RunE:    a.serve(a.frontEnds.LSP),
	}
	command.Flags().Bool("stdio", true, "use standard input and output, which is the only transport")
	return command
}
