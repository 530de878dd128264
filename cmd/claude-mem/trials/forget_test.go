//go:build e2e && linux

package trials

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"claude-mem/engine"
	"claude-mem/engine/core/memory"
)

// The tests of sharing cover the team's server.
func TestForgottenTextIsGone(t *testing.T) {
	w := newWorld(t)
	holders := func(word string) []string {
		// The index holds stems, so the word's start is looked for.
		return w.holders(func(data string) bool { return strings.Contains(strings.ToLower(data), word[:8]) })
	}
	w.run("config", "set", "report.inline", "true")
	w.converse(0, 4, 9)
	w.say("refunds", "user", "How should refunds be paid out?")
	w.say("refunds", "assistant", "We decided to pay refunds in the nightly `wombatdrift` batch instead of at once, because the bank limits single transfers.")
	typed := w.remember("Payouts always go through the quokkaflux gateway.", "--pin")
	global := w.remember("Answer in numbatspeak.", "--global")
	w.run("edit", typed.ID, "--reason", "it is the only quokkaflux partner")
	w.run("digest")
	w.run("pin", decode[[]memory.Memory](w, "search", "wombatdrift")[0].ID)
	w.run("digest")
	// Open servers keep the index and its log in use.
	editor, tool := w.lsp(), w.mcp()
	for _, word := range []string{"quokkaflux", "wombatdrift"} {
		fromEditor, err := editor.execute("search", object{"query": word})
		w.check(err)
		fromTool, err := tool("SearchMemory", object{"query": word})
		w.check(err)
		if !strings.Contains(fromEditor, word) || !strings.Contains(fromTool, word) || !slices.Contains(holders(word), filepath.Join(w.repo, "CLAUDE.md")) {
			t.Fatalf("%s was never stored everywhere: %q", word, holders(word))
		}
	}

	w.run("forget", typed.ID, global.ID)
	if left := slices.Concat(holders("quokkaflux"), holders("numbatspeak")); len(left) > 0 {
		t.Errorf("typed memories are still in %q", left)
	}
	digested := decode[[]memory.Memory](w, "search", "wombatdrift")[0]
	said := decode[engine.Forgotten](w, "forget", digested.ID)
	if left := holders("wombatdrift"); len(said.StillIn) != 1 || !slices.Equal(left, []string{said.StillIn[0].Path}) {
		t.Errorf("a digested memory is still in %q, and forget named %v", left, said.StillIn)
	}
	w.run("forget", "refunds")
	w.removeIndex()
	w.run("digest", "--rebuild")
	if left := holders("wombatdrift"); len(left) > 0 {
		t.Errorf("a forgotten chat is back in %q", left)
	}
	if answer, err := tool("SearchMemory", object{"query": "payouts gateway"}); err != nil || strings.Contains(answer, "quokka") {
		t.Errorf("the MCP server still answers %q (%v)", answer, err)
	}
}
