//go:build e2e && unix

package teams

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"claude-mem/cmd/bench/history"
	"claude-mem/cmd/testenv"
	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/rank"
)

var (
	benchMemories = flag.Int("memories", 1_000_000, "how many memories the benchmark's server holds")
	benchRuns     = flag.Int("runs", 200, "how often the benchmark runs each quick command")
)

// projectSize is that of each project, one of which is fetched.
const projectSize = 10_000

// BenchmarkTeam times whole processes, which log in with a password. It prints a Markdown table.
func BenchmarkTeam(b *testing.B) {
	d := newDatabase(testenv.NewPostgres(b, "shared_buffers=2GB", "maintenance_work_mem=1GB", "max_wal_size=8GB"), "bench")
	owner := d.join(b, "owner")
	fill(b, d, *benchMemories)
	d.sql("CREATE ROLE member LOGIN PASSWORD '" + password + "'; SELECT claude_mem.allow('member', '*')")
	url := d.URL("member:"+password, d.name)
	fmt.Printf("\n%d memories, %s on the server.\n\n| Path | Runs | Median | p95 |\n|---|---|---|---|\n", *benchMemories, d.sql("SELECT pg_size_pretty(pg_database_size('bench'))"))
	report := func(name string, times []time.Duration) {
		slices.Sort(times)
		fmt.Printf("| %s | %d | %.1f ms | %.1f ms |\n", name, len(times), times[len(times)/2].Seconds()*1000, times[len(times)*95/100].Seconds()*1000)
	}
	repeat := func(runs int, once func() time.Duration) (times []time.Duration) {
		for range runs {
			times = append(times, once())
		}
		return times
	}
	report("`--version`, for comparison", repeat(*benchRuns, func() time.Duration { return owner.timed("claude-mem", "--version") }))

	var m *member
	report("First fetch of 10,000", repeat(3, func() time.Duration {
		m = newMember(b, "member", "shop")
		return m.timed(fmt.Sprint("fetched ", projectSize), "init", "--team", url)
	}))
	report("`sync`, no change", repeat(*benchRuns, func() time.Duration { return m.timed("up to date", "sync") }))
	writer := history.NewWriter(2)
	report("`sync`, one change", repeat(*benchRuns/10+1, func() time.Duration {
		m.remember(writer.Fact("loadIt"))
		return m.timed("sent 1 change", "sync")
	}))

	random := rand.New(rand.NewPCG(3, 3))
	word := func(from, to uint64) string { return history.Word(from + random.Uint64N(to-from)) }
	var all []time.Duration
	for _, kind := range []struct {
		name  string
		query func() string
	}{
		{"a rare word", func() string { return word(1000, 5000) }},
		{"a common word", func() string { return word(0, 50) }},
		{"three words", func() string { return word(0, 50) + " " + word(50, 500) + " " + word(0, 100) }},
		{"a symbol", func() string { return history.Symbol(random.IntN(200), random.IntN(history.Functions)) }},
		{"a question", func() string {
			return "why do we never retry a " + word(0, 100) + " when the " + word(0, 2000) + " is stale"
		}},
		{"a question in Chinese", func() string { return "为什么 " + word(0, 500) + " 在高并发下会丢失" }},
	} {
		times := repeat(*benchRuns/2, func() time.Duration { return m.timed(`"id"`, "search", "--team", "--json", kind.query()) })
		all = append(all, times...)
		report("`search --team`, "+kind.name, times)
	}
	report("`search --team`, all of these", all)
}

// timed runs a command whose output must hold some words.
func (m *member) timed(words string, args ...string) time.Duration {
	start := time.Now()
	out := m.run(args...)
	took := time.Since(start)
	has(m.t, out, words)
	return took
}

// fill pushes generated memories, a hundred to each project in turn. It builds the text index at the end, which is quicker.
func fill(b *testing.B, d database, count int) {
	const page = 100
	conn, err := pgx.Connect(b.Context(), d.url())
	check(b, err)
	defer conn.Close(b.Context())
	index := d.sql("SELECT pg_get_indexdef('claude_mem.memory_terms'::regclass)")
	d.sql("DROP INDEX claude_mem.memory_terms")
	writer := history.NewWriter(1)
	for start := 0; start < count; start += page {
		project := "shop"
		if n := start / page % max(count/projectSize, 1); n > 0 {
			project = history.Word(uint64(n))
		}
		var changes []map[string]any
		for n := start; n < start+page; n++ {
			m := made(writer, n)
			changes = append(changes, map[string]any{"id": m.ID, "base": 0, "author": m.Author, "body": string(memory.Markdown(m)), "terms": "#" + strings.Join(rank.IndexTerms(m), " #")})
		}
		data, err := json.Marshal(changes)
		check(b, err)
		_, err = conn.Exec(b.Context(), "SELECT claude_mem.add_project($1), claude_mem.push($1, $2)", project, string(data))
		check(b, err)
	}
	d.sql(index)
	d.sql("VACUUM ANALYZE")
	d.sql("CHECKPOINT")
}
