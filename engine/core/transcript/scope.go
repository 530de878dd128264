package transcript

import (
	"slices"
	"strings"
)

// scope is a definition whose body is what is indented below it.
type scope struct {
	name   string
	indent int
	// container is set for a class or a module, whose members count on their own.
	container bool
}

// owners names the definitions that the marked lines open or sit in. Those
// with the most marked lines come first. Indentation stands in for a parser:
// it works on fragments, and in nearly every language.
func owners(outer, lines []string, marked []bool) []string {
	var open []scope
	var names []string
	weights := map[string]int{}
	comments := 0
	for i, line := range slices.Concat(outer, lines) {
		isMarked := i >= len(outer) && marked[i-len(outer)]
		bare, indent := strings.TrimSpace(line), indentOf(line)
		if !isStatement(bare) {
			if isMarked && bare != "" && bare[0] != ')' {
				comments++ // A comment belongs to what follows it.
			}
			continue
		}
		for len(open) > 0 && open[len(open)-1].indent >= indent {
			open = open[:len(open)-1]
		}
		// What a function defines inside itself is its own business.
		if len(open) == 0 || open[len(open)-1].container {
			if name, container := definedBy(bare, indent == 0 || len(open) > 0); name != "" {
				open = append(open, scope{name, indent, container})
			}
		}
		if isMarked {
			comments++
		}
		if len(open) > 0 && comments > 0 {
			name := open[len(open)-1].name
			if weights[name] == 0 {
				names = append(names, name)
			}
			weights[name] += comments
		}
		comments = 0
	}
	slices.SortStableFunc(names, func(a, b string) int { return weights[b] - weights[a] })
	return names
}

// isStatement leaves out the lines whose indentation says nothing about scope:
// blank ones, comments, annotations, labels and the end of a long signature.
func isStatement(bare string) bool {
	if bare == "" || bare == "{" || bare == "\r" {
		return false
	}
	switch bare[0] {
	case '/', '*', '#', '@':
		return false
	case '-':
		return !strings.HasPrefix(bare, "--")
	case ')':
		return len(strings.TrimRight(bare, ");,\r")) == 0
	case '}':
		return !strings.HasPrefix(bare, "})") && !strings.HasPrefix(bare, "}:") || !strings.HasSuffix(bare, "{")
	}
	return bare != "public:" && bare != "private:" && bare != "protected:"
}

func leadingSpace(line string) int {
	i := 0
	for i < len(line) && (line[i] == ' ' || line[i] == '\t') {
		i++
	}
	return i
}

func indentOf(line string) int {
	space := line[:leadingSpace(line)]
	return len(space) + strings.Count(space, "\t")
}
