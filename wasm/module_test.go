//go:build e2e

package wasm_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"claude-mem/cmd/bench/history"
	"claude-mem/cmd/testenv"
	"claude-mem/wasm"
)

func moduleBytes(t *testing.T) []byte {
	module, err := os.ReadFile("dist/claude-mem.wasm")
	if err != nil {
		t.Fatalf("the module is missing: run `make build` (%v)", err)
	}
	return module
}

var compiled struct {
	sync.Once
	runtime wazero.Runtime
	module  wazero.CompiledModule
}

// sandboxed starts the built module under wazero, with no files and no environment.
func sandboxed(t *testing.T) host {
	ctx, binary := context.Background(), moduleBytes(t)
	compiled.Do(func() {
		compiled.runtime = wazero.NewRuntime(ctx)
		wasi_snapshot_preview1.MustInstantiate(ctx, compiled.runtime)
		compiled.module = must(compiled.runtime.CompileModule(ctx, binary))
	})
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize").WithStderr(os.Stderr).WithSysNanotime().WithRandSource(rand.Reader)
	module := must(compiled.runtime.InstantiateModule(ctx, compiled.module, config))
	t.Cleanup(func() { _ = module.Close(ctx) })
	invoke := func(name string, args ...uint64) uint32 {
		return uint32(must(module.ExportedFunction(name).Call(ctx, args...))[0])
	}
	if version := invoke("version"); version != wasm.Version {
		t.Fatalf("the module has version %d", version)
	}
	return host{t, func(message []byte) []byte {
		module.Memory().Write(invoke("request", uint64(len(message))), message)
		size := invoke("call")
		reply, _ := module.Memory().Read(invoke("reply"), size)
		return bytes.Clone(reply)
	}}
}

// twins gives each request to both builds, and requires the same bytes of them.
func twins(t *testing.T) host {
	a, b := native(t), sandboxed(t)
	return host{t, func(message []byte) []byte {
		want, got := a.call(message), b.call(message)
		if !bytes.Equal(want, got) {
			t.Fatalf("%.200q\nnatively: %.2000q\nthe module: %.2000q", message, want, got)
		}
		return got
	}}
}

func fixtures() map[string][]byte {
	files := map[string][]byte{"generated.json": export(30), "export.zip": zipOf("conversations.json", export(30))}
	files["cut.zip"] = files["export.zip"][:5000]
	for _, pattern := range []string{"../engine/core/transcript/testdata/*/*", "../docs/example/transcripts/*", samplePath} {
		paths := must(filepath.Glob(pattern))
		if len(paths) == 0 {
			panic("no fixture matches " + pattern)
		}
		for _, path := range paths {
			files[strings.TrimPrefix(path, "../")] = must(os.ReadFile(path))
		}
	}
	return files
}

func TestTheModuleIsSmall(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(w.Write(moduleBytes(t)))
	if must(0, w.Close()); packed.Len() >= 3_000_000 {
		t.Errorf("it has %d bytes gzipped, and the limit is 3 MB", packed.Len())
	}
}

func TestBothBuildsGiveTheSameBytes(t *testing.T) {
	cards := 0
	for name, content := range fixtures() {
		t.Run(name, func(t *testing.T) {
			h, now := twins(t), "2026-11-01T12:00:00+08:00"
			h.digest(name, content)
			h.summary()
			h.ask(object{"method": "brief", "query": object{"now": now}}, nil, nil)
			h.zip()
			all := h.search(object{"now": now}).Cards
			cards += len(all)
			for _, card := range all[:min(len(all), 10)] {
				h.search(object{"text": card.Text, "now": now})
				h.ask(object{"method": "edit", "id": card.ID, "edit": object{"reason": "改过了"}}, nil, nil)
				h.ask(object{"method": "markdown", "id": card.ID}, nil, nil)
			}
			h.zip()
		})
	}
	if cards < 50 {
		t.Errorf("only %d cards were compared", cards)
	}
}

func TestTheModuleWritesAndRanksAsTheCommandLineDoes(t *testing.T) {
	binary, h := testenv.FullBinary(t), sandboxed(t)
	home := testenv.NewHome(t, binary)
	generated := filepath.Join(t.TempDir(), "generated.json")
	must(0, os.WriteFile(generated, export(400), 0o600))
	for _, path := range []string{must(filepath.Abs(samplePath)), generated} {
		h.digestFile(path)
		home.Run(home.Dir, binary, "digest", path)
	}

	files := unzip(h.zip())
	stored := must(filepath.Glob(filepath.Join(home.Dir, ".claude-mem/mem/active/web/*.md")))
	if len(files) != len(stored) || len(files) < 100 {
		t.Errorf("the module has %d files, and the command line %d", len(files), len(stored))
	}
	for _, path := range stored {
		if got, want := files["mem/active/web/"+filepath.Base(path)], string(must(os.ReadFile(path))); got != want {
			t.Fatalf("the module wrote\n%s\nand the command line\n%s", got, want)
		}
	}

	queries := []string{"job queue", "why do we store cents", "idempotancy", "OpenPool", "缓存过期", "高并发", "root cause", "never retry", "Postgres index"}
	for rank := range uint64(8) {
		queries = append(queries, history.Word(rank*7), fmt.Sprintf("why is the %s capped for %s", history.Word(rank), history.Word(rank+20)))
	}
	compared := 0
	for _, query := range queries {
		var results []struct{ ID string }
		must(0, json.Unmarshal([]byte(home.Run(home.Dir, binary, "search", "--json", "--project", "web", "--top", "50", query)), &results))
		var want, got []string
		for _, r := range results {
			want = append(want, r.ID)
		}
		for _, card := range h.search(object{"text": query, "now": time.Now().UTC()}).Cards {
			got = append(got, card.ID)
		}
		if compared += len(want); !slices.Equal(got, want) {
			t.Errorf("%s: the module gives\n%v\nand the command line\n%v", query, got, want)
		}
	}
	if compared < 200 {
		t.Errorf("only %d results were compared", compared)
	}
}
