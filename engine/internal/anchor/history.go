package anchor

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// maxCommits bounds how far back renames and old definitions are looked for.
	maxCommits = 2000
	// maxVersions bounds the old versions read of one file.
	maxVersions = 30
	// gitTimeout and maxGitBytes cut a call short; what it gave until then still counts.
	gitTimeout  = 3 * time.Second
	maxGitBytes = 32 << 20
)

// history is what git knows of the repository. Without git it knows nothing,
// and anchors rely on their fingerprints alone.
type history struct {
	root string
	// head is the commit that the log was read at.
	head string
	// changes holds, for each file, the commits that touched it, latest first. It is nil until needed.
	changes map[string][]change
	// pasts holds the answers of Resolver.past.
	pasts map[pastKey]*past
	// held holds the versions that were read last, since a file's anchors come together.
	heldFile string
	held     []version
	parsed   *source
	outlines map[version]outline
	// sizes holds the size of each committed file. It is nil until needed.
	sizes map[string]int64
}

type change struct {
	commit  string
	deleted bool
	// renamedTo is the file's next name, if the commit gave it one.
	renamedTo string
}

// version is a file as it was at a revision.
type version struct{ file, revision, text string }

// refresh forgets the log if there has been a commit or a checkout since, and reports whether so.
func (h *history) refresh() bool {
	if h.changes == nil || h.head == h.readHead() {
		return false
	}
	*h = history{root: h.root}
	return true
}

func (h *history) readHead() string { return string(h.git("", "rev-parse", "HEAD")) }

// files lists what git tracks or would track.
func (h *history) files() (files []string, inGit bool) {
	list := h.git("", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	return slices.Compact(strings.FieldsFunc(string(list), func(r rune) bool { return r == 0 })), len(list) > 0
}

// exists reports whether there are any commits to learn from.
func (h *history) exists() bool {
	h.load()
	return len(h.changes) > 0
}

func (h *history) changesOf(file string) []change {
	h.load()
	return h.changes[file]
}

// isCommitted reports whether the last commit that touched a file left it in place.
func (h *history) isCommitted(file string) bool {
	changes := h.changesOf(file)
	return len(changes) > 0 && !changes[0].deleted
}

// sizeOf returns a file's size as it is committed. Asking git which files
// differ would run the filters that the repository's settings name.
func (h *history) sizeOf(file string) int64 {
	if h.sizes == nil {
		h.sizes = map[string]int64{}
		for entry := range strings.SplitSeq(string(h.git("", "ls-tree", "-r", "-l", "-z", "HEAD")), "\x00") {
			about, name, _ := strings.Cut(entry, "\t")
			h.sizes[name], _ = strconv.ParseInt(about[strings.LastIndex(about, " ")+1:], 10, 64) // A submodule has none.
		}
	}
	return h.sizes[file]
}

func (h *history) load() {
	if h.changes == nil {
		h.head, h.pasts, h.outlines = h.readHead(), map[pastKey]*past{}, map[version]outline{}
		h.changes = parseLog(string(h.git("", "log", "-z", "--name-status", "--find-renames", "--format=%H",
			"--no-show-signature", "--no-ext-diff", "--no-textconv", "--root", "-n", strconv.Itoa(maxCommits))))
	}
}

// parseLog reads fields that are a commit, or a status with one or two files behind it.
func parseLog(log string) map[string][]change {
	changes := map[string][]change{}
	fields := strings.Split(log, "\x00")
	commit := ""
	for i := 0; i+1 < len(fields); i++ {
		const longestStatus = len("R100")
		switch status := strings.TrimSpace(fields[i]); {
		case len(status) > longestStatus:
			commit = strings.Clone(status)
		case strings.HasPrefix(status, "R") && i+2 < len(fields):
			from, to := fields[i+1], fields[i+2]
			changes[from] = append(changes[from], change{commit: commit, deleted: true, renamedTo: to})
			changes[to] = append(changes[to], change{commit: commit})
			i += 2
		case status != "":
			changes[fields[i+1]] = append(changes[fields[i+1]], change{commit: commit, deleted: status == "D"})
			i++
		}
	}
	return changes
}

// names returns a file's name and then each that commits have given it since.
func (h *history) names(file string) []string {
	names := []string{file}
	for {
		changes := h.changesOf(names[len(names)-1])
		if len(changes) == 0 || changes[0].renamedTo == "" || slices.Contains(names, changes[0].renamedTo) {
			return names
		}
		names = append(names, changes[0].renamedTo)
	}
}

// versions returns a file as it is committed and as it was just before each change, latest first.
func (h *history) versions(file string) []version {
	changes := h.changesOf(file)
	if h.heldFile != file {
		wanted := []version{{file: file, revision: "HEAD"}}
		for _, c := range changes[:min(len(changes), maxVersions)] {
			wanted = append(wanted, version{file: file, revision: c.commit + "^"})
		}
		h.heldFile, h.held = file, h.read(wanted...)
	}
	return h.held
}

// read returns those of the wanted versions that exist, with their text.
func (h *history) read(wanted ...version) (found []version) {
	wanted = slices.DeleteFunc(slices.Clone(wanted), func(v version) bool { return strings.ContainsAny(v.file, "\r\n") })
	if len(wanted) == 0 {
		return nil
	}
	var requests strings.Builder
	for _, v := range wanted {
		requests.WriteString(v.revision + ":" + v.file + "\n")
	}
	answers := h.git(requests.String(), "cat-file", "--batch=%(objectsize)")
	for _, v := range wanted {
		var header []byte
		header, answers, _ = bytes.Cut(answers, []byte("\n"))
		if size, err := strconv.Atoi(string(header)); err == nil && size < len(answers) {
			v.text, answers = string(answers[:size]), answers[size+1:]
			found = append(found, v)
		}
	}
	return found
}

// git returns what a command printed. The repository's own settings can make
// it neither run a program nor reach the network.
func (h *history) git(input string, arguments ...string) []byte {
	if _, err := os.Lstat(filepath.Join(h.root, ".git")); err != nil || h.root == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, "git", append([]string{"-C", h.root, "--git-dir=.git", "--work-tree=.",
		"--no-pager", "-c", "core.fsmonitor=false"}, arguments...)...)
	command.Env = append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=")
	command.Stdin = strings.NewReader(input)
	stdout, err := command.StdoutPipe()
	if err != nil || command.Start() != nil {
		return nil
	}
	// A failure leaves less output, which only means that less is known.
	output, _ := io.ReadAll(io.LimitReader(stdout, maxGitBytes))
	cancel()
	_ = command.Wait()
	return output
}
