package engine

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"claude-mem/engine/core/brief"
	"claude-mem/engine/core/transcript"
	"claude-mem/engine/internal/disk"
	"claude-mem/engine/internal/project"
)

// errLeadsAway refuses a link, since a cloned repository can point one at any file of the user's.
var errLeadsAway = errors.New("it is a link that leads away from the project's own files: replace it with a real one, or set report.file to another file or to none")

// maxHostBytes is far more than Claude Code would load.
const maxHostBytes = 4 << 20

// isProjectFolder refuses the folders whose CLAUDE.md every project would read, and our own.
func (e *Engine) isProjectFolder(root string) bool {
	root = realPath(root)
	holds := func(folder, path string) bool {
		relative, err := filepath.Rel(folder, path)
		return err == nil && filepath.IsLocal(relative)
	}
	return filepath.Dir(root) != root && !holds(root, realPath(e.UserHome())) && root != realPath(os.TempDir()) &&
		root != realPath(e.ClaudeHome()) && !holds(realPath(e.Config.Home), root)
}

func realPath(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// inside returns where a project's file really is, or would be.
func inside(root, name string) (string, error) {
	if !filepath.IsLocal(name) {
		return "", fmt.Errorf("report.file is %q: set it to a file inside the project, or to none", name)
	}
	root = realPath(root)
	path := root
	for part := range strings.SplitSeq(filepath.Clean(name), string(filepath.Separator)) {
		path = filepath.Join(path, part)
		if info, err := os.Lstat(path); err != nil || info.IsDir() || info.Mode().IsRegular() {
			continue
		}
		target, err := filepath.EvalSymlinks(path)
		relative, _ := filepath.Rel(root, target) // On another drive it is "", which is not local.
		if err != nil || !filepath.IsLocal(relative) || slices.Contains(strings.Split(strings.ToLower(relative), string(filepath.Separator)), ".git") {
			return "", fmt.Errorf("%s: %w", path, errLeadsAway)
		}
		path = target
	}
	return path, nil
}

// readSmall reads a file that may be missing.
func readSmall(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case err != nil:
		return "", err
	case !info.Mode().IsRegular() || info.Size() > maxHostBytes:
		return "", fmt.Errorf("%s is not a text file of at most %d MB: move it away", path, maxHostBytes>>20)
	}
	data, err := os.ReadFile(path)
	return string(data), err
}

// readInside returns a project's file, or "" if it cannot be had.
func readInside(root, name string) string {
	path, err := inside(root, name)
	if err != nil {
		return ""
	}
	text, _ := readSmall(path) // Whoever goes on to write the file reports why not.
	return text
}

// hostFile is a file of the user's that holds our block, or is about to.
type hostFile struct {
	brief.Host
	// target is the file that path leads to.
	root, path, target string
	text               string
	mode               fs.FileMode
}

func openHost(root, name string) (hostFile, error) {
	target, err := inside(root, name)
	if err != nil {
		return hostFile{}, err
	}
	h, err := readHost(target, disk.Public)
	h.root, h.path = root, filepath.Join(root, name)
	return h, err
}

// readHost takes the permissions that the file gets if it is new.
func readHost(path string, mode fs.FileMode) (h hostFile, err error) {
	h = hostFile{path: path, target: path, mode: mode}
	if h.text, err = readSmall(path); err != nil {
		return h, err
	}
	if h.Host, err = brief.ParseHost(h.text); err != nil {
		return h, fmt.Errorf("%s:%w", path, err)
	}
	return h, nil
}

func (h hostFile) save(block string) error {
	if h.HasBlock && h.Block == block {
		return nil
	}
	text, err := h.With(block)
	if err != nil {
		return fmt.Errorf("%s:%w", h.path, err)
	}
	return disk.Rewrite(h.target, []byte(text), h.mode)
}

func (h hostFile) removeBlock() error {
	if info, err := os.Lstat(h.path); err == nil && info.Mode().IsRegular() && h.IsBlank() {
		return disk.Explain(os.Remove(h.path))
	}
	return disk.Rewrite(h.target, []byte(h.Own()), h.mode)
}

// importOf is the line that imports one of the project's files. Claude Code takes
// the path from the folder in which the importing file really is.
func (h hostFile) importOf(name string) string {
	path, _ := filepath.Rel(filepath.Dir(h.target), filepath.Join(realPath(h.root), name)) // Both are absolute, in one tree.
	return "@" + filepath.ToSlash(path) + "\n"
}

// keepingAgents imports AGENTS.md where only our file keeps Claude Code from reading it.
func (h hostFile) keepingAgents(block string) string {
	line := h.importOf(agentsFile) + "\n"
	agents, _ := inside(h.root, agentsFile) // A link that leads away is still worth importing.
	_, missing := os.Stat(filepath.Join(h.root, agentsFile))
	hiddenAnyway := slices.ContainsFunc([]string{"CLAUDE.md", ".claude/CLAUDE.md"}, func(name string) bool {
		other, _ := openHost(h.root, name)
		return !other.IsBlank()
	})
	if strings.HasPrefix(h.Block, line) || missing == nil && agents != h.target && !hiddenAnyway {
		return line + block
	}
	return block
}

// writePrivateReport writes the report into a repository, once it is sure that git will not take it.
func writePrivateReport(p Project, text string) error {
	path, err := inside(p.Root, privateReport)
	if err != nil {
		return err
	}
	if path != filepath.Join(realPath(p.Root), privateReport) {
		return fmt.Errorf("%s: %w", filepath.Join(p.Root, privateReport), errLeadsAway)
	}
	if err := excludeFromGit(project.Locate(p.Root, "").GitDir); err != nil {
		return err
	}
	// The repository's own rules beat ours, and no rule covers a file that is already tracked.
	check := exec.Command("git", "-C", p.Root, "-c", "core.fsmonitor=false", "check-ignore", "--quiet", privateReport)
	if exit, failed := errors.AsType[*exec.ExitError](check.Run()); failed && exit.ExitCode() == 1 {
		return fmt.Errorf("git would commit %s, which is private: run `git rm --cached %s` if it is tracked, and add it to the end of .gitignore", path, privateReport)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return disk.Explain(err)
	}
	return disk.Write(path, []byte(text), disk.Private)
}

// excludeFromGit uses the list that is not committed, and that all worktrees share.
func excludeFromGit(gitDir string) error {
	const rule = "/" + privateReport
	path := filepath.Join(gitDir, "info", "exclude")
	rules, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if slices.Contains(strings.Fields(string(rules)), rule) {
		return nil
	}
	if len(rules) > 0 && !bytes.HasSuffix(rules, []byte("\n")) {
		rules = append(rules, '\n')
	}
	return disk.Rewrite(path, append(rules, rule+"\n"...), disk.Public)
}

func removePrivateReport(root string) error {
	if !strings.HasPrefix(readInside(root, privateReport), transcript.Marker) {
		return nil
	}
	return disk.Explain(os.Remove(filepath.Join(root, privateReport)))
}
