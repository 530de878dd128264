package lsp

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"claude-mem/engine"
	"claude-mem/engine/core/memory"
)

const (
	shownInHover = 3
	// These bound, in characters, a statement in a hover, a replaced one, and one in a menu.
	hoverRunes    = 600
	replacedRunes = 140
	titleRunes    = 50
	separator     = "\n\n---\n\n"
)

func (s *server) hoverMarkdown(notes []engine.Placed) string {
	var parts []string
	for _, note := range notes[:min(len(notes), shownInHover)] {
		parts = append(parts, s.markdown(note.Memory, []engine.Place{note.Place}, false))
	}
	// The lens leads to the rest, and it leaves out what is incidental.
	more := 0
	for _, note := range notes[len(parts):] {
		if !note.Incidental {
			more++
		}
	}
	if more > 0 {
		parts = append(parts, fmt.Sprintf("%d more", more))
	}
	return strings.Join(parts, separator)
}

// markdown renders a memory: in short for a hover, or in full with its code and its evidence.
func (s *server) markdown(m *engine.Memory, places []engine.Place, full bool) string {
	paragraphs := []string{heading(m)}
	add := func(label, text string, maxRunes int) {
		if !full {
			text = shorten(text, maxRunes)
		}
		// Two anchors often lead to one place.
		if paragraph := label + inert(text); strings.TrimSpace(text) != "" && !slices.Contains(paragraphs, paragraph) {
			paragraphs = append(paragraphs, paragraph)
		}
	}
	add("", m.Text, hoverRunes)
	add("**Why:** ", m.Reason, hoverRunes)
	add("**Action:** ", m.Action, hoverRunes)
	for i, old := range m.History {
		if i == 0 || full {
			add("**Replaces**"+dated(" (%s)", old.Time)+": ", old.Text, replacedRunes)
		}
	}
	for _, other := range m.Conflicts[:min(len(m.Conflicts), 1)] {
		add("**Conflicts with**"+dated(" (%s)", other.Time)+": ", other.Text, replacedRunes)
	}
	if full {
		add("**Context:** ", m.Context, 0)
	}
	for _, place := range places {
		if full && place.File != "" && place.State != engine.Gone {
			add("**Code:** ", strings.TrimSpace(place.String()+" "+warning(place)), 0)
		} else {
			add("", warning(place), hoverRunes)
		}
	}
	return strings.Join(append(paragraphs, s.links(m)), "\n\n")
}

func warning(place engine.Place) string {
	if place.State == engine.Intact {
		return place.Drift()
	}
	return "⚠ " + place.Drift()
}

func heading(m *engine.Memory) string {
	kind := kindName(m.Kind, 1)
	heading := "**" + strings.ToUpper(kind[:1]) + kind[1:] + "**" + dated(" · %s", m.Time)
	if m.Status != memory.Active {
		heading += " · " + inert(string(m.Status))
	}
	if m.Pinned {
		heading += " · pinned"
	}
	if m.Author != "" {
		heading += " · by " + inert(shorten(m.Author, titleRunes))
	}
	return heading
}

func (s *server) links(m *engine.Memory) string {
	link := func(label, path string) string {
		return "[" + label + "](" + strings.NewReplacer("(", "%28", ")", "%29").Replace(uriOf(path)) + ")"
	}
	links := link("memory", m.Path)
	for _, source := range m.Sources {
		if path := s.engine.ChatPath(m.Project, source.Chat); path != "" {
			return links + " · " + link("conversation", path)
		}
	}
	return links
}

func dated(format string, t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return fmt.Sprintf(format, t.Local().Format(time.DateOnly))
}

// lensTitle counts notes by kind, as in "2 decisions · 1 pitfall".
func lensTitle(notes []engine.Placed) string {
	counts, drifted := map[memory.Kind]int{}, map[engine.State]int{}
	for _, note := range notes {
		counts[note.Memory.Kind]++
		drifted[note.State]++
	}
	var parts []string
	for _, kind := range memory.Kinds() {
		if n := counts[kind]; n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", kindName(kind, n)))
		}
	}
	if drifted[engine.Changed] == len(notes) {
		parts = append(parts, "code changed since")
	}
	if n := drifted[engine.Gone]; n > 0 {
		parts = append(parts, fmt.Sprint(n, " about code that is gone"))
	}
	return strings.Join(parts, " · ")
}

func kindName(kind memory.Kind, count int) string {
	name := string(kind)
	switch kind {
	case memory.Todo:
		name = "to-do"
	case memory.Architecture:
		name = "architecture note"
	}
	if count != 1 {
		name += "s"
	}
	return name
}
