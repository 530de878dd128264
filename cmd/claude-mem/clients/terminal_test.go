//go:build e2e && unix

package clients

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
)

// In a terminal, Claude Code often calls the Stop hook before it has written the turn's last record.
func TestATurnIsCapturedWhileTheConversationGoesOn(t *testing.T) {
	u := newUser(t)
	shop := u.repository("shop")
	onboarded, _ := json.Marshal(object{
		"hasCompletedOnboarding": true, "theme": "dark", "customApiKeyResponses": object{"approved": []string{apiKey}, "rejected": []string{}},
		"projects": object{shop: object{"hasTrustDialogAccepted": true}},
	})
	u.write(filepath.Join(u.Dir, ".claude.json"), string(onboarded))
	u.mem(shop, "install", "claude-code")
	u.mem(shop, "remember", "Use table-driven tests for every parser.")
	u.Env = append(u.Env, "TERM=xterm-256color")

	claude := u.Command(shop, u.claude)
	terminal, err := pty.StartWithSize(claude, &pty.Winsize{Rows: 40, Cols: 160})
	if err != nil {
		t.Fatal(err)
	}
	var mu sync.Mutex
	var drawn strings.Builder
	go func() {
		for buffer := make([]byte, 4096); ; {
			n, err := terminal.Read(buffer)
			mu.Lock()
			drawn.Write(buffer[:n])
			mu.Unlock()
			if err != nil {
				return
			}
		}
	}()
	// It moves the cursor where another program would print a space.
	escapesAndSpaces := regexp.MustCompile(`\x1b\[[0-9;?<>=]*[a-zA-Z]|\s`)
	screen := func() string {
		mu.Lock()
		defer mu.Unlock()
		return escapesAndSpaces.ReplaceAllString(drawn.String(), "")
	}
	shows := func(text string) {
		u.await(text+" on the screen", func() bool { return strings.Contains(screen(), strings.ReplaceAll(text, " ", "")) })
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(screen())
		}
		_ = claude.Wait()
		_ = terminal.Close()
	})
	enter := func(text string) {
		_, _ = terminal.WriteString(text)
		shows(text)
		time.Sleep(300 * time.Millisecond) // A line end that follows at once counts as pasted.
		_, _ = terminal.WriteString("\r")
	}

	shows("claude-mem: recalled 1 memory for shop")
	u.model.play(step{text: decision})
	enter(question)
	u.awaitMemory(shop, gist)

	enter("/clear")
	shows("claude-mem: recalled 2 memories for shop")
	u.model.play(step{text: "Hello."})
	enter("Good morning.")
	u.await("the next request", func() bool { return len(u.model.heard()) > 0 })
	expect(t, u.model.heard()[0], 1, gist)
}
