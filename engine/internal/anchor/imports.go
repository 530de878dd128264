package anchor

import (
	"path"
	"slices"
	"strings"

	"claude-mem/engine/internal/symbols"
)

// importOf returns the statements that may import a file, or "" if there are none.
func (u use) importOf(file string) string {
	module := stem(file)
	if slices.Contains([]string{"index", "__init__", "mod"}, module) {
		module = path.Base(path.Dir(file))
	}
	var found []string
	for _, statement := range u.source.importStatements() {
		if symbols.Family(file) == "go" {
			if strings.HasSuffix(statement, "/"+path.Dir(file)+`"`) {
				found = append(found, statement)
			}
		} else if symbols.HasWord(statement, module) {
			found = append(found, statement)
		}
	}
	return strings.Join(found, "\n")
}

// isImported reports whether a name stands in an import statement.
func (u use) isImported(name string) bool {
	return slices.ContainsFunc(u.source.importStatements(), func(statement string) bool { return symbols.HasWord(statement, name) })
}

// importStatements returns each import on one line. Each line of a Go import group counts as one.
func (s *source) importStatements() []string {
	if s.imports != nil {
		return s.imports
	}
	s.imports = []string{}
	separator, open := " ", false
	if symbols.Family(s.file) == "go" {
		separator = "\n"
	}
	var statement strings.Builder
	for _, line := range s.lines {
		line = strings.TrimSpace(line)
		keyword, _, _ := strings.Cut(line, " ")
		if !open && !strings.Contains(line, "require(") && !slices.Contains([]string{"import", "from", "use", "using",
			"#include", "require", "require_relative", "alias", "source"}, keyword) {
			continue
		}
		statement.WriteString(line + separator)
		if open = strings.HasSuffix(line, "(") || strings.HasSuffix(line, "{") || open && !strings.ContainsAny(line, ")}"); !open {
			s.imports = slices.AppendSeq(s.imports, strings.SplitSeq(statement.String(), "\n"))
			statement.Reset()
		}
	}
	return s.imports
}
