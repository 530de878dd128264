package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"claude-mem/engine"
)

func TestASlowDigestDoesNotUndoAQuickerOne(t *testing.T) {
	home, path := t.TempDir(), filepath.Join(t.TempDir(), "chat.jsonl")
	slow, p := openForMerging(t, home)
	quick, _ := openForMerging(t, home)
	var transcript []byte
	sayAndDigest := func(e *engine.Engine, minute int, words string, meanwhile func(_, _ int64)) {
		transcript = fmt.Appendf(transcript, `{"type":"user","uuid":"u%d","sessionId":"s","timestamp":"2026-01-01T10:0%[1]d:00Z","message":{"role":"user","content":%q}}`+"\n", minute, words)
		if err := os.WriteFile(path, transcript, 0o600); err != nil {
			t.Error(err)
		}
		if _, err := e.Digest(t.Context(), p, engine.DigestOptions{Paths: []string{path}, Assign: true, Progress: meanwhile}); err != nil {
			t.Error(err)
		}
	}
	sayAndDigest(slow, 1, "We use pnpm here, not npm.", nil)
	sayAndDigest(slow, 2, "Never log card numbers.", func(_, _ int64) {
		sayAndDigest(quick, 3, "From now on write timestamps in UTC.", nil)
	})
	if memories, err := slow.List(p, engine.ListOptions{}); err != nil || len(memories) != 3 {
		t.Errorf("%d of 3 memories are left (%v)", len(memories), err)
	}
}
