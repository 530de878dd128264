package install

import (
	"path/filepath"
	"testing"

	"claude-mem/cmd/testenv"
)

func TestThePluginHasTheHooksThatInstallAdds(t *testing.T) {
	plugin, err := readJSON(filepath.Join(testenv.Root(t), "extensions", "claude-code", "hooks", "hooks.json"))
	if err != nil {
		t.Fatal(err)
	}
	installed := &jsonFile{text: "{}\n"}
	if err := (Machine{Binary: "claude-mem"}).addHooks(installed); err != nil {
		t.Fatal(err)
	}
	if plugin.text != installed.text {
		t.Errorf("%s should be:\n%s", plugin.path, installed.text)
	}
}
