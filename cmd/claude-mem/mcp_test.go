package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"claude-mem/cmd/bench/history"
	"claude-mem/cmd/testenv"
)

type object = map[string]any

// client is connected to the MCP server of a project in a scratch home.
type client struct {
	*sdk.ClientSession
	t           *testing.T
	home        *testenv.Home
	binary, dir string
}

func connect(t *testing.T, env ...string) client {
	t.Helper()
	binary, err := exec.LookPath("claude-mem") // TestMain puts it first on the PATH.
	if err != nil {
		t.Fatal(err)
	}
	c := client{t: t, home: testenv.NewHome(t), binary: binary, dir: t.TempDir()}
	c.home.Env = append(c.home.Env, env...)
	transport := &sdk.CommandTransport{Command: c.home.Command(c.dir, binary)}
	if c.ClientSession, err = sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport, nil); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	return c
}

func (c client) cli(args ...string) string { return c.home.Run(c.dir, c.binary, args...) }

// call checks an answer against a pattern. The answer to a call that failed starts with "error: ".
func (c client) call(tool string, arguments object, pattern string) string {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		c.t.Fatal(err)
	}
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		text = "error: " + text
	}
	if !regexp.MustCompile("(?s)"+pattern).MatchString(text) || result.StructuredContent != nil {
		c.t.Fatalf("%s %v should answer in prose with %s:\n%s", tool, arguments, pattern, text)
	}
	return text
}

func idsIn(answer string) (ids []string) {
	for _, found := range regexp.MustCompile(`\(id (\w+),`).FindAllStringSubmatch(answer, -1) {
		ids = append(ids, found[1])
	}
	return ids
}

func TestMCPAndTheCommandLineGiveOneOrder(t *testing.T) {
	c, folder, writer := connect(t), t.TempDir(), history.NewWriter(1)
	for i := range 200 {
		text := writer.Fact(history.Symbol(i, 0))
		if i%20 == 0 {
			text = fmt.Sprintf("%s 的缓存过期时间由 %s 决定", history.Word(uint64(i)), history.Symbol(i, 0))
		}
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".md")), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	c.cli("project", "set", "shop")
	c.cli("import", folder, "--project", "shop")
	for _, query := range []string{history.Word(0), history.Word(1) + " " + history.Word(2), "why is the " + history.Word(3) + " stale", "缓存过期"} {
		var want []string
		for _, id := range gjson.Get(c.cli("search", "--json", query), "#.id").Array() {
			want = append(want, id.Str)
		}
		answer := c.call("SearchMemory", object{"query": query}, `\d{4}-\d\d-\d\d`)
		if got := idsIn(answer); len(want) < 3 || !slices.Equal(got, want) || len(answer) > 4500 {
			t.Errorf("for %q the command line gives %v, and MCP %v in %d bytes", query, want, got, len(answer))
		}
	}
}

func TestMCPDefinitionsAreShort(t *testing.T) {
	c := connect(t)
	tools, err := c.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	// Some versions of Claude Code cut the instructions at 2 KB.
	definitions, _ := json.Marshal(tools.Tools)
	if instructions := c.InitializeResult().Instructions; len(definitions) >= 4000 || len(instructions) >= 2000 || !strings.Contains(instructions, "guesses") {
		t.Errorf("the definitions take %d bytes, and the instructions %d", len(definitions), len(instructions))
	}
	if got := connect(t, "CLAUDE_MEM_SYSTEM_PROMPT=Store nothing.").InitializeResult().Instructions; got != "Store nothing." {
		t.Errorf("the instructions are %q", got)
	}
}

func TestMCPStoresUpdatesAndRetires(t *testing.T) {
	const fact = "Invoices are rounded half-even to match the ledger."
	c := connect(t)
	first := idsIn(c.call("Memory", object{"text": fact, "files": []string{"bill.go"}}, "Stored:"))[0]
	c.call("Memory", object{"text": fact}, "Already known|Merged")
	c.call("SearchMemory", object{"file": "bill.go"}, "half-even")
	second := idsIn(c.call("Memory", object{"text": "Invoices are rounded down.", "replaces": first}, "It replaces "+first))[0]
	c.call("GetContext", nil, "rounded down")
	c.call("Memory", object{"replaces": second}, "Retired.*holds again.*"+first)
	c.call("Memory", object{"replaces": first}, "Retired")
	c.call("SearchMemory", object{"query": "invoices rounded"}, "Nothing recorded")

	if answer := c.call("Memory", object{"text": "Staging is shared, and its password is hunter2secret"}, "Left out: 1 secret"); strings.Contains(answer, "hunter2") {
		t.Error(answer)
	}
	c.call("Memory", object{"txet": fact}, "^error: .*txet")
	c.call("Memory", object{"text": fact, "kind": "rumour"}, "^error: .*decision")
	c.call("SearchMemory", nil, "^error: .*give a query")
}

func TestMCPSavesAChatThatHasNoTranscript(t *testing.T) {
	chat := object{"title": "Trip", "messages": []object{{"role": "user", "text": "Is the ferry to Tallinn busy?"}, {"role": "assistant", "text": "On Fridays."}}}
	c := connect(t, "CLAUDE_MEM_CHAT_STRATEGY=manual")
	c.call("SaveChat", nil, "^error: .*call again with its messages")
	id := regexp.MustCompile(`saved-\w+`).FindString(c.call("SaveChat", chat, "Saved as chat"))
	c.call("SaveChat", chat, id)
	c.call("SearchMemory", object{"query": "ferry to Tallinn"}, "Tallinn busy")
	if markdown, messages := c.cli("chat", id), gjson.Get(c.cli("chat", id, "--json"), "messages.#"); strings.Count(markdown, "On Fridays.") != 1 || messages.Int() != 2 {
		t.Errorf("%s messages were saved:\n%s", messages, markdown)
	}
	connect(t, "CLAUDE_MEM_SAVE_CHATS=false").call("SaveChat", chat, "^error: .*switched off")
}
