package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"claude-mem/engine"
)

func (a *app) importMemories() *cobra.Command {
	return &cobra.Command{
		Use:   "import [PATH]",
		Short: "Bring in memories from the page, Claude Code's auto memory or the other claude-mem",
		Long: `Brings in memories that were kept elsewhere, and changes nothing there. PATH is a zip from the
page, Markdown files, or the other claude-mem's claude-mem.db; --project NAME then takes all of it.
Without PATH it reads that database and Claude Code's auto memory, each into its own projects.`,
		Example: "  claude-mem import\n  claude-mem import ~/Downloads/memories.zip",
		Args:    cobra.MaximumNArgs(1),
		RunE: a.run(func(s session) error {
			update, finish := a.progress("Importing")
			r, err := s.Import(s.project, engine.ImportOptions{Path: strings.Join(s.args, ""), Assign: a.projectName != "", Progress: update})
			finish()
			for _, problem := range firstFew(r.Problems) {
				a.note("%s", problem)
			}
			if err != nil {
				return err
			}
			if r.Imported+r.Updated+r.Skipped == 0 {
				a.note("No memories were found to import. For a transcript or a chat export, run `claude-mem digest PATH`.")
			}
			return a.print(r, func() {
				a.out.line("Imported %s from %s (%d into the archive), updated %d, skipped %d.",
					engine.Count(r.Imported, "memory"), engine.Count(len(r.Sources), "source"), r.Archived, r.Updated, r.Skipped)
				a.printProjectCounts(r.Projects)
			})
		}),
	}
}
