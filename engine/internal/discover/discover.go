// Package discover finds transcripts on disk.
package discover

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claude-mem/engine/core/transcript"
)

// File is a file that may be a transcript.
type File struct {
	Path string
	Info fs.FileInfo
	// Named is set when the user gave this very file, so that it is an error if it is no transcript.
	Named bool
}

// ClaudeHome is Claude Code's own folder.
func ClaudeHome(getenv func(string) string, userHome string) string {
	return cmp.Or(getenv("CLAUDE_CONFIG_DIR"), filepath.Join(userHome, ".claude"))
}

// Roots lists the folders in which clients keep their transcripts.
func Roots(getenv func(string) string, userHome string) []string {
	codex := cmp.Or(getenv("CODEX_HOME"), filepath.Join(userHome, ".codex"))
	return []string{
		filepath.Join(ClaudeHome(getenv, userHome), "projects"),
		filepath.Join(codex, "sessions"),
		filepath.Join(codex, "archived_sessions"),
		filepath.Join(cmp.Or(getenv("GEMINI_CLI_HOME"), userHome), ".gemini", "tmp"),
	}
}

// Under returns the possible transcripts at or below some paths, each once and in
// a fixed order. A folder that cannot be read is passed to warn.
func Under(paths []string, warn func(string)) ([]File, error) {
	var files []File
	for _, path := range paths {
		path, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		info, err := os.Stat(path)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s (%w): check the path", path, errors.Unwrap(err))
		}
		if info.IsDir() {
			files = walk(files, path, warn)
		} else {
			files = append(files, File{Path: path, Info: info, Named: true})
		}
	}
	slices.SortStableFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(files, func(a, b File) bool { return a.Path == b.Path }), nil
}

func walk(files []File, path string, warn func(string)) []File {
	dir, err := os.Open(path)
	var infos []fs.FileInfo
	if err == nil {
		infos, err = dir.Readdir(-1)
		_ = dir.Close()
	}
	if err != nil {
		warn(fmt.Sprintf("%v: its transcripts are passed over", err))
	}
	for _, info := range infos {
		if isPassedOver(path, info.Name()) {
			continue
		}
		child := path + string(filepath.Separator) + info.Name()
		if info.IsDir() {
			files = walk(files, child, warn)
		} else if transcript.MayHoldChats(info.Name()) {
			if !info.Mode().IsRegular() {
				info, _ = os.Stat(child) // A link counts as what it leads to, and a broken one as nothing.
			}
			if info != nil && info.Mode().IsRegular() {
				files = append(files, File{Path: child, Info: info})
			}
		}
	}
	return files
}

// isPassedOver names what holds no chats of its own.
func isPassedOver(parent, name string) bool {
	// Beside its chats, Gemini CLI keeps checkpoints, which are copies of them.
	return slices.Contains([]string{"tool-results", "subagents", "node_modules", ".git"}, strings.ToLower(name)) ||
		name != "chats" && isGeminiProject(parent)
}

// WorkDir returns the folder that a transcript's chat started in, reading only
// as far as it must, or "" if it names none. known is as for GeminiDir.
func WorkDir(path string, known []string) string {
	if IsGeminiSession(path) {
		return GeminiDir(path, "", known)
	}
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = f.Close() }()
	return transcript.WorkDir(f)
}
