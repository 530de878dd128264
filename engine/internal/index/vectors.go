package index

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/rank"
	"claude-mem/engine/core/reconcile"
)

// vectors holds a memory's embedding, and finds it again by a hash of its text.
// signs holds, for each block of keys, the first signBits signs of each vector
// after its key: a search compares those, and reads only the likeliest vectors.
// embedded says up to which key a project has been embedded, and by which model.
const vectorSchema = `
CREATE TABLE vectors(memory INTEGER PRIMARY KEY, content, vector);
CREATE INDEX contents ON vectors(content);
CREATE TABLE signs(project, block, entries, UNIQUE(project, block));
CREATE TABLE embedded(project PRIMARY KEY, model, through) WITHOUT ROWID;
`

const (
	signBits  = 512
	entrySize = 8 + signBits/8
	blockKeys = 1024
	// rescored vectors are read for a search, and the nearest of them returned.
	rescored = 256
	nearest  = 20
	// baselineSample vectors show how alike a model finds texts that have nothing in common.
	baselineSample = 32
)

// Vector is an embedding of length 1.
type Vector = []float32

// EmbeddingText is the text of a memory that is embedded.
func EmbeddingText(m *memory.Memory) string {
	return strings.Join(strings.Fields(m.Text+" "+m.Reason+" "+m.Action+" "+m.Context), " ")
}

func contentOf(m *memory.Memory) int64 { return tag("", Label("text "+EmbeddingText(m))) }

// UseModel drops the vectors that another model made.
func (ix *Index) UseModel(model string) {
	if ix.number("SELECT 1 FROM embedded WHERE model != ?", model) == 1 {
		for _, table := range []string{"vectors", "signs", "embedded"} {
			ix.exec("DELETE FROM " + table)
		}
	}
}

// Unembedded is a memory that the search by meaning does not cover yet.
type Unembedded struct {
	Stored
	// Vector is set if the same text has been embedded before.
	Vector Vector
}

// Unembedded returns the first of a project's memories that are not covered, at most limit.
func (ix *Index) Unembedded(project, model string, limit int) (pending []Unembedded) {
	through := ix.number("SELECT through FROM embedded WHERE project = ? AND model = ?", project, model)
	cached := ix.number("SELECT 1 FROM embedded WHERE model = ?", model) == 1
	// A project with no memories never gets a mark, and would walk through all others each time.
	if ix.number("SELECT 1 FROM memories WHERE project = ?", project) == 0 {
		return nil
	}
	for _, key := range ix.numbers("SELECT key FROM memories WHERE key > ? AND +project = ? LIMIT ?", through, project, limit) {
		u := Unembedded{Stored: ix.Stored(key)}
		if u.Memory == nil {
			continue
		}
		if cached {
			u.Vector = ix.vector(ix.number("SELECT memory FROM vectors WHERE content = ?", contentOf(u.Memory)))
		}
		pending = append(pending, u)
	}
	return pending
}

// PutVectors stores the vectors of what Unembedded returned.
func (ix *Index) PutVectors(project, model string, memories []Unembedded) {
	ix.UseModel(model)
	through := ix.number("SELECT through FROM embedded WHERE project = ?", project)
	added := map[int64][]byte{}
	for _, u := range memories {
		// Another process may have embedded or removed the memory while the endpoint was asked.
		if u.Key <= through || ix.number("SELECT 1 FROM memories WHERE key = ?", u.Key) == 0 {
			continue
		}
		ix.putVector(u.Key, contentOf(u.Memory), u.Vector)
		entries := binary.LittleEndian.AppendUint64(added[u.Key/blockKeys], uint64(u.Key))
		added[u.Key/blockKeys] = append(entries, signsOf(u.Vector)...)
		ix.confirmRestatements(u.Key, u.Vector)
		through = u.Key
	}
	for block, entries := range added {
		ix.putSigns(project, block, append(ix.signs(project, block), entries...))
	}
	ix.exec("INSERT OR REPLACE INTO embedded VALUES(?, ?, ?)", project, model, through)
}

func (ix *Index) putVector(key, content int64, v Vector) {
	blob, err := binary.Append(nil, binary.LittleEndian, v)
	ix.fail(err)
	ix.exec("INSERT OR REPLACE INTO vectors VALUES(?, ?, ?)", key, content, blob)
}

func (ix *Index) vector(key int64) (v Vector) {
	for row := range ix.rows("SELECT vector FROM vectors WHERE memory = ?", key) {
		blob := row.ColumnRawBlob(0)
		v = make(Vector, len(blob)/4)
		for i := range v {
			v[i] = math.Float32frombits(binary.LittleEndian.Uint32(blob[4*i:]))
		}
	}
	return v
}

func (ix *Index) signs(project string, block int64) (entries []byte) {
	for row := range ix.rows("SELECT entries FROM signs WHERE project = ? AND block = ?", project, block) {
		entries = row.ColumnBlob(0, nil)
	}
	return entries
}

func (ix *Index) putSigns(project string, block int64, entries []byte) {
	ix.exec("INSERT OR REPLACE INTO signs VALUES(?, ?, ?)", project, block, entries)
}

func signsOf(v Vector) []byte {
	signs := make([]byte, signBits/8)
	for i, x := range v[:min(len(v), signBits)] {
		if x > 0 {
			signs[i/8] |= 1 << (i % 8)
		}
	}
	return signs
}

// droppedVector is kept from a memory's dropping to its being put again, as after a pin.
type droppedVector struct {
	content int64
	vector  Vector
}

func (ix *Index) dropVector(key int64, project string) {
	v := ix.vector(key)
	if v == nil {
		return
	}
	ix.dropped = droppedVector{ix.number("SELECT content FROM vectors WHERE memory = ?", key), v}
	ix.exec("DELETE FROM vectors WHERE memory = ?", key)
	var kept []byte
	for entry := range slices.Chunk(ix.signs(project, key/blockKeys), entrySize) {
		if len(entry) == entrySize && binary.LittleEndian.Uint64(entry) != uint64(key) {
			kept = append(kept, entry...)
		}
	}
	ix.putSigns(project, key/blockKeys, kept)
}

func (ix *Index) restoreVector(key int64, m *memory.Memory) {
	if d := ix.dropped; d.vector != nil && d.content == contentOf(m) {
		ix.putVector(key, d.content, d.vector)
	}
	ix.dropped = droppedVector{}
}

// confirmRestatements lets near vectors fold two memories whose words are alike,
// but not alike enough. It cannot join two that the words set against each other.
func (ix *Index) confirmRestatements(key int64, v Vector) {
	others := ix.numbers("SELECT other FROM edges WHERE memory = ? AND relation = ?", key, int(reconcile.Restates))
	if len(others) == 0 {
		return
	}
	baseline, known := ix.baseline(v, append(others, key))
	for _, other := range others {
		if w := ix.vector(other); known && w != nil {
			ix.exec("UPDATE edges SET similarity = max(similarity, ?) WHERE memory IN (?2, ?3) AND other IN (?2, ?3) AND relation = ?4",
				nearness(v, w, baseline), key, other, int(reconcile.Restates))
		}
	}
}

// baseline is the mean cosine between v and other stored vectors, if there are enough to tell.
func (ix *Index) baseline(v Vector, except []int64) (mean float64, known bool) {
	const enough = 3
	count := 0
	// The order of the hashes is as good as a random one.
	for _, key := range ix.numbers("SELECT memory FROM vectors ORDER BY content LIMIT ?", baselineSample) {
		if !slices.Contains(except, key) {
			mean, count = mean+cosine(v, ix.vector(key)), count+1
		}
	}
	return mean / float64(max(count, 1)), count >= enough
}

func nearness(v, w Vector, baseline float64) float64 { return Nearness(cosine(v, w), baseline) }

// Nearness stretches a cosine so that 0 is the baseline, which differs from model to model.
func Nearness(cosine, baseline float64) float64 {
	const leastSpread = 0.05
	return min(max(cosine-baseline, 0)/max(1-baseline, leastSpread), 1)
}

func cosine(v, w Vector) float64 {
	var sum float32
	if len(v) == len(w) {
		for i, x := range v {
			sum += x * w[i]
		}
	}
	return float64(sum)
}

// Fits reports whether v is as long as the stored vectors, if there are any of that model.
func (ix *Index) Fits(model string, v Vector) bool {
	size := ix.number("SELECT length(vector) FROM vectors WHERE EXISTS(SELECT 1 FROM embedded WHERE model = ?)", model)
	return size == 0 || size == int64(4*len(v))
}

// Nearest returns the memories of a view whose vectors are nearest to v, the nearest first.
func (ix *Index) Nearest(view View, model string, v Vector) (found []rank.Neighbour) {
	if ix.number("SELECT 1 FROM embedded WHERE model = ?", model) == 0 {
		return nil
	}
	keys := ix.likeliest(view, signsOf(v))
	baseline, _ := ix.baseline(v, nil)
	for _, key := range keys {
		found = append(found, rank.Neighbour{Key: key, Nearness: nearness(v, ix.vector(key), baseline)})
	}
	slices.SortFunc(found, func(a, b rank.Neighbour) int {
		return cmp.Or(cmp.Compare(b.Nearness, a.Nearness), cmp.Compare(b.Key, a.Key))
	})
	found = found[:min(len(found), nearest)]
	for i := range found {
		if m := ix.Stored(found[i].Key).Memory; m != nil {
			found[i].ID = m.ID
		}
	}
	return found
}

// likeliest returns the keys whose signs differ least from those given.
func (ix *Index) likeliest(view View, signs []byte) []int64 {
	var byDistance [signBits + 1][]int64
	for _, scope := range view {
		for row := range ix.rows("SELECT entries FROM signs WHERE project = ?", scope.Project) {
			for entries := row.ColumnRawBlob(0); len(entries) >= entrySize; entries = entries[entrySize:] {
				distance := 0
				for i := 0; i < signBits/8; i += 8 {
					distance += bits.OnesCount64(binary.LittleEndian.Uint64(entries[8+i:]) ^ binary.LittleEndian.Uint64(signs[i:]))
				}
				if len(byDistance[distance]) < rescored {
					byDistance[distance] = append(byDistance[distance], int64(binary.LittleEndian.Uint64(entries)))
				}
			}
		}
	}
	keys := slices.Concat(byDistance[:]...)
	return keys[:min(len(keys), rescored)]
}
