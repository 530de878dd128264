package testenv

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Home is a scratch home folder, and an environment that knows no other.
type Home struct {
	// Dir is the home folder.
	Dir string
	// Env is the whole environment of commands. A later entry beats an earlier one.
	Env []string

	t testing.TB
}

// NewHome makes an empty home that lasts as long as the test. PATH holds the
// folders of the programs given, then those of git, node and the system.
func NewHome(t testing.TB, programs ...string) *Home {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return &Home{Dir: dir, t: t, Env: []string{
		"HOME=" + dir,
		"USERPROFILE=" + dir,
		"TMPDIR=" + os.TempDir(),
		"PATH=" + searchPath(t, programs),
		"LANG=C.UTF-8",
		"TZ=UTC",
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}}
}

// searchPath links git and node into a folder of their own, because the folders
// that they are installed in may also hold the user's claude or code.
func searchPath(t testing.TB, programs []string) string {
	t.Helper()
	var dirs []string
	for _, program := range programs {
		dirs = append(dirs, filepath.Dir(program))
	}
	links := t.TempDir()
	for _, name := range []string{"git", "node"} {
		if path, err := exec.LookPath(name); err == nil {
			if err := os.Symlink(path, filepath.Join(links, filepath.Base(path))); err != nil {
				t.Fatal(err)
			}
		}
	}
	return strings.Join(append(dirs, links, "/usr/bin", "/bin"), string(os.PathListSeparator))
}

// Command prepares a program to run in dir with the home's environment. It is
// killed if it outlives the test.
func (h *Home) Command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(h.t.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, h.Env
	return cmd
}

// Run runs a program in dir and returns its standard output. It fails the test
// unless the program succeeds.
func (h *Home) Run(dir, program string, args ...string) string {
	h.t.Helper()
	var stderr bytes.Buffer
	cmd := h.Command(dir, program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		h.t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return string(out)
}
