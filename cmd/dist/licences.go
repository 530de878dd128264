package main

import (
	"bytes"
	"debug/buildinfo"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// A dependency is someone else's code that ends up in a release file.
type dependency struct {
	name, version, dir string
}

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents|third-?party-?notices)([.-].*)?$`)

func dependenciesOf(dirs []string) (all []dependency, err error) {
	for _, dir := range dirs {
		found, err := npmDependencies([]string{dir})
		if os.IsNotExist(err) {
			found, err = wasmDependencies(dir)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// wasmDependencies asks go list, since a WebAssembly file has no build information to read.
func wasmDependencies(dir string) ([]dependency, error) {
	const format = `{{with .Module}}{{if not .Main}}{{.Path}}|{{.Version}}|{{.Dir}}{{end}}{{else}}Go|%s|{{.Root}}{{end}}`
	list := exec.Command("go", "list", "-deps", "-f", fmt.Sprintf(format, runtime.Version()), "./"+dir)
	list.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	out, err := outputOf(list)
	var all []dependency
	for _, line := range slices.Compact(slices.Sorted(strings.SplitSeq(out, "\n"))) {
		if fields := strings.SplitN(line, "|", 3); len(fields) == 3 {
			all = append(all, dependency{fields[0], fields[1], fields[2]})
		}
	}
	return all, err
}

// npmDependencies lists what the lock files in dirs install for production.
func npmDependencies(dirs []string) ([]dependency, error) {
	var all []dependency
	for _, dir := range dirs {
		path := filepath.Join(dir, "package-lock.json")
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		var lock struct {
			Packages map[string]struct {
				Version string
				Dev     bool
			}
		}
		if err := json.Unmarshal(data, &lock); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		for _, place := range slices.Sorted(maps.Keys(lock.Packages)) {
			if entry := lock.Packages[place]; place != "" && !entry.Dev {
				parts := strings.Split(place, "node_modules/")
				all = append(all, dependency{parts[len(parts)-1], entry.Version, filepath.Join(dir, place)})
			}
		}
	}
	return all, nil
}

// goDependencies lists the standard library and the modules linked into a binary.
func goDependencies(binary string) ([]dependency, error) {
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		return nil, err
	}
	root, err := output("go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	all := []dependency{{"Go", info.GoVersion, root}}
	for _, module := range info.Deps {
		dir, err := output("go", "list", "-m", "-f", "{{.Dir}}", module.Path)
		if err != nil {
			return nil, err
		}
		all = append(all, dependency{module.Path, module.Version, dir})
	}
	return all, nil
}

// writeLicences copies out each dependency's licence files. One without any is
// an error, because we could not tell whether we may ship it.
func writeLicences(w io.Writer, dependencies []dependency) error {
	for _, d := range dependencies {
		entries, err := os.ReadDir(d.dir)
		if err != nil {
			return err
		}
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.IsDir() || !licenceFile.MatchString(e.Name()) })
		if len(entries) == 0 {
			return fmt.Errorf("%s %s has no licence file in %s", d.name, d.version, d.dir)
		}
		for _, entry := range entries {
			text, err := os.ReadFile(filepath.Join(d.dir, entry.Name()))
			if err != nil {
				return err
			}
			if _, err := fmt.Fprintf(w, "==== %s %s: %s ====\n\n%s\n\n", d.name, d.version, entry.Name(), bytes.TrimSpace(text)); err != nil {
				return err
			}
		}
	}
	return nil
}
