package project

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/djherbis/times"
)

// Location is what the disk says about a folder, before any project is named.
type Location struct {
	// Root is the top of the work tree, or the folder itself outside git. It is
	// spelled as the folder was.
	Root string
	// GitDir is git's common folder, which all worktrees of a repository share.
	GitDir string
	// Missing is set when Root is not on this machine.
	Missing bool
}

// Locate finds the repository that holds dir. It runs no git, since hooks call it.
// The repository at the user's home, a store of dot files, claims only that folder.
func Locate(dir, userHome string) Location {
	if !filepath.IsAbs(dir) {
		return Location{Root: dir, Missing: true}
	}
	dir = filepath.Clean(dir)
	for at := dir; at == dir || at != userHome; at = filepath.Dir(at) {
		if gitDir := commonDir(at); gitDir != "" {
			return Location{Root: at, GitDir: gitDir}
		}
		if at == filepath.Dir(at) {
			break
		}
	}
	if _, err := os.Stat(dir); err == nil {
		return Location{Root: dir}
	}
	// Of another machine's worktree, only its path tells the repository.
	for _, worktrees := range [...]string{"/.claude/worktrees/", "/.worktrees/"} {
		if repository, _, found := strings.Cut(dir, filepath.FromSlash(worktrees)); found && repository != userHome {
			dir = repository
		}
	}
	return Location{Root: dir, Missing: true}
}

func commonDir(root string) string {
	dir := filepath.Join(root, ".git")
	info, err := os.Stat(dir)
	if err != nil {
		return ""
	}
	if info.IsDir() {
		return dir
	}
	if dir = pointsTo(dir, root); dir == "" {
		return ""
	}
	if common := pointsTo(filepath.Join(dir, "commondir"), dir); common != "" {
		return common
	}
	return dir
}

// pointsTo reads one of git's files that hold a path.
func pointsTo(file, base string) string {
	data, err := os.ReadFile(file)
	if err != nil {
		return ""
	}
	path := strings.TrimSpace(strings.TrimPrefix(string(data), "gitdir:"))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// main returns the folder that stands for the location: a repository's main work tree.
func (l Location) main() string {
	switch {
	case filepath.Base(l.GitDir) == ".git":
		return resolved(filepath.Dir(l.GitDir))
	case l.GitDir != "":
		return resolved(l.GitDir)
	}
	return resolved(l.Root)
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil && filepath.IsAbs(path) {
		return target
	}
	return path
}

// identity names a folder whatever it is renamed to. The time of birth tells it
// from a later folder that was given the same inode, so without one there is none.
func identity(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	stamps, err := times.Stat(path)
	if err != nil || !stamps.HasBirthTime() {
		return ""
	}
	return fmt.Sprintf("%d@%d", inode(info), stamps.BirthTime().UnixNano())
}

// remote returns the repository's origin, or its only remote, as host/path
// without any credentials; or as a folder, for a local one.
func (l Location) remote() string {
	if l.GitDir == "" {
		return ""
	}
	data, _ := os.ReadFile(filepath.Join(l.GitDir, "config")) // Without the file there is no remote.
	section, urls := "", map[string]string{}
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		key, value, _ := strings.Cut(line, "=")
		if strings.HasPrefix(line, "[") {
			section = line
		} else if strings.HasPrefix(section, "[remote ") && strings.TrimSpace(key) == "url" {
			urls[section] = strings.Trim(value, " \t\"")
		}
	}
	for section, address := range urls {
		if section == `[remote "origin"]` || len(urls) == 1 {
			return normalRemote(address, l.main())
		}
	}
	return ""
}

func normalRemote(address, root string) string {
	address = strings.TrimPrefix(address, "file://")
	host, path, hasColon := strings.Cut(address, ":")
	if !hasColon || filepath.IsAbs(address) {
		if !filepath.IsAbs(address) {
			address = filepath.Join(root, address)
		}
		return strings.TrimSuffix(resolved(filepath.Clean(address)), string(filepath.Separator)+".git")
	}
	if strings.HasPrefix(path, "//") {
		parsed, err := url.Parse(address)
		if err != nil {
			return ""
		}
		host, path = parsed.Hostname(), parsed.Path
	}
	host = host[strings.LastIndex(host, "@")+1:]
	return strings.ToLower(host + "/" + strings.TrimSuffix(strings.Trim(path, "/"), ".git"))
}
