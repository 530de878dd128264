package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"claude-mem/engine"
)

func (a *app) check() *cobra.Command {
	var goneOnly, accept bool
	command := &cobra.Command{
		Use:   "check [--gone] [--accept ID...]",
		Short: "List the memories whose code has changed or is gone",
		Long: "Lists the memories whose code has changed or is gone, and exits with 1 if there are any. " +
			"Code that was only renamed or moved does not count.",
		Example: `  claude-mem check
  claude-mem check --gone
  claude-mem check --accept 7k2m9x4q1c`,
		ValidArgsFunction: a.completeIDs,
		RunE: a.run(func(s session) error {
			if accept != (len(s.args) > 0) {
				return engine.Usagef("--accept takes the ids of the memories that still hold, and check takes nothing else")
			}
			if accept {
				return a.accept(s)
			}
			drifted, checked, err := s.Check(s.project)
			if err != nil {
				return err
			}
			memories := []placedMemory{}
			for _, d := range drifted {
				places := slices.DeleteFunc(d.Places, func(p engine.Place) bool { return goneOnly && p.State != engine.Gone })
				if len(places) > 0 {
					memories = append(memories, newPlacedMemory(d.Memory, places...))
				}
			}
			if err := a.print(memories, func() { a.placedCards(memories, s.project) }); err != nil {
				return err
			}
			_ = a.out.flush() // Run reports a broken stdout.
			if len(memories) == 0 {
				a.note("Checked %s about code, and found nothing to look at.", engine.Count(checked, "memory"))
				return nil
			}
			a.note("\nLook at %d of %s about code. If one still holds, run `claude-mem check --accept ID`; if not, edit or archive it.",
				len(memories), engine.Count(checked, "memory"))
			return errReported
		}),
	}
	command.Flags().BoolVar(&goneOnly, "gone", false, "only those whose code is gone")
	command.Flags().BoolVar(&accept, "accept", false, "the memories with these ids still hold: anchor them to the code as it is now")
	return command
}

func (a *app) accept(s session) error {
	var accepted []*engine.Memory
	for _, id := range s.args {
		m, err := s.Accept(s.project, id)
		if err != nil {
			return err
		}
		accepted = append(accepted, m)
	}
	return a.print(accepted, func() { a.cards(accepted, s.project) })
}
