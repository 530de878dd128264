package install

import (
	"os"
	"path/filepath"
	"testing"

	"claude-mem/engine"
)

func TestNeovimInstallUpgradeAndUninstall(t *testing.T) {
	m := Machine{Home: t.TempDir(), OS: "linux", Binary: "/old/claude-mem", Getenv: func(string) string { return "" }}
	carryOut := func(plan func(Machine) ([]Step, error), wantSteps int, wantAfter engine.Verdict) {
		t.Helper()
		steps, err := plan(m)
		if err != nil || len(steps) != wantSteps {
			t.Fatalf("got %d steps and %v, want %d", len(steps), err, wantSteps)
		}
		for _, step := range steps {
			if err := step.Apply(); err != nil {
				t.Fatal(err)
			}
		}
		if got := checkNeovim(t.Context(), m)[0]; got.Verdict != wantAfter {
			t.Fatalf("doctor says %+v, want %s", got, wantAfter)
		}
	}
	carryOut(installNeovim, 1, engine.Passed)
	carryOut(installNeovim, 0, engine.Passed)
	m.Binary = "/new/claude-mem"
	carryOut(installNeovim, 1, engine.Passed)
	carryOut(uninstallNeovim, 1, engine.Noted)
	if left, _ := filepath.Glob(filepath.Join(m.Home, ".local/share/nvim/site/pack/*")); len(left) > 0 {
		t.Errorf("uninstall left %v", left)
	}

	if err := os.MkdirAll(nvimPluginDir(m), 0o755); err != nil {
		t.Fatal(err)
	}
	carryOut(uninstallNeovim, 0, engine.Noted)
	if _, err := installNeovim(m); err == nil {
		t.Error("install would replace a folder that the user made")
	}
}

func TestNeovimDataFolder(t *testing.T) {
	for _, c := range []struct {
		os   string
		env  map[string]string
		want string
	}{
		{"darwin", nil, "/home/.local/share/nvim"},
		{"linux", map[string]string{"XDG_DATA_HOME": "/data", "NVIM_APPNAME": "work"}, "/data/work"},
		{"windows", map[string]string{"LOCALAPPDATA": "/local"}, "/local/nvim-data"},
	} {
		got := nvimPluginDir(Machine{Home: "/home", OS: c.os, Getenv: func(name string) string { return c.env[name] }})
		if want := filepath.Join(c.want, "site/pack/claude-mem/start/claude-mem"); got != want {
			t.Errorf("%s: got %s, want %s", c.os, got, want)
		}
	}
}
