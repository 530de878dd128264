package anchor

import (
	"path"
	"strings"
)

// Relative returns a path as it reads from the repository's root, with forward
// slashes. It reports false for what is outside the root or is no part of the project.
func Relative(file, root string) (string, bool) {
	file, root = slashed(file), strings.TrimSuffix(slashed(root), "/")
	if strings.HasPrefix(file, "/") {
		// Windows and macOS spell one folder in several letter cases.
		if root == "" || len(file) <= len(root) || !strings.EqualFold(file[:len(root)], root) || file[len(root)] != '/' {
			return "", false
		}
		file = file[len(root)+1:]
	}
	for _, worktrees := range [...]string{".claude/worktrees/", ".worktrees/"} {
		if inner, found := strings.CutPrefix(file, worktrees); found {
			_, file, _ = strings.Cut(inner, "/")
		}
	}
	for _, foreign := range [...]string{"..", "~", ".git/", ".claude/plans/", ".claude/projects/", ".claude-mem/", "node_modules/"} {
		if strings.HasPrefix(file, foreign) {
			return "", false
		}
	}
	return file, file != "" && file != "."
}

// slashed cleans a path of any system, and drops its drive.
func slashed(file string) string {
	if len(file) > 2 && file[1] == ':' {
		file = file[2:]
	}
	return path.Clean(strings.ReplaceAll(file, `\`, "/"))
}

// IsTest reports whether a file or a symbol belongs to tests.
func IsTest(name string) bool {
	return strings.HasPrefix(name, "Test") || strings.HasPrefix(name, "test") || strings.Contains(name, "_test.") ||
		strings.Contains(name, ".test.") || strings.Contains(name, ".spec.") || strings.Contains(name, "/test")
}

// sortOfFile tells source code (0) from settings (1) and documents (2).
func sortOfFile(file string) int {
	switch path.Ext(file) {
	case ".md", ".mdx", ".rst", ".txt":
		return 2
	case ".json", ".jsonl", ".yaml", ".yml", ".toml", ".lock", ".mod", ".ini", "":
		return 1
	}
	return 0
}

// isPaperwork reports whether a file changes with any work, and so says nothing of what a memory is about.
func isPaperwork(file string) bool {
	base := path.Base(file)
	return strings.HasPrefix(base, "CHANGELOG") || strings.HasSuffix(base, ".lock") || strings.HasSuffix(base, "-lock.json") || base == "go.sum"
}
