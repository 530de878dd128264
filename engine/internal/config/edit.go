package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Template returns a config.toml in which every setting is explained and commented out.
func Template() string {
	var out strings.Builder
	out.WriteString("# Settings of claude-mem, with their defaults. `claude-mem config set KEY VALUE` changes one.\n")
	tables, bodies := []string{""}, map[string]string{}
	for _, s := range Defaults() {
		table, name := splitKey(s.Key)
		if bodies[table] == "" && table != "" {
			tables, bodies[table] = append(tables, table), "\n["+table+"]\n"
		}
		bodies[table] += "\n# " + s.Help + "\n# " + s.assignment(name) + "\n"
	}
	for _, table := range tables {
		out.WriteString(bodies[table])
	}
	return out.String()
}

// Defaults lists every setting with its default value, paths relative to the home.
func Defaults() []Setting { return defaults("").Settings() }

// Edit returns the text of config.toml with one setting changed and all else as it was.
func Edit(text, key, typed string) (string, error) {
	s, err := defaults("").Find(key)
	if err != nil {
		return "", err
	}
	if err := s.set(typed); err != nil {
		return "", fmt.Errorf("%s: %w", s.Key, err)
	}
	end := "\n"
	if strings.Contains(text, "\r\n") {
		end = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += end
	}
	lines := strings.SplitAfter(text, "\n")
	table, name := splitKey(s.Key)
	if start, count := locate(lines, s.Key); start >= 0 {
		left, _, _ := strings.Cut(lines[start], "=")
		line := s.assignment(strings.TrimRight(left, " \t")) + trailingComment(lines[start:start+count]) + end
		lines = slices.Replace(lines, start, start+count, line)
	} else if at := insertionPoint(lines, table, name); at >= 0 {
		lines = slices.Insert(lines, at, s.assignment(name)+end)
	} else {
		// A dotted key at the top is valid even where the table was begun with dotted keys.
		lines = slices.Insert(lines, 0, s.assignment(s.Key)+end)
	}
	edited := strings.Join(lines, "")
	check := defaults("")
	check.readFile(edited)
	if check.origins[s.Key] == "" {
		return "", fmt.Errorf("cannot place %s in config.toml: set it there by hand", s.Key)
	}
	return edited, nil
}

func splitKey(key string) (table, name string) {
	if table, name, found := strings.Cut(key, "."); found {
		return table, name
	}
	return "", key
}

func (s Setting) assignment(name string) string {
	// The values are of types that TOML always encodes.
	line, _ := toml.Marshal(map[string]any{"v": s.value})
	return name + strings.TrimSpace(string(line))[1:]
}

// header returns the table that a line opens.
func header(line string) (table string, found bool) {
	line, _, _ = strings.Cut(strings.TrimSpace(line), "#")
	return normal(strings.Trim(line, "[] \t")), strings.HasPrefix(line, "[")
}

// locate returns the first of the lines that assign a key, or -1, and how many they are.
func locate(lines []string, key string) (start, count int) {
	prefix := ""
	for i, line := range lines {
		if table, found := header(line); found {
			prefix = table + "."
		} else if left, _, found := strings.Cut(line, "="); found && prefix+normal(strings.Trim(left, " \t\"'")) == normal(key) {
			for n := 1; i+n <= len(lines); n++ {
				if parses(strings.Join(lines[i:i+n], "")) {
					return i, n
				}
			}
			return i, 1
		}
	}
	return -1, 0
}

func parses(text string) bool { return toml.Unmarshal([]byte(text), new(map[string]any)) == nil }

// trailingComment returns the comment after an assignment, with a space before it.
func trailingComment(lines []string) string {
	text := strings.TrimSpace(strings.Join(lines, ""))
	for i, c := range text {
		if c == '#' && parses(text[:i]) {
			return " " + text[i:]
		}
	}
	return ""
}

// insertionPoint returns the line after a key's commented default, or else the
// start of its table, or -1 if the file has no such table.
func insertionPoint(lines []string, table, name string) int {
	at, current := -1, ""
	for i, line := range lines {
		if opened, found := header(line); found {
			if current = opened; current == table {
				at = i + 1
			}
		} else if current == table && strings.HasPrefix(line, "# "+name+" =") {
			return i + 1
		}
	}
	return at
}
