package discover

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"
)

// Notes is a folder of Claude Code's auto memory.
type Notes struct {
	Path string
	// Dir is the folder that the notes are about, or "" if that cannot be told.
	Dir string
}

// AutoMemory finds the auto memory of every project. A folder's name loses
// information, so it is only compared: with the folders that its transcripts ran
// in, and failing those with the known roots.
func AutoMemory(claudeHome string, knownRoots []string) (found []Notes) {
	projects := filepath.Join(claudeHome, "projects")
	entries, _ := os.ReadDir(projects) // Without the folder there are no notes.
	for _, entry := range entries {
		folder := filepath.Join(projects, entry.Name())
		notes := Notes{Path: filepath.Join(folder, "memory")}
		if inside, _ := os.ReadDir(notes.Path); len(inside) == 0 {
			continue
		}
		var dirs []string
		transcripts, _ := os.ReadDir(folder)
		for _, file := range transcripts {
			if strings.HasSuffix(file.Name(), ".jsonl") {
				dirs = append(dirs, WorkDir(filepath.Join(folder, file.Name()), nil))
			}
		}
		for _, candidates := range [][]string{dirs, slices.Clone(knownRoots)} {
			slices.Sort(candidates)
			candidates = slices.DeleteFunc(slices.Compact(candidates), func(dir string) bool { return !isNamedAfter(entry.Name(), dir) })
			if len(candidates) == 1 {
				notes.Dir = candidates[0]
			}
			if len(candidates) > 0 {
				break
			}
		}
		found = append(found, notes)
	}
	return found
}

// isNamedAfter reports whether Claude Code gives a folder this name. It cuts a long one and adds a hash.
func isNamedAfter(name, dir string) bool {
	const maxUnits = 200
	var slug []byte
	for _, unit := range utf16.Encode([]rune(dir)) {
		if lower := unit | 0x20; (lower < 'a' || lower > 'z') && (unit < '0' || unit > '9') {
			unit = '-'
		}
		slug = append(slug, byte(unit))
	}
	return name == string(slug) || len(slug) > maxUnits && strings.HasPrefix(name, string(slug[:maxUnits])+"-")
}
