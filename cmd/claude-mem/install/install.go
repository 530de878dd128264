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
	return []Target{claudeCode(), claudeDesktop(), visualStudioCode(), neovim()}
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
type Step = engine.Step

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

// Plan returns what installing a target, or uninstalling it, still has to change.
func Plan(e *engine.Engine, name string, uninstall bool) (engine.Plan, error) {
	target, err := Find(name)
	if err != nil {
		return engine.Plan{}, err
	}
	m, err := ThisMachine(e)
	if err != nil {
		return engine.Plan{}, err
	}
	plan := target.Install
	if uninstall {
		plan = target.Uninstall
	}
	steps, err := plan(m)
	return engine.Plan{Target: target.Name, Steps: steps, Afterwards: target.Afterwards}, err
}

// Checks checks that the MCP server answers, and every target.
func Checks(ctx context.Context, e *engine.Engine) ([]engine.Check, error) {
	m, err := ThisMachine(e)
	if err != nil {
		return nil, err
	}
	checks := []engine.Check{checkHandshake(ctx, m)}
	for _, t := range Targets() {
		checks = append(checks, t.Check(ctx, m)...)
	}
	return checks, nil
}
