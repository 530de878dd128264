package memory

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/araddon/dateparse"
	"go.yaml.in/yaml/v4"
)

// readField reads one key of the front matter, in any letter case.
func (f *file) readField(key, node *yaml.Node) (err error) {
	m, value := f.memory, strings.TrimSpace(node.Value)
	name := strings.ToLower(key.Value)
	if node.ShortTag() == "!!null" && isOurs(name) {
		return nil
	}
	switch name {
	case "format":
		if f.format, err = strconv.Atoi(value); err != nil {
			return fmt.Errorf("format is %q: it must be a whole number, such as %d", value, Format)
		}
	case "id":
		if m.ID = strings.ToLower(value); !IsID(m.ID) {
			return fmt.Errorf("id is %q: use up to 64 letters, digits and hyphens, or remove the line", value)
		}
	case "kind":
		m.Kind, err = ParseKind(value)
	case "status":
		m.Status, err = ParseStatus(value)
	case "date":
		m.Time, err = ParseDate(value)
	case "branch":
		m.Branch = node.Value
	case "origin":
		m.Origin = Origin(strings.ToLower(value))
	case "author":
		m.Author = node.Value
	case "confidence":
		if m.Confidence, err = strconv.ParseFloat(value, 64); err != nil || !(m.Confidence >= 0 && m.Confidence <= 1) {
			return fmt.Errorf("confidence is %q: it must be a number from 0 to 1", value)
		}
	case "judged_by":
		m.JudgedBy = node.Value
	case "pinned":
		m.Pinned, err = ParseBool(value)
	case "reviewed":
		m.Reviewed, err = ParseBool(value)
	case "replaces":
		m.Replaces = readIDs(node)
	case "disputes":
		m.Disputes = readIDs(node)
	case "shared":
		m.Shared, err = ParseBool(value)
	case "anchors":
		for _, a := range items(node) {
			m.Anchors = append(m.Anchors, readAnchor(a))
		}
	case "sources":
		return m.readSources(node)
	case "seal":
		others := slices.Delete(slices.Clone(f.front), key.Line-1, key.Line)
		m.Edited = value != seal(strings.Join(others, ""), f.body)
	default:
		if m.Fields == nil {
			m.Fields = map[string]any{}
		}
		m.Fields[key.Value] = plain(node)
	}
	return err
}

func isOurs(key string) bool {
	return key == "seal" || slices.ContainsFunc(entries(&Memory{}), func(e entry) bool { return e.key == key })
}

// IsID reports whether s can be a memory's id, and so part of a file's name.
func IsID(s string) bool {
	return s != "" && len(s) <= 64 && strings.Trim(s, "0123456789abcdefghijklmnopqrstuvwxyz-_") == ""
}

// items takes a single value as a list of one.
func items(node *yaml.Node) []*yaml.Node {
	if node.Kind == yaml.SequenceNode {
		return node.Content
	}
	return []*yaml.Node{node}
}

func readIDs(node *yaml.Node) (ids []string) {
	for _, id := range items(node) {
		ids = append(ids, strings.ToLower(id.Value))
	}
	return ids
}

func child(node *yaml.Node, key string) string {
	for i := 0; i+1 < len(node.Content); i += 2 {
		if strings.EqualFold(node.Content[i].Value, key) {
			return node.Content[i+1].Value
		}
	}
	return ""
}

// readAnchor also takes the short form "file" or "file:symbol".
func readAnchor(node *yaml.Node) Anchor {
	a := Anchor{File: child(node, "file"), Symbol: child(node, "symbol"), Fingerprint: child(node, "fingerprint")}
	if node.Kind == yaml.ScalarNode {
		a.File, a.Symbol, _ = strings.Cut(node.Value, ":")
	}
	a.File = strings.TrimPrefix(strings.ReplaceAll(a.File, `\`, "/"), "./")
	return a
}

func (m *Memory) readSources(node *yaml.Node) (err error) {
	for _, s := range items(node) {
		source := Source{Chat: s.Value + child(s, "chat"), Message: child(s, "message"), Role: child(s, "role")}
		if spelled := child(s, "time"); spelled != "" {
			if source.Time, err = ParseDate(spelled); err != nil {
				return err
			}
		}
		m.Sources = append(m.Sources, source)
	}
	return nil
}

// plain turns a node into values that JSON can hold. Aliases stay names, since
// expanding them lets a small file take any amount of memory.
func plain(node *yaml.Node) any {
	switch node.ShortTag() {
	case "!!null":
		return nil
	case "!!bool":
		return strings.EqualFold(node.Value, "true")
	case "!!int", "!!float":
		// A number that would print differently, such as version 1.10, stays as typed.
		if n, err := strconv.ParseFloat(node.Value, 64); err == nil && !math.IsInf(n, 0) && fmt.Sprint(n) == node.Value {
			return n
		}
	}
	if node.Kind == yaml.SequenceNode {
		list := []any{}
		for _, element := range node.Content {
			list = append(list, plain(element))
		}
		return list
	}
	if node.Kind == yaml.MappingNode {
		pairs := map[string]any{}
		for i := 0; i+1 < len(node.Content); i += 2 {
			pairs[node.Content[i].Value] = plain(node.Content[i+1])
		}
		return pairs
	}
	return node.Value
}

// ParseBool reads true, false, yes, no, on, off, 1 and 0 in any letter case.
func ParseBool(s string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(s)) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither true nor false", s)
}

// ParseDate reads a date in any common spelling, as UTC unless it names a zone.
// It refuses one such as 01/02/2026, which reads two ways.
func ParseDate(s string) (time.Time, error) {
	if t, err := time.Parse(time.RFC3339, s); err == nil {
		return t.UTC(), nil
	}
	s = strings.NewReplacer("年", "-", "月", "-", "日", "").Replace(s)
	if len(s) > 4 && s[4] != '.' {
		// With dots, the library reads only the order that starts with the year or the month.
		if t, err := time.Parse("2.1.2006", s); err == nil && t.Day() > 12 {
			return t, nil
		}
	}
	monthFirst, err := dateparse.ParseIn(s, time.UTC)
	dayFirst, swapErr := dateparse.ParseIn(s, time.UTC, dateparse.PreferMonthFirst(false))
	_, strictErr := dateparse.ParseStrict(s)
	ambiguous := errors.Is(strictErr, dateparse.ErrAmbiguousMMDD) && monthFirst.Day() <= 12 && monthFirst.Day() != int(monthFirst.Month())
	switch {
	case err == nil && ambiguous:
		return time.Time{}, fmt.Errorf("the date %q can be read as day-month or as month-day: write it as YYYY-MM-DD", s)
	case err == nil && monthFirst.Year() > 0:
		return monthFirst.UTC(), nil
	case swapErr == nil && dayFirst.Year() > 0:
		return dayFirst.UTC(), nil
	}
	return time.Time{}, fmt.Errorf("%q is not a date: write it as YYYY-MM-DD", s)
}
