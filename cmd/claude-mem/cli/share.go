package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"claude-mem/engine"
)

func (a *app) share() *cobra.Command {
	var dryRun, all bool
	command := &cobra.Command{
		Use:   "share [ID...]",
		Short: "Publish memories to the team",
		Long: `Publishes the memories named, or all of this project's that wait. The quotations from your
conversations stay with you.`,
		Example:           "  claude-mem share --dry-run\n  claude-mem share 7k2m9x4q",
		ValidArgsFunction: a.completeIDs,
		RunE: a.run(func(s session) error {
			memories, err := s.ToShare(s.project, s.args...)
			if err != nil {
				return err
			}
			if len(memories) == 0 {
				return a.print(memories, func() { a.out.line("Nothing waits to be shared.") })
			}
			if dryRun {
				return a.print(memories, func() { a.cards(memories, s.project) })
			}
			if len(s.args) == 0 && !all && a.canAsk() && !a.confirmSharing(s.project, memories) {
				return nil
			}
			if memories, err = s.Share(s.project, idsOf(memories)...); err != nil {
				return err
			}
			return a.print(memories, func() { a.printShared(s, s.project, len(memories)) })
		}),
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "show what would be shared")
	command.Flags().BoolVar(&all, "all", false, "share all that wait, without asking")
	return command
}

func idsOf(memories []*engine.Memory) (ids []string) {
	for _, m := range memories {
		ids = append(ids, m.ID)
	}
	return ids
}

func (a *app) canAsk() bool { return isTerminal(a.stdin) && !a.asJSON }

func (a *app) confirmSharing(p engine.Project, memories []*engine.Memory) bool {
	const shown = 20
	for _, m := range memories[:min(len(memories), shown)] {
		a.out.line("%s %s", dim(m.ID), oneLine(m.Text, 90))
	}
	if len(memories) > shown {
		a.out.line("… and %d more; `claude-mem share --dry-run` shows them all.", len(memories)-shown)
	}
	return a.confirm(fmt.Sprintf("Share %s of %s with the team?", engine.Count(len(memories), "memory"), p.Name))
}

func (a *app) printShared(s session, p engine.Project, count int) {
	next := ""
	if s.Sharing(p) == engine.ThroughGit {
		next = " Commit .claude-mem and push."
	}
	a.out.line("Shared %s.%s", engine.Count(count, "memory"), next)
}

// offer counts what became of the memories that a project had before it was shared.
type offer struct {
	Shared  int `json:"shared"`
	Waiting int `json:"waiting"`
}

func (a *app) offerToShare(s session, p engine.Project, yes bool) (offer, error) {
	waiting, err := s.ToShare(p)
	if err != nil || len(waiting) == 0 {
		return offer{}, err
	}
	if !yes && (!a.canAsk() || !a.confirmSharing(p, waiting)) {
		if !a.asJSON {
			a.out.line("%s", waitingLine(len(waiting)))
		}
		return offer{Waiting: len(waiting)}, nil
	}
	shared, err := s.Share(p, idsOf(waiting)...)
	if err == nil && !a.asJSON {
		a.printShared(s, p, len(shared))
	}
	return offer{Shared: len(shared)}, err
}

func waitingLine(count int) string {
	verb := "wait"
	if count == 1 {
		verb = "waits"
	}
	return fmt.Sprintf("%s %s to be shared: run `claude-mem share`, or pick with `claude-mem review`.", engine.Count(count, "memory"), verb)
}
