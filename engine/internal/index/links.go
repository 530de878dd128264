package index

import (
	"iter"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/reconcile"
)

// Scope is a project as one work tree sees it: the private memories, and the
// shared ones that are checked out at Root.
type Scope struct{ Project, Root string }

// View is what one query may see.
type View []Scope

// Sees reports whether the view covers a project's memories in a work tree, or
// its private ones for an empty root.
func (v View) Sees(project, root string) bool {
	for _, scope := range v {
		if scope.Project == project && (root == "" || root == scope.Root) {
			return true
		}
	}
	return false
}

// Load returns the memories with the given keys, each once and in that order,
// with their links and statuses worked out from everything that the view sees.
// It leaves out those that the view does not see.
func (ix *Index) Load(view View, keys []int64, options reconcile.Options) []*memory.Memory {
	byKey := ix.LoadByKey(view, keys, options)
	loaded := make([]*memory.Memory, 0, len(keys))
	for _, key := range keys {
		if m := byKey[key]; m != nil {
			loaded = append(loaded, m)
			delete(byKey, key)
		}
	}
	return loaded
}

// LoadByKey is Load as a map, which also holds every memory linked to those asked for.
func (ix *Index) LoadByKey(view View, keys []int64, options reconcile.Options) map[int64]*memory.Memory {
	ix.link()
	type link struct {
		older, newer int64
		edge         reconcile.Edge
	}
	var links []link
	var order []int64
	found, seen, byID := map[int64]*memory.Memory{}, map[int64]bool{}, map[string]int64{}
	for queue := append([]int64(nil), keys...); len(queue) > 0; queue = queue[1:] {
		key := queue[0]
		if seen[key] || ix.hidden[key] {
			continue
		}
		seen[key] = true
		s := ix.Stored(key)
		if s.Memory == nil || !view.Sees(s.Folder.Project, s.Folder.Root) {
			continue
		}
		ix.loaded = append(ix.loaded, s.Row)
		for row := range ix.rows("SELECT other, older, relation, similarity FROM edges WHERE memory = ?", key) {
			if row.ColumnInt(2) == doneIn {
				// As with superseding, inference does not overrule the user.
				if !s.Memory.Protected() {
					s.Memory.Status = memory.Done
				}
				continue
			}
			queue = append(queue, row.ColumnInt64(0))
			if row.ColumnBool(1) && row.ColumnInt(2) != companion {
				links = append(links, link{key, row.ColumnInt64(0), reconcile.Edge{Relation: reconcile.Relation(row.ColumnInt(2)), Similarity: row.ColumnFloat(3)}})
			}
		}
		// Of two copies of a memory, the one in the repository is the team's word.
		if twin, has := byID[s.Memory.ID]; has {
			if s.Folder.Root == "" {
				continue
			}
			delete(found, twin)
		}
		found[key], byID[s.Memory.ID], order = s.Memory, key, append(order, key)
	}
	var all []*memory.Memory
	for _, key := range order {
		if m := found[key]; m != nil {
			all = append(all, m)
		}
	}
	var edges []reconcile.Edge
	for _, l := range links {
		if older, newer := found[l.older], found[l.newer]; older != nil && newer != nil {
			l.edge.Older, l.edge.Newer = older.ID, newer.ID
			edges = append(edges, l.edge)
		}
	}
	reconcile.Resolve(all, edges, options)
	return found
}

// LoadEach is Load for more memories than should be held at once. It yields them in no certain order.
func (ix *Index) LoadEach(view View, keys []int64, options reconcile.Options) iter.Seq[*memory.Memory] {
	return func(yield func(*memory.Memory) bool) {
		wanted := make(map[int64]bool, len(keys))
		for _, key := range keys {
			wanted[key] = true
		}
		for _, first := range keys {
			if !wanted[first] {
				continue
			}
			for key, m := range ix.LoadByKey(view, []int64{first}, options) {
				if wanted[key] && !yield(m) {
					return
				}
				delete(wanted, key)
			}
		}
	}
}

// Linked returns the keys of the memories with these ids that have an edge.
func (ix *Index) Linked(ids []string) (keys []int64) {
	for _, id := range ids {
		keys = append(keys, ix.numbers("SELECT memory FROM tags WHERE tag = ? AND EXISTS(SELECT 1 FROM edges WHERE edges.memory = tags.memory)", tag("", ByID(id)))...)
	}
	return keys
}

// AllLinked returns the keys of a scope's memories that have an edge.
func (ix *Index) AllLinked(scope Scope) []int64 {
	return ix.numbers(`SELECT key FROM memories WHERE project = ? AND root IN ('', ?)
		AND EXISTS(SELECT 1 FROM edges WHERE memory = key)`, scope.Project, scope.Root)
}

// CountUnlinked counts by kind a scope's memories that have a status and no edge.
func (ix *Index) CountUnlinked(scope Scope, status memory.Status) map[memory.Kind]int {
	counts := map[memory.Kind]int{}
	for row := range ix.rows(`SELECT kind, count(*) FROM memories WHERE project = ? AND status = ? AND root IN ('', ?)
		AND NOT EXISTS(SELECT 1 FROM edges WHERE memory = key) GROUP BY kind`, scope.Project, string(status), scope.Root) {
		counts[memory.Kind(row.ColumnText(0))] = row.ColumnInt(1)
	}
	return counts
}
