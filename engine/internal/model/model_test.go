package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"claude-mem/engine/core/memory"
)

// serve runs a mock API that answers each request's body with a status and a body.
func serve(t *testing.T, answer func(body string) (int, string)) (*Client, *[]string) {
	t.Helper()
	var bodies []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies = append(bodies, string(body))
		status, reply := answer(string(body))
		if !strings.HasPrefix(r.URL.Path, "/v1/") || r.Header.Get("Authorization") != "Bearer open-sesame" {
			status = http.StatusTeapot
		}
		w.Header().Set("Location", "/v1/elsewhere")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, reply)
	}))
	t.Cleanup(server.Close)
	return &Client{URL: server.URL, Model: "m", Key: "open-sesame", Timeout: time.Minute}, &bodies
}

// embeddings answers in reverse order, with a vector that tells each input's length.
func embeddings(body string) (int, string) {
	var request struct{ Input []string }
	_ = json.Unmarshal([]byte(body), &request)
	var data []string
	for i, s := range slices.Backward(request.Input) {
		if len(s) > 500 {
			return http.StatusInternalServerError, `{"error": {"message": "input is too large to process"}}`
		}
		data = append(data, fmt.Sprintf(`{"index": %d, "embedding": [%d, 4]}`, i, len(s)))
	}
	return http.StatusOK, `{"data": [` + strings.Join(data, ",") + `]}`
}

func TestEmbedBatchesOrdersShortensAndRedacts(t *testing.T) {
	client, bodies := serve(t, embeddings)
	texts := slices.Repeat([]string{"abc"}, BatchSize+2)
	texts[BatchSize], texts[BatchSize+1] = strings.Repeat("long ", 900), "use postgres://app:"+"hunter2xyz@db.example/shop"
	vectors, err := client.Embed(t.Context(), texts)
	if err != nil || len(vectors) != len(texts) {
		t.Fatal(len(vectors), err)
	}
	if !slices.Equal(vectors[0], []float32{0.6, 0.8}) || vectors[BatchSize][0] < 0.999 {
		t.Errorf("got %v and %v", vectors[0], vectors[BatchSize])
	}
	if n := strings.Count((*bodies)[0], "abc"); n != BatchSize || strings.Contains(strings.Join(*bodies, ""), "hunter2") {
		t.Errorf("sent %q", *bodies)
	}
}

func TestFailures(t *testing.T) {
	for _, c := range []struct {
		status, requests int
		body, want       string
	}{
		{http.StatusTooManyRequests, 1 + retries, `{"error": {"message": "slow down"}}`, "slow down"},
		{http.StatusUnauthorized, 1, `{"error": "open-sesame is no key"}`, "… is no key"},
		{http.StatusTemporaryRedirect, 1, ``, "307"},
		{http.StatusOK, 1, `<html>`, "not that of an OpenAI-compatible API"},
		{http.StatusOK, 1, `{"data": [{"index": 7, "embedding": [1]}]}`, "no usable vector"},
		{http.StatusOK, 1, `{"data": [{"index": 0, "embedding": [0, 0]}]}`, "no usable vector"},
	} {
		client, bodies := serve(t, func(string) (int, string) { return c.status, c.body })
		_, err := client.Embed(t.Context(), []string{"a"})
		if err == nil || !strings.Contains(err.Error(), c.want) || len(*bodies) != c.requests {
			t.Errorf("%d %s: %v after %d requests", c.status, c.body, err, len(*bodies))
		}
	}
}

func TestASilentServerIsGivenUp(t *testing.T) {
	client, _ := serve(t, func(string) (int, string) { <-t.Context().Done(); return http.StatusOK, "" })
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := client.Embed(ctx, []string{"a"}); err == nil || !strings.Contains(err.Error(), "no answer in time") {
		t.Error(err)
	}
}

func TestJudgeKeepsOnlySupportedVerdictsWithinItsCap(t *testing.T) {
	content, _ := json.Marshal("```json\n" + `{"verdicts": [
		{"n": 1, "keep": true, "kind": "Pitfall", "quote": "the pool held ONE connection"},
		{"n": 2, "keep": false, "quote": "let me run the tests"},
		{"n": 3, "keep": false, "quote": "words that nobody said"},
		{"n": 4, "keep": true, "kind": "poem", "quote": "Prices are in cents"},
		{"n": 9, "keep": true, "kind": "risk", "quote": "Prices are in cents"}]}` + "\n```")
	client, bodies := serve(t, func(string) (int, string) {
		return http.StatusOK, `{"choices": [{"message": {"content": ` + string(content) + `}}], "usage": {"total_tokens": 2000}}`
	})
	judge := Judge{Client: *client, MaxTokens: 3000}
	candidates := []*memory.Memory{
		{ID: "a", Text: "Checkout hung because the `pool` held one connection."}, {ID: "b", Text: "Now let me run the tests."},
		{ID: "c", Text: "We retry three times."}, {ID: "d", Text: "Prices are in cents."},
	}
	got, err := judge.Verdicts(t.Context(), candidates)
	want := map[string]Verdict{"a": {Keep: true, Kind: memory.Pitfall}, "b": {}}
	if err != nil || !reflect.DeepEqual(got, want) || judge.Unsupported != 3 {
		t.Errorf("got %v, %v with %d unsupported", got, err, judge.Unsupported)
	}
	if _, err := judge.Verdicts(t.Context(), candidates); !errors.Is(err, ErrBudget) || len(*bodies) != 1 {
		t.Errorf("past the cap: %v after %d requests", err, len(*bodies))
	}
}
