//go:build e2e && unix

package teams

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/jackc/pgx/v5"
)

const password = "plum7Vortex"

func setup(t *testing.T, d database) {
	d.sql("CREATE ROLE keeper LOGIN PASSWORD '" + password + "'; ALTER DATABASE " + d.name + " OWNER TO keeper")
	url := d.URL("keeper:"+password, d.name)
	a := newMember(t, "first", "shop")

	a.Env = append(a.Env, "DATABASE_URL="+url)
	a.remember("The pool holds ten connections.")
	a.refuses("init --team", "sync")
	a.refuses("init --team", "search", "--team", "pool")
	doctor, _ := a.try("doctor")
	has(t, doctor, "DATABASE_URL is ignored")
	if sessions := d.SQL("postgres", "SELECT count(*) FROM pg_stat_activity WHERE usename = 'keeper'") + d.sql("SELECT to_regnamespace('claude_mem')"); sessions != "0" {
		t.Fatalf("DATABASE_URL was used: %s", sessions)
	}

	printed := a.refuses("password authentication failed", "init", "--team", d.URL("keeper:"+password+"x", d.name))
	printed += a.refuses("cannot reach", "init", "--team", url+"/missing")
	for _, bad := range []string{
		d.URL("keeper:1/"+password, d.name), d.URL("keeper:a@"+password, d.name), d.URL("keeper:%zz"+password, d.name),
		url + "&connect_timeout=odd", "host=" + d.Dir + " password=" + password,
	} {
		printed += a.refuses("percent-encoded", "init", "--team", bad)
	}
	printed += a.refuses("--team", "init", url)

	// The owner is no superuser, and so cannot create the extension.
	printed += a.run("init", "--team", "env", "--yes")
	has(t, a.run("search", "--team", "pool"), "ten connections")
	doctor, _ = a.try("doctor")
	has(t, doctor, "lacks pgvector", "shared as shop")
	lacks(t, printed+doctor+a.stored(), password)

	d.sql("CREATE SCHEMA extensions; GRANT USAGE ON SCHEMA extensions TO keeper; CREATE EXTENSION vector SCHEMA extensions")
	printed = a.run("init", "--team", url, "--json") + a.run("config")
	doctor, _ = a.try("doctor")
	lacks(t, printed+doctor, "lacks pgvector", password)
	if info, err := os.Stat(filepath.Join(a.Dir, ".claude-mem", "config.toml")); err != nil || info.Mode().Perm() != 0o600 {
		t.Error("others may read the password", err)
	}

	d.sql("UPDATE claude_mem.meta SET version = 2")
	a.refuses("upgrade claude-mem", "sync")
	has(t, a.run("status", "--json"), "sync with the team has been failing")

	inGit := newMember(t, "second", "shop")
	inGit.run("init", "--local")
	inGit.refuses("both ways", "init", "--team", url)
}

func roles(t *testing.T, d database) {
	owner := newMember(t, "first", "shop")
	useEmbeddings(t, owner)
	owner.run("init", "--team", d.url(), "shop", "payroll", "handbook")
	owner.remember("Invoices are rounded half-even.")
	owner.remember("Invoices of contractors are paid with pnpm vouchers.", "--project", "payroll")
	owner.remember("Invoices are filed monthly.", "--project", "handbook")
	syncAll(owner)
	d.sql("CREATE ROLE shop_team; CREATE ROLE guest LOGIN PASSWORD '" + password + "'")
	url := d.URL("guest:"+password, d.name)
	guest := newMember(t, "second", "shop")
	useEmbeddings(t, guest)
	guest.refuses("claude_mem.allow", "init", "--team", url)

	d.sql("SELECT claude_mem.allow('shop_team', 'shop'); GRANT shop_team TO guest; SELECT claude_mem.allow('guest', 'handbook', writes => false)")
	guest.run("init", "--team", url, "shop", "handbook")
	guest.refuses("may not read project payroll", "init", "--team", url, "payroll")
	guest.refuses("may not write to project garden", "init", "--team", url, "garden")
	found := guest.run("search", "--team", "invoices") + guest.run("search", "--team", "package manager")
	has(t, found, "half-even", "monthly")
	lacks(t, found+guest.stored(), "contractors")
	guest.remember("Carts are kept in Redis.")
	guest.remember("Holidays are endless.", "--project", "handbook")
	guest.refuses("may not write to project handbook", "sync")
	has(t, d.everything(), "Redis")
	lacks(t, d.everything(), "Holidays")

	// The limit is the database's, and so holds for any client.
	conn, err := pgx.Connect(t.Context(), url)
	check(t, err)
	defer conn.Close(t.Context())
	for _, sql := range []string{
		"TABLE claude_mem.memories", "TABLE claude_mem.embeddings", "TABLE claude_mem.projects",
		"SELECT claude_mem.allow('guest', '*')", "SELECT claude_mem.reset_embeddings()",
		"SELECT claude_mem.changes('payroll', 0, 10)", "SELECT claude_mem.by_id('payroll', '{a}')", "SELECT claude_mem.head('payroll', 0)",
		"SELECT claude_mem.push('payroll', '[]')", "SELECT claude_mem.put_embeddings('payroll', 0, '', 0, '{}', '{}')",
	} {
		if _, err := conn.Exec(t.Context(), sql); err == nil {
			t.Errorf("%s was allowed", sql)
		} else {
			has(t, err.Error(), "42501")
		}
	}
	var visible string
	check(t, conn.QueryRow(t.Context(), `SELECT (SELECT string_agg(project, ' ') FROM claude_mem.by_key('{1,2,3,4}')) ||
		(SELECT string_agg(name, ' ') FROM claude_mem.list_projects())`).Scan(&visible))
	lacks(t, visible, "payroll")

	d.sql("REVOKE shop_team FROM guest")
	guest.refuses("may not read project shop", "sync")
}
