package memory

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The projects that no folder is bound to.
const (
	// GlobalProject holds the memories that the user marked as true everywhere.
	GlobalProject = "global"
	// WebProject holds the chats of web exports that were assigned to no project.
	WebProject = "web"
)

const maxProjectBytes = 120

// IsReservedProject reports whether a name is one that no folder can be bound to.
func IsReservedProject(name string) bool {
	return strings.EqualFold(name, GlobalProject) || strings.EqualFold(name, WebProject)
}

// CheckProject refuses a name that cannot be a folder's name on every system.
func CheckProject(name string) error {
	if name == "" || len(name) > maxProjectBytes || !utf8.ValidString(name) || strings.Trim(name, ". ") != name || strings.ContainsFunc(name, forbidden) {
		return fmt.Errorf(`%q cannot name a project: use up to %d bytes, none of / \ : * ? " < > |, and no dot or space at either end`, name, maxProjectBytes)
	}
	return nil
}

func forbidden(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(`/\:*?"<>|`, r) }

// NameProject names a project after its folder, and a namesake after its parent too.
func NameProject(folder string, taken func(name string) bool) string {
	parts := strings.FieldsFunc(strings.TrimSuffix(folder, ".git"), func(c rune) bool { return c == '/' || c == '\\' })
	last := func(n int) string {
		name := strings.Map(func(c rune) rune {
			if forbidden(c) {
				return -1
			}
			return c
		}, strings.Join(parts[max(len(parts)-n, 0):], "-"))
		return cmp.Or(strings.Trim(strings.ToValidUTF8(name[:min(len(name), maxProjectBytes-10)], ""), ". "), "root")
	}
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s-%d", last(1), n-1)
		if n <= 2 {
			name = last(n)
		}
		if !IsReservedProject(name) && !taken(name) {
			return name
		}
	}
}
