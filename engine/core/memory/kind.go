package memory

import (
	"fmt"
	"slices"
	"strings"
)

// Kind says what sort of statement a memory is.
type Kind string

// The kinds of memory.
const (
	Decision     Kind = "decision"
	Architecture Kind = "architecture"
	Pitfall      Kind = "pitfall"
	Convention   Kind = "convention"
	Preference   Kind = "preference"
	Todo         Kind = "todo"
	Risk         Kind = "risk"
)

// Kinds returns every kind, in the order in which they are shown.
func Kinds() []Kind {
	return []Kind{Decision, Architecture, Pitfall, Convention, Preference, Todo, Risk}
}

// ParseKind reads a kind in any letter case, in the plural, or in Chinese.
func ParseKind(name string) (Kind, error) {
	word := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(name)), "s")
	switch word {
	case "决策", "決策", "决定", "決定":
		return Decision, nil
	case "架构", "架構":
		return Architecture, nil
	case "踩坑":
		return Pitfall, nil
	case "约定", "約定", "规范", "規範":
		return Convention, nil
	case "偏好":
		return Preference, nil
	case "待办", "待辦", "to-do", "to do":
		return Todo, nil
	case "风险", "風險":
		return Risk, nil
	}
	if slices.Contains(Kinds(), Kind(word)) {
		return Kind(word), nil
	}
	return "", fmt.Errorf("unknown kind %q: use one of %v", name, Kinds())
}

// CutKind splits a prefix such as "decision-" or "踩坑-" off a query or a file's name.
func CutKind(s string) (kind Kind, rest string, found bool) {
	prefix, rest, found := strings.Cut(s, "-")
	kind, err := ParseKind(prefix)
	if !found || err != nil {
		return "", s, false
	}
	return kind, rest, true
}

// Status says whether a memory still holds.
type Status string

// The statuses of a memory.
const (
	Active     Status = "active"
	Done       Status = "done"
	Superseded Status = "superseded"
	Archived   Status = "archived"
)

// ParseStatus reads a status in any letter case.
func ParseStatus(name string) (Status, error) {
	all := []Status{Active, Done, Superseded, Archived}
	if status := Status(strings.ToLower(strings.TrimSpace(name))); slices.Contains(all, status) {
		return status, nil
	}
	return "", fmt.Errorf("unknown status %q: use one of %v", name, all)
}
