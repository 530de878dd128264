package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"claude-mem/engine"
	"claude-mem/extensions/nvim"
)

// nvimBinaryRecord tells the plugin where claude-mem is, and tells us that the folder is ours.
const nvimBinaryRecord = "lua/claude-mem/binary-path.txt"

func neovim() Target {
	return Target{
		Name:       "nvim",
		Install:    installNeovim,
		Uninstall:  uninstallNeovim,
		Afterwards: "Restart Neovim. lazy.nvim ignores that folder until your plugin list names it: { dir = THE FOLDER ABOVE }.",
		Check:      checkNeovim,
	}
}

func installNeovim(m Machine) ([]Step, error) {
	dir := nvimPluginDir(m)
	files, err := nvimFiles(m.Binary)
	if err != nil || holdsFiles(dir, files) {
		return nil, err
	}
	if _, err := os.Lstat(dir); err == nil && !isOurNvimPlugin(dir) {
		return nil, fmt.Errorf("%s was not put there by claude-mem install: move it away and try again", dir)
	}
	return []Step{{Path: dir, Change: "copy the Neovim plugin", Apply: func() error { return replaceFolder(dir, files) }}}, nil
}

func uninstallNeovim(m Machine) ([]Step, error) {
	dir := nvimPluginDir(m)
	if !isOurNvimPlugin(dir) {
		return nil, nil
	}
	return []Step{{Path: dir, Change: "remove the Neovim plugin", Apply: func() error {
		err := os.RemoveAll(dir)
		// The two folders above go too, unless the user keeps something in them.
		_ = os.Remove(filepath.Dir(dir))
		_ = os.Remove(filepath.Dir(filepath.Dir(dir)))
		return err
	}}}, nil
}

func checkNeovim(_ context.Context, m Machine) []engine.Check {
	dir := nvimPluginDir(m)
	files, err := nvimFiles(m.Binary)
	return checkExtension("nvim", isOurNvimPlugin(dir), err == nil && holdsFiles(dir, files), dir)
}

// checkExtension words the state of an editor's extension for doctor.
func checkExtension(target string, installed, current bool, place string) []engine.Check {
	check := engine.Check{Name: target, Verdict: engine.Noted, Fix: "claude-mem install " + target}
	switch {
	case current:
		check.Verdict, check.Detail, check.Fix = engine.Passed, "installed in "+place, ""
	case installed:
		check.Detail = "installed by another copy or version of claude-mem"
	default:
		check.Detail = "not installed"
	}
	return []engine.Check{check}
}

// nvimPluginDir follows Neovim's stdpath("data").
func nvimPluginDir(m Machine) string {
	base, app := filepath.Join(m.Home, ".local", "share"), cmp.Or(m.Getenv("NVIM_APPNAME"), "nvim")
	if m.OS == "windows" {
		base, app = cmp.Or(m.Getenv("LOCALAPPDATA"), filepath.Join(m.Home, "AppData", "Local")), app+"-data"
	}
	return filepath.Join(cmp.Or(m.Getenv("XDG_DATA_HOME"), base), app, "site", "pack", "claude-mem", "start", "claude-mem")
}

func isOurNvimPlugin(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, nvimBinaryRecord))
	return err == nil
}

// nvimFiles returns the installed plugin's contents by path.
func nvimFiles(binary string) (map[string]string, error) {
	files := map[string]string{nvimBinaryRecord: binary + "\n"}
	err := fs.WalkDir(nvim.Plugin, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := nvim.Plugin.ReadFile(path)
		files[path] = string(data)
		return err
	})
	files["doc/tags"] = helpTags(files["doc/claude-mem.txt"])
	return files, err
}

// helpTags does what :helptags would, so that Neovim need not be on the PATH.
func helpTags(help string) string {
	var lines []string
	for _, tag := range regexp.MustCompile(`\*([^\s*]+)\*`).FindAllStringSubmatch(help, -1) {
		lines = append(lines, tag[1]+"\tclaude-mem.txt\t/"+tag[0]+"\n")
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

func holdsFiles(dir string, files map[string]string) bool {
	for path, want := range files {
		if got, err := os.ReadFile(filepath.Join(dir, path)); err != nil || string(got) != want {
			return false
		}
	}
	return true
}

// replaceFolder builds the new plugin out of Neovim's sight, so that half of one is never loaded.
func replaceFolder(dir string, files map[string]string) error {
	start := filepath.Dir(dir)
	if err := os.MkdirAll(start, 0o755); err != nil {
		return err
	}
	fresh, err := os.MkdirTemp(filepath.Dir(start), "new")
	if err != nil {
		return err
	}
	defer os.RemoveAll(fresh)
	for path, data := range files {
		path = filepath.Join(fresh, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(data), 0o644)); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.Rename(fresh, dir)
}
