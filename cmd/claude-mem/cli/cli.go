// Package cli is the command line. A command is one constructor, listed in commands.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"claude-mem/engine"
)

// The exit codes.
const (
	exitFailure = 1
	exitUsage   = 2
)

// errReported fails a command that has already said why.
var errReported = errors.New("reported")

// app is what commands share: the streams, the global flags and the engine.
type app struct {
	frontEnds FrontEnds
	stdin     io.Reader
	// out takes results, and notes takes progress, hints and warnings.
	out, notes  *screen
	answers     *bufio.Reader
	asJSON      bool
	projectName string
	opened      *engine.Engine
	// running is set once flags and arguments are accepted, after which an error is not one of usage.
	running bool
}

type group struct {
	title    string
	commands []*cobra.Command
}

func (a *app) commands() []group {
	return []group{
		{"Capture and recall", []*cobra.Command{a.digest(), a.search(), a.recall(), a.why(), a.remember()}},
		{"Look after memories", []*cobra.Command{a.list(), a.show(), a.edit(), a.pin(), a.archive(), a.restore(), a.forget(), a.review(), a.check()}},
		{"Share with a team", []*cobra.Command{a.share(), a.sync()}},
		{"Conversations", []*cobra.Command{a.chats(), a.chat(), a.summary()}},
		{"Set-up and upkeep", []*cobra.Command{a.install(), a.uninstall(), a.doctor(), a.init(), a.project(), a.config(), a.status(), a.reindex(), a.importMemories(), a.reset()}},
		{"Servers", []*cobra.Command{a.lsp(), a.mcp(), a.hook(), a.web()}},
	}
}

// Run runs one command and returns its exit code.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer, frontEnds FrontEnds) int {
	a := &app{frontEnds: frontEnds, stdin: stdin, out: newScreen(stdout), notes: newScreen(stderr)}
	root := a.root()
	root.SetArgs(append([]string{}, args...))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	command, err := root.ExecuteContextC(context.Background())
	if a.opened != nil {
		a.opened.Close()
		if err := a.opened.SyncIfWritten(); err != nil {
			a.note("warning: %v: run `claude-mem sync`", err)
		}
	}
	err = errors.Join(err, a.out.flush())
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return exitFailure
	}
	a.note("claude-mem: %s", strings.TrimSpace(err.Error()))
	if !a.running {
		a.note("Run `%s --help` for usage.", command.CommandPath())
	}
	if !a.running || errors.As(err, new(engine.UsageError)) {
		return exitUsage
	}
	return exitFailure
}

func (a *app) root() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "claude-mem",
		Short: "Turn conversations with Claude into memories, and bring them back where they matter",
		Example: `  claude-mem digest
  claude-mem search "why do we round invoices that way"
  claude-mem why db/pool.go:OpenPool`,
		Version:          engine.Version,
		SilenceUsage:     true,
		SilenceErrors:    true,
		PersistentPreRun: func(*cobra.Command, []string) { a.running = true },
	}
	root.SetVersionTemplate("claude-mem " + engine.Version + "\n")
	root.PersistentFlags().BoolVar(&a.asJSON, "json", false, "print the result as JSON")
	root.PersistentFlags().StringVar(&a.projectName, "project", "", "use the project `NAME`, not this folder's")
	_ = root.RegisterFlagCompletionFunc("project", a.completeProjects) // The flag was defined just above.
	for _, g := range a.commands() {
		root.AddGroup(&cobra.Group{ID: g.title, Title: g.title + ":"})
		for _, command := range g.commands {
			command.GroupID = g.title
			root.AddCommand(command)
		}
	}
	return root
}

// Root returns the tree of commands, from which the reference is generated.
func Root(frontEnds FrontEnds) *cobra.Command { return (&app{frontEnds: frontEnds}).root() }

// engine opens the engine on first use.
func (a *app) engine() (*engine.Engine, error) {
	var err error
	if a.opened == nil {
		a.opened, err = engine.Open(engine.Options{Warn: func(message string) { a.note("warning: %s", message) }})
	}
	return a.opened, err
}

// session is what a command runs with.
type session struct {
	*engine.Engine
	project engine.Project
	command *cobra.Command
	args    []string
}

// run adapts a command's body, giving it the engine and the project of this folder or of --project.
func (a *app) run(body func(s session) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		a.spin()
		defer a.stopSpinning()
		e, err := a.engine()
		if err != nil {
			return err
		}
		dir, err := os.Getwd()
		if err != nil && a.projectName == "" {
			return fmt.Errorf("the current folder is gone (%w): change to another, or give --project", err)
		}
		p, err := e.Project(dir, a.projectName)
		if err != nil {
			return err
		}
		return body(session{e, p, command, args})
	}
}

// note tells the user something that is not the result.
func (a *app) note(format string, args ...any) {
	a.notes.mu.Lock()
	defer a.notes.mu.Unlock()
	a.notes.drawLine("")
	a.notes.line(format, args...)
	_ = a.notes.flush() // There is nowhere left to report a broken stderr.
}

// ask puts a question and returns the answer in lower case, and false at the end of the input.
func (a *app) ask(question string) (string, bool) {
	a.stopSpinning()
	_ = a.out.flush() // Run reports a broken stdout.
	a.notes.write(question + " ")
	_ = a.notes.flush()
	if a.answers == nil {
		a.answers = bufio.NewReader(a.stdin)
	}
	answer, err := a.answers.ReadString('\n')
	return strings.ToLower(strings.TrimSpace(answer)), err == nil || answer != ""
}

// confirm asks a question to which anything but yes means no.
func (a *app) confirm(question string) bool {
	answer, _ := a.ask(question + " [y/N]")
	return answer == "y" || answer == "yes"
}
