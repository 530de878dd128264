// Package install connects claude-mem to the programs that use it, and checks those connections.
package install

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"claude-mem/engine"
)

// Targets lists what can be installed. A new one is a row here.
func Targets() []Target {
	return []Target{visualStudioCode(), neovim()}
}

// Target is a program that claude-mem can be connected to.
type Target struct {
	// Name is what the user types.
	Name string
	// Install and Uninstall return the steps that are still to do, so none when
	// they are repeated. They change nothing themselves.
	Install, Uninstall func(m Machine) ([]Step, error)
	// Afterwards tells the user what to do for a change to take effect.
	Afterwards string
	// Check reports to doctor.
	Check func(ctx context.Context, m Machine) []engine.Check
}

// Step is one change.
type Step struct {
	// Path is the file or folder that changes.
	Path string `json:"path"`
	// Change says how, such as "add the MCP server claude-mem".
	Change string       `json:"change"`
	Apply  func() error `json:"-"`
}

// Machine is where claude-mem is being installed.
type Machine struct {
	Engine *engine.Engine
	// Binary is the absolute path by which other programs are to start claude-mem.
	Binary string
	// Home is the user's home folder, and OS is spelled as runtime.GOOS is.
	Home, OS string
	Getenv   func(string) string
}

// ThisMachine describes the machine that the program runs on.
func ThisMachine(e *engine.Engine) (Machine, error) {
	binary, err := os.Executable()
	if err != nil {
		return Machine{}, fmt.Errorf("cannot tell where claude-mem is: %w", err)
	}
	// A package manager's link on the PATH outlives the upgrade that removes its target.
	if link, err := exec.LookPath("claude-mem"); err == nil && filepath.IsAbs(link) && sameFile(link, binary) {
		binary = link
	}
	return Machine{Engine: e, Binary: binary, Home: e.UserHome(), OS: runtime.GOOS, Getenv: os.Getenv}, nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// Names lists the targets' names.
func Names() (names []string) {
	for _, t := range Targets() {
		names = append(names, t.Name)
	}
	return names
}

// Find returns the target with a name.
func Find(name string) (Target, error) {
	for _, t := range Targets() {
		if strings.EqualFold(t.Name, name) {
			return t, nil
		}
	}
	return Target{}, engine.Usagef("unknown target %q: use one of %s", name, strings.Join(Names(), ", "))
}
