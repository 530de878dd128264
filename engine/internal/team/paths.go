// Package team is what sharing needs beyond files: the team's record on Postgres,
// what this machine last agreed with it, and the paths that must not leave.
package team

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"claude-mem/engine/core/memory"
)

// Paths are the folders of one machine, which mean nothing on another and may name their owner.
type Paths struct {
	roots []string
	home  string
}

// NewPaths takes the folders at which a project has been seen, and the user's home.
func NewPaths(roots []string, home string) Paths {
	var p Paths
	for _, root := range roots {
		// A root such as /app is more often the start of a route than of a file's path.
		if strings.LastIndexAny(root, `/\`) > 0 {
			p.roots = append(p.roots, root, strings.ReplaceAll(root, `\`, "/"))
		}
	}
	// A worktree may lie inside its repository, so the longest goes first.
	slices.SortFunc(p.roots, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	p.roots, p.home = slices.Compact(p.roots), strings.TrimRight(home, `/\`)
	return p
}

// Strip makes the paths in a memory relative to the project, or else to "~". It
// replaces the memory's slices and maps, and so never changes those of another.
func (p Paths) Strip(m *memory.Memory) {
	m.Anchors, m.Sources = slices.Clone(m.Anchors), slices.Clone(m.Sources)
	texts := []*string{&m.Text, &m.Reason, &m.Action, &m.Context}
	for i := range m.Anchors {
		texts = append(texts, &m.Anchors[i].File, &m.Anchors[i].Symbol)
	}
	for i := range m.Sources {
		texts = append(texts, &m.Sources[i].Chat, &m.Sources[i].Message)
	}
	for _, text := range texts {
		*text = p.stripText(*text)
	}
	if m.Fields != nil {
		m.Fields, _ = p.stripValue(m.Fields).(map[string]any)
	}
}

func (p Paths) stripValue(value any) any {
	switch v := value.(type) {
	case string:
		return p.stripText(v)
	case []any:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = p.stripValue(element)
		}
		return list
	case map[string]any:
		pairs := make(map[string]any, len(v))
		for key, element := range v {
			pairs[key] = p.stripValue(element)
		}
		return pairs
	}
	return value
}

// anyHome finds the home folder in a path from another machine. It asks for a
// dot further on, which a route such as /home/feed/latest does not have.
var anyHome = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[^\w.~-])(?:/home|/Users|[A-Za-z]:[/\\]Users)[/\\][^/\\\s]+([/\\]\S*?\.\w)`)
})

func (p Paths) stripText(text string) string {
	// Neither Postgres nor git takes a NUL for text.
	if text = strings.ReplaceAll(text, "\x00", ""); !strings.ContainsAny(text, `/\`) {
		return text
	}
	for _, root := range p.roots {
		text = replaceFolder(text, root, ".")
	}
	if p.home != "" {
		text = replaceFolder(text, p.home, "~")
	}
	if strings.Contains(text, "/home/") || strings.Contains(text, "Users") {
		text = anyHome().ReplaceAllString(text, "$1~$2")
	}
	return text
}

// replaceFolder replaces a folder where it starts a path, and not where it is part of a longer name.
func replaceFolder(text, folder, with string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, folder)
		if out.WriteString(before); !found {
			return out.String()
		}
		next := strings.TrimPrefix(after, ".")
		switch text = after; {
		case before != "" && isNameByte(before[len(before)-1]), next != "" && isNameByte(next[0]):
			out.WriteString(folder)
		case with == "." && len(after) > 1 && (after[0] == '/' || after[0] == '\\') && after[1] != ' ':
			text = after[1:]
		default:
			out.WriteString(with)
		}
	}
}

func isNameByte(b byte) bool {
	return b == '_' || b == '-' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}
