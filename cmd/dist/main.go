// Dist makes the release files. The Makefile runs it in the checkout's top folder.
//
//	dist licences DIR...
//		prints the licences of what each DIR depends on: its npm packages, or
//		without a lock file, the Go modules of its build for WebAssembly
//	dist release -version VERSION -platforms 'OS/ARCH...' [-npm 'DIR...'] [-- GO BUILD FLAGS]
//		writes each platform's archive and VS Code extension to dist/, then the checksums
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) > 1 && args[0] == "licences":
		dependencies, err := dependenciesOf(args[1:])
		if err != nil {
			return err
		}
		return writeLicences(os.Stdout, dependencies)
	case len(args) > 1 && args[0] == "release":
		return runRelease(args[1:])
	}
	return errors.New("wrong usage: see `go doc ./cmd/dist`")
}

func runRelease(args []string) error {
	flags := flag.NewFlagSet("release", flag.ExitOnError)
	version := flags.String("version", "", "the version in the files' names")
	list := flags.String("platforms", "", "the platforms to build for, such as linux/amd64")
	npm := flags.String("npm", "", "the folders whose npm dependencies the program embeds")
	_ = flags.Parse(args) // It exits on an error.

	platforms, err := parsePlatforms(*list)
	if err != nil {
		return err
	}
	embedded, err := npmDependencies(strings.Fields(*npm))
	if err != nil {
		return err
	}
	for _, p := range platforms {
		if err := (release{*version, flags.Args(), embedded}).make(p); err != nil {
			return err
		}
	}
	return writeChecksums()
}

// output runs a program and returns what it printed, trimmed.
func output(program string, args ...string) (string, error) {
	return outputOf(exec.Command(program, args...))
}

func outputOf(cmd *exec.Cmd) (string, error) {
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", cmd, err)
	}
	return strings.TrimSpace(string(out)), nil
}
