package foreign

import (
	"bytes"
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"claude-mem/engine/core/extract"
	"claude-mem/engine/core/memory"
)

// parseFile reads one of our memory files, a note of Claude Code's auto memory, or any Markdown note.
func parseFile(name string, data []byte, info fs.FileInfo) ([]Item, error) {
	if bytes.HasPrefix(data, []byte("<!-- {")) {
		return nil, nil // It is a saved chat.
	}
	base := path.Base(name)
	m, err := memory.Parse(base, data)
	if err != nil {
		return nil, err
	}
	if m.Time.IsZero() {
		m.Time = info.ModTime().UTC().Truncate(time.Second)
	}
	if m.ID != "" {
		item := Item{Memory: m, File: data, Name: base}
		// A store keeps its files in mem/active/PROJECT and mem/archive/PROJECT.
		parts := strings.Split(name, "/")
		if i := slices.IndexFunc(parts, func(part string) bool { return part == "active" || part == "archive" }); i >= 0 {
			if i+2 < len(parts) {
				item.Project = parts[i+1]
			}
			if parts[i] == "archive" {
				m.Status = memory.Archived
			}
		}
		return []Item{item}, nil
	}
	m.Origin, m.Edited = memory.FromImport, false
	if base == "MEMORY.md" {
		return indexNotes(m), nil
	}
	if _, _, named := memory.CutKind(base); !named && m.Kind == memory.Decision {
		m.Kind = noteKind(m)
	}
	return []Item{{Memory: m, Name: name}}, nil
}

// noteKind reads the type that Claude Code gives a note, and takes its own fields out.
func noteKind(m *memory.Memory) memory.Kind {
	metadata, _ := m.Fields["metadata"].(map[string]any)
	nested, _ := metadata["type"].(string)
	flat, _ := m.Fields["type"].(string)
	if description, ok := m.Fields["description"].(string); ok && !strings.Contains(m.Text, description) {
		m.Question = description
	}
	for _, key := range []string{"name", "description", "metadata", "type"} {
		delete(m.Fields, key)
	}
	switch cmp.Or(nested, flat) {
	case "user", "feedback":
		return memory.Preference
	case "reference":
		return memory.Architecture
	}
	return extract.Classify(m.Text)
}

// indexNotes returns the notes that stand in MEMORY.md itself, one a line,
// between its headings and its links to other notes.
func indexNotes(index *memory.Memory) (items []Item) {
	fenced := false
	for line := range strings.Lines(strings.Join([]string{index.Text, index.Reason, index.Action, index.Context}, "\n")) {
		isFence := strings.HasPrefix(strings.TrimSpace(line), "```")
		fenced = fenced != isFence
		note := strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(line), "- "), "* "))
		isLink := strings.HasPrefix(note, "[") && (strings.Contains(note, ".md)") || strings.HasPrefix(note, "[["))
		if fenced || isFence || isLink || strings.Trim(note, "-|: ") == "" || note[0] == '#' || strings.HasSuffix(note, ":") {
			continue
		}
		m := &memory.Memory{Text: note, Kind: extract.Classify(note), Status: memory.Active, Origin: memory.FromImport, Time: index.Time}
		items = append(items, Item{Memory: m, Name: "MEMORY.md " + note})
	}
	return items
}
