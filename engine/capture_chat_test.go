package engine

import (
	"os"
	"path/filepath"
	"testing"

	"claude-mem/engine/internal/discover"
)

func TestACallCountsOnceItsMessageIsWritten(t *testing.T) {
	const (
		started = `{"type":"call-started","toolUseId":"toolu_1"}` + "\n"
		message = `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"toolu_1"}]}}` + "\n"
	)
	path := filepath.Join(t.TempDir(), "chat.jsonl")
	for text, want := range map[string]bool{started: false, started + message[:len(message)-4]: false, started + message: true} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		info, err := os.Stat(path)
		if err != nil || endsWithCall(discover.File{Path: path, Info: info}, "toolu_1") != want {
			t.Errorf("want %v (%v) for:\n%s", want, err, text)
		}
	}
}
