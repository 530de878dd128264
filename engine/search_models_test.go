package engine_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"claude-mem/engine"
	"claude-mem/engine/core/memory"
)

// modelStore is a store whose endpoints are a mock of an OpenAI-compatible API.
type modelStore struct {
	*engine.Engine
	t          *testing.T
	project    engine.Project
	server     *httptest.Server
	transcript string
	lines      int
	warnings   []string

	mu       sync.Mutex
	requests []string
	// fault answers in place of the API while it is set.
	fault http.HandlerFunc
}

func newModelStore(t *testing.T, settings ...string) *modelStore {
	t.Helper()
	home := t.TempDir()
	s := &modelStore{t: t, transcript: filepath.Join(home, "chat.jsonl")}
	s.server = httptest.NewServer(s)
	t.Cleanup(s.server.Close)
	config := strings.ReplaceAll(strings.Join(settings, "\n"), "URL", s.server.URL)
	err := os.WriteFile(filepath.Join(home, "config.toml"), []byte(config), 0o600)
	s.check(err)
	env := map[string]string{"HOME": home, "USERPROFILE": home, "CLAUDE_MEM_HOME": home}
	s.Engine, err = engine.Open(engine.Options{
		Getenv: func(name string) string { return env[name] },
		Warn:   func(message string) { s.warnings = append(s.warnings, message) },
	})
	s.check(err)
	t.Cleanup(s.Close)
	s.project, err = s.Project(home, "shop")
	s.check(err)
	return s
}

func (s *modelStore) check(err error) {
	if s.t.Helper(); err != nil {
		s.t.Fatal(err)
	}
}

// mockTopics are the mock's dimensions: a text lies along each whose words it holds.
var mockTopics = []string{"pnpm|package manager", "card numbers", "imperative", "cents", "Friday", "invoice"}

func (s *modelStore) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	s.requests = append(s.requests, string(body))
	fault := s.fault
	s.mu.Unlock()
	if fault != nil {
		fault(w, r)
		return
	}
	var request struct {
		Input    []string
		Messages []struct{ Content string }
	}
	_ = json.Unmarshal(body, &request)
	var data, verdicts []any
	for i, input := range request.Input {
		vector := []float64{0.1}
		for _, topic := range mockTopics {
			holds := slices.ContainsFunc(strings.Split(topic, "|"), func(word string) bool { return strings.Contains(input, word) })
			vector = append(vector, map[bool]float64{true: 1}[holds])
		}
		data = append(data, map[string]any{"index": i, "embedding": vector})
	}
	var candidates []struct{ Statement string }
	if len(request.Messages) > 1 {
		_ = json.Unmarshal([]byte(request.Messages[1].Content), &candidates)
	}
	for i, c := range candidates {
		quote := strings.ReplaceAll(c.Statement, "imperative", "words that nobody said")
		verdicts = append(verdicts, map[string]any{"n": i + 1, "keep": strings.Contains(c.Statement, "card numbers"), "kind": "risk", "quote": quote})
	}
	content, _ := json.Marshal(map[string]any{"verdicts": verdicts})
	_ = json.NewEncoder(w).Encode(map[string]any{"data": data, "choices": []any{map[string]any{"message": map[string]string{"content": string(content)}}}})
}

// sent returns what the API was sent since the last call.
func (s *modelStore) sent() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := strings.Join(s.requests, "\n")
	s.requests = nil
	return all
}

// digest adds the user's words to the transcript, and digests it.
func (s *modelStore) digest(o engine.DigestOptions, said ...string) engine.DigestResult {
	s.t.Helper()
	data, _ := os.ReadFile(s.transcript)
	for _, text := range said {
		s.lines++
		data = fmt.Appendf(data, `{"type":"user","sessionId":"s","uuid":"m%d","timestamp":"2026-01-02T12:%02[1]d:00Z","message":{"role":"user","content":%q}}`+"\n", s.lines, text)
	}
	s.check(os.WriteFile(s.transcript, data, 0o600))
	o.Paths, o.Assign = []string{s.transcript}, true
	result, err := s.Digest(s.t.Context(), s.project, o)
	s.check(err)
	return result
}

func (s *modelStore) search(query string, f engine.Filter) []engine.Result {
	s.t.Helper()
	results, err := s.Search(s.project, query, engine.SearchOptions{Filter: f})
	s.check(err)
	return results
}

func (s *modelStore) warned(words string) bool {
	return slices.ContainsFunc(s.warnings, func(warning string) bool { return strings.Contains(warning, words) })
}

var houseRules = []string{
	"From now on we use pnpm here, not npm.",
	"Never log card numbers in this project, even in debug builds.",
	"Always write commit subjects in the imperative in this repo.",
}

func TestRefineJudgesEachMemoryOnceAndItsVerdictsLast(t *testing.T) {
	s := newModelStore(t, `refine.url = "URL"`, `refine.model = "judge"`)
	if dry := s.digest(engine.DigestOptions{Refine: true, DryRun: true}, houseRules...); len(dry.Memories) != 2 || s.sent() == "" {
		t.Errorf("a dry run keeps %d memories", len(dry.Memories))
	}
	if s.digest(engine.DigestOptions{}); s.sent() != "" {
		t.Error("a plain digest asked the model")
	}
	r := s.digest(engine.DigestOptions{Refine: true}).Refined
	if r.Judged != 2 || r.Archived != 1 || r.Reclassified != 1 || r.Unsupported != 1 || s.sent() == "" {
		t.Errorf("got %+v", r)
	}
	s.digest(engine.DigestOptions{Rebuild: true}, "Good morning.")
	risks := s.search("", engine.Filter{Kind: memory.Risk})
	if len(risks) != 1 || risks[0].JudgedBy != "judge" || risks[0].Edited || len(s.search("pnpm", engine.Filter{})) != 0 || len(s.search("imperative", engine.Filter{})) != 1 {
		t.Fatalf("after a rebuild the risks are %+v", risks)
	}
	_, err := s.Restore(s.project, s.search("pnpm", engine.Filter{IncludeArchive: true})[0].ID)
	s.check(err)
	s.digest(engine.DigestOptions{Refine: true})
	if sent := s.sent(); strings.Contains(sent, `"statement\":\"From now on`) || len(s.search("pnpm", engine.Filter{})) != 1 {
		t.Errorf("a restored memory was judged again: %s", sent)
	}
}

func TestRefineLeavesTheOfflineResultWhenItCannotJudge(t *testing.T) {
	for warning, setting := range map[string]string{"cap on tokens left 3 memories": "refine.max_tokens = 100", "the offline result stands": ""} {
		s := newModelStore(t, `refine.url = "URL"`, setting)
		s.fault = http.NotFound
		if r := s.digest(engine.DigestOptions{Refine: true}, houseRules...); r.Kept != 3 || r.Refined.Left != 3 || !s.warned(warning) {
			t.Errorf("got %+v and %q", r.Refined, s.warnings)
		}
	}
}

func TestDigestEmbedsOnceAndSearchFindsByMeaning(t *testing.T) {
	s := newModelStore(t, `embeddings.url = "URL"`)
	if s.digest(engine.DigestOptions{Automatic: true}, houseRules...); s.sent() != "" {
		t.Error("an automatic digest asked the endpoint")
	}
	if _, err := s.Relevant(s.project, "why do we use pnpm and not npm?", 3); err != nil || s.sent() != "" {
		t.Error("a prompt asked the endpoint", err)
	}
	if r := s.digest(engine.DigestOptions{}); r.Embedded != 3 {
		t.Errorf("embedded %d", r.Embedded)
	}
	results := s.search("which package manager", engine.Filter{})
	if len(results) != 1 || !strings.Contains(results[0].Text, "pnpm") {
		t.Fatalf("got %+v", results)
	}
	_, err := s.Pin(s.project, results[0].ID, true)
	s.check(err)
	if r := s.digest(engine.DigestOptions{Rebuild: true}); r.Embedded != 0 || len(s.search("which package manager", engine.Filter{})) != 1 || s.warnings != nil {
		t.Errorf("embedded %d again, and warned %q", r.Embedded, s.warnings)
	}
}

func TestEmbeddingsFoldWhatTheWordsLeaveInDoubt(t *testing.T) {
	s := newModelStore(t, `embeddings.url = "URL"`, "index.similarity_threshold = 0.99")
	s.digest(engine.DigestOptions{}, houseRules...)
	for _, text := range []string{"Invoices are stored as integer cents in the ledger table.", "Invoices are always stored as whole integer cents in the ledger table."} {
		_, err := s.Remember(s.project, engine.Note{Text: text})
		s.check(err)
	}
	before, err := s.List(s.project, engine.ListOptions{})
	s.check(err)
	s.digest(engine.DigestOptions{})
	after, err := s.List(s.project, engine.ListOptions{})
	if err != nil || len(before) != 5 || len(after) != 4 {
		t.Errorf("%d memories became %d: %v", len(before), len(after), err)
	}
}

func TestSearchGoesByTheWordsWhenTheEndpointFails(t *testing.T) {
	answer := func(body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
	}
	for warning, fault := range map[string]http.HandlerFunc{
		"no answer in time":      func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"dial tcp":               nil,
		"status 404":             http.NotFound,
		"not that of an OpenAI":  answer("<html>"),
		"vectors of another len": answer(`{"data": [{"index": 0, "embedding": [1, 2]}]}`),
	} {
		t.Run(warning, func(t *testing.T) {
			t.Parallel()
			s := newModelStore(t, `embeddings.url = "URL"`)
			s.digest(engine.DigestOptions{}, houseRules[:2]...)
			s.mu.Lock()
			s.fault = fault
			s.mu.Unlock()
			if fault == nil {
				s.server.Close()
			}
			if len(s.search("pnpm", engine.Filter{})) != 1 || !s.warned(warning) || !s.warned("searching by words alone") {
				t.Errorf("warned %q", s.warnings)
			}
			if warning != "no answer in time" && (s.digest(engine.DigestOptions{}, houseRules[2]).Kept != 1 || !s.warned("the memories are stored")) {
				t.Errorf("a digest warned %q", s.warnings)
			}
		})
	}
}
