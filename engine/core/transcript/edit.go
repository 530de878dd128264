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

// editFromCall reads the input of an editing tool, whose fields Claude Code and
// Gemini name alike. The file's original text may be absent.
func editFromCall(input, original value, dir string) *Change {
	e := newEdit(editedFile(input), dir)
	e.apply(input, original, value{})
	return e.change()
}

func editedFile(input value) string { return input.either("file_path", "notebook_path").text() }

// editFromResult reads Claude Code's account of an edit, or returns nil if there is none.
func editFromResult(details value, dir string) *Change {
	if !details.either("newString", "oldString", "edits", "content").exists() {
		return nil
	}
	e := newEdit(details.get("filePath").text(), dir)
	e.apply(details, details.either("originalFile", "originalFileContents"), details.get("structuredPatch"))
	return e.change()
}

// apply takes in a whole new text, one replacement, or a list of them.
func (e *edit) apply(input, original, hunks value) {
	if whole := input.either("content", "new_source"); whole.exists() {
		e.replace(code(original), code(whole), nil)
		return
	}
	replace := func(one value) {
		before := one.either("old_string", "oldString", "old_str")
		replaced, written := code(before), code(one.either("new_string", "newString", "new_str"))
		text := original.escaped()
		i := indexLong(text, before.escaped())
		if i < 0 {
			e.replace(replaced, written, linesAboveInPatch(hunks, replaced))
			return
		}
		// The rest of the last line makes it whole, as a fingerprint needs it.
		tail, _, _ := bytes.Cut(text[i+len(before.escaped()):], []byte(`\n`))
		rest := unescape(tail)
		e.replace(replaced+rest, written+rest, linesAboveInFile(text[:i]))
	}
	replace(input)
	for one := range input.get("edits").items() {
		replace(one)
	}
}

// code decodes a string that is no prose, so that cutting it is no problem to report.
func code(v value) string {
	escaped := v.escaped()
	return unescape(escaped[:min(len(escaped), maxStringBytes)])
}

// replace takes in one replacement. above yields the file's text before it,
// last line first, starting with the part of the line in which it begins.
func (e *edit) replace(before, after string, above iter.Seq[string]) {
	if before == after {
		return
	}
	var outer []string
	if above != nil {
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
