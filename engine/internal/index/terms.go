package index

import (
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

// termPrefix starts every term of a project, so that a search never reads another's postings.
func termPrefix(project string) string { return memory.NewID(project)[:5] }

// inProject turns terms that are joined by spaces into a project's terms.
func inProject(project, terms string) string {
	prefix := termPrefix(project)
	return prefix + strings.ReplaceAll(terms, " ", " "+prefix)
}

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
	// speller returns how a project's terms, and prefixes of them, are spelled in the table.
	speller func(project string) func(term string, prefix bool) string
}

// Holders implements rank.Postings.
func (p postings) Holders(lookups []rank.Lookup, limit int) ([][]int64, error) {
	sql := "SELECT rowid FROM " + p.table + "(?) ORDER BY rowid DESC"
	answers := make([][]int64, len(lookups))
	var spellers []func(string, bool) string
	for _, scope := range p.view {
		if p.ix.number("SELECT 1 FROM folders WHERE project = ? AND count > 0", scope.Project) == 1 {
			spellers = append(spellers, p.speller(scope.Project))
		}
	}
	for i, l := range lookups {
		if len(spellers) == 0 {
			break
		}
		for row := range p.ix.rows(sql, matching(l, spellers)) {
			if answers[i] = append(answers[i], row.ColumnInt64(0)); len(answers[i]) == limit {
				break
			}
		}
	}
	return answers, p.ix.Err()
}

// matching spells a lookup as an FTS5 query, with an alternative for each project.
func matching(l rank.Lookup, spellers []func(string, bool) string) string {
	alternatives := make([]string, len(spellers))
	for i, spell := range spellers {
		// A term holds no quotation mark, so quoting it keeps it from being read as an operator.
		for _, term := range l.Terms {
			alternatives[i] += ` "` + spell(term, l.Prefix) + `"`
		}
		if l.Prefix {
			alternatives[i] += "*"
		}
	}
	return strings.Join(alternatives, " OR")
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
	return memorySource{postings{ix, view, "memory_terms", func(project string) func(string, bool) string {
		prefix := termPrefix(project)
		return func(term string, _ bool) string { return prefix + term }
	}}, linking}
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
