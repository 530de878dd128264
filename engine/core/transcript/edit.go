package transcript

import (
	"bytes"
	"iter"
	"path"
	"slices"
	"strings"

	"claude-mem/engine/core/memory"
)

// maxNames keeps a new file from claiming a memory for everything in it.
const maxNames = 12

// edit gathers what the replacements in one file define and write.
type edit struct {
	file string
	// changed holds the definitions that were written or that a change sits in,
	// and removed those that only the old text had.
	changed, removed []string
	written          strings.Builder
}

func newEdit(file, dir string) *edit { return &edit{file: absolute(file, dir)} }

// editFromCall reads the input of an editing tool. Claude Code and Gemini name the fields alike.
func editFromCall(input value, dir string) *Change {
	e := newEdit(input.either("file_path", "notebook_path").text(), dir)
	e.replace(code(input.either("old_string", "old_str")), code(input.either("new_string", "new_str", "content", "new_source")), nil)
	for each := range input.get("edits").items() {
		e.replace(code(each.get("old_string")), code(each.get("new_string")), nil)
	}
	return e.change()
}

// editFromResult reads Claude Code's account of an edit, or returns nil if there is none.
func editFromResult(details value, dir string) *Change {
	e := newEdit(details.get("filePath").text(), dir)
	original := details.either("originalFile", "originalFileContents").escaped()
	replace := func(before, after value) {
		above := linesAboveInPatch(details.get("structuredPatch"), code(before))
		if i := bytes.Index(original, before.escaped()); i >= 0 && len(original) > 0 {
			above = escapedLinesBackward(original[:i])
		}
		e.replace(code(before), code(after), above)
	}
	switch {
	case details.get("newString").isString():
		replace(details.get("oldString"), details.get("newString"))
	case details.get("edits").isArray():
		for each := range details.get("edits").items() {
			replace(each.get("old_string"), each.get("new_string"))
		}
	case details.get("content").isString():
		e.replace(code(details.get("originalFile")), code(details.get("content")), nil)
	default:
		return nil
	}
	return e.change()
}

// code decodes a string that is no prose, so that cutting it is no problem to report.
func code(v value) string {
	escaped := v.escaped()
	return unescape(escaped[:min(len(escaped), maxStringBytes)])
}

// replace takes in one replacement. above yields the file's text before it,
// last line first, starting with the part of the line in which it begins.
func (e *edit) replace(before, after string, above iter.Seq[string]) {
	if before == "" && after == "" {
		return
	}
	var outer []string
	if above != nil && isCode(e.file) {
		var lead string
		lead, outer = enclosingLines(above)
		before, after = lead+before, lead+after
	}
	oldLines, newLines := strings.Split(before, "\n"), strings.Split(after, "\n")
	added, dropped := differing(newLines, oldLines), differing(oldLines, newLines)
	for i, line := range newLines {
		if added[i] {
			e.written.WriteString(line)
			e.written.WriteByte('\n')
		}
	}
	if isCode(e.file) {
		e.changed = append(e.changed, owners(outer, newLines, added)...)
		e.removed = append(e.removed, owners(outer, oldLines, dropped)...)
	}
}

// differing marks the lines that the other side lacks.
func differing(lines, others []string) []bool {
	counts := make(map[string]int, len(others))
	for _, line := range others {
		counts[line]++
	}
	marks := make([]bool, len(lines))
	for i, line := range lines {
		if marks[i] = counts[line] == 0; !marks[i] {
			counts[line]--
		}
	}
	return marks
}

func (e *edit) change() *Change {
	if e.file == "" {
		return nil
	}
	var names []string
	for _, name := range slices.Concat(e.changed, e.removed) {
		if len(names) < maxNames && !slices.Contains(names, name) {
			names = append(names, strings.Clone(name)) // A clone lets go of the code around it.
		}
	}
	return &Change{File: e.file, Names: names, Fingerprint: memory.Fingerprint(e.written.String())}
}

// escapedLinesBackward walks undecoded JSON text, because whole original files
// are a fifth of a transcript and only a few of their lines are needed.
func escapedLinesBackward(text []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		end := len(text)
		for i := end - 2; i >= 0; i-- {
			if text[i] == '\\' && text[i+1] == 'n' && !endsInEscape(text[:i]) {
				if !yield(unescape(text[i+2 : end])) {
					return
				}
				end = i
			}
		}
		yield(unescape(text[:end]))
	}
}

// linesAboveInPatch yields the context that a patch shows above the replaced
// text. The patch has two spaces for each leading tab, as indentOf counts them.
func linesAboveInPatch(hunks value, replaced string) iter.Seq[string] {
	return func(yield func(string) bool) {
		first, _, _ := strings.Cut(replaced, "\n")
		bare := strings.TrimSpace(first)
		for hunk := range hunks.items() {
			var above []string
			for item := range hunk.get("lines").items() {
				line := code(item)
				if line == "" || line[0] == '+' {
					continue
				}
				if lead, _, found := strings.Cut(line[1:], bare); found && (bare != "" || line[0] == '-') {
					if indentOf(first) > 0 {
						lead = ""
					}
					for _, line := range slices.Backward(append(above, lead)) {
						if !yield(line) {
							break
						}
					}
					return
				}
				above = append(above, line[1:])
			}
		}
	}
}

// absolute joins a relative path to the working folder, in the spelling of the
// system that the chat ran on.
func absolute(file, dir string) string {
	hasDrive := func(p string) bool { return len(p) > 1 && p[1] == ':' }
	switch {
	case file == "" || dir == "" || hasDrive(file) || strings.ContainsAny(file[:1], `/\~`):
		return file
	case strings.Contains(dir, `\`):
		return strings.TrimRight(dir, `\`) + `\` + strings.ReplaceAll(path.Clean(strings.ReplaceAll(file, `\`, "/")), "/", `\`)
	}
	return path.Join(dir, file)
}

func baseName(file string) string { return file[strings.LastIndexAny(file, `/\`)+1:] }

// isCode leaves out prose and data, whose lines would pass for definitions now and then.
func isCode(file string) bool {
	switch strings.ToLower(path.Ext(baseName(file))) {
	case ".md", ".mdx", ".txt", ".rst", ".adoc", ".json", ".jsonl", ".yaml", ".yml", ".toml", ".ini", ".csv",
		".xml", ".svg", ".lock", ".sum", ".mod", ".env", ".gitignore", ".css", ".scss":
		return false
	}
	return true
}
