//go:build e2e

package model

import (
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"claude-mem/cmd/testenv"
	"claude-mem/engine/core/memory"
)

// startLlama runs a real llama.cpp server with the tiny model, and returns a client for it.
func startLlama(t *testing.T, flags ...string) Client {
	t.Helper()
	home := testenv.NewHome(t)
	file := filepath.Join(home.Dir, "tiny.gguf")
	if err := os.WriteFile(file, tinyModel(), 0o600); err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	base, port := "http://"+listener.Addr().String(), strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	_ = listener.Close()
	server := home.Command(home.Dir, testenv.Tool(t, "llama-server"),
		append(flags, "--model", file, "--host", "127.0.0.1", "--port", port, "--threads", "1", "--api-key", "sesame")...)
	var log strings.Builder
	server.Stderr = &log
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	stop := func() { _ = server.Process.Kill(); _ = server.Wait() }
	t.Cleanup(stop)
	for range 300 {
		if response, err := http.Get(base + "/health"); err == nil {
			if _ = response.Body.Close(); response.StatusCode == http.StatusOK {
				return Client{URL: base + "/v1", Model: "tiny", Key: "sesame", Timeout: time.Minute}
			}
		}
		time.Sleep(100 * time.Millisecond)
	}
	stop()
	t.Fatal("llama-server did not start:\n" + log.String())
	return Client{}
}

func TestEmbeddingsFromLlamaCpp(t *testing.T) {
	client := startLlama(t, "--embeddings", "--pooling", "mean")
	// With a token for each byte, the last text is longer than the server takes.
	texts := []string{"the pool holds ten", "the pool holds two", "缓存过期", "", strings.Repeat("too long ", 500)}
	vectors, err := client.Embed(t.Context(), texts)
	if err != nil || len(vectors) != len(texts) || len(vectors[4]) != tinyWidth {
		t.Fatal(vectors, err)
	}
	var alike, unlike float32
	for i, x := range vectors[0] {
		alike, unlike = alike+x*vectors[1][i], unlike+x*vectors[2][i]
	}
	if alike <= unlike {
		t.Errorf("texts with the same bytes have the cosine %v, and others %v", alike, unlike)
	}
	client.Key = "wrong"
	if _, err := client.Embed(t.Context(), texts); err == nil || !strings.Contains(err.Error(), "401") {
		t.Errorf("with a wrong key: %v", err)
	}
}

func TestNonsenseFromLlamaCppGivesNoVerdict(t *testing.T) {
	judge := Judge{Client: startLlama(t, "--chat-template", "chatml"), MaxTokens: 5000}
	verdicts, err := judge.Verdicts(t.Context(), []*memory.Memory{{ID: "a", Text: "The pool now holds ten connections."}})
	if len(verdicts) != 0 || err != nil && !strings.Contains(err.Error(), "JSON") ||
		judge.Spent < len(instructions) || judge.Spent > judge.MaxTokens {
		t.Errorf("got %v for %d tokens: %v", verdicts, judge.Spent, err)
	}
}
