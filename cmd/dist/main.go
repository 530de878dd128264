// Dist makes the release files. The Makefile runs it in the checkout's top folder.
//
//	dist licences DIR...
//		prints the licences of the npm packages that each DIR depends on
package main

import (
	"errors"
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
		dependencies, err := npmDependencies(args[1:])
		if err != nil {
			return err
		}
		return writeLicences(os.Stdout, dependencies)
	}
	return errors.New("wrong usage: see `go doc ./cmd/dist`")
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
