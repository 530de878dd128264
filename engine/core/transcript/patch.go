package transcript

import (
	"slices"
	"strings"
)

// editsFromPatch reads the patch language of Codex's apply_patch.
func editsFromPatch(patch, dir string) []*Change {
	var changes []*Change
	patch, _, _ = strings.Cut(patch, "\n*** End Patch")
	for section := range strings.SplitSeq(patch, "\n*** ") {
		header, diff, _ := strings.Cut(section, "\n")
		action, file, _ := strings.Cut(strings.TrimSpace(header), ": ")
		switch action {
		case "Add File", "Update File", "Delete File":
		case "Move to":
			changes = changes[:max(0, len(changes)-1)]
		default:
			continue
		}
		e := newEdit(file, dir)
		if e.applyDiff(diff); e.file != "" {
			changes = append(changes, e.change())
		}
	}
	return changes
}

// applyDiff takes in the hunks of a unified diff. What follows a hunk's "@@"
// is the line of the definition that it sits in.
func (e *edit) applyDiff(diff string) {
	var before, after strings.Builder
	above := []string{""}
	flush := func() {
		if before.Len()+after.Len() > 0 {
			e.replace(before.String(), after.String(), slices.Values(above))
			above = []string{""}
		}
		before.Reset()
		after.Reset()
	}
	for line := range strings.Lines(diff) {
		switch {
		case strings.HasPrefix(line, "@@"):
			flush()
			above = []string{"", strings.TrimSpace(line[strings.LastIndex(line, "@@")+2:])}
		case strings.HasPrefix(line, "+++ ") || strings.HasPrefix(line, "--- "):
		case line[0] == '+':
			after.WriteString(line[1:])
		case line[0] == '-':
			before.WriteString(line[1:])
		case line[0] == ' ':
			before.WriteString(line[1:])
			after.WriteString(line[1:])
		}
	}
	flush()
}
