//go:build e2e && unix

package teams

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"claude-mem/cmd/bench/history"
	"claude-mem/engine/core/memory"
)

// made is the nth generated memory.
func made(writer *history.Writer, n int) *memory.Memory {
	file, kinds := n/50%2000, memory.Kinds()
	symbol := history.Symbol(file, n%history.Functions)
	return &memory.Memory{
		ID: memory.NewID(fmt.Sprint(n)), Kind: kinds[n%len(kinds)], Status: memory.Active, Origin: memory.FromUser, Author: "test", Text: writer.Fact(symbol), Edited: true,
		Time: time.Date(2024, 1, 1, 0, n, 0, 0, time.UTC), Anchors: []memory.Anchor{{File: history.File(file), Symbol: symbol}},
	}
}

func searchAgrees(t *testing.T, d database) {
	a, writer := d.join(t, "first"), history.NewWriter(1)
	// The keys then lie in two of the index's blocks.
	d.sql("ALTER TABLE claude_mem.memories ALTER key RESTART 16000")
	folder := filepath.Join(a.Dir, ".claude-mem", "mem", "active", "shop")
	check(t, os.MkdirAll(folder, 0o700))
	for n := range 800 {
		m := made(writer, n)
		m.Shared = true
		check(t, os.WriteFile(filepath.Join(folder, memory.FileName(m)), memory.Markdown(m), 0o600))
	}
	has(t, a.run("sync"), "sent 800 changes")
	fetcher, stranger := d.join(t, "second"), newMember(t, "third", "garden")
	stranger.Env = append(stranger.Env, "CLAUDE_MEM_DATABASE_URL="+d.url())
	ids := func(m *member, args ...string) (ids []string) {
		for _, found := range decode[[]memory.Memory](m, append([]string{"search"}, args...)...) {
			ids = append(ids, found.ID)
		}
		return ids
	}
	for _, query := range []string{
		history.Word(0), history.Word(200), "why do we never retry a " + history.Word(3), "高并发下会丢失 " + history.Word(5),
		history.Symbol(3, 2), "pitfall-" + history.Word(1), "overwrte the stale " + history.Word(7), "it's 'capped' \\ & | ! :* #",
	} {
		here, there := ids(fetcher, query), ids(stranger, "--team", query)
		if len(here) == 0 || !slices.Equal(here, there) {
			t.Errorf("%s: %q here, and %q on the server", query, here, there)
		}
	}
}

// useEmbeddings gives a member a mock of an endpoint, for which a text lies along each topic whose words it holds.
func useEmbeddings(t *testing.T, m *member) {
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		var data []any
		for i, input := range request.Input {
			vector := []float64{0.1}
			for _, topic := range [][]string{{"pnpm", "package manager"}, {"Friday"}, {"half-even"}, {"Redis"}, {"monthly"}} {
				holds := slices.ContainsFunc(topic, func(word string) bool { return strings.Contains(input, word) })
				vector = append(vector, map[bool]float64{true: 1}[holds])
			}
			data = append(data, map[string]any{"index": i, "embedding": vector})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
	}))
	t.Cleanup(endpoint.Close)
	m.run("config", "set", "embeddings.url", endpoint.URL)
	m.run("config", "set", "embeddings.model", "topics")
}

func searchByMeaning(t *testing.T, d database) {
	a, b := d.join(t, "first"), d.join(t, "second")
	id := a.remember("We use pnpm here.")
	for _, text := range []string{"Deploys happen on Friday.", "Invoices are rounded half-even.", "Carts are kept in Redis."} {
		a.remember(text)
	}
	syncAll(a)
	lacks(t, a.run("search", "--team", "which package manager"), "pnpm")

	// Whoever has an endpoint embeds for all.
	useEmbeddings(t, b)
	syncAll(b)
	if found := decode[[]memory.Memory](b, "search", "--team", "which package manager"); len(found) != 1 || found[0].ID != id {
		t.Errorf("got %+v", found)
	}
	eventually(t, "a search uses HNSW", func() bool {
		return d.sql("SELECT idx_scan > 0 FROM pg_stat_user_indexes WHERE indexrelname = 'embedding_neighbours'") == "t"
	})
	a.run("forget", id)
	syncAll(a)
	has(t, d.sql("SELECT count(*) FROM claude_mem.embeddings"), "3")

	b.run("config", "set", "embeddings.model", "another")
	doctor, _ := b.try("doctor")
	has(t, doctor, "reset_embeddings")
	has(t, b.run("search", "--team", "carts"), "Redis")
	d.sql("SELECT claude_mem.reset_embeddings()")
	syncAll(b)
	has(t, d.sql("SELECT model, (SELECT count(*) FROM claude_mem.embeddings) FROM claude_mem.meta"), "another|3")
}
