package engine_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// TestImportsPointOneWay holds the layers of docs/architecture.md.
func TestImportsPointOneWay(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "claude-mem/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	frontEnds := []string{"lsp", "cmd/claude-mem/cli", "cmd/claude-mem/mcp", "cmd/claude-mem/hook", "cmd/claude-mem/install"}
	world := []string{"os", "os/exec", "net", "net/http", "syscall", "crypto/rand"}
	for line := range strings.Lines(strings.ReplaceAll(string(out), "claude-mem/engine", "engine")) {
		fields := strings.Fields(line)
		from := strings.TrimPrefix(fields[0], "claude-mem/")
		for _, imported := range fields[1:] {
			to := strings.TrimPrefix(imported, "claude-mem/")
			isOurs := to != imported || within(to, "engine")
			var wrong bool
			switch {
			case within(from, "engine/core"):
				wrong = isOurs && !within(to, "engine/core") || slices.Contains(world, to)
			case within(from, "wasm"):
				wrong = isOurs && !within(to, "engine/core") && !within(to, "wasm")
			case within(from, "engine/internal"):
				wrong = isOurs && !within(to, "engine/core") && !within(to, "engine/internal")
			case from == "engine":
				wrong = isOurs && !within(to, "engine")
			case slices.Contains(frontEnds, from):
				wrong = slices.Contains(frontEnds, to)
			}
			if wrong {
				t.Errorf("%s imports %s", from, to)
			}
		}
	}
}

func within(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }
