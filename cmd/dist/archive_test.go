package main

import (
	"archive/zip"
	"io/fs"
	"os"
	"slices"
	"testing"
	"testing/fstest"
)

func TestWindowsGetsAZipWithOneFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", fstest.MapFS{
		"claude-mem.exe": {}, noticeFile: {}, "LICENSE": {}, "docs/install.md": {}, "Makefile": {}, outDir: {Mode: fs.ModeDir},
	}); err != nil {
		t.Fatal(err)
	}
	if err := writeArchive("r", true, "claude-mem.exe", noticeFile); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.OpenReader("dist/r.zip")
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	var names []string
	for _, file := range archive.File {
		names = append(names, file.Name)
	}
	want := []string{"r/", "r/LICENSE", "r/" + noticeFile, "r/claude-mem.exe", "r/docs/", "r/docs/install.md"}
	if !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}

func TestPlatformsHaveVSCodesNames(t *testing.T) {
	platforms, err := parsePlatforms("windows/amd64 darwin/arm64")
	if err != nil || platforms[0].vscodeTarget() != "win32-x64" || platforms[1].vscodeTarget() != "darwin-arm64" {
		t.Errorf("got %v and %v", platforms, err)
	}
	if _, err := parsePlatforms("linux"); err == nil {
		t.Error("a platform with no architecture was accepted")
	}
}
