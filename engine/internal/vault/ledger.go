package vault

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"claude-mem/engine/internal/disk"
)

// Entry is one line of the ledger, the append-only record of what was written
// and forgotten. It holds no text of a memory. A later entry for the same chat or
// memory replaces an earlier one.
type Entry struct {
	Chat   *ChatRecord   `json:"digested,omitempty"`
	Memory *MemoryRecord `json:"memory,omitempty"`
}

// ChatRecord says what digest made of a chat.
type ChatRecord struct {
	ID      string `json:"chat"`
	Project string `json:"project"`
	// Sum identifies the chat's content when it was last extracted.
	Sum      string    `json:"sum,omitempty"`
	Start    time.Time `json:"start,omitzero"`
	End      time.Time `json:"end,omitzero"`
	Messages int       `json:"messages,omitzero"`
	// Wrote maps the id of each memory written to a sketch of its words.
	Wrote     map[string]string `json:"wrote,omitempty"`
	Forgotten bool              `json:"forgotten,omitzero"`
}

// MemoryRecord holds what the user decided about a memory and its file cannot say.
type MemoryRecord struct {
	ID        string `json:"id"`
	Project   string `json:"project"`
	Forgotten bool   `json:"forgotten,omitzero"`
	// Sketch recognises a forgotten statement when it is repeated.
	Sketch string `json:"sketch,omitempty"`
	// Shared is set if the memory was the team's when it was forgotten, so that sync erases it there too.
	Shared bool `json:"shared,omitzero"`
	// Pinned is the user's own pin on a memory in a repository.
	Pinned bool `json:"pinned,omitzero"`
}

// Ledger is the path of the ledger.
func (v Vault) Ledger() string { return v.State("ledger.jsonl") }

// Record appends entries durably. The caller holds the lock.
func (v Vault) Record(entries []Entry) error {
	// The leading line end closes a line that a crash cut short.
	data := []byte("\n")
	for _, entry := range entries {
		line, err := json.Marshal(entry, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return err
		}
		data = append(append(data, line...), '\n')
	}
	f, err := os.OpenFile(v.Ledger(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, disk.Private)
	if err != nil {
		return disk.Explain(err)
	}
	if info, err := f.Stat(); err == nil && info.Size() == 0 {
		defer disk.SyncFolders(filepath.Dir(v.Ledger()))
	}
	_, err = f.Write(data)
	return disk.Explain(errors.Join(err, f.Sync(), f.Close()))
}

// LedgerSize is the offset at which the next entry will start.
func (v Vault) LedgerSize() int64 {
	info, err := os.Stat(v.Ledger())
	if err != nil {
		return 0
	}
	return info.Size()
}

// Replay passes on the entries from an offset, and returns where they end.
func (v Vault) Replay(offset int64, apply func(Entry)) (int64, error) {
	f, err := os.Open(v.Ledger())
	if errors.Is(err, os.ErrNotExist) {
		return 0, nil
	}
	if err != nil {
		return offset, err
	}
	defer func() { _ = f.Close() }()
	lines := bufio.NewReader(io.NewSectionReader(f, offset, 1<<62))
	for {
		line, err := lines.ReadBytes('\n')
		offset += int64(len(line))
		// A line that does not parse was never acknowledged.
		if entry := (Entry{}); json.Unmarshal(line, &entry) == nil {
			apply(entry)
		}
		if errors.Is(err, io.EOF) {
			return offset, nil
		}
		if err != nil {
			return offset, err
		}
	}
}
