package rank

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"claude-mem/engine/core/memory"
)

// Filter narrows a search. Its zero value admits every current memory.
type Filter struct {
	Kind memory.Kind
	// Where gives the value that each front matter field must have, in any letter case.
	Where map[string]string
	// Since admits what was said at that time or later.
	Since time.Time
	// File admits the memories anchored to that file, or below that folder.
	File string
	// Symbol admits the memories anchored to that symbol.
	Symbol string
	// IncludeArchive also admits archived, superseded and done memories.
	IncludeArchive bool
}

func (f Filter) narrows() bool {
	return f.Kind != "" || len(f.Where) > 0 || !f.Since.IsZero() || f.File != "" || f.Symbol != ""
}

// Admits reports whether a memory passes the filter. A restatement never does.
func (f Filter) Admits(m *memory.Memory) bool {
	anyStatus := f.IncludeArchive
	for name, want := range f.Where {
		if !hasValue(fieldValue(m, name), want) {
			return false
		}
		anyStatus = anyStatus || strings.EqualFold(name, "status")
	}
	return m.FoldedInto == "" && (anyStatus || m.Status == memory.Active) &&
		(f.Kind == "" || f.Kind == m.Kind || f.Kind == kindInName(m)) && !m.Time.Before(f.Since) &&
		(f.File == "" && f.Symbol == "" || slices.ContainsFunc(m.Anchors, f.admitsAnchor))
}

// kindInName returns the kind that the user put at the start of a file's name, or "".
// A name that claude-mem gave stays when the kind changes, and so says nothing.
func kindInName(m *memory.Memory) memory.Kind {
	name := m.Path[strings.LastIndexAny(m.Path, `/\`)+1:]
	kind, _, _ := memory.CutKind(name)
	if strings.HasPrefix(name, string(kind)) && strings.HasSuffix(name, m.ID+".md") {
		return ""
	}
	return kind
}

func (f Filter) admitsAnchor(a memory.Anchor) bool {
	file := path.Clean(strings.ReplaceAll(f.File, `\`, "/"))
	return (file == "." || strings.Contains("/"+a.File+"/", "/"+file+"/")) &&
		(f.Symbol == "" || strings.HasSuffix("."+a.Symbol, "."+f.Symbol))
}

func fieldValue(m *memory.Memory, name string) any {
	for key, value := range m.Fields {
		if strings.EqualFold(key, name) {
			return value
		}
	}
	switch strings.ToLower(name) {
	case "id":
		return m.ID
	case "kind":
		return string(m.Kind)
	case "status":
		return string(m.Status)
	case "branch":
		return m.Branch
	case "origin":
		return string(m.Origin)
	case "author":
		return m.Author
	case "judged_by":
		return m.JudgedBy
	case "pinned":
		return m.Pinned
	case "reviewed":
		return m.Reviewed
	case "shared":
		return m.Shared
	}
	return nil
}

// hasValue reports whether a field's value, or an item of it, is spelled want.
func hasValue(value any, want string) bool {
	switch v := value.(type) {
	case nil:
		return want == ""
	case []any:
		return slices.ContainsFunc(v, func(item any) bool { return hasValue(item, want) })
	case time.Time:
		return want == v.Format(time.DateOnly) || want == v.Format(time.RFC3339)
	case float64:
		number, err := strconv.ParseFloat(want, 64)
		return err == nil && number == v
	case string:
		return strings.EqualFold(v, want) || want+"T00:00:00Z" == v
	}
	return strings.EqualFold(fmt.Sprint(value), want)
}
