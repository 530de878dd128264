package transcript

import (
	"bytes"
	"iter"
	"math"
	"slices"
	"strings"
)

// enclosingLines returns the start of the line in which an edit begins, and
// the lines above it that are each indented less than the last, outermost first.
func enclosingLines(above iter.Seq[string]) (lead string, outer []string) {
	count, indent := 0, -1
	for line := range above {
		if count++; count == 1 {
			lead = line
			continue
		}
		if here := indentOf(line); isStatement(line[leadingSpace(line):]) && (indent < 0 || here < indent) {
			outer, indent = append(outer, line), here
		}
		if indent == 0 {
			break
		}
	}
	slices.Reverse(outer)
	return lead, outer
}

// linesAboveInFile walks undecoded JSON text backward. Original files are a
// fifth of a transcript, so it decodes only the lines that may enclose an edit.
func linesAboveInFile(text []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := escapedLineStart(text)
		more, least := yield(unescape(text[start:])), math.MaxInt
		for more && start > 0 {
			text = text[:start-len(`\n`)]
			start = escapedLineStart(text)
			// An escaped tab takes two bytes, which is what indentOf counts for it.
			indent := start
			for bytes.HasPrefix(text[indent:], []byte(`\t`)) {
				indent += 2
			}
			if indent = skipSpace(text, indent) - start; indent >= least {
				continue
			}
			line := unescape(text[start:])
			if isStatement(line[leadingSpace(line):]) {
				more, least = yield(line), indent
			}
		}
	}
}

func escapedLineStart(text []byte) int {
	for i := len(text) - 2; i >= 0; i-- {
		if text[i] == '\\' && text[i+1] == 'n' && !endsInEscape(text[:i]) {
			return i + 2
		}
	}
	return 0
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

// indexLong is bytes.Index for a long needle, which that hashes byte by byte.
// A short probe that starts past the indentation is found with vector instructions.
func indexLong(text, needle []byte) int {
	const probeBytes, tries = 30, 16
	if len(needle) == 0 {
		return -1
	}
	skip := len(needle) - len(bytes.TrimLeft(needle, ` \tn`))
	probe := needle[skip:min(len(needle), skip+probeBytes)]
	for from, try := skip, 0; try < tries && from < len(text); try++ {
		i := bytes.Index(text[from:], probe)
		if i < 0 {
			return -1
		}
		if from += i + 1; bytes.HasPrefix(text[from-1-skip:], needle) {
			return from - 1 - skip
		}
	}
	return bytes.Index(text, needle)
}
