package index

import (
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/rank"
)

// A memory's term is stored as its project's shelf, the term, termEnd and the project's hash.
// With the hash last, one sweep of a shelf finds a term in all its projects. With several
// shelves, the search for a word's root passes the terms of only a share of the other projects.
const (
	shelves = "01234567"
	// termEnd is a letter to FTS5, and is in no term.
	termEnd = "·"
)

type termSpelling struct{ shelf, suffix string }

func spellingOf(project string) termSpelling {
	hash := memory.NewID(project)
	return termSpelling{string(shelves[int(hash[0])%len(shelves)]), termEnd + hash[:5]}
}

// marker is the query for all of a project's memories.
func marker(project string) string { return `"` + spellingOf(project).suffix + `"` }

// inProject turns terms that are joined by spaces into a project's terms, and adds the one that marker finds.
func inProject(project, terms string) string {
	s := spellingOf(project)
	return s.shelf + strings.ReplaceAll(terms, " ", s.suffix+" "+s.shelf) + s.suffix + " " + s.suffix
}

// matchIn returns how lookups are spelled for a few projects.
func matchIn(projects []string) func(rank.Lookup) string {
	return func(l rank.Lookup) string {
		return anyOf(projects, func(project string) string {
			s := spellingOf(project)
			if l.Prefix {
				return allOf(l.Terms, func(term string) string { return s.shelf + term }, true) + " " + marker(project)
			}
			return allOf(l.Terms, func(term string) string { return s.shelf + term + s.suffix }, false)
		})
	}
}

// matchOutside returns how lookups are spelled for all projects but some.
func matchOutside(others []string) func(rank.Lookup) string {
	unwanted := anyOf(others, marker)
	return func(l rank.Lookup) string {
		end := termEnd
		if l.Prefix {
			end = ""
		}
		return anyOf(strings.Split(shelves, ""), func(shelf string) string {
			return allOf(l.Terms, func(term string) string { return shelf + term + end }, true)
		}) + " NOT " + unwanted
	}
}

// allOf and anyOf spell the parts of an FTS5 query. A term holds no quotation
// mark, so quoting it keeps it from being read as an operator.
func allOf(terms []string, spell func(string) string, prefix bool) (query string) {
	for _, term := range terms {
		if query += ` "` + spell(term) + `"`; prefix {
			query += "*"
		}
	}
	return query
}

func anyOf(choices []string, spell func(string) string) string {
	if len(choices) == 0 {
		return `""`
	}
	alternatives := make([]string, len(choices))
	for i, choice := range choices {
		alternatives[i] = spell(choice)
	}
	return "(" + strings.Join(alternatives, " OR ") + ")"
}
