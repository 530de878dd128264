//go:build e2e && unix

package teams

import (
	"fmt"
	"strings"
	"testing"
)

func (d database) clients(condition string) string {
	return d.sql("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'claude-mem' AND " + condition)
}

func liveServers(t *testing.T, d database) {
	a := d.join(t, "first")
	for _, protocol := range []string{"lsp", "mcp"} {
		b := d.join(t, protocol)
		b.run("config", "set", "team.auto_sync", "true")
		server := b.Command(b.repo, b.binary, protocol)
		in, err := server.StdinPipe()
		check(t, err)
		check(t, server.Start())
		eventually(t, "the server listens", func() bool { return d.clients("query LIKE 'LISTEN%'") == "1" })
		for _, news := range []string{"announced", "missed while cut off"} {
			text := fmt.Sprintf("The %s case is %s.", protocol, news)
			a.remember(text)
			syncAll(a)
			eventually(t, text, func() bool { return strings.Contains(b.run("list"), text) })
			d.clients("pg_terminate_backend(CASE WHEN datname = current_database() AND application_name = 'claude-mem' THEN pid END)")
		}
		if protocol == "mcp" {
			_, err = fmt.Fprintln(in, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"Memory","arguments":{"replaces":"`+b.firstID()+`"}}}`)
			check(t, err)
			eventually(t, "the server's own write is sent", func() bool { return strings.Contains(d.everything(), "status: archived") })
		}
		check(t, in.Close())
		_ = server.Wait() // A server may call the end of its input a failure.
		eventually(t, "the server hangs up", func() bool { return d.clients("true") == "0" })
	}
}

func (m *member) firstID() string { return decode[[]struct{ ID string }](m, "list")[0].ID }

func background(t *testing.T, d database) {
	a, b := d.join(t, "first"), d.join(t, "second")
	for _, m := range []*member{a, b} {
		m.run("config", "set", "team.auto_sync", "true")
	}
	for _, day := range []string{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday"} {
		a.remember("Deploys happen on " + day + ".")
	}
	eventually(t, "the writes are sent", func() bool { return d.sql("SELECT count(*) FROM claude_mem.memories") == "5" })
	lacks(t, b.run("list"), "Friday")
	hook := b.Command(b.repo, b.binary, "hook")
	hook.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name": "SessionStart", "session_id": "one", "source": "startup", "cwd": %q}`, b.repo))
	check(t, hook.Run())
	eventually(t, "a conversation's start fetches", func() bool { return strings.Contains(b.run("list"), "Friday") })
	eventually(t, "the syncs end", func() bool { return d.clients("true") == "0" })
}
