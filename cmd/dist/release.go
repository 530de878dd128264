package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const (
	outDir       = "dist"
	checksumFile = "SHA256SUMS"
	noticeFile   = "THIRD-PARTY-LICENSES.txt"
	// extensionDir is the unpacked VS Code extension, which extensions/build.mk writes.
	extensionDir = "extensions/vscode/dist/package"
)

// A release is what all platforms' files have in common.
type release struct {
	version    string
	buildFlags []string
	npm        []dependency
}

// A platform is spelled as GOOS and GOARCH are.
type platform struct{ os, arch string }

func parsePlatforms(list string) ([]platform, error) {
	var platforms []platform
	for word := range strings.FieldsSeq(list) {
		system, arch, _ := strings.Cut(word, "/")
		if !slices.Contains([]string{"linux", "darwin", "windows"}, system) || arch != "amd64" && arch != "arm64" {
			return nil, fmt.Errorf("%s is not a platform that we release for: use linux, darwin or windows, then /amd64 or /arm64", word)
		}
		platforms = append(platforms, platform{system, arch})
	}
	return platforms, nil
}

func (p platform) program() string {
	if p.os == "windows" {
		return "claude-mem.exe"
	}
	return "claude-mem"
}

// vscodeTarget is the platform's name in VS Code.
func (p platform) vscodeTarget() string {
	return strings.NewReplacer("windows", "win32", "amd64", "x64").Replace(p.os + "-" + p.arch)
}

// make writes a platform's archive and its VS Code extension.
func (r release) make(p platform) error {
	fmt.Fprintf(os.Stderr, "Building for %s/%s\n", p.os, p.arch)
	stage, err := os.MkdirTemp("", "claude-mem-dist")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	if err := os.CopyFS(stage, os.DirFS(extensionDir)); err != nil {
		return err
	}

	binary, notice := filepath.Join(stage, p.program()), filepath.Join(stage, noticeFile)
	build := exec.Command("go", slices.Concat([]string{"build", "-o", binary}, r.buildFlags, []string{"./cmd/claude-mem"})...)
	build.Env = append(os.Environ(), "GOOS="+p.os, "GOARCH="+p.arch, "CGO_ENABLED=0")
	if _, err := outputOf(build); err != nil {
		return err
	}
	if err := r.writeNotice(notice, binary); err != nil {
		return err
	}
	name := fmt.Sprintf("claude-mem-%s-%s-%s", r.version, p.os, p.arch)
	if err := writeArchive(name, p.os == "windows", binary, notice); err != nil {
		return err
	}
	return r.packExtension(stage, p.vscodeTarget())
}

func (r release) writeNotice(path, binary string) error {
	linked, err := goDependencies(binary)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	return errors.Join(writeLicences(&text, slices.Concat(linked, r.npm)), os.WriteFile(path, text.Bytes(), 0o644))
}

func (r release) packExtension(stage, target string) error {
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	pack := exec.Command(filepath.Join(root, ".tools", "bin", "vsce"), "package", "--no-dependencies", "--allow-missing-repository",
		"--target", target, "--out", filepath.Join(root, outDir, fmt.Sprintf("claude-mem-%s-%s.vsix", r.version, target)))
	pack.Dir = stage
	_, err = outputOf(pack)
	return err
}

// writeChecksums covers every file in the folder, those of other parts of the build too.
func writeChecksums() error {
	entries, err := os.ReadDir(outDir)
	if err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, entry := range entries {
		if entry.IsDir() || entry.Name() == checksumFile {
			continue
		}
		data, err := os.ReadFile(filepath.Join(outDir, entry.Name()))
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), entry.Name())
	}
	return os.WriteFile(filepath.Join(outDir, checksumFile), sums.Bytes(), 0o644)
}
