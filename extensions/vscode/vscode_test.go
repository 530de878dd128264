//go:build e2e && unix

package vscode_test

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"

	"claude-mem/cmd/testenv"
	"claude-mem/extensions/vscode"
)

// quietSettings keep VS Code off the network, and its own offers off the screen.
const quietSettings = `{
	"telemetry.telemetryLevel": "off", "update.mode": "none", "workbench.enableExperiments": false,
	"extensions.autoUpdate": false, "extensions.autoCheckUpdates": false, "extensions.ignoreRecommendations": true,
	"workbench.startupEditor": "none", "workbench.secondarySideBar.defaultVisibility": "hidden",
	"workbench.colorTheme": "Default Dark Modern", "editor.minimap.enabled": false, "editor.hover.above": false,
	"chat.disableAIFeatures": true, "git.enabled": false, "editor.scrollBeyondLastLine": false,
	"editor.occurrencesHighlight": "off", "editor.stickyScroll.enabled": false
}`

// TestInVSCode installs the packaged extension as a user would, with the binary
// not on PATH, and has test/everyday.ts use it in Chromium.
func TestInVSCode(t *testing.T) {
	root, codeServer := testenv.Root(t), testenv.CodeServer(t)
	binary := testenv.FullBinary(t)
	home := testenv.NewHome(t, codeServer)
	home.Env = append(home.Env, "EXTENSIONS_GALLERY={}")
	project := home.Example()
	home.Run(project, binary, "install", "vscode")

	data := filepath.Join(home.Dir, ".local", "share", "code-server")
	settings := fstest.MapFS{"User/settings.json": {Data: []byte(quietSettings)}, "Machine/settings.json": {Data: []byte("{}")}}
	if err := os.CopyFS(data, settings); err != nil {
		t.Fatal(err)
	}

	t.Run("everyday", func(t *testing.T) {
		script := filepath.Join(root, ".tools", "vscode", "everyday.mjs")
		home.Run(root, testenv.Tool(t, "esbuild"), "extensions/vscode/test/everyday.ts",
			"--bundle", "--packages=external", "--platform=node", "--format=esm", "--outfile="+script)
		browse := home.Command(filepath.Dir(script), "node", script,
			testenv.Tool(t, "chromium"), serve(t, home, codeServer)+"?folder="+project,
			filepath.Join(data, "Machine", "settings.json"))
		if out, err := browse.CombinedOutput(); err != nil {
			t.Errorf("%v; the screenshots are in %s\n%s", err, browse.Dir, out)
		} else {
			t.Logf("%s", out)
		}
	})

	home.Run(project, binary, "uninstall", "vscode")
	if listed := home.Run(project, codeServer, "--list-extensions"); strings.Contains(listed, vscode.ID) {
		t.Errorf("the extension is still installed: %s", listed)
	}
}

// serve starts VS Code's server on a free port, and returns its address.
func serve(t *testing.T, home *testenv.Home, codeServer string) string {
	server := home.Command(home.Dir, codeServer, "--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy",
		"--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--disable-getting-started-override")
	// The server starts children, and its own process group lets them end together.
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	log, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-server.Process.Pid, syscall.SIGKILL)
		_ = server.Wait()
	})
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if _, address, found := strings.Cut(lines.Text(), "HTTP server listening on "); found {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return address
		}
	}
	t.Fatal("code-server ended before it listened")
	return ""
}
