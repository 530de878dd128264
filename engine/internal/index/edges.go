package index

import (
	"encoding/binary"
	"math"
	"slices"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/reconcile"
)

const (
	// companion is the relation of an edge that only makes two memories load
	// together: two files of one memory, or one that is declared to replace the other.
	companion = -1
	// linkBatch bounds the memory that a rebuild takes.
	linkBatch = 4096
)

// linker finds the edges that reconcile.All would, one memory at a time and in any order.
type linker struct {
	*Index
	docs map[int64]*node
	// buckets holds the memories under a tag, or just over reconcile.Peers of them.
	buckets map[int64][]int64
}

// node is a memory that the linker has met.
type node struct {
	*Doc
	wording int64
	// fresh is set for the memories that are being linked.
	fresh bool
}

// link finds the edges of the memories put since the last call.
func (ix *Index) link() {
	if len(ix.unlinked)+len(ix.doers) == 0 {
		return
	}
	l := linker{Index: ix, docs: map[int64]*node{}, buckets: map[int64][]int64{}}
	for _, d := range ix.unlinked {
		if m := d.Memory; m != nil {
			l.docs[d.key] = &node{Doc: d, wording: wordingOf(m)}
			ix.exec("INSERT INTO copies VALUES(?, ?, ?)", l.docs[d.key].wording, placeOf(m), d.key)
		}
	}
	var batch []*node
	for _, queued := range ix.unlinked {
		if d := l.doc(queued.key); d != nil && !d.fresh {
			d.fresh, batch = true, append(batch, d)
		}
	}
	ix.unlinked = nil
	l.linkDeeds(batch)
	for _, d := range batch {
		l.linkCompanions(d)
		l.linkPeers(d)
	}
}

// relink has a stored memory's edges completed before the commit.
func (ix *Index) relink(keys []int64) {
	for _, key := range keys {
		ix.unlinked = append(ix.unlinked, &Doc{key: key})
	}
}

// doc returns the memory with a key, or nil if there is none.
func (l *linker) doc(key int64) *node {
	if l.docs[key] == nil {
		if m := l.Stored(key).Memory; m != nil {
			l.docs[key] = &node{Doc: &Doc{Memory: m, key: key}, wording: wordingOf(m)}
		}
	}
	return l.docs[key]
}

func (d *node) read() *reconcile.Statement {
	if d.statement == nil {
		d.statement = reconcile.Prepare(d.Memory)
	}
	return d.statement
}

func wordingOf(m *memory.Memory) int64 { return tag(m.Project, Label("copy "+reconcile.Wording(m))) }

// placeOf sorts as reconcile.Order does.
func placeOf(m *memory.Memory) []byte {
	place := binary.BigEndian.AppendUint64(nil, uint64(m.Time.Unix())^1<<63)
	return append(binary.BigEndian.AppendUint32(place, uint32(m.Time.Nanosecond())), m.ID...)
}

// nextCopies returns the keys of the copies just before and after a memory, or 0 for none.
func (ix *Index) nextCopies(m *memory.Memory) (before, after int64) {
	wording, place := wordingOf(m), placeOf(m)
	return ix.number("SELECT memory FROM copies WHERE wording = ? AND place < ? ORDER BY place DESC LIMIT 1", wording, place),
		ix.number("SELECT memory FROM copies WHERE wording = ? AND place > ? ORDER BY place LIMIT 1", wording, place)
}

func (l *linker) linkCompanions(d *node) {
	m := d.Memory
	labels := []Label{ByID(m.ID), replacing(m.ID)}
	for _, id := range m.Related() {
		labels = append(labels, ByID(id))
	}
	for _, label := range labels {
		for _, other := range l.tagged(tag(m.Project, label), -1) {
			if other != d.key {
				l.putEdge(d.key, other, true, companion, 0)
			}
		}
	}
}

// The sides of a memory in time, as reconcile.Order gives them.
const (
	earlier = -1
	later   = 1
)

// linkPeers compares a memory with those that share a key, as far as its next copy on either side.
func (l *linker) linkPeers(d *node) {
	before, after := l.nextCopies(d.Memory)
	var tags []int64
	for _, key := range d.read().Keys() {
		tags = append(tags, tag(d.Memory.Project, byKey(key)))
	}
	for side, key := range map[int]int64{earlier: before, later: after} {
		var twin *node
		if key != 0 {
			twin = l.doc(key)
		}
		if twin != nil {
			l.cutEdges(twin, d, -side)
		}
		met := map[int64]bool{}
		for _, other := range l.peers(d, tags, twin, side) {
			// A shared memory has a file in each work tree, and a later memory of this batch looks back by itself.
			if (!met[other.wording] || other.Memory.Shared) && (side == earlier || !other.fresh) {
				l.compare(d, other)
			}
			met[other.wording] = true
		}
	}
}

// peers returns the memories on one side of d that have one of the tags, nearest first, ending with the twin.
func (l *linker) peers(d *node, tags []int64, twin *node, side int) (found []*node) {
	end := int64(side) * math.MaxInt64
	if twin != nil {
		found, end = append(found, twin), twin.Memory.Time.Unix()
	}
	for _, t := range tags {
		for _, key := range l.near(t, d.Memory.Time.Unix(), end, side) {
			other := l.doc(key)
			if other != nil && other.Memory.ID != d.Memory.ID && side*reconcile.Order(other.Memory, d.Memory) > 0 &&
				(twin == nil || side*reconcile.Order(twin.Memory, other.Memory) > 0) {
				found = append(found, other)
			}
		}
	}
	slices.SortFunc(found, func(a, b *node) int { return side * reconcile.Order(a.Memory, b.Memory) })
	return slices.Compact(found)
}

// near returns at least the reconcile.Peers memories under a tag that are nearest to a time, up to an end.
func (l *linker) near(t, start, end int64, side int) []int64 {
	const limit = reconcile.Peers + 1 // The memory itself is among them.
	if l.buckets[t] == nil {
		l.buckets[t] = l.tagged(t, limit)
	}
	switch {
	case len(l.buckets[t]) < limit:
		return l.buckets[t]
	case side == earlier:
		return l.numbers("SELECT memory FROM tags WHERE tag = ? AND time BETWEEN ? AND ? ORDER BY time DESC LIMIT ?", t, end, start, limit)
	}
	return l.numbers("SELECT memory FROM tags WHERE tag = ? AND time BETWEEN ? AND ? ORDER BY time LIMIT ?", t, start, end, limit)
}

// cutEdges drops the edges of a twin that reach past its new copy d, which takes them over.
func (l *linker) cutEdges(twin, d *node, side int) {
	for _, key := range l.numbers("SELECT other FROM edges WHERE memory = ? AND relation > 0 AND older = ?", twin.key, side == later) {
		if other := l.doc(key); other != nil && side*reconcile.Order(other.Memory, d.Memory) > 0 {
			l.exec("DELETE FROM edges WHERE memory = ? AND other = ? AND relation > 0", twin.key, key)
			l.exec("DELETE FROM edges WHERE memory = ? AND other = ? AND relation > 0", key, twin.key)
		}
	}
}

func (l *linker) compare(a, b *node) {
	if edge, related := reconcile.Compare(a.read(), b.read()); related {
		l.putEdge(a.key, b.key, edge.Older == a.Memory.ID, int(edge.Relation), edge.Similarity)
	}
}

func (ix *Index) putEdge(a, b int64, aIsOlder bool, relation int, similarity float64) {
	ix.exec("INSERT OR IGNORE INTO edges VALUES(?1, ?2, ?3, ?4, ?5), (?2, ?1, NOT ?3, ?4, ?5)", a, b, aIsOlder, relation, similarity)
}

// unlink takes a memory out of its chain of copies, while it is still stored.
func (ix *Index) unlink(key int64) {
	ix.dropEdges(key)
	if m := ix.Stored(key).Memory; m != nil {
		ix.exec("DELETE FROM copies WHERE wording = ? AND place = ? AND memory = ?", wordingOf(m), placeOf(m), key)
		before, after := ix.nextCopies(m)
		ix.relink(slices.DeleteFunc([]int64{before, after}, func(key int64) bool { return key == 0 }))
	}
}

func (ix *Index) dropEdges(key int64) {
	for _, other := range ix.numbers("SELECT other FROM edges WHERE memory = ?", key) {
		ix.exec("DELETE FROM edges WHERE memory = ? AND other = ?", other, key)
	}
	ix.exec("DELETE FROM edges WHERE memory = ?", key)
}
