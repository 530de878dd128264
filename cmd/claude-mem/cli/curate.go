package cli

import (
	"time"

	"github.com/spf13/cobra"

	"claude-mem/engine"
)

// onEach builds a command that changes each memory named, and shows it.
func (a *app) onEach(use, short string, change func(s session, id string) (*engine.Memory, error)) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: cobra.MinimumNArgs(1), ValidArgsFunction: a.completeIDs}
	command.Example = "  claude-mem " + command.Name() + " 7k2m9x4q"
	command.RunE = a.run(func(s session) error {
		var changed []*engine.Memory
		for _, id := range s.args {
			m, err := change(s, id)
			if err != nil {
				return err
			}
			changed = append(changed, m)
		}
		var result any = changed
		if len(changed) == 1 {
			result = changed[0]
		}
		return a.print(result, func() { a.cards(changed, s.project) })
	})
	return command
}

func (a *app) pin() *cobra.Command {
	var remove bool
	command := a.onEach("pin ID...", "Put a memory in every briefing, and keep it from being superseded",
		func(s session, id string) (*engine.Memory, error) { return s.Pin(s.project, id, !remove) })
	command.Flags().BoolVar(&remove, "remove", false, "take the pin off")
	return command
}

func (a *app) restore() *cobra.Command {
	return a.onEach("restore ID...", "Make an archived, superseded or done memory current again",
		func(s session, id string) (*engine.Memory, error) { return s.Restore(s.project, id) })
}

func (a *app) archive() *cobra.Command {
	var all bool
	var before time.Time
	command := a.onEach("archive [ID...]", "Take memories out of search, hover and briefings, and keep their files",
		func(s session, id string) (*engine.Memory, error) { return s.Archive(s.project, id) })
	command.Example += "\n  claude-mem archive --older-than 6m\n  claude-mem archive --all --project old-shop"
	command.Args = func(_ *cobra.Command, ids []string) error {
		if (len(ids) > 0) == (all || !before.IsZero()) {
			return engine.Usagef("give either ids, or --all or --older-than")
		}
		return nil
	}
	byID := command.RunE
	command.RunE = a.run(func(s session) error {
		if len(s.args) > 0 {
			return byID(s.command, s.args)
		}
		archived, err := s.ArchiveAll(s.project, before)
		if err != nil {
			return err
		}
		return a.print(archived, func() {
			a.out.line("Archived %s of %s. `claude-mem restore ID` brings one back.", engine.Count(len(archived), "memory"), s.project.Name)
		})
	})
	command.Flags().BoolVar(&all, "all", false, "all of the project's memories")
	momentFlag(command, "older-than", &before, "those not pinned and last stated before this `AGE` or date: 90d, 6m, 2026-01-01")
	return command
}

func (a *app) forget() *cobra.Command {
	return &cobra.Command{
		Use:               "forget ID...",
		Short:             "Erase a memory, or a chat with its memories, for good",
		Example:           "  claude-mem forget 7k2m9x4q\n  claude-mem forget 0b5e77c2-41d3",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeIDs,
		RunE: a.run(func(s session) error {
			var all engine.Forgotten
			for _, id := range s.args {
				f, err := s.Forget(s.project, id)
				if err != nil {
					return err
				}
				if !a.asJSON {
					a.printForgotten(f)
				}
				all.IDs, all.StillIn, all.Chat = append(all.IDs, f.IDs...), append(all.StillIn, f.StillIn...), f.Chat
			}
			return a.print(all, func() {})
		}),
	}
}

func (a *app) printForgotten(f engine.Forgotten) {
	switch {
	case f.Chat != "":
		a.out.line("Forgot chat %s and %s. Its transcript is untouched, and will not be digested again.", f.Chat, engine.Count(len(f.IDs), "memory"))
	case len(f.IDs) > 1:
		a.out.line("Forgot the memory and %s.", engine.Count(len(f.IDs)-1, "restatement"))
	default:
		a.out.line("Forgot the memory.")
	}
	for _, c := range f.StillIn {
		a.out.line("The saved chat %s still holds it: `claude-mem forget %s` erases that too.", c.Path, c.Chat)
	}
}
