package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"claude-mem/engine"
)

// FrontEnds are the other front ends. Main passes them in, since none imports another.
type FrontEnds struct {
	LSP, MCP  Server
	Hook      func(args []string, stdin io.Reader, stdout, stderr io.Writer)
	Installer Installer
	// Web serves the page on a port, or on any free one for 0, and calls started with its address.
	Web func(port uint16, started func(url string) error) error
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
		stop := e.FollowTeam(command.Context())
		defer stop()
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

func (a *app) mcp() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Run the MCP server",
		Long: `Runs the MCP server on standard input and output. Claude starts it. With no arguments
and a pipe on standard input, claude-mem does the same.`,
		Example: "  claude mcp add claude-mem -- claude-mem",
		Args:    cobra.NoArgs,
		RunE:    a.serve(a.frontEnds.MCP),
	}
}

func (a *app) web() *cobra.Command {
	var port uint16
	command := &cobra.Command{
		Use:   "web",
		Short: "Serve the page that digests a chat export in your browser",
		Long: `Serves the page to this computer alone, and prints its address. The page works by itself:
it cannot see your memories, and the files that you drop on it stay in the browser.`,
		Example: "  claude-mem web --port 8080",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.frontEnds.Web(port, func(url string) error {
				a.note("Open this address in a browser. Ctrl+C stops the server; a page that is open keeps working.")
				return errors.Join(a.print(map[string]string{"url": url}, func() { a.out.line("%s", url) }), a.out.flush())
			})
		},
	}
	command.Flags().Uint16Var(&port, "port", 0, "listen on port `N`, not on any free one")
	return command
}

func (a *app) hook() *cobra.Command {
	return &cobra.Command{
		Use:     "hook",
		Short:   "Answer an event of Claude Code",
		Long:    "Reads one event as JSON on standard input, and always exits with 0. Claude Code runs it after `install claude-code`.",
		Example: `  echo '{"hook_event_name": "SessionStart"}' | claude-mem hook`,
		Run: func(command *cobra.Command, args []string) {
			a.frontEnds.Hook(args, a.stdin, command.OutOrStdout(), command.ErrOrStderr())
		},
	}
}
