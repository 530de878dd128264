//go:build e2e

package wasm_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"claude-mem/cmd/testenv"
)

// The example in the package's README is checked against the declarations, and run.
func TestThePackageWorksAsItsReadmeSays(t *testing.T) {
	home := testenv.NewHome(t)
	installed := filepath.Join(home.Dir, "node_modules", "claude-mem-wasm")
	must(0, os.CopyFS(installed, os.DirFS("dist/package")))
	_, example, _ := strings.Cut(string(must(os.ReadFile(filepath.Join(installed, "README.md")))), "```js\n")
	example, _, _ = strings.Cut(example, "```")
	for name, content := range map[string][]byte{
		"example.mjs": []byte(example),
		"typed.mts":   []byte(example + "// @ts-expect-error\nengine.search({ kind: 'wish' });\n"),
		"node.d.ts":   []byte(`declare module "node:fs";`),
		"export.zip":  zipOf("conversations.json", must(os.ReadFile(samplePath))),
	} {
		must(0, os.WriteFile(filepath.Join(home.Dir, name), content, 0o600))
	}
	home.Run(home.Dir, testenv.Tool(t, "tsc"), "--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "node.d.ts", "typed.mts")
	if out := home.Run(home.Dir, must(exec.LookPath("node")), "example.mjs"); !strings.Contains(out, "Postgres for the job queue") {
		t.Errorf("it printed %s", out)
	}
	if !bytes.Equal(must(os.ReadFile(filepath.Join(home.Dir, "memories.zip"))), withSample(t).zip()) {
		t.Error("the zip differs from the native one")
	}
}
