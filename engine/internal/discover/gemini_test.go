package discover

import (
	"os"
	"path/filepath"
	"testing"

	"claude-mem/engine/core/transcript"
)

func TestAGeminiSessionIsPlacedByItsHash(t *testing.T) {
	store := filepath.Join(t.TempDir(), ".gemini")
	if err := os.MkdirAll(filepath.Join(store, "tmp"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(store, "projects.json"), []byte(`{"projects":{"/src/blog":"blog"}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	known := []string{"/src/other", "/src/shop"}
	for dir, want := range map[string]string{"/src/shop": "/src/shop", "/src/blog": "/src/blog", "/src/lost": ""} {
		session := filepath.Join(store, "tmp", transcript.HashDir(dir), "chats", "session.json")
		if got := WorkDir(session, known); got != want {
			t.Errorf("a session in %s was placed in %q", dir, got)
		}
	}
	if got := GeminiDir("copy.json", transcript.HashDir("/src/shop"), known); got != "/src/shop" {
		t.Errorf("a copied session was placed in %q", got)
	}
}
