//go:build e2e && unix

package teams

import (
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"claude-mem/cmd/testenv"
	"claude-mem/engine/core/memory"
)

// TestTeam gives each case a database on one server.
func TestTeam(t *testing.T) {
	server := testenv.NewPostgres(t)
	for name, test := range map[string]func(*testing.T, database){
		"changes_travel": changesTravel, "two_edits": twoEditsAreBothKept, "private_stays": privateStays, "same_chat": sameChat,
		"by_hand": filesByHand, "late_commit": lateCommit, "restore": restoreFromBackup, "leaving": leaving, "bad_rows": badRows,
		"setup": setup, "roles": roles, "search": searchAgrees, "meaning": searchByMeaning, "live": liveServers, "background": background,
	} {
		d := newDatabase(server, name)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, d)
		})
	}
}

func changesTravel(t *testing.T, d database) {
	a, b := d.join(t, "first"), d.join(t, "second")
	pool, queue := a.remember("The pool holds ten connections.", "--pin"), a.remember("队列用 Kafka。")
	has(t, a.run("sync"), "sent 2 changes")
	has(t, b.run("sync"), pool+" added by first")
	has(t, b.run("sync"), "up to date")
	has(t, b.run("search", "队列"), "Kafka", "by first")
	if b.show(pool).Pinned {
		t.Error("a pin travelled")
	}

	// An edit here and an archiving there both hold.
	b.run("edit", pool, "--text", "The pool holds twelve connections.")
	a.run("archive", pool)
	syncAll(b, a)
	has(t, b.run("sync"), pool+" archived by first")
	for _, m := range []*member{a, b} {
		if got := m.show(pool); got.Status != memory.Archived || !strings.Contains(got.Text, "twelve") || got.Pinned != (m == a) {
			t.Errorf("got %+v", got)
		}
	}
	b.run("restore", pool)
	next := b.remember("队列改用 NATS。", "--replaces", queue)
	syncAll(b)
	has(t, a.run("sync"), pool+" restored by second")
	if got := a.show(queue); got.SupersededBy != next {
		t.Errorf("got %+v", got)
	}
	found := a.run("search", "--team", "Kafka")
	has(t, found, "NATS")
	lacks(t, found, queue)

	// Forgetting beats an edit, and leaves the text nowhere.
	b.run("edit", pool, "--reason", "Twelve is what pgbouncer grants.")
	a.run("forget", pool)
	syncAll(a)
	has(t, b.run("sync"), pool+" forgotten by first")
	lacks(t, d.everything()+a.stored()+b.stored()+d.join(t, "third").stored(), "twelve", "pgbouncer")
}

func twoEditsAreBothKept(t *testing.T, d database) {
	a, b := d.join(t, "first"), d.join(t, "second")
	id := a.remember("The pool holds ten connections.")
	syncAll(a, b)
	a.run("edit", id, "--text", "The pool holds twelve connections.")
	b.run("edit", id, "--text", "Connections are opened on demand.")
	syncAll(a)
	has(t, b.run("sync"), "Both versions are kept")
	syncAll(a)
	for _, m := range []*member{a, b} {
		has(t, m.run("list"), "twelve", "on demand")
		if queue := decode[[]memory.Memory](m, "review"); len(queue) != 2 {
			t.Fatalf("to review: %+v", queue)
		}
	}
	review := a.Command(a.repo, a.binary, "review")
	review.Stdin = strings.NewReader("r\n")
	check(t, review.Run())
	syncAll(a, b)
	if queue, left := decode[[]memory.Memory](b, "review"), decode[[]memory.Memory](b, "list"); len(queue) != 0 || len(left) != 1 {
		t.Errorf("to review: %+v\nleft: %+v", queue, left)
	}
}

func privateStays(t *testing.T, d database) {
	a := newMember(t, "first", "shop")
	a.say("one", "From now on we use pnpm here, not npm.")
	has(t, a.run("init", "--team", d.url()), "1 memory waits")
	a.remember("I find the linter tiresome.", "--private")
	a.remember("Answer in British English.", "--global")
	a.remember("The diary is kept in SQLite.", "--project", "diary")
	a.remember("The cache is in " + a.repo + "/var/cache.db, and the password is hunter2x9.")
	syncAll(a)
	has(t, d.everything(), "var/cache.db")
	lacks(t, d.everything(), "pnpm", "tiresome", "British", "diary", a.Dir, "hunter2x9")

	a.run("share", decode[[]memory.Memory](a, "search", "pnpm")[0].ID)
	syncAll(a)
	has(t, d.everything(), "pnpm")
	lacks(t, d.everything(), "Evidence", "tiresome")

	a.remember("Invoices are rounded half-even.")
	a.run("project", "off")
	a.refuses("no project is shared", "sync")
	a.refuses("switched off", "search", "--team", "invoices")
	lacks(t, d.everything(), "half-even")
}

// Two people who digest one chat get one id.
func sameChat(t *testing.T, d database) {
	a, b, c := d.join(t, "first"), d.join(t, "second"), d.join(t, "third")
	for _, m := range []*member{a, b, c} {
		m.say("one", "From now on we use pnpm here, not npm.")
	}
	id := decode[[]memory.Memory](a, "list")[0].ID
	b.run("edit", id, "--reason", "I never liked the maintainers.")
	c.run("forget", id)
	a.run("share", "--all")
	syncAll(a, b, c, a)
	has(t, b.run("list", "--json"), "maintainers")
	lacks(t, d.everything(), "maintainers")
	has(t, a.run("list"), "pnpm")
	lacks(t, c.run("list"), "pnpm")
}

func filesByHand(t *testing.T, d database) {
	a, b := d.join(t, "first"), d.join(t, "second")
	id := a.remember("The pool holds ten connections.")
	syncAll(a, b)
	path := b.show(id).Path
	b.swap(path, "kind:", "ticket: OPS-7\nkind:")
	syncAll(b, a)
	if got := a.show(id); got.Fields["ticket"] != "OPS-7" || got.Author != "second" {
		t.Errorf("got %+v", got)
	}

	// A file that is broken is left alone, and catches up once it is mended.
	b.swap(path, "kind:", "oops: [\nkind:")
	a.run("edit", id, "--text", "The pool holds twelve connections.")
	syncAll(a, b)
	b.swap(path, "oops: [\n", "")
	syncAll(b)
	has(t, b.show(id).Text, "twelve")

	// Deleting a file is not forgetting.
	check(t, os.Remove(path))
	syncAll(b, a)
	has(t, b.show(id).Text+a.show(id).Text, "twelve connections.The pool holds twelve")
	b.run("reindex")
	has(t, b.run("sync"), "up to date")
}

func lateCommit(t *testing.T, d database) {
	a, b := d.join(t, "first"), d.join(t, "second")
	conn, err := pgx.Connect(t.Context(), d.url())
	check(t, err)
	defer conn.Close(t.Context())
	slow, err := conn.Begin(t.Context())
	check(t, err)
	_, err = slow.Exec(t.Context(), `SELECT claude_mem.push('shop', '[{"id": "slow", "base": 0, "author": "third", "body": "It began first."}]')`)
	check(t, err)

	a.remember("It began second.")
	quick := a.Command(a.repo, a.binary, "sync")
	check(t, quick.Start())
	eventually(t, "the second push waits", func() bool {
		return d.sql("SELECT count(*) FROM pg_locks WHERE locktype = 'transactionid' AND NOT granted") != "0"
	})
	syncAll(b)
	check(t, slow.Commit(t.Context()))
	check(t, quick.Wait())
	syncAll(b)
	has(t, a.run("list"), "began first", "began second")
	has(t, b.run("list"), "began first", "began second")
}

func restoreFromBackup(t *testing.T, d database) {
	a, b := d.join(t, "first"), d.join(t, "second")
	edited, gone := a.remember("The pool holds ten connections."), a.remember("Deploys happen on Friday.")
	syncAll(a, b)
	d.SQL("postgres", "CREATE DATABASE backup TEMPLATE "+d.name)
	a.run("edit", edited, "--text", "The pool holds twelve connections.")
	a.run("forget", gone)
	a.remember("Invoices are rounded half-even.")
	syncAll(a)
	d.SQL("postgres", "DROP DATABASE "+d.name+" WITH (FORCE)")
	d.SQL("postgres", "ALTER DATABASE backup RENAME TO "+d.name)

	b.remember("Carts are kept in Redis.")
	syncAll(b, a, b)
	for _, list := range []string{a.run("list"), b.run("list"), d.everything()} {
		has(t, list, "twelve", "half-even", "Redis")
		lacks(t, list, "Friday", "holds ten")
	}
	out, _ := a.try("sync")
	lacks(t, out, "restore")
}

func leaving(t *testing.T, d database) {
	a, b := d.join(t, "first"), d.join(t, "second")
	id := a.remember("The pool holds ten connections.")
	syncAll(a, b)
	b.refuses("--leave", "init", "--local")
	other := newDatabase(d.Postgres, "another_team")
	b.refuses("another database", "init", "--team", other.url())
	has(t, b.run("init", "--leave"), "private copy of 1 memory")
	has(t, b.run("init", "--team", other.url()), "1 memory waits")
	lacks(t, other.everything(), "connections")
	b.run("config", "set", "team.url", d.url())
	b.refuses("another database", "sync")
	b.run("init", "--leave")

	a.run("edit", id, "--text", "The pool holds twelve connections.")
	syncAll(a)
	b.run("init", "--team", "env")
	if list := decode[[]memory.Memory](b, "list"); len(list) != 1 || !list[0].Shared || !strings.Contains(list[0].Text, "twelve") {
		t.Errorf("got %+v", list)
	}

	renamed := newMember(t, "third", "store")
	renamed.run("init", "--team", d.url(), "--as", "shop")
	renamed.run("project", "set", "market")
	has(t, renamed.run("sync"), "market is up to date")
	has(t, renamed.run("list"), "twelve")
	renamed.run("init", "--team", "env", "garden")
	renamed.refuses("both shared", "project", "merge", "market", "garden")
}

// Any member can write any row.
func badRows(t *testing.T, d database) {
	a := d.join(t, "first")
	private := a.remember("The diary is kept in SQLite.", "--project", "diary")
	d.sql(`SELECT claude_mem.push('shop', '[
		{"id": "../escapes", "base": 0, "author": "x", "body": "It has an odd id."},
		{"id": "broken", "base": 0, "author": "x", "body": "---\nkind: [\n---\nIt is broken."},
		{"id": "` + private + `", "base": 0, "author": "x"},
		{"id": "pinned", "base": 0, "author": "x", "body": "---\nid: other\npinned: true\nanchors: [/etc/passwd, ../up.go]\n---\nIt pins itself."}]')`)
	out, err := a.try("sync")
	check(t, err)
	has(t, out, "not valid", "cannot be read")
	if list := decode[[]memory.Memory](a, "list"); len(list) != 1 || list[0].ID != "pinned" || list[0].Pinned || len(list[0].Anchors) > 0 {
		t.Errorf("got %+v", list)
	}
	a.run("reindex")
	has(t, a.run("list", "--project", "diary"), "SQLite")
	has(t, a.run("sync"), "up to date")
}
