// Package testenv gives tests the pinned tools, the built binary and a scratch
// home, so that no test touches the user's own files.
package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// These are read before any test changes its folder or its environment.
var (
	startDir, _ = os.Getwd()
	startEnv    = os.Environ()
)

// Root returns the checkout's top folder.
func Root(t testing.TB) string {
	t.Helper()
	root, err := findRoot()
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func findRoot() (string, error) {
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		}
	}
	return "", fmt.Errorf("%s is not inside the checkout", startDir)
}

// Tool returns the path of a pinned tool, such as "nvim-0.11" or "claude", with
// links resolved. It fails the test when the tool is not installed.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := filepath.EvalSymlinks(filepath.Join(Root(t), ".tools", "bin", name))
	if err != nil {
		t.Fatalf("%s is not installed: run `make tools` (%v)", name, err)
	}
	return path
}

// FullBinary returns what `make build` wrote, with the grammars, the page and
// the VS Code extension in it. It is for tests behind the e2e build tag.
func FullBinary(t testing.TB) string {
	t.Helper()
	path := filepath.Join(Root(t), "bin", binaryName())
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("the full binary is missing: run `make build` (%v)", err)
	}
	return path
}

// Binary returns the result of a plain `go build` of the checkout as it is now.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := buildOnce()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// buildOnce always writes to one place, where Go sees that the binary is up to
// date and so links it once for all packages' tests.
var buildOnce = sync.OnceValues(func() (string, error) {
	root, err := findRoot()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, ".tools", "plain")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()

	path := filepath.Join(dir, binaryName())
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path, "./cmd/claude-mem")
	build.Dir, build.Env = root, startEnv
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return path, nil
})

func binaryName() string {
	if runtime.GOOS == "windows" {
		return "claude-mem.exe"
	}
	return "claude-mem"
}
