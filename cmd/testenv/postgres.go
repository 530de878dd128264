//go:build unix

package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// Postgres is a real server with pgvector, which listens only on a socket in its own folder.
// The superuser postgres needs no password, and every other role does.
type Postgres struct {
	// Dir holds the socket, the data and the log.
	Dir string

	t       testing.TB
	options string
}

// NewPostgres starts a server that lasts as long as the test. Each setting is NAME=VALUE.
func NewPostgres(t testing.TB, settings ...string) *Postgres {
	t.Helper()
	// A socket's path must be short, and the server's user must be able to reach it.
	dir, err := os.MkdirTemp("", "pg") //nolint:usetesting // See above.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	p := &Postgres{Dir: dir, t: t, options: "-k " + dir + " -c " + strings.Join(append([]string{"listen_addresses=", "fsync=off"}, settings...), " -c ")}
	if os.Getuid() == 0 {
		if err := os.Chown(dir, nobody, nobody); err != nil {
			t.Fatal(err)
		}
	}
	p.run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
	if err := os.WriteFile(filepath.Join(dir, "data", "pg_hba.conf"), []byte("local all postgres trust\nlocal all all scram-sha-256\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.command("pg_ctl", "-m", "immediate", "stop").Run() }) // The test may have left it stopped.
	p.Start()
	return p
}

// nobody runs the server in place of root, which Postgres refuses.
const nobody = 65534

func (p *Postgres) command(tool string, args ...string) *exec.Cmd {
	cmd := exec.Command(Tool(p.t, tool), args...)
	cmd.Dir, cmd.Env = p.Dir, []string{"HOME=" + p.Dir, "PGDATA=" + filepath.Join(p.Dir, "data"), "PGHOST=" + p.Dir, "PGUSER=postgres", "PATH=/usr/bin:/bin"}
	if os.Getuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd
}

func (p *Postgres) run(tool string, args ...string) string {
	p.t.Helper()
	out, err := p.command(tool, args...).CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s %q: %v\n%s", tool, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// Start starts the server again after Crash.
func (p *Postgres) Start() { p.run("pg_ctl", "-l", "log", "-w", "-o", p.options, "start") }

// Crash ends the server with no checkpoint and no goodbye.
func (p *Postgres) Crash() { p.run("pg_ctl", "-m", "immediate", "-w", "stop") }

// SQL runs statements in a database as the superuser, and returns the rows of the last.
func (p *Postgres) SQL(database, sql string) string {
	p.t.Helper()
	return p.run("psql", "-XqAt", "-v", "ON_ERROR_STOP=1", "-d", database, "-c", sql)
}

// URL leads to a database for a role, which may be followed by a colon and its password.
func (p *Postgres) URL(role, database string) string {
	return fmt.Sprintf("postgres://%s@/%s?host=%s", role, database, p.Dir)
}
