//go:build e2e

package clients

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"claude-mem/cmd/testenv"
)

const (
	question = "Where should the shopping carts live?"
	decision = "We decided to keep shopping carts in Postgres instead of Redis, because a cart must survive a restart of the cache."
	gist     = "carts in Postgres instead of Redis"
)

func TestADecisionReachesTheNextConversation(t *testing.T) {
	u := newUser(t)
	shop, blog := u.repository("shop"), u.repository("blog")
	u.mem(shop, "install", "claude-code")

	u.talk(shop, question, nil, step{text: decision})
	u.awaitMemory(shop, gist)

	const preference = "Use table-driven tests for every parser."
	second := u.talk(shop, "Hello again.", nil,
		step{tool: "mcp__claude-mem__SearchMemory", input: object{"query": "where are shopping carts kept"}},
		step{tool: "mcp__claude-mem__GetContext", input: object{}},
		step{tool: "mcp__claude-mem__Memory", input: object{"text": preference, "kind": "convention"}},
		step{tool: "mcp__claude-mem__SaveChat", input: object{}},
		step{text: decision + " " + preference},
	)
	expect(t, second[0], 1, gist, "Look before you ask or guess")
	expect(t, second[1], 2, gist)
	expect(t, second[2], 3, gist)
	expect(t, last(second), 1, "Stored:", "Saved as chat")

	expect(t, last(u.talk(blog, question, nil)), 0, gist, preference)

	u.mem(shop, "digest", "--all", "--rebuild")
	memories := gjson.Parse(u.mem(shop, "list", "--json"))
	if fmt.Sprint(memories.Get("#.origin"), memories.Get("#.sources.#"), memories.Get("#.restatements")) != `["claude","digest"] [0,1] []` {
		t.Errorf("our own output was digested: %s", memories)
	}
	expect(t, u.mem(shop, "doctor"), 0, "fail")
}

func TestFilesSubagentsAndCompaction(t *testing.T) {
	const session, pitfall = "5b0c1c0e-7c61-4d0a-9d57-3f1f6a1b2c3d", "One connection made every checkout wait."
	u := newUser(t)
	shop := u.repository("shop")
	u.mem(shop, "install", "claude-code")
	u.mem(shop, "config", "set", "recall.budget", "130")
	u.mem(shop, "remember", decision, "--pin")
	u.mem(shop, "remember", pitfall, "--kind", "pitfall", "--file", "pool.go", "--symbol", "OpenPool")
	u.write(filepath.Join(shop, "pool.go"), "package db\n")

	read := step{tool: "Read", input: object{"file_path": filepath.Join(shop, "pool.go")}}
	heard := u.talk(shop, "Have a look.", []string{"--session-id", session}, read, read, step{text: "Looked."})
	expect(t, heard[0], 0, pitfall)
	expect(t, last(heard), 1, gist, pitfall, "OpenPool is gone")

	const task = "Count the zebras."
	heard = u.talk(shop, "Delegate.", []string{"--resume", session}, step{tool: "Agent", input: object{"description": "count", "prompt": task, "subagent_type": "Explore"}})
	expect(t, heard[0], 1, gist)
	subagents := 0
	for _, request := range heard {
		if strings.Contains(request, task) && !strings.Contains(request, "Delegate.") {
			subagents++
			expect(t, request, 1, gist)
		}
	}
	if subagents == 0 {
		t.Error("no subagent ran")
	}

	u.talk(shop, "/compact", []string{"--resume", session})
	after := last(u.talk(shop, "Go on.", []string{"--resume", session}))
	expect(t, after, 0, "Have a look.")
	expect(t, after, 1, gist)
}

func TestTheReportReachesClaudeOnce(t *testing.T) {
	u := newUser(t)
	shop := u.repository("shop")
	u.write(filepath.Join(shop, "AGENTS.md"), "Agents indent with tabs.\n")
	u.write(filepath.Join(shop, ".claude", "payroll.md"), "Salaries are secret.\n")
	u.write(filepath.Join(shop, "db", "schema.sql"), "")
	u.mem(shop, "remember", decision)
	u.mem(shop, "remember", "--kind", "convention", "Never load @payroll.md or *@./payroll.md* or a*@payroll.md* or `x`@payroll.md or \\@payroll.md or &#64;payroll.md or &commat;payroll.md here.")
	u.mem(shop, "digest")

	request := last(u.talk(shop, "Hello.", nil))
	expect(t, request, 1, gist, "Agents indent with tabs.", "Never load")
	expect(t, request, 0, "Salaries are secret.")

	u.mem(shop, "install", "claude-code")
	expect(t, last(u.talk(shop, "Hello.", nil)), 1, gist)
	expect(t, last(u.talk(filepath.Join(shop, "db"), "Hello.", nil)), 1, gist)
}

func TestPlugin(t *testing.T) {
	u := newUser(t)
	shop, root := u.repository("shop"), testenv.Root(t)
	// The marketplace is copied, since Claude Code may copy all that lies beside it.
	market := filepath.Join(u.Dir, "market")
	for _, folder := range []string{".claude-plugin", "extensions/claude-code"} {
		if err := os.CopyFS(filepath.Join(market, folder), os.DirFS(filepath.Join(root, folder))); err != nil {
			t.Fatal(err)
		}
	}
	u.Run(shop, u.claude, "plugin", "validate", "--strict", market)
	u.Run(shop, u.claude, "plugin", "validate", "--strict", filepath.Join(market, "extensions", "claude-code"))
	u.Run(shop, u.claude, "plugin", "marketplace", "add", market)
	u.Run(shop, u.claude, "plugin", "install", "mem@claude-mem")
	expect(t, u.mem(shop, "install", "claude-code"), 0, "hooks", "MCP")

	u.talk(shop, question, nil, step{text: decision})
	u.awaitMemory(shop, gist)
	heard := u.talk(shop, "Hello.", nil, step{tool: "mcp__plugin_mem_mem__SearchMemory", input: object{"query": "shopping carts"}})
	expect(t, heard[0], 1, gist)
	expect(t, last(heard), 2, gist)
	expect(t, u.mem(shop, "doctor"), 1, "the plugin's hooks")
}

func TestTheBareBinaryIsTheServer(t *testing.T) {
	u := newUser(t)
	shop := u.repository("shop")
	u.mem(shop, "remember", decision)
	u.Run(shop, u.claude, "mcp", "add", "claude-mem", "--", "claude-mem")
	heard := u.talk(shop, "Hello.", nil, step{tool: "mcp__claude-mem__GetContext", input: object{}})
	expect(t, heard[0], 0, gist)
	expect(t, last(heard), 1, gist)
}

func TestInspector(t *testing.T) {
	u := newUser(t)
	shop, inspector := u.repository("shop"), testenv.Tool(t, "mcp-inspector")
	inspect := func(args ...string) string {
		return u.Run(shop, inspector, append([]string{"--cli", u.binary, "mcp", "--method"}, args...)...)
	}
	if names := gjson.Get(inspect("tools/list"), "tools.#.name").Raw; names != `["GetContext","Memory","SaveChat","SearchMemory"]` {
		t.Errorf("the tools are %s", names)
	}
	call := func(tool string, args ...string) string {
		flags := []string{"tools/call", "--tool-name", tool}
		for _, arg := range args {
			flags = append(flags, "--tool-arg", arg)
		}
		return gjson.Get(inspect(flags...), "content.0.text").Str
	}
	expect(t, call("Memory", "text="+decision, `files=["pool.go"]`), 1, "Stored:", "pool.go")
	expect(t, call("SearchMemory", "query=shopping carts"), 1, gist)
	expect(t, call("GetContext"), 1, gist)
	expect(t, call("SaveChat", `messages=[{"role":"user","text":"Hello."}]`), 1, "Saved as chat")
}
