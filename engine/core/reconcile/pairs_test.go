package reconcile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"claude-mem/engine/core/extract"
	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/reconcile"
	"claude-mem/engine/core/transcript"
)

// pair is two conversations, and what the second does to the first: amend,
// restate, or nothing although it is alike.
type pair struct {
	want, name string
	chats      [2]transcript.Chat
}

func readPairs(t *testing.T, path string) (pairs []pair) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for block := range strings.SplitSeq(strings.TrimSpace(strings.ReplaceAll(string(data), "\r", "")), "\n\n") {
		head, body, _ := strings.Cut(strings.TrimPrefix(block, "= "), "\n")
		p := pair{name: head, want: strings.Fields(head)[0]}
		for i, lines := range strings.Split(body, "\n-\n") {
			chat := &p.chats[i]
			chat.ID = fmt.Sprint("chat", i)
			for n, line := range strings.Split(lines, "\n") {
				speaker, text, _ := strings.Cut(line, ": ")
				role := map[string]transcript.Role{"U": transcript.User, "A": transcript.Assistant}[speaker]
				chat.Messages = append(chat.Messages, transcript.Message{
					ID: fmt.Sprint(chat.ID, n), Role: role, Text: text, Time: day(i).Add(time.Duration(n) * time.Minute),
				})
			}
		}
		pairs = append(pairs, p)
	}
	return pairs
}

const nothingExtracted = "nothing extracted"

// outcome names what became of the memories of the two conversations.
func outcome(first, second []memory.Memory) string {
	if len(first) == 0 || len(second) == 0 {
		return nothingExtracted
	}
	var ms []*memory.Memory
	for _, chat := range [][]memory.Memory{second, first} {
		for i := range chat {
			ms = append(ms, &chat[i])
		}
	}
	reconcile.All(ms, defaults)
	for _, m := range first {
		if m.Status == memory.Superseded {
			return "amend"
		}
	}
	for _, m := range second {
		if m.FoldedInto != "" {
			return "restate"
		}
	}
	return "alike"
}

// score counts the pairs that come out right, and those of which one side gave no memory.
func score(t *testing.T, path string, memories func(*transcript.Chat) []memory.Memory) (right, empty, total int) {
	t.Helper()
	pairs := readPairs(t, path)
	for _, p := range pairs {
		first, second := memories(&p.chats[0]), memories(&p.chats[1])
		got := outcome(first, second)
		if got == p.want || got == nothingExtracted && p.want == "alike" && len(first) > 0 {
			right++
			continue
		}
		if got == nothingExtracted {
			empty++
		}
		t.Logf("%s: %s\n  %s\n  %s", p.name, got, describe(first), describe(second))
	}
	t.Logf("%s: %d of %d right, %d lack a memory", path, right, len(pairs), empty)
	return right, empty, len(pairs)
}

func describe(ms []memory.Memory) (s string) {
	for _, m := range ms {
		s += fmt.Sprintf("[%s] %s ", m.Kind, m.Text)
	}
	return s
}

// longestMessage stands for a conversation as a memory typed by hand would.
func longestMessage(c *transcript.Chat) []memory.Memory {
	longest := c.Messages[0]
	for _, m := range c.Messages {
		if len(m.Text) > len(longest.Text) {
			longest = m
		}
	}
	return []memory.Memory{{ID: longest.ID, Text: longest.Text, Time: longest.Time, Kind: extract.Classify(longest.Text), Status: memory.Active}}
}

func extracted(c *transcript.Chat) []memory.Memory {
	return extract.Memories(c, extract.Options{MinScore: extract.DefaultMinScore, PreserveReasoning: true})
}

var pairSets, _ = filepath.Glob("testdata/pairs-*.txt")

func TestPairsOfStatements(t *testing.T) {
	for _, path := range pairSets {
		if right, _, total := score(t, path, longestMessage); right*10 < total*9 {
			t.Errorf("%s: %d of %d pairs are right, under 90%%", path, right, total)
		}
	}
}

// The first set must come out right from end to end. The others hold many bare
// statements, which the extractor is free to pass over.
func TestPairsOfConversations(t *testing.T) {
	for i, path := range pairSets {
		right, empty, total := score(t, path, extracted)
		if i > 0 {
			total -= empty
		}
		if right*10 < total*9 {
			t.Errorf("%s: %d of %d pairs are right, under 90%%", path, right, total)
		}
	}
}
