package index

import (
	"path/filepath"

	"github.com/ncruces/go-sqlite3"

	"claude-mem/engine/internal/vault"
)

// Folder is a folder as it was when it was last read.
type Folder struct {
	vault.Folder
	Key      int64
	Modified int64
	// Sum is vault.Listing.Sum of the files that are indexed, and Count their number.
	Sum, Count int64
}

// Row is an indexed file.
type Row struct {
	Key    int64
	Folder vault.Folder
	vault.File
}

// Path is where the file is.
func (r Row) Path() string { return filepath.Join(r.Folder.Path, r.Name) }

// Stale reports whether the file has changed since it was indexed.
func (r Row) Stale() bool { return r.Folder.Stat(r.Name) != r.Stamp }

// Folders lists the folders of a project that have been read, in any work tree.
func (ix *Index) Folders(project string) (folders []Folder) {
	for row := range ix.rows("SELECT key, path, root, chats, modified, sum, count FROM folders WHERE project = ?", project) {
		folders = append(folders, Folder{
			Folder: vault.Folder{Project: project, Path: row.ColumnText(1), Root: row.ColumnText(2), Chats: row.ColumnBool(3)},
			Key:    row.ColumnInt64(0), Modified: row.ColumnInt64(4), Sum: row.ColumnInt64(5), Count: row.ColumnInt64(6),
		})
	}
	return folders
}

// FolderKey returns a folder's key, adding the folder if it is new.
func (ix *Index) FolderKey(f vault.Folder) int64 {
	if key := ix.number("SELECT key FROM folders WHERE project = ? AND path = ?", f.Project, f.Path); key != 0 {
		return key
	}
	ix.exec("INSERT INTO folders VALUES(NULL, ?, ?, ?, ?, 0, 0, 0)", f.Project, f.Path, f.Root, f.Chats)
	return ix.conn.LastInsertRowID()
}

// SetModified records the folder's time at which the index matched it.
func (ix *Index) SetModified(f vault.Folder, modified int64) {
	ix.exec("UPDATE folders SET modified = ? WHERE key = ?", modified, ix.FolderKey(f))
}

// FilesIn returns the indexed files of a folder by name.
func (ix *Index) FilesIn(f vault.Folder) map[string]Row {
	files := map[string]Row{}
	for row := range ix.rows("SELECT key, name, modified, size FROM files WHERE folder = ?", ix.FolderKey(f)) {
		r := Row{Key: row.ColumnInt64(0), Folder: f, File: scanFile(row, 1)}
		files[r.Name] = r
	}
	return files
}

// FileKey returns the key of a file, or 0 if it is not indexed.
func (ix *Index) FileKey(f vault.Folder, name string) int64 {
	return ix.number("SELECT key FROM files WHERE folder = ? AND name = ?", ix.FolderKey(f), name)
}

func scanFile(row *sqlite3.Stmt, column int) vault.File {
	return vault.File{Name: row.ColumnText(column), Stamp: vault.Stamp{Modified: row.ColumnInt64(column + 1), Size: row.ColumnInt64(column + 2)}}
}

// row returns the file with a key.
func (ix *Index) row(key int64) (r Row) {
	for row := range ix.rows(`SELECT name, files.modified, size, path, project, root, chats
		FROM files JOIN folders ON folders.key = folder WHERE files.key = ?`, key) {
		r = Row{key, vault.Folder{Path: row.ColumnText(3), Project: row.ColumnText(4), Root: row.ColumnText(5), Chats: row.ColumnBool(6)}, scanFile(row, 0)}
	}
	return r
}

// PutProblem records a file that holds nothing usable, so that it is reported
// and not read again until it changes.
func (ix *Index) PutProblem(f vault.Folder, file vault.File, problem string) {
	ix.putFile(f, file, problem)
}

func (ix *Index) putFile(f vault.Folder, file vault.File, problem string) (key int64) {
	folder := ix.FolderKey(f)
	ix.drop(folder, file.Name)
	ix.exec("INSERT INTO files VALUES(NULL, ?, ?, ?, ?, ?)", folder, file.Name, file.Modified, file.Size, problem)
	key = ix.conn.LastInsertRowID()
	ix.count(folder, file.Sum(), 1)
	return key
}

// Drop removes a file, and all that was derived from it.
func (ix *Index) Drop(f vault.Folder, name string) { ix.drop(ix.FolderKey(f), name) }

func (ix *Index) drop(folder int64, name string) {
	var key int64
	var file vault.File
	for row := range ix.rows("SELECT key, name, modified, size FROM files WHERE folder = ? AND name = ?", folder, name) {
		key, file = row.ColumnInt64(0), scanFile(row, 1)
	}
	if key == 0 {
		return
	}
	ix.dropMemory(key)
	ix.dropChat(key)
	ix.exec("DELETE FROM files WHERE key = ?", key)
	ix.count(folder, -file.Sum(), -1)
}

// count adds in Go, where a sum wraps around; SQLite would turn it into a float.
func (ix *Index) count(folder, sum, files int64) {
	sum += ix.number("SELECT sum FROM folders WHERE key = ?", folder)
	ix.exec("UPDATE folders SET sum = ?, count = count + ? WHERE key = ?", sum, files, folder)
}

// Problem is a file that holds nothing usable.
type Problem struct {
	Row
	Message string
}

// Problems lists the unusable files that a view covers.
func (ix *Index) Problems(view View) (problems []Problem) {
	for row := range ix.rows("SELECT key, problem FROM files INDEXED BY problems WHERE problem != ''") {
		if r := ix.row(row.ColumnInt64(0)); view.Sees(r.Folder.Project, r.Folder.Root) {
			problems = append(problems, Problem{r, row.ColumnText(1)})
		}
	}
	return problems
}

// Loaded returns the files behind everything that the last transaction loaded.
func (ix *Index) Loaded() []Row { return ix.loaded }

// Hide keeps rows out of all results until the next write.
func (ix *Index) Hide(rows []Row) {
	if ix.hidden == nil {
		ix.hidden = map[int64]bool{}
	}
	for _, r := range rows {
		ix.hidden[r.Key] = true
	}
}
