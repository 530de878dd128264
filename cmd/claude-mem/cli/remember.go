package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"claude-mem/engine"
	"claude-mem/engine/core/memory"
)

func (a *app) remember() *cobra.Command {
	var n engine.Note
	var files, symbols []string
	command := &cobra.Command{
		Use:   "remember TEXT",
		Short: "Add a memory",
		Long:  "Adds a memory. A TEXT of - is read from standard input.",
		Example: `  claude-mem remember "Invoices are rounded half-even" --reason "it matches the ledger" --file billing/round.go --symbol Round
  claude-mem remember "Answer in British English" --kind preference --global`,
		Args: cobra.MinimumNArgs(1),
		RunE: a.run(func(s session) (err error) {
			if n.Text = strings.Join(s.args, " "); n.Text == "-" {
				a.stopSpinning()
				data, err := io.ReadAll(io.LimitReader(a.stdin, memory.MaxFileBytes))
				if n.Text = string(data); err != nil {
					return err
				}
			}
			if n.Anchors, err = typedAnchors(s, files, symbols); err != nil {
				return err
			}
			r, err := s.Remember(s.project, n)
			if err != nil {
				return err
			}
			if r.Redacted > 0 {
				a.note("Took out %s.", engine.Count(r.Redacted, "secret"))
			}
			return a.print(r, func() {
				a.out.line("%s", map[string]string{"added": "Remembered:", "merged": "Merged with what was known:", "known": "Already known:"}[r.Outcome])
				a.card(r.Memory, s.project)
			})
		}),
	}
	flags := command.Flags()
	kindFlag(command, &n.Kind, "its `KIND`, guessed if not given")
	flags.StringVar(&n.Reason, "reason", "", "why it is so")
	flags.StringArrayVar(&files, "file", nil, "the `FILE` that it is about, or FILE:LINE or FILE:FIRST-LAST; may be repeated")
	flags.StringArrayVar(&symbols, "symbol", nil, "the function or type, by `NAME`, that it is about; may be repeated")
	flags.StringVar(&n.Replaces, "replaces", "", "the `ID` of the memory that it supersedes")
	flags.BoolVar(&n.Pin, "pin", false, "put it in every briefing")
	flags.BoolVar(&n.Global, "global", false, "it holds in every project")
	flags.BoolVar(&n.Private, "private", false, "in a shared project, keep it to yourself")
	return command
}

// typedAnchors pairs files with symbols. A file that is given with lines or a symbol is an anchor by itself.
func typedAnchors(s session, typedFiles, symbols []string) (anchors []memory.Anchor, err error) {
	var files []string
	for _, typed := range typedFiles {
		target, err := parseTarget(s, typed)
		if err != nil {
			return nil, err
		}
		if target == (engine.Target{File: target.File}) {
			files = append(files, target.File)
		} else {
			anchors = append(anchors, s.AnchorAt(s.project, target))
		}
	}
	return append(anchors, engine.PairAnchors(files, symbols)...), nil
}
