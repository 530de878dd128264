package install

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"claude-mem/engine"
	"claude-mem/extensions/vscode"
)

// vscodeBinaryRecord tells the extension where claude-mem is.
const vscodeBinaryRecord = "binary-path.txt"

func visualStudioCode() Target {
	return Target{
		Name:       "vscode",
		Install:    installVSCode,
		Uninstall:  uninstallVSCode,
		Afterwards: `In any window that is open, run "Developer: Reload Window".`,
		Check:      checkVSCode,
	}
}

func installVSCode(m Machine) ([]Step, error) {
	vsix, err := embeddedVSIX()
	if err != nil {
		return nil, err
	}
	code, err := findVSCode(m)
	if err != nil || code.hasCurrent(context.Background(), vsix, m.Binary) {
		return nil, err
	}
	return []Step{{Path: string(code), Change: "install the extension " + vscode.ID, Apply: func() error {
		dir, err := os.MkdirTemp("", "claude-mem")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		path := filepath.Join(dir, "claude-mem.vsix")
		if err := writeVSIX(path, vsix, m.Binary); err != nil {
			return err
		}
		_, err = code.run(context.Background(), "--install-extension", path, "--force")
		return err
	}}}, nil
}

func uninstallVSCode(m Machine) ([]Step, error) {
	code, err := findVSCode(m)
	if err != nil {
		return nil, err
	}
	if installed, err := code.hasAny(context.Background()); !installed {
		return nil, err
	}
	return []Step{{Path: string(code), Change: "remove the extension " + vscode.ID, Apply: func() error {
		_, err := code.run(context.Background(), "--uninstall-extension", vscode.ID)
		return err
	}}}, nil
}

func checkVSCode(ctx context.Context, m Machine) []engine.Check {
	code, err := findVSCode(m)
	if err != nil {
		return checkExtension("vscode", false, false, "")
	}
	if vsix, err := embeddedVSIX(); err == nil && code.hasCurrent(ctx, vsix, m.Binary) {
		return checkExtension("vscode", true, true, string(code))
	}
	installed, err := code.hasAny(ctx)
	if err != nil {
		return []engine.Check{{Name: "vscode", Verdict: engine.Noted, Detail: err.Error(), Fix: "check that VS Code starts"}}
	}
	return checkExtension("vscode", installed, false, "")
}

func embeddedVSIX() (*zip.Reader, error) {
	data := vscode.VSIX()
	if data == "" {
		return nil, errors.New("this build does not carry the VS Code extension: run `make install` in a clone of claude-mem to get one that does")
	}
	return zip.NewReader(strings.NewReader(data), int64(len(data)))
}

// writeVSIX writes the extension with the binary's path added to it.
func writeVSIX(path string, vsix *zip.Reader, binary string) error {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, file := range vsix.File {
		if err := archive.Copy(file); err != nil {
			return err
		}
	}
	record, err := archive.Create("extension/" + vscodeBinaryRecord)
	if err != nil {
		return err
	}
	_, err = io.WriteString(record, binary)
	return errors.Join(err, archive.Close(), os.WriteFile(path, packed.Bytes(), 0o600))
}

// codeCommand is the command line of VS Code, or of an editor built from it.
type codeCommand string

func findVSCode(m Machine) (codeCommand, error) {
	names := []string{"code", "code-insiders", "codium", "cursor", "code-server"}
	if m.OS == "darwin" {
		// On macOS the command is not on the PATH until the user asks for that.
		const inApplications = "Applications/Visual Studio Code.app/Contents/Resources/app/bin/code"
		names = slices.Insert(names, 1, "/"+inApplications, filepath.Join(m.Home, inApplications))
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return codeCommand(path), nil
		}
	}
	return "", errors.New("VS Code was not found: put its `code` command on the PATH, or run this in VS Code's own terminal")
}

func (c codeCommand) run(ctx context.Context, args ...string) (string, error) {
	out, err := exec.CommandContext(ctx, string(c), args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w: %s", c, args[0], err, bytes.TrimSpace(out))
	}
	return string(out), nil
}

func (c codeCommand) hasAny(ctx context.Context) (bool, error) {
	listed, err := c.run(ctx, "--list-extensions")
	return slices.Contains(strings.Fields(listed), vscode.ID), err
}

// hasCurrent reports whether installing would change nothing.
func (c codeCommand) hasCurrent(ctx context.Context, vsix *zip.Reader, binary string) bool {
	script, err := fs.ReadFile(vsix, "extension/main.js")
	if err != nil {
		return false
	}
	// An editor that cannot say where the extension is gets it again, which does no harm.
	located, _ := c.run(ctx, "--locate-extension", vscode.ID)
	for line := range strings.Lines(located) {
		if dir := strings.TrimSpace(line); filepath.IsAbs(dir) {
			return holdsFiles(dir, map[string]string{"main.js": string(script), vscodeBinaryRecord: binary})
		}
	}
	return false
}
