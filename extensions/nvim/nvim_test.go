//go:build e2e

package nvim_test

import (
	"path/filepath"
	"testing"

	"claude-mem/cmd/testenv"
)

// TestInNeovim installs the plugin as a user would, with the binary not on
// PATH, and runs each script of the test folder on the example.
func TestInNeovim(t *testing.T) {
	scripts := filepath.Join(testenv.Root(t), "extensions", "nvim", "test")
	for _, version := range []string{"nvim-0.11", "nvim-0.12"} {
		for _, script := range []string{"everyday", "beside_other_server", "settings"} {
			t.Run(version+"/"+script, func(t *testing.T) {
				nvim := testenv.Tool(t, version)
				home := testenv.NewHome(t)
				project := home.Example()
				home.Run(project, testenv.FullBinary(t), "install", "nvim")
				home.Env = append(home.Env, "LUA_PATH="+filepath.Join(scripts, "?.lua")+";;")
				// Plugins load only in a normal start, and -l alone is not one.
				home.Run(project, nvim, "--headless", "-u", "NORC", "-l", filepath.Join(scripts, script+".lua"))
			})
		}
	}
}
