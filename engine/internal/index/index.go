// Package index is the SQLite database derived from the vault's files. Deleting
// it loses nothing.
//
// Its methods return no errors: the first failure is kept, later calls do
// nothing, and Read or Write reports it. An Index is not safe for concurrent use.
package index

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"

	"claude-mem/engine/internal/disk"
)

// Index is an open database.
type Index struct {
	conn       *sqlite3.Conn
	path       string
	file       os.FileInfo
	statements map[string]*sqlite3.Stmt
	err        error

	// loaded holds the files behind the results of the current transaction.
	loaded []Row
	// hidden holds the rows whose files have changed and could not be read again yet.
	hidden map[int64]bool
	// unlinked holds the memories whose edges are to be found before the commit.
	unlinked []*Doc
	// dropped is the vector of the memory that was dropped last.
	dropped droppedVector
	// doers holds the chats whose deeds are to be compared with the to-dos by then.
	doers []*doer
}

// The reasons why a file cannot serve as the index.
var (
	ErrDamaged = errors.New("the index is damaged")
	ErrForeign = errors.New("it is another program's database")
	ErrNewer   = errors.New("it was made by a newer claude-mem: upgrade claude-mem")
)

// Open opens the index at a path. It returns ErrDamaged for one that is missing
// or outdated too; Create then makes a new one.
func Open(path string, patience time.Duration) (*Index, error) {
	info, err := os.Stat(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, ErrDamaged
	}
	if err != nil {
		return nil, err
	}
	ix, err := connect(path, patience)
	if err != nil {
		return nil, err
	}
	ix.file = info
	application, found := ix.number("PRAGMA application_id"), ix.number("PRAGMA user_version")
	switch {
	case ix.err != nil:
	case application != applicationID && ix.number("SELECT count(*) FROM sqlite_schema") > 0:
		ix.err = fmt.Errorf("%s cannot be the index: %w", path, ErrForeign)
	case found > version:
		ix.err = fmt.Errorf("%s cannot be written: %w", path, ErrNewer)
	case found < version:
		ix.err = ErrDamaged
	}
	if err := ix.Err(); err != nil {
		ix.Close()
		return nil, err
	}
	return ix, nil
}

// Create replaces whatever is at a path with an empty index. The caller holds
// the store's lock. An empty path gives an index that lives in memory.
func Create(path string, patience time.Duration) (*Index, error) {
	if path != "" {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), Remove(path)); err != nil {
			return nil, disk.Explain(err)
		}
		if err := os.WriteFile(path, nil, disk.Private); err != nil {
			return nil, disk.Explain(err)
		}
	}
	ix, err := connect(path, patience)
	if err != nil {
		return nil, err
	}
	ix.file, _ = os.Stat(path)
	ix.fail(ix.conn.Exec(fmt.Sprintf("PRAGMA journal_mode=wal; BEGIN IMMEDIATE; %s PRAGMA application_id=%d; PRAGMA user_version=%d; COMMIT",
		schema+searchSchema, applicationID, version)))
	if err := ix.Err(); err != nil {
		ix.Close()
		return nil, err
	}
	if path != "" {
		// SQLite creates the log readable by everyone. It is never deleted, so this lasts.
		for _, file := range Files(path) {
			_ = os.Chmod(file, disk.Private) // Some file systems have no permissions.
		}
	}
	return ix, nil
}

// IsOurs reports whether a file, however damaged, starts as our index does.
func IsOurs(path string) bool {
	const idOffset = 68
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	var id [4]byte
	_, err = f.ReadAt(id[:], idOffset)
	return err == nil && binary.BigEndian.Uint32(id[:]) == applicationID
}

// Files lists the files that make up the index at a path, the database last.
func Files(path string) []string { return []string{path + "-wal", path + "-shm", path} }

// Remove deletes the index at a path.
func Remove(path string) error {
	for _, file := range Files(path) {
		if err := os.Remove(file); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}

func connect(path string, patience time.Duration) (*Index, error) {
	name := ":memory:"
	if path != "" {
		name = (&url.URL{Scheme: "file", OmitHost: true, Path: filepath.ToSlash(path)}).String()
	}
	ix := &Index{path: path, statements: map[string]*sqlite3.Stmt{}}
	if ix.conn, ix.err = sqlite3.OpenFlags(name, sqlite3.OPEN_READWRITE|sqlite3.OPEN_URI); ix.err != nil {
		return nil, ix.Err()
	}
	ix.fail(ix.conn.BusyTimeout(patience))
	ix.fail(fts5.Register(ix.conn))
	if path != "" {
		// Keeping the log's files saves creating and deleting them in every process.
		_, err := ix.conn.FileControl("main", sqlite3.FCNTL_PERSIST_WAL, true)
		ix.fail(err)
	}
	return ix, nil
}

// Close releases the database.
func (ix *Index) Close() {
	for _, s := range ix.statements {
		_ = s.Close() // It repeats the statement's last error, which was reported then.
	}
	_ = ix.conn.Close() // Every transaction has ended, and the log is replayed if it was not folded in.
}

// InMemory reports whether the index has no file.
func (ix *Index) InMemory() bool { return ix.path == "" }

// Replaced reports whether the file was deleted, or swapped for another, since it was opened.
func (ix *Index) Replaced() bool {
	info, err := os.Stat(ix.path)
	return ix.path != "" && (err != nil || !os.SameFile(info, ix.file))
}

// Read runs fn on one snapshot of the index.
func (ix *Index) Read(fn func() error) error { return ix.transact("BEGIN", fn) }

// Write runs fn in a transaction, which is committed only if nothing failed.
func (ix *Index) Write(fn func() error) error {
	ix.hidden = nil
	ix.fail(ix.conn.Exec("PRAGMA synchronous=normal; PRAGMA secure_delete=on; PRAGMA journal_size_limit=0; PRAGMA temp_store=memory; PRAGMA wal_autocheckpoint=16000"))
	return ix.transact("BEGIN IMMEDIATE", func() error {
		// Writes land all over a large index, so the cache grows with it. It takes memory only as pages are touched.
		const leastPages, mostPages = 500, 8000
		ix.fail(ix.conn.Exec(fmt.Sprintf("PRAGMA cache_size=%d", min(max(ix.number("PRAGMA page_count")/3, leastPages), mostPages))))
		err := fn()
		ix.link()
		ix.sweepPassages()
		return err
	})
}

func (ix *Index) transact(begin string, fn func() error) error {
	// Deferred, so that a server which survives a panic finds the index usable.
	defer func() {
		if ix.err, ix.unlinked, ix.doers = nil, nil, nil; !ix.conn.GetAutocommit() {
			_ = ix.conn.Exec("ROLLBACK") // The error that led here is the one to report.
		}
	}()
	ix.loaded = ix.loaded[:0]
	if ix.exec(begin); ix.err != nil {
		return ix.Err()
	}
	if err := fn(); err != nil && ix.err == nil {
		return err
	}
	ix.exec("COMMIT")
	return ix.Err()
}

// Scrub empties the write-ahead log, which still holds the pages of deleted rows.
func (ix *Index) Scrub() error {
	if _, _, err := ix.conn.WALCheckpoint("main", sqlite3.CHECKPOINT_TRUNCATE); err != nil {
		return fmt.Errorf("cannot empty the index's log: %w; run `claude-mem reindex`", err)
	}
	return nil
}

// Check reads every page, and fails if one is damaged.
func (ix *Index) Check() {
	for row := range ix.rows("PRAGMA quick_check(1)") {
		if verdict := row.ColumnText(0); verdict != "ok" {
			ix.fail(fmt.Errorf("%w: %s", ErrDamaged, verdict))
		}
	}
}

// Err returns the first failure of the current transaction.
func (ix *Index) Err() error {
	if _, fromSQLite := errors.AsType[*sqlite3.Error](ix.err); !fromSQLite && !errors.As(ix.err, new(sqlite3.ExtendedErrorCode)) {
		return ix.err
	}
	switch is := func(code error) bool { return errors.Is(ix.err, code) }; {
	// Our statements are fixed, so a plain error or a broken constraint means that the tables are not as we left them.
	case is(sqlite3.CORRUPT), is(sqlite3.NOTADB), is(sqlite3.IOERR_SHORT_READ), is(sqlite3.ERROR), is(sqlite3.CONSTRAINT):
		return fmt.Errorf("%w: %w", ErrDamaged, ix.err)
	case is(sqlite3.FULL), is(sqlite3.IOERR):
		return fmt.Errorf("cannot write %s (%w): the disk may be full; free some space and run the command again", ix.path, ix.err)
	case is(sqlite3.READONLY), is(sqlite3.CANTOPEN), is(sqlite3.PERM):
		return fmt.Errorf("cannot write %s (%w): it is read-only; make it writable and run the command again", ix.path, ix.err)
	}
	return fmt.Errorf("%s: %w", ix.path, ix.err)
}

func (ix *Index) fail(err error) {
	if ix.err == nil {
		ix.err = err
	}
}
