package index

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"claude-mem/engine/internal/vault"
)

// LedgerOffset is how much of the vault's ledger is mirrored.
func (ix *Index) LedgerOffset() int64 {
	return ix.number("SELECT value FROM ledger WHERE name = 'offset'")
}

// Mirror reads what the ledger has gained. A ledger that shrank was replaced, so
// it is read from the start, and every transcript with it.
func (ix *Index) Mirror(v vault.Vault) {
	offset, size := ix.LedgerOffset(), v.LedgerSize()
	if offset == size {
		return
	}
	if offset > size {
		offset = 0
		ix.exec("DELETE FROM ledger")
		ix.exec("DELETE FROM cursors")
	}
	offset, err := v.Replay(offset, ix.apply)
	ix.fail(err)
	ix.exec("INSERT OR REPLACE INTO ledger VALUES('offset', ?)", offset)
}

func (ix *Index) apply(entry vault.Entry) {
	const put = "INSERT OR REPLACE INTO ledger VALUES(?, ?)"
	if c := entry.Chat; c != nil {
		before := ix.ChatRecord(c.ID)
		for id := range before.Wrote {
			if _, kept := c.Wrote[id]; !kept {
				ix.exec("DELETE FROM ledger WHERE name = ?", "wrote "+id)
			}
		}
		for id := range c.Wrote {
			if _, known := before.Wrote[id]; !known {
				ix.exec(put, "wrote "+id, 1)
			}
		}
		ix.exec(put, "chat "+c.ID, ix.encode(c))
	}
	if m := entry.Memory; m != nil {
		ix.exec(put, "memory "+m.ID, ix.encode(m))
	}
}

// ChatRecord returns what the ledger says of a chat. Its Project is "" if nothing.
func (ix *Index) ChatRecord(id string) vault.ChatRecord {
	record := vault.ChatRecord{ID: id}
	ix.decode(&record, "SELECT value FROM ledger WHERE name = ?", "chat "+id)
	return record
}

// MemoryRecord returns what the ledger says of a memory.
func (ix *Index) MemoryRecord(id string) vault.MemoryRecord {
	record := vault.MemoryRecord{ID: id}
	ix.decode(&record, "SELECT value FROM ledger WHERE name = ?", "memory "+id)
	return record
}

// Forgotten returns the records of all forgotten memories.
func (ix *Index) Forgotten() (records []vault.MemoryRecord) {
	for row := range ix.rows("SELECT value FROM ledger WHERE name > 'memory ' AND name < 'memory!'") {
		var record vault.MemoryRecord
		if ix.unmarshal(row.ColumnRawBlob(0), &record); record.Forgotten {
			records = append(records, record)
		}
	}
	return records
}

// Written reports whether digest has written a memory, whatever became of its file.
func (ix *Index) Written(id string) bool {
	return ix.number("SELECT 1 FROM ledger WHERE name = ?", "wrote "+id) == 1
}

// AnyWritten reports whether digest has written any memory.
func (ix *Index) AnyWritten() bool {
	return ix.number("SELECT 1 FROM ledger WHERE name > 'wrote ' AND name < 'wrote!' LIMIT 1") == 1
}

func (ix *Index) encode(value any) []byte {
	data, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	ix.fail(err)
	return data
}

// decode reads the JSON that a query returns, if it returns a row.
func (ix *Index) decode(value any, sql string, args ...any) {
	for row := range ix.rows(sql, args...) {
		ix.unmarshal(row.ColumnRawBlob(0), value)
	}
}

func (ix *Index) unmarshal(data []byte, value any) {
	if err := json.Unmarshal(data, value); err != nil {
		ix.fail(fmt.Errorf("%w: %w", ErrDamaged, err))
	}
}
