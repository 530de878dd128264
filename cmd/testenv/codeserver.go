package testenv

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// CodeServer writes a code-server command and returns its path.
// The packaged one is of no use here, because it keeps extensions beside itself and not in the home.
func CodeServer(t testing.TB) string {
	t.Helper()
	prefix := filepath.Dir(filepath.Dir(Tool(t, "code-server")))
	script := fmt.Sprintf("#!/bin/sh\nexec '%[1]s/bin/node' '%[1]s/share/code-server/out/node/entry.js' \"$@\"\n", prefix)
	path := filepath.Join(t.TempDir(), "code-server")
	if err := os.WriteFile(path, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}
