//go:build e2e && unix

package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"claude-mem/cmd/testenv"
)

// TestEachWayOfInstalling builds in a clone, deletes the clone, and has each
// program that came of it digest the example and find a memory on a function.
func TestEachWayOfInstalling(t *testing.T) {
	codeServer := testenv.CodeServer(t)
	home := testenv.NewHome(t, codeServer)
	out := t.TempDir()
	clone := cloneCheckout(t, home)

	build(t, clone, "env", "GOBIN="+filepath.Join(out, "go"), "go", "install", "./cmd/claude-mem")
	lendDownloads(t, clone)
	// Trimming paths would compile every dependency again.
	build(t, clone, "make", "--old-file=tool-node", "--old-file=tool-vsce", "install", "dist",
		"PREFIX="+filepath.Join(out, "make"), "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH, "RELEASE_FLAGS=")
	release := filepath.Join(out, outDir)
	if err := os.Rename(filepath.Join(clone, outDir), release); err != nil {
		t.Fatal(err)
	}
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}

	archive := only(t, release, "claude-mem-*-"+runtime.GOARCH+".tar.gz")
	vsix := only(t, release, "*.vsix")
	checked := home.Run(release, "sha256sum", "--check", checksumFile)
	mustHold(t, checked, filepath.Base(archive)+": OK", filepath.Base(vsix)+": OK")
	home.Run(out, "tar", "-xzf", archive)
	home.Env = append(home.Env, "EXTENSIONS_GALLERY={}")
	home.Run(out, codeServer, "--install-extension", vsix, "--extensions-dir", filepath.Join(out, "vscode"))

	for _, folder := range []string{"claude-mem-*", "vscode/claude-mem.*"} {
		notice := home.Run(out, "cat", only(t, out, folder+"/"+noticeFile))
		mustHold(t, notice, "==== Go go1.", "github.com/tetratelabs/wazero", "web-tree-sitter", "vscode-languageclient")
	}
	for way, folder := range map[string]string{
		"go install": "go", "make install": "make/bin", "archive": "claude-mem-*", "vsix": "vscode/claude-mem.*",
	} {
		t.Run(way, func(t *testing.T) {
			program, home := only(t, out, folder+"/claude-mem"), testenv.NewHome(t)
			project := home.Example()
			home.Run(project, program, "digest")
			mustHold(t, home.Run(project, program, "search", "checkout timeout"), "one connection")
			mustHold(t, home.Run(project, program, "why", "payment.go:ChargeCard"), "2026-04-21", "idempotency key")
			home.Run(project, program, "install", "nvim")
		})
	}
}

// cloneCheckout clones what git would commit of the checkout as it is now, so
// that a source file that git ignores is missed here as it would be by a user.
func cloneCheckout(t *testing.T, home *testenv.Home) string {
	origin, clone := filepath.Join(home.Dir, "origin.git"), filepath.Join(home.Dir, "clone")
	home.Run(home.Dir, "git", "init", "--quiet", "--bare", origin)
	for _, args := range [][]string{{"add", "--all"}, {"commit", "--quiet", "--message=Checkout"}} {
		home.Run(testenv.Root(t), "git", append([]string{"--git-dir=" + origin, "--work-tree=."}, args...)...)
	}
	home.Run(home.Dir, "git", "clone", "--quiet", "file://"+origin, clone)
	return clone
}

// lendDownloads links the checkout's tools and npm packages into the clone, so that the test needs no network.
func lendDownloads(t *testing.T, clone string) {
	root := testenv.Root(t)
	lend := func(name string) error { return os.Symlink(filepath.Join(root, name), filepath.Join(clone, name)) }
	err := fs.WalkDir(os.DirFS(clone), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name == ".":
			return errors.Join(lend(".tools"), lend("node_modules"))
		case entry.Name() == "package-lock.json":
			// A lock file that looks new would have make run npm through the link.
			old := time.Unix(1, 0)
			return errors.Join(os.Chtimes(filepath.Join(clone, name), old, old), lend(filepath.Join(filepath.Dir(name), "node_modules")))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// build runs with the test's own environment, which knows Go's caches.
func build(t *testing.T, dir, program string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

func only(t *testing.T, dir, pattern string) string {
	t.Helper()
	matches, _ := filepath.Glob(filepath.Join(dir, pattern))
	if len(matches) != 1 {
		t.Fatalf("want one %s, got %v", pattern, matches)
	}
	return matches[0]
}

func mustHold(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.2000s", part, text)
		}
	}
}
