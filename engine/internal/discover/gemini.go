package discover

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claude-mem/engine/core/transcript"
)

// isGeminiProject reports whether dir is where Gemini CLI keeps what it has on one project.
func isGeminiProject(dir string) bool {
	store := filepath.Dir(dir)
	return filepath.Base(store) == "tmp" && filepath.Base(filepath.Dir(store)) == ".gemini"
}

// IsGeminiSession reports whether a file lies among Gemini CLI's own sessions.
func IsGeminiSession(path string) bool {
	chats := filepath.Dir(path)
	return filepath.Base(chats) == "chats" && isGeminiProject(filepath.Dir(chats))
}

// GeminiDir returns the folder that a session of Gemini CLI ran in, or "". The
// session records only the folder's hash, and lies under that hash or under a
// short name. known lists further folders to try.
func GeminiDir(path, hash string, known []string) string {
	if IsGeminiSession(path) {
		project := filepath.Dir(filepath.Dir(path))
		if root, err := os.ReadFile(filepath.Join(project, ".project_root")); err == nil && len(root) > 0 { //nolint:gosec // The path is the user's own.
			return strings.TrimSpace(string(root))
		}
		var registry struct{ Projects map[string]string }
		if data, err := os.ReadFile(filepath.Join(project, "..", "..", "projects.json")); err == nil { //nolint:gosec // The path is the user's own.
			_ = json.Unmarshal(data, &registry) // Without it, the known folders are still tried.
		}
		name, listed := filepath.Base(project), slices.Sorted(maps.Keys(registry.Projects))
		if i := slices.IndexFunc(listed, func(dir string) bool { return registry.Projects[dir] == name }); i >= 0 {
			return listed[i]
		}
		if known = slices.Concat(known, listed); hash == "" {
			hash = name
		}
	}
	for _, dir := range known {
		if transcript.HashDir(dir) == hash {
			return dir
		}
	}
	return ""
}
