package cli

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"claude-mem/engine"
)

func (a *app) edit() *cobra.Command {
	var n engine.Note
	command := a.onEach("edit ID", "Change a memory, in $EDITOR or by flags; digest then leaves it alone",
		func(s session, id string) (*engine.Memory, error) {
			if n.Text != "" || n.Reason != "" || n.Kind != "" {
				return s.Edit(s.project, id, n)
			}
			return a.editInEditor(s, id)
		})
	command.Args = cobra.ExactArgs(1)
	command.Example += "\n  claude-mem edit 7k2m9x4q --text \"The pool holds ten connections\""
	command.Flags().StringVar(&n.Text, "text", "", "the new statement")
	command.Flags().StringVar(&n.Reason, "reason", "", "the new reason")
	kindFlag(command, &n.Kind, "the new `KIND`")
	return command
}

func (a *app) editInEditor(s session, id string) (*engine.Memory, error) {
	m, err := s.Show(s.project, id)
	if err != nil {
		return nil, err
	}
	editor := strings.TrimSpace(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR")))
	if editor == "" && !isTerminal(a.stdin) {
		return nil, fmt.Errorf("there is no editor to open: set $EDITOR, give --text, or edit %s", m.Path)
	}
	// As git does, the shell reads the editor's command, and the path is only an argument.
	words := []string{"sh", "-c", cmp.Or(editor, "vi") + ` "$@"`, "editor"}
	if runtime.GOOS == "windows" {
		words = strings.Fields(cmp.Or(editor, "notepad"))
	}
	a.stopSpinning()
	run := exec.CommandContext(s.command.Context(), words[0], append(words[1:], m.Path)...)
	run.Stdin, run.Stdout, run.Stderr = os.Stdin, os.Stderr, os.Stderr
	if a.out.isTerminal {
		run.Stdout = os.Stdout
	}
	if err := run.Run(); err != nil {
		return nil, fmt.Errorf("the editor failed (%w): check $EDITOR, or edit %s yourself", err, m.Path)
	}
	edited, err := s.Show(s.project, m.ID)
	if err != nil {
		return nil, fmt.Errorf("%s no longer reads as this memory: your text is still there, so mend it as the warning says", m.Path)
	}
	return edited, nil
}
