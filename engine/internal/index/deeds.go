package index

import (
	"slices"
	"time"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/reconcile"
)

// doneIn is the relation of an edge from a to-do to a chat whose deeds close it.
const doneIn = -2

// doer is a chat with its deeds, which are decoded only if a to-do needs them.
type doer struct {
	key        int64
	project    string
	start, end time.Time
	encoded    []byte
	deeds      reconcile.Deeds
}

func (ix *Index) putDeeds(key int64, project string, d *ChatDoc) {
	if len(d.deeds) > 0 {
		ix.exec("INSERT INTO deeds VALUES(?, ?, ?, ?, ?)", key, project, d.info.Time.Unix(), d.info.End.Unix(), d.deeds)
		ix.doers = append(ix.doers, &doer{key: key, project: project, start: d.info.Time, end: d.info.End, encoded: d.deeds})
	}
}

func (ix *Index) dropDeeds(key int64) {
	// A to-do has an edge to just one of the chats that close it.
	ix.relink(ix.numbers("SELECT other FROM edges WHERE memory = ?", key))
	ix.dropEdges(key)
	ix.exec("DELETE FROM deeds WHERE chat = ?", key)
	ix.doers = slices.DeleteFunc(ix.doers, func(d *doer) bool { return d.key == key })
}

const deedWindow = int64(reconcile.DeedWindow / time.Second)

// linkDeeds compares the new chats with the open to-dos, and the new to-dos with
// the known chats, so that it does not matter which of the two came first.
func (l *linker) linkDeeds(batch []*node) {
	doers, tasks := map[string][]*doer{}, map[string][]int64{}
	for _, d := range l.doers {
		doers[d.project] = append(doers[d.project], d)
	}
	l.doers = nil
	for project, ds := range doers {
		start, end := ds[0].start.Unix(), ds[0].end.Unix()
		for _, d := range ds {
			start, end = min(start, d.start.Unix()), max(end, d.end.Unix())
		}
		l.closeTasks(ds, l.numbers(`SELECT key FROM memories WHERE project = ? AND status = 'active' AND kind = 'todo' AND time BETWEEN ? AND ?
			AND NOT EXISTS(SELECT 1 FROM edges WHERE memory = key AND relation = ?)`, project, start-deedWindow, end, doneIn))
	}
	for _, d := range batch {
		m := d.Memory
		if m.Kind == memory.Todo && m.Status == memory.Active && l.number("SELECT count(*) FROM edges WHERE memory = ? AND relation = ?", d.key, doneIn) == 0 {
			tasks[m.Project] = append(tasks[m.Project], d.key)
		}
	}
	for project, keys := range tasks {
		l.closeTasks(l.doersOf(project), keys)
	}
}

// closeTasks reads each chat's deeds once for all the copies of a to-do.
func (l *linker) closeTasks(doers []*doer, keys []int64) {
	copies := map[string][]*node{}
	for _, key := range keys {
		if d := l.doc(key); d != nil {
			copies[d.Memory.Text] = append(copies[d.Memory.Text], d)
		}
	}
	for _, open := range copies {
		slices.SortFunc(open, func(a, b *node) int { return reconcile.Order(a.Memory, b.Memory) })
		for _, d := range doers {
			if len(open) == 0 || d.end.Before(open[0].Memory.Time.Truncate(time.Second)) || d.start.Unix() > open[len(open)-1].Memory.Time.Unix()+deedWindow {
				continue
			}
			if d.deeds == nil {
				d.deeds = reconcile.DecodeDeeds(d.encoded)
			}
			if doing := d.deeds.Doing(open[0].read()); len(doing) > 0 {
				open = slices.DeleteFunc(open, func(task *node) bool {
					done := reconcile.InTime(task.Memory.Time, doing)
					if done {
						l.putEdge(task.key, d.key, true, doneIn, 1)
					}
					return done
				})
			}
		}
	}
}

func (ix *Index) doersOf(project string) (doers []*doer) {
	for row := range ix.rows("SELECT chat, start, end, body FROM deeds WHERE project = ?", project) {
		doers = append(doers, &doer{
			key: row.ColumnInt64(0), start: time.Unix(row.ColumnInt64(1), 0), end: time.Unix(row.ColumnInt64(2), 0), encoded: row.ColumnBlob(3, nil),
		})
	}
	return doers
}

// AwaitsChats reports whether a project has to-dos while the saved chats that
// may close them have not been read, as after the index was deleted.
func (ix *Index) AwaitsChats(project string) bool {
	return ix.number(`SELECT EXISTS(SELECT 1 FROM memories WHERE project = ?1 AND status = 'active' AND kind = 'todo')
		AND NOT EXISTS(SELECT 1 FROM folders WHERE project = ?1 AND chats)`, project) == 1
}
