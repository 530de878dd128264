package cli

import (
	"errors"

	"github.com/spf13/cobra"
)

func (a *app) reset() *cobra.Command {
	var yes, undo bool
	command := &cobra.Command{
		Use:     "reset",
		Short:   "Move all memories, chats and state to a dated trash folder",
		Long:    "Moves the memories, chats, state and index of every project to a dated trash folder.\nSettings, memory.md and memories in repositories stay.",
		Example: "  claude-mem reset\n  claude-mem reset --undo",
		Args:    cobra.NoArgs,
		RunE: a.run(func(s session) error {
			if undo {
				return a.undoReset(s)
			}
			if !yes && !a.confirm("Move the memories and chats of every project to a trash folder?") {
				return errors.New("nothing was changed: answer yes, or give --yes")
			}
			trash, err := s.Reset()
			if err != nil {
				return err
			}
			return a.print(map[string]string{"trash": trash}, func() {
				if trash == "" {
					a.out.line("There was nothing to reset.")
				} else {
					a.out.line("Moved everything to %s. `claude-mem reset --undo` brings it back.", trash)
				}
			})
		}),
	}
	command.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	command.Flags().BoolVar(&undo, "undo", false, "bring back what the last reset moved")
	return command
}

func (a *app) undoReset(s session) error {
	from, trash, err := s.UndoReset()
	if err != nil {
		return err
	}
	return a.print(map[string]string{"restored": from, "trash": trash}, func() {
		a.out.line("Brought back %s.", from)
		if trash != "" {
			a.out.line("What was stored since is in %s.", trash)
		}
	})
}
