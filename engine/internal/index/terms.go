package index

import (
	"slices"
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/rank"
	"claude-mem/engine/core/reconcile"
	"claude-mem/engine/internal/vault"
)

// The two FTS5 tables only say which rows hold a term: the ranker scores. They
// keep no text, so a row is deleted by giving its terms again, and secure-delete
// then takes them out of the pages instead of writing a tombstone.
//
// talks gives a chat a key that outlasts its file's, so that a chat that grew
// keeps its passages. Its file is 0 between the dropping of one version and the next.
const searchSchema = `
CREATE VIRTUAL TABLE memory_terms USING fts5(terms, tokenize=ascii, content='', columnsize=0, detail=none);
CREATE VIRTUAL TABLE passage_terms USING fts5(terms, tokenize=ascii, content='', columnsize=0, detail=none);
INSERT INTO memory_terms(memory_terms, rank) VALUES('secure-delete', 1);
INSERT INTO passage_terms(passage_terms, rank) VALUES('secure-delete', 1);
INSERT INTO memory_terms(memory_terms, rank) VALUES('pgsz', 1000);
INSERT INTO passage_terms(passage_terms, rank) VALUES('pgsz', 1000);
CREATE TABLE talks(key INTEGER PRIMARY KEY, project, id, file, passages, UNIQUE(project, id));
CREATE INDEX talk_files ON talks(file);
CREATE TABLE passages(key INTEGER PRIMARY KEY, terms);
` + vectorSchema

type memoryTerms string

func prepareTerms(m *memory.Memory) memoryTerms {
	return memoryTerms(strings.Join(rank.IndexTerms(m), " "))
}

func (ix *Index) putMemoryTerms(key int64, f vault.Folder, d *Doc) {
	ix.exec("INSERT INTO memory_terms(rowid, terms) VALUES(?, ?)", key, inProject(f.Project, string(d.terms)))
	ix.restoreVector(key, d.Memory)
}

// dropMemoryTerms must run while the memory is still stored.
func (ix *Index) dropMemoryTerms(key int64) {
	if s := ix.Stored(key); s.Memory != nil {
		ix.exec("INSERT INTO memory_terms(memory_terms, rowid, terms) VALUES('delete', ?, ?)",
			key, inProject(s.Folder.Project, string(prepareTerms(s.Memory))))
		ix.dropVector(key, s.Folder.Project)
	}
}

// postings answers the ranker's lookups from one of the two tables.
type postings struct {
	ix    *Index
	view  View
	table string
	// match spells a lookup as an FTS5 query.
	match func(rank.Lookup) string
}

// Holders implements rank.Postings.
func (p postings) Holders(lookups []rank.Lookup, limit int) ([][]int64, error) {
	sql := "SELECT rowid FROM " + p.table + "(?) ORDER BY rowid DESC"
	answers := make([][]int64, len(lookups))
	for i, l := range lookups {
		for row := range p.ix.rows(sql, p.match(l)) {
			if answers[i] = append(answers[i], row.ColumnInt64(0)); len(answers[i]) == limit {
				break
			}
		}
	}
	return answers, p.ix.Err()
}

// filled returns the projects of a view that have files.
func (ix *Index) filled(view View) (projects []string) {
	for _, scope := range view {
		if ix.number("SELECT 1 FROM folders WHERE project = ? AND count > 0", scope.Project) == 1 {
			projects = append(projects, scope.Project)
		}
	}
	return projects
}

// sum adds up what a query gives for each project of the view.
func (p postings) sum(sql string) (total int, err error) {
	for _, scope := range p.view {
		total += int(p.ix.number(sql, scope.Project))
	}
	return total, p.ix.Err()
}

type memorySource struct {
	postings
	linking reconcile.Options
}

// Source returns a view's memories for the ranker. It serves within the current transaction.
func (ix *Index) Source(view View, linking reconcile.Options) rank.Source {
	projects := ix.filled(view)
	match := matchIn(projects)
	if len(projects) > len(shelves) {
		var others []string
		for row := range ix.rows("SELECT DISTINCT project FROM folders WHERE count > 0") {
			if project := row.ColumnText(0); !slices.Contains(projects, project) {
				others = append(others, project)
			}
		}
		match = matchOutside(others)
	}
	return memorySource{postings{ix, view, "memory_terms", match}, linking}
}

// Size implements rank.Postings.
func (s memorySource) Size() (int, error) {
	return s.sum("SELECT sum(count) FROM folders WHERE project = ? AND NOT chats")
}

// Memories implements rank.Source.
func (s memorySource) Memories(keys []int64) ([]*memory.Memory, error) {
	loaded := s.ix.LoadByKey(s.view, keys, s.linking)
	byID, asked := make(map[string]*memory.Memory, len(loaded)), make([]*memory.Memory, len(keys))
	for _, m := range loaded {
		byID[m.ID] = m
	}
	for i, key := range keys {
		asked[i] = loaded[key]
	}
	return rank.WithSuccessors(asked, byID), s.ix.Err()
}
