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
	ix.dropEdges(key)
	ix.exec("DELETE FROM deeds WHERE chat = ?", key)
	ix.doers = slices.DeleteFunc(ix.doers, func(d *doer) bool { return d.key == key })
}

// linkDeeds compares the new chats with the known to-dos, and the new to-dos with
// the known chats, so that it does not matter which of the two came first.
func (ix *Index) linkDeeds() {
	const window = int64(reconcile.DeedWindow / time.Second)
	tasks := map[int64]*reconcile.Statement{}
	for _, d := range ix.doers {
		for _, key := range ix.numbers(`SELECT key FROM memories WHERE project = ? AND status = 'active' AND kind = 'todo' AND time BETWEEN ? AND ?`,
			d.project, d.start.Unix()-window, d.end.Unix()) {
			if tasks[key] == nil {
				stored := ix.Stored(key).Memory
				if stored == nil {
					continue
				}
				tasks[key] = reconcile.Prepare(stored)
			}
			ix.closeIfDone(key, tasks[key], d)
		}
	}
	ix.doers = nil
	byProject := map[string][]*doer{}
	for _, task := range ix.unlinked {
		m := task.Memory
		if m.Kind != memory.Todo || m.Status != memory.Active {
			continue
		}
		if _, read := byProject[m.Project]; !read {
			byProject[m.Project] = ix.doersOf(m.Project)
		}
		for _, d := range byProject[m.Project] {
			if d.end.Unix() >= m.Time.Unix() && d.start.Unix() <= m.Time.Unix()+window {
				ix.closeIfDone(task.key, task.statement, d)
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

func (ix *Index) closeIfDone(key int64, task *reconcile.Statement, d *doer) {
	if d.deeds == nil {
		d.deeds = reconcile.DecodeDeeds(d.encoded)
	}
	if d.deeds.Close(task) {
		ix.putEdge(key, d.key, true, doneIn, 1)
	}
}

// AwaitsChats reports whether a project has to-dos while the saved chats that
// may close them have not been read, as after the index was deleted.
func (ix *Index) AwaitsChats(project string) bool {
	return ix.number(`SELECT EXISTS(SELECT 1 FROM memories WHERE project = ?1 AND status = 'active' AND kind = 'todo')
		AND NOT EXISTS(SELECT 1 FROM folders WHERE project = ?1 AND chats)`, project) == 1
}
