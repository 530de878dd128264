// Package discover finds transcripts on disk.
package discover

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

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
	return []string{filepath.Join(ClaudeHome(getenv, userHome), "projects")}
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
		name := strings.ToLower(info.Name())
		child := path + string(filepath.Separator) + info.Name()
		if info.IsDir() && !slices.Contains([]string{"tool-results", "subagents", "node_modules", ".git"}, name) {
			files = walk(files, child, warn)
		} else if transcript.MayHoldChats(child) {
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

// WorkDir returns the folder that a transcript's chat started in, reading only
// as far as it must, or "" if it names none.
func WorkDir(path string) string {
	const maxBytes = 32 << 20
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = f.Close() }()
	lines := bufio.NewReaderSize(io.LimitReader(f, maxBytes), 16<<10)
	for {
		line, err := lines.ReadBytes('\n')
		if dir := gjson.GetBytes(line, "cwd").Str; dir != "" || err != nil {
			return dir
		}
	}
}
