package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/text"
)

// ReportLines is the most lines that a report has. It leaves room for the lines
// around it, so that a whole block is at most 60.
const ReportLines = 55

// ReportOptions shapes a report.
type ReportOptions struct {
	Project string
	Now     time.Time
	// Sections names what {{sections}} stands for.
	Sections []string
	// Template replaces the built-in layout.
	Template string
	// Previous is the report as it stands. It is returned again if only its time would change.
	Previous string
}

const (
	defaultTemplate = "# Memory of {{project}}\n\nUpdated {{updated}} by claude-mem, which overwrites edits made here. " + caution + "\n{{sections}}\n"
	stampLayout     = "2006-01-02 15:04"
	// stampHole cannot occur in printable text.
	stampHole = "\x00"
	// headingLines is a section's heading and the blank lines around it.
	headingLines = 3
	// backgroundPitfalls is how many end the background where they have no section, so that a project with nothing else has a report.
	backgroundPitfalls = 3
)

type reportSection struct {
	name string
	section
}

func reportSections() []reportSection {
	return []reportSection{
		{"background", section{title: "Background", share: 2, kinds: []memory.Kind{memory.Convention, memory.Preference, memory.Architecture}}},
		{"decisions", section{title: "Recent decisions", share: 2, kinds: []memory.Kind{memory.Decision}}},
		{"todos", section{title: "To-dos", share: 1, kinds: []memory.Kind{memory.Todo}}},
		{"pitfalls", section{title: "Pitfalls", share: 1, kinds: []memory.Kind{memory.Pitfall}}},
		{"risks", section{title: "Risks", share: 1, kinds: []memory.Kind{memory.Risk}}},
		{"questions", section{title: "Open questions", share: 1}},
	}
}

// ReportSectionNames lists the sections that a report can have.
func ReportSectionNames() (names []string) {
	for _, s := range reportSections() {
		names = append(names, s.name)
	}
	return names
}

// Report is the Markdown that CLAUDE.md brings to the next conversation. It also
// returns how many memories it holds.
func Report(memories []*memory.Memory, o ReportOptions) (report string, count int, err error) {
	template := strings.TrimSpace(text.Printable(cmp.Or(o.Template, defaultTemplate)))
	listed := o.Sections
	if !strings.Contains(template, "{{sections}}") {
		listed = nil
	}
	var names []string
	var sections []section
	for _, s := range reportSections() {
		if slices.Contains(listed, s.name) || strings.Contains(template, "{{"+s.name+"}}") {
			names, sections = append(names, s.name), append(sections, s.section)
		}
	}
	// The tag and the blank lines inside it take four.
	lines := ReportLines - 4 - strings.Count(template, "\n") - headingLines*len(listed)
	if len(sections) == 0 || lines < len(sections) {
		return "", 0, fmt.Errorf("the report needs a section, such as {{sections}} or {{decisions}}, and room for it within %d lines", ReportLines)
	}
	sortIntoReport(memories, names, sections, o.Now)
	fill(sections, DefaultTokenBudget, lines, Options{Now: o.Now})

	values, bodies := []string{"{{project}}", withoutImports(oneLine(o.Project)), "{{updated}}", stampHole}, map[string]string{}
	for i, s := range sections {
		list := withoutImports(strings.TrimSuffix(strings.Join(s.lines, ""), "\n"))
		if values, count = append(values, "{{"+names[i]+"}}", list), count+len(s.taken); list != "" {
			bodies[names[i]] = s.heading() + "\n" + list + "\n\n"
		}
	}
	var all string
	for _, name := range listed {
		all += bodies[name]
		delete(bodies, name)
	}
	values = append(values, "{{sections}}", cmp.Or(strings.TrimSpace(all), "Nothing is recorded at present."))
	report = withoutImports(opening(o.Project)) + "\n" + strings.NewReplacer(values...).Replace(Defuse(template)) + "\n\n" + closing + "\n"
	return stamp(report, o), count, nil
}

func sortIntoReport(memories []*memory.Memory, names []string, sections []section, now time.Time) {
	// To-dos age by the project's own clock, so the report changes only when the memories do.
	var latest time.Time
	for _, m := range memories {
		if t := lastStated(m); t.After(latest) && !t.After(now) {
			latest = t
		}
	}
	background, questions := slices.Index(names, "background"), slices.Index(names, "questions")
	var pitfalls []*memory.Memory
	for _, m := range timely(memories, latest) {
		i := slices.IndexFunc(sections, func(s section) bool { return slices.Contains(s.kinds, m.Kind) })
		if m.Pinned && background >= 0 {
			i = background
		} else if questions >= 0 && isOpenQuestion(m) {
			i = questions
		}
		if i >= 0 {
			sections[i].memories = append(sections[i].memories, m)
		} else if m.Kind == memory.Pitfall && len(pitfalls) < backgroundPitfalls {
			pitfalls = append(pitfalls, m)
		}
	}
	if background >= 0 {
		deliberateFirst(sections[background].memories)
		sections[background].memories = append(sections[background].memories, pitfalls...)
	}
}

// isOpenQuestion reports whether a memory is disputed, or is open work that waits for an answer.
func isOpenQuestion(m *memory.Memory) bool {
	words := strings.ToLower(m.Text)
	return len(m.Conflicts) > 0 || (m.Kind == memory.Todo || m.Kind == memory.Risk) && slices.ContainsFunc(
		[]string{"? ", "？", "whether", "open question", "undecided", "to be decided", "是否", "待定", "要不要"},
		func(cue string) bool { return strings.Contains(words+" ", cue) })
}

func stamp(report string, o ReportOptions) string {
	if at := strings.Index(report, stampHole); at >= 0 && at+len(stampLayout) <= len(o.Previous) &&
		strings.ReplaceAll(report, stampHole, o.Previous[at:at+len(stampLayout)]) == o.Previous {
		return o.Previous
	}
	return strings.ReplaceAll(report, stampHole, o.Now.Format(stampLayout))
}

// withoutImports escapes each "@" that Claude Code could take for the start of a
// file to import. Backslashes before it go, since one of them could undo the escape.
func withoutImports(s string) string {
	parts := strings.Split(s, "@")
	for i, part := range parts[:len(parts)-1] {
		if part == "" || !isAlphanumeric(part[len(part)-1]) {
			parts[i] = strings.TrimRight(part, `\`) + `\`
		}
	}
	return strings.Join(parts, "@")
}

func isAlphanumeric(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// Listing is the block of memory.md, which shows the global memories.
func Listing(memories []*memory.Memory, now time.Time) string {
	var notes strings.Builder
	for _, m := range memories {
		notes.WriteString(Note(m, Options{Now: now}))
	}
	return opening("") + "\nGlobal memories. Change them with `claude-mem edit ID`: edits made here are overwritten.\n\n" +
		withoutImports(notes.String()) + "\n" + closing + "\n"
}
