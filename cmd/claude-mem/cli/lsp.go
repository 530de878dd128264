package cli

import (
	"github.com/spf13/cobra"

	"claude-mem/lsp"
)

func (a *app) lsp() *cobra.Command {
	command := &cobra.Command{
		Use:     "lsp",
		Short:   "Run the language server",
		Long:    "Runs the language server on standard input and output. An editor starts it.",
		Example: "  claude-mem lsp --stdio",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			e, err := a.engine()
			if err != nil {
				return err
			}
			return lsp.Serve(command.Context(), e, lsp.Options{
				In: a.stdin, Out: command.OutOrStdout(), Log: command.ErrOrStderr(), Project: a.projectName,
			})
		},
	}
	command.Flags().Bool("stdio", true, "use standard input and output, which is the only transport")
	return command
}
