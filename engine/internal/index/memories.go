package index

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/reconcile"
	"claude-mem/engine/internal/vault"
)

// Doc is a memory made ready for the index. Preparing it needs no database, so
// digest does it on all cores.
type Doc struct {
	Memory    *memory.Memory
	statement *reconcile.Statement
	terms     memoryTerms
	key       int64
}

// Prepare makes a memory ready for PutMemory.
func Prepare(m *memory.Memory) *Doc {
	return &Doc{Memory: m, statement: reconcile.Prepare(m), terms: prepareTerms(m)}
}

// Label is something that memories can be looked up by.
type Label string

// Pinned labels the pinned memories.
const Pinned Label = "pinned"

// Shared labels the memories that the team has, or is to get.
const Shared Label = "shared"

// ByID labels the memory with an id.
func ByID(id string) Label { return Label("id " + id) }

// ByChat labels the memories that were stated in a chat.
func ByChat(chat string) Label { return Label("chat " + chat) }

// ByFile labels the memories anchored to any file of the same base name.
func ByFile(file string) Label { return Label("file " + strings.ToLower(path.Base(file))) }

// BySymbol labels the memories anchored to a symbol, however it is qualified.
func BySymbol(symbol string) Label {
	symbol = strings.TrimSuffix(symbol, "()")
	return Label("symbol " + symbol[strings.LastIndexAny(symbol, ".:#")+1:])
}

// ByWording labels the typed memories with exactly this statement.
func ByWording(text string) Label { return Label("text " + text) }

func replacing(id string) Label { return Label("replaces " + id) }
func byKey(key string) Label    { return Label("key " + key) }

func (d *Doc) labels() []Label {
	m := d.Memory
	labels := []Label{ByID(m.ID)}
	if m.Origin != memory.FromDigest {
		labels = append(labels, ByWording(m.Text))
	}
	if m.Pinned {
		labels = append(labels, Pinned)
	}
	if m.Shared {
		labels = append(labels, Shared)
	}
	for _, s := range m.Sources {
		labels = append(labels, ByChat(s.Chat))
	}
	for _, a := range m.Anchors {
		if a.File != "" {
			labels = append(labels, ByFile(a.File))
		}
		if a.Symbol != "" {
			labels = append(labels, BySymbol(a.Symbol))
		}
	}
	for _, id := range m.Related() {
		labels = append(labels, replacing(id))
	}
	for _, key := range d.statement.Keys() {
		labels = append(labels, byKey(key))
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// tag hashes a label, so that the table is small and holds no word of a memory.
// An id is the same in every project.
func tag(project string, label Label) int64 {
	if strings.HasPrefix(string(label), "id ") {
		project = ""
	}
	h := fnv.New64a()
	_, _ = h.Write([]byte(project + "\x00" + string(label)))
	return int64(h.Sum64())
}

// PutMemory indexes a memory file, in place of any earlier version of it.
func (ix *Index) PutMemory(f vault.Folder, file vault.File, d *Doc) {
	m := d.Memory
	d.key = ix.putFile(f, file, "")
	stored := *m
	stored.Path = ""
	body, err := json.Marshal(&stored, jsontext.AllowInvalidUTF8(true))
	ix.fail(err)
	var tags []byte
	for _, label := range d.labels() {
		t := tag(f.Project, label)
		tags = binary.LittleEndian.AppendUint64(tags, uint64(t))
		ix.exec("INSERT OR IGNORE INTO tags VALUES(?, ?, ?)", t, m.Time.Unix(), d.key)
	}
	ix.exec("INSERT INTO memories VALUES(?, ?, ?, ?, ?, ?, ?, ?)", d.key, f.Project, f.Root, string(m.Status), string(m.Kind), m.Time.Unix(), tags, body)
	ix.putMemoryTerms(d.key, f, d)
	if ix.unlinked = append(ix.unlinked, d); len(ix.unlinked) >= linkBatch {
		ix.link()
	}
}

func (ix *Index) dropMemory(key int64) {
	var tags []byte
	var time int64
	for row := range ix.rows("SELECT tags, time FROM memories WHERE key = ?", key) {
		tags, time = row.ColumnBlob(0, nil), row.ColumnInt64(1)
	}
	if tags == nil {
		return
	}
	ix.dropMemoryTerms(key)
	for ; len(tags) >= 8; tags = tags[8:] {
		ix.exec("DELETE FROM tags WHERE tag = ? AND time = ? AND memory = ?", int64(binary.LittleEndian.Uint64(tags)), time, key)
	}
	ix.unlink(key)
	ix.exec("DELETE FROM memories WHERE key = ?", key)
	ix.unlinked = slices.DeleteFunc(ix.unlinked, func(d *Doc) bool { return d.key == key })
}

// Stored is a memory as its file has it, before the links are worked out.
type Stored struct {
	Row
	Memory *memory.Memory
}

// Stored returns the memory with a key. Its Memory is nil if there is none.
func (ix *Index) Stored(key int64) (s Stored) {
	for row := range ix.rows(`SELECT name, files.modified, size, path, folders.project, folders.root, body
		FROM memories JOIN files USING(key) JOIN folders ON folders.key = folder WHERE memories.key = ?`, key) {
		s.Row = Row{key, vault.Folder{Path: row.ColumnText(3), Project: row.ColumnText(4), Root: row.ColumnText(5)}, scanFile(row, 0)}
		s.Memory = &memory.Memory{}
		if err := json.Unmarshal(row.ColumnRawBlob(6), s.Memory); err != nil {
			ix.fail(fmt.Errorf("%w: %w", ErrDamaged, err))
		}
		s.Memory.Path = s.Path()
	}
	return s
}

// Find returns the keys of a view's memories that have a label, newest first,
// and at most limit of them for each project. A limit of -1 is none.
func (ix *Index) Find(view View, label Label, limit int) (keys []int64) {
	for _, scope := range view {
		keys = append(keys, ix.tagged(tag(scope.Project, label), limit)...)
	}
	return keys
}

// WithID returns every indexed file that holds the memory with an id: the private
// one, and the shared one of each work tree.
func (ix *Index) WithID(id string) (copies []Stored) {
	for _, key := range ix.tagged(tag("", ByID(id)), -1) {
		if s := ix.Stored(key); s.Memory != nil && s.Memory.ID == id {
			copies = append(copies, s)
		}
	}
	return copies
}

func (ix *Index) tagged(tag int64, limit int) []int64 {
	return ix.numbers("SELECT memory FROM tags WHERE tag = ? ORDER BY time DESC LIMIT ?", tag, limit)
}

// Newest returns the keys of a view's memories of one kind, by the status in
// their files, newest first and at most limit for each project. A limit of -1 is none.
func (ix *Index) Newest(view View, status memory.Status, kind memory.Kind, limit int) (keys []int64) {
	for _, scope := range view {
		keys = append(keys, ix.numbers(`SELECT key FROM memories WHERE project = ? AND status = ? AND kind = ? AND root IN ('', ?)
			ORDER BY time DESC LIMIT ?`, scope.Project, string(status), string(kind), scope.Root, limit)...)
	}
	return keys
}

// All returns the keys of a view's memories of one kind, or of all for "", newest first.
func (ix *Index) All(view View, kind memory.Kind) []int64 {
	var dated [][2]int64
	for _, scope := range view {
		for row := range ix.rows("SELECT time, key FROM memories WHERE project = ?1 AND root IN ('', ?2) AND ?3 IN ('', kind)", scope.Project, scope.Root, string(kind)) {
			dated = append(dated, [2]int64{row.ColumnInt64(0), row.ColumnInt64(1)})
		}
	}
	slices.SortFunc(dated, func(a, b [2]int64) int { return slices.Compare(b[:], a[:]) })
	keys := make([]int64, len(dated))
	for i, pair := range dated {
		keys[i] = pair[1]
	}
	return keys
}

// Named returns the keys of the files whose names hold some text, as they hold their memories' ids.
func (ix *Index) Named(text string) []int64 {
	return ix.numbers("SELECT key FROM files WHERE instr(name, ?) LIMIT 1000", text)
}
