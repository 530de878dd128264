package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"claude-mem/engine"
)

// Installer connects other programs to claude-mem.
type Installer struct {
	Targets  []string
	Plan     func(e *engine.Engine, target string, uninstall bool) (engine.Plan, error)
	Checks   func(ctx context.Context, e *engine.Engine) ([]engine.Check, error)
	HasHooks func(e *engine.Engine) bool
}

func (a *app) install() *cobra.Command {
	return a.planned("install", "Connect Claude Code, Claude Desktop or an editor", false)
}

func (a *app) uninstall() *cobra.Command {
	return a.planned("uninstall", "Take back what install did; memories stay", true)
}

func (a *app) planned(verb, short string, uninstall bool) *cobra.Command {
	var dryRun bool
	installer := a.frontEnds.Installer
	targets := strings.Join(installer.Targets, ", ")
	command := &cobra.Command{
		Use:       verb + " TARGET",
		Short:     short,
		Long:      "TARGET is one of: " + targets + ".\nEach change is shown, the rest of each file stays, and the command can be repeated.",
		Example:   fmt.Sprintf("  claude-mem %s claude-code\n  claude-mem %[1]s nvim --dry-run", verb),
		ValidArgs: installer.Targets,
		RunE: a.run(func(s session) error {
			if len(s.args) != 1 {
				return engine.Usagef("give one target: %s", targets)
			}
			plan, err := installer.Plan(s.Engine, s.args[0], uninstall)
			if err != nil {
				return err
			}
			if dryRun || len(plan.Steps) == 0 {
				plan.Afterwards = ""
			}
			for i := 0; i < len(plan.Steps) && !dryRun; i++ {
				if err := plan.Steps[i].Apply(); err != nil {
					return fmt.Errorf("could not %s, after %s: %w", plan.Steps[i].Change, engine.Count(i, "other change"), err)
				}
			}
			return a.print(plan, func() { a.printPlan(plan, uninstall, dryRun) })
		}),
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "show the changes, and make none")
	return command
}

func (a *app) printPlan(plan engine.Plan, uninstall, dryRun bool) {
	for _, step := range plan.Steps {
		a.out.line("%s", bold(step.Path))
		a.out.paragraph("  ", "", step.Change)
	}
	switch {
	case len(plan.Steps) == 0 && uninstall:
		a.out.line("Nothing to change: %s is not installed.", plan.Target)
	case len(plan.Steps) == 0:
		a.out.line("Nothing to change: %s is already installed.", plan.Target)
	case dryRun:
		a.out.line("This was a dry run: nothing was changed.")
	default:
		a.out.line("Done. %s", plan.Afterwards)
	}
}

func (a *app) doctor() *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Check the store and the set-up, and name the fix for each fault",
		Long:    "Checks the store, the index, the project, capture, the hooks, the MCP server and the editors. It fails if a check does.",
		Example: "  claude-mem doctor",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, args []string) error {
			var checks []engine.Check
			err := a.run(func(s session) error {
				ofOthers, err := a.frontEnds.Installer.Checks(command.Context(), s.Engine)
				checks = append(s.Doctor(command.Context(), s.project), ofOthers...)
				return err
			})(command, args)
			if err != nil {
				checks = append(checks, engine.Check{Name: "store", Verdict: engine.Failed, Detail: err.Error(), Fix: "correct that, then run `claude-mem doctor` again"})
			}
			if err := a.print(checks, func() { a.printChecks(checks) }); err != nil {
				return err
			}
			if slices.ContainsFunc(checks, func(c engine.Check) bool { return c.Verdict == engine.Failed }) {
				return errReported
			}
			return nil
		},
	}
}

func (a *app) printChecks(checks []engine.Check) {
	colours := map[engine.Verdict]string{engine.Passed: "32", engine.Noted: "33", engine.Failed: "31"}
	for _, c := range checks {
		a.out.line("%s  %-14s  %s", styled{colours[c.Verdict], fmt.Sprintf("%-4s", c.Verdict)}, c.Name, c.Detail)
		if c.Fix != "" {
			a.out.line("%22s%s %s", "", dim("Fix:"), c.Fix)
		}
	}
}
