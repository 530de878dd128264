package cli

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"claude-mem/engine"
)

func (a *app) digest() *cobra.Command {
	var o engine.DigestOptions
	command := &cobra.Command{
		Use:   "digest [PATH...]",
		Short: "Read what is new in transcripts and exports, and keep what lasts",
		Long: `Reads what is new in this project's transcripts, in all projects' with --all, or in the
files, folders and zips given. With a PATH, --project NAME puts its chats into that project.`,
		Example: `  claude-mem digest
  claude-mem digest --all
  claude-mem digest ~/Downloads/export.zip --project shop --title invoices`,
		RunE: a.run(func(s session) error {
			if o.Paths, o.Assign = s.args, len(s.args) > 0 && a.projectName != ""; o.All && len(s.args) > 0 {
				return engine.Usagef("give either PATH or --all")
			}
			update, finish := a.progress("Digesting")
			o.Progress = update
			result, err := s.Digest(s.command.Context(), s.project, o)
			finish()
			for _, problem := range firstFew(result.Problems) {
				a.note("%s", problem)
			}
			if err != nil {
				return err
			}
			a.hintAfterDigest(s, o, result)
			if err := a.print(result, func() { a.printDigest(s, o, result); a.printReport(result.Report) }); err != nil || result.Failed == 0 {
				return err
			}
			return errReported
		}),
	}
	flags := command.Flags()
	flags.BoolVar(&o.All, "all", false, "read the transcripts of every project")
	flags.BoolVar(&o.DryRun, "dry-run", false, "show what would be kept and why, and store nothing")
	flags.BoolVar(&o.Rebuild, "rebuild", false, "read and extract everything again; what you changed or deleted stays so")
	flags.BoolVar(&o.Refine, "refine", false, "have the chat model at refine.url judge and classify the memories, within refine.max_tokens")
	flags.StringVar(&o.Title, "title", "", "only chats with these `WORDS` in their title")
	momentFlag(command, "since", &o.Since, "only chats from this `DATE` on")
	momentFlag(command, "until", &o.Until, "only chats that began before this `DATE`")
	return command
}

func firstFew(problems []string) []string {
	const most = 20
	if len(problems) <= most {
		return problems
	}
	return append(problems[:most:most], fmt.Sprintf("… and %d more; --json lists them all", len(problems)-most))
}

func (a *app) printDigest(s session, o engine.DigestOptions, r engine.DigestResult) {
	for _, m := range r.Memories {
		a.card(m, s.project)
		a.out.paragraph("  ", "2", whyKept(m, s.Config.MinScore))
		a.out.write("\n")
	}
	defer a.printModelWork(r)
	if r.Found == 0 || r.Read == 0 && r.Failed > 0 {
		return
	}
	a.out.line("%s", r)
	if _, isOwn := r.Projects[s.project.Name]; len(r.Projects) > 1 || !isOwn {
		a.printProjectCounts(r.Projects)
	}
	if r.Waiting > 0 {
		a.out.line("%s", waitingLine(r.Waiting))
	}
	if o.DryRun {
		a.out.line("This was a dry run: nothing was stored.")
	}
}

func (a *app) printModelWork(r engine.DigestResult) {
	if r.Refined != nil {
		a.out.line("%s", r.Refined)
	}
	if r.Embedded > 0 {
		a.out.line("Embedded %s.", engine.Count(r.Embedded, "memory"))
	}
}

func (a *app) printReport(r *engine.Report) {
	if r == nil {
		return
	}
	place := r.Path
	if r.Via != r.Path {
		place += ", which " + filepath.Base(r.Via) + " imports"
	}
	a.out.line("The report for the next conversation is in %s.", place)
}

func (a *app) printProjectCounts(counts map[string]int) {
	var rows [][]string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		rows = append(rows, []string{"  " + name, engine.Count(counts[name], "memory")})
	}
	a.out.table(rows)
}

func whyKept(m *engine.Memory, minScore float64) string {
	var roles []string
	for _, source := range m.Sources {
		if !slices.Contains(roles, source.Role) {
			roles = append(roles, source.Role)
		}
	}
	return fmt.Sprintf("Kept for its score of %.2f (needs %.2f); stated in %s: %s", m.Confidence, minScore,
		engine.Count(len(m.Sources), "message"), strings.Join(roles, ", "))
}

func (a *app) hintAfterDigest(s session, o engine.DigestOptions, r engine.DigestResult) {
	_, hasWeb := r.Projects[engine.WebProject]
	switch {
	case hasWeb && !o.Assign:
		a.note("Web chats go to the private project `web`: see them with `claude-mem list --project web`, or assign some with --project NAME --title WORDS.")
	case r.Found > 0:
	case len(o.Paths) > 0:
		a.note("No transcript or export was found there. They are .jsonl, .json and .zip files.")
	case len(s.TranscriptRoots()) == 0 || o.All:
		a.note("No transcripts were found on this machine. Give a file or folder: `claude-mem digest PATH`; `claude-mem digest --all` reads every project's once there are some.")
	default:
		a.note("Project %s has no transcripts. Run `claude-mem digest --all` to read every project's, or give a PATH.", s.project.Name)
	}
}
