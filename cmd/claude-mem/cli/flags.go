package cli

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"claude-mem/engine"
	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/text"
)

// kindFlag adds --kind.
func kindFlag(command *cobra.Command, kind *memory.Kind, usage string) {
	var names []string
	for _, k := range memory.Kinds() {
		names = append(names, string(k))
	}
	command.Flags().Func("kind", usage+": "+strings.Join(names, ", "), func(typed string) (err error) {
		*kind, err = memory.ParseKind(typed)
		return err
	})
	_ = command.RegisterFlagCompletionFunc("kind", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)) // It was just defined.
}

// momentFlag adds a flag that takes a date or an age.
func momentFlag(command *cobra.Command, name string, moment *time.Time, usage string) {
	command.Flags().Func(name, usage, func(typed string) (err error) {
		*moment, err = engine.ParseMoment(typed, time.Now())
		return err
	})
}

// filterFlags adds the flags that narrow a list or a search.
func filterFlags(command *cobra.Command, f *engine.Filter) {
	flags := command.Flags()
	kindFlag(command, &f.Kind, "only this `KIND`")
	flags.Func("where", "only memories whose front matter has `FIELD=VALUE`; may be repeated", func(typed string) error {
		field, value, found := strings.Cut(typed, "=")
		if !found || strings.TrimSpace(field) == "" {
			return engine.Usagef("write it as FIELD=VALUE, such as owner=payments")
		}
		if f.Where == nil {
			f.Where = map[string]string{}
		}
		f.Where[strings.TrimSpace(field)] = strings.TrimSpace(value)
		return nil
	})
	momentFlag(command, "since", &f.Since, "only from this `DATE` on: 2026-04-30, yesterday, 7d")
	flags.StringVar(&f.File, "file", "", "only memories about this `FILE` or folder")
	flags.BoolVar(&f.IncludeArchive, "include-archive", false, "also archived, superseded and done memories")
}

// countFlag adds a flag that takes a number above 0.
func countFlag(command *cobra.Command, name string, count *int, usage string) {
	command.Flags().Func(name, usage, func(typed string) (err error) {
		if *count, err = strconv.Atoi(typed); err != nil || *count < 1 {
			return engine.Usagef("give a whole number of 1 or more")
		}
		return nil
	})
}

// anchorFile spells a file that the user typed as an anchor does. A relative path
// is taken from the current folder if that is in the project, and else from its root.
func anchorFile(s session, typed string) (string, error) {
	if absolute, err := filepath.Abs(typed); err == nil && typed != "" {
		relative, err := s.project.Relative(absolute)
		_, hereErr := os.Stat(absolute)
		_, rootErr := os.Stat(filepath.Join(s.project.Root, typed))
		if err == nil && (hereErr == nil || rootErr != nil) {
			return relative, nil
		}
	}
	return s.project.Relative(typed)
}

func (a *app) completeProjects(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	if e, err := a.engine(); err == nil {
		projects, _ := e.Projects(engine.Project{}) // A shell has no place to show an error.
		for _, p := range projects {
			names = append(names, p.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) completeIDs(command *cobra.Command, args []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
	const most = 200
	_ = a.run(func(s session) error {
		list, err := s.List(s.project, engine.ListOptions{Top: most, Filter: engine.Filter{IncludeArchive: command.Name() == "restore"}})
		for _, m := range list {
			ids = append(ids, cobra.CompletionWithDesc(m.ID, text.Printable(oneLine(m.Text, 60))))
		}
		return err
	})(command, args) // A shell has no place to show an error.
	return ids, cobra.ShellCompDirectiveNoFileComp
}
