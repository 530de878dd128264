//go:build e2e && unix

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"claude-mem/cmd/testenv"
)

// TestReadmeCommands runs each README's commands in order, on the example. make install has its own test in cmd/dist.
func TestReadmeCommands(t *testing.T) {
	for readme, answers := range map[string][]string{
		"README.md":         {"one connection", "idempotency key"},
		"docs/README.zh.md": {"少了一分钱"},
	} {
		t.Run(readme, func(t *testing.T) {
			t.Parallel()
			page, err := os.ReadFile(filepath.Join(testenv.Root(t), readme))
			if err != nil {
				t.Fatal(err)
			}
			home := testenv.NewHome(t, testenv.FullBinary(t), testenv.CodeServer(t))
			home.Env = append(home.Env, "EXTENSIONS_GALLERY={}")
			project, printed := home.Example(), ""
			for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(page, -1) {
				for command := range strings.Lines(string(block[1])) {
					if command != "make install\n" {
						printed += home.Run(project, "sh", "-c", command)
					}
				}
			}
			for _, answer := range answers {
				if !strings.Contains(printed, answer) {
					t.Errorf("no command printed %q:\n%s", answer, printed)
				}
			}
		})
	}
}
