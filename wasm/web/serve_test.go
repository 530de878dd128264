package web_test

import (
	"strings"
	"testing"

	"claude-mem/cmd/testenv"
)

func TestAPlainBuildSaysHowToGetThePage(t *testing.T) {
	home := testenv.NewHome(t)
	out, err := home.Command(home.Dir, testenv.Binary(t), "web").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "make install") {
		t.Errorf("got %v: %s", err, out)
	}
}
