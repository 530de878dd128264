package index

import "github.com/ncruces/go-sqlite3"

const (
	applicationID = 0x636d656d // "cmem"
	// version goes up with any change to the schema or to what is derived into it.
	// An index of an older version is built again from the files.
	version = 5
)

// Every process parses the schema when it opens the index, so it is kept small.
//
// A key is that of a row in files, and is also the key of the memory or chat in
// that file. tags finds memories by a hash of project and label: an id, a file's
// name, a symbol, or a key that reconcile compares by. edges holds each relation
// twice, once from either end. copies orders the memories of one wording in time.
// deeds holds, as hashes, what each chat says was done. ledger mirrors the vault's ledger.
const schema = `
CREATE TABLE folders(key INTEGER PRIMARY KEY, project, path, root, chats, modified, sum, count, UNIQUE(project, path));
CREATE TABLE files(key INTEGER PRIMARY KEY AUTOINCREMENT, folder, name, modified, size, problem, UNIQUE(folder, name));
CREATE INDEX problems ON files(folder) WHERE problem != '';
CREATE TABLE memories(key INTEGER PRIMARY KEY, project, root, status, kind, time, tags, body);
CREATE INDEX shelves ON memories(project, status, kind, time, root);
CREATE TABLE tags(tag, time, memory, PRIMARY KEY(tag, time, memory)) WITHOUT ROWID;
CREATE TABLE edges(memory, other, older, relation, similarity, PRIMARY KEY(memory, other, relation)) WITHOUT ROWID;
CREATE TABLE copies(wording, place, memory, PRIMARY KEY(wording, place, memory)) WITHOUT ROWID;
CREATE TABLE chats(key INTEGER PRIMARY KEY, project, id, start, end, messages);
CREATE TABLE deeds(chat INTEGER PRIMARY KEY, project, start, end, body);
CREATE TABLE ledger(name PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS cursors(path PRIMARY KEY, size, modified, dir, project, unsaved, resume);
`

// Clear makes every table anew, inside the current transaction, but keeps the
// cursors: they say nothing about the vault's files, and spare the next digest its work.
func (ix *Index) Clear() {
	var tables []string
	for row := range ix.rows(`SELECT name FROM pragma_table_list
		WHERE schema = 'main' AND type IN ('table', 'virtual') AND name != 'cursors' AND name NOT LIKE 'sqlite%'`) {
		tables = append(tables, row.ColumnText(0))
	}
	for _, table := range tables {
		ix.fail(ix.conn.Exec("DROP TABLE " + sqlite3.QuoteIdentifier(table)))
	}
	ix.fail(ix.conn.Exec(schema + searchSchema))
}
