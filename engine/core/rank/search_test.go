package rank

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"claude-mem/engine/core/memory"
)

// wednesday is the time of every test.
func wednesday() time.Time { return time.Date(2026, time.May, 13, 15, 0, 0, 0, time.UTC) }

func readTable(t testing.TB, name string) (rows [][]string) {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		if cells := strings.Split(line, "|"); line[0] != '#' {
			for i := range cells {
				cells[i] = strings.TrimSpace(cells[i])
			}
			rows = append(rows, cells)
		}
	}
	return rows
}

// shop returns the test corpus, changed as the test needs, with its memories a day apart from New Year on.
func shop(t testing.TB, change func(byID map[string]*memory.Memory)) *Index {
	t.Helper()
	var memories []*memory.Memory
	byID := map[string]*memory.Memory{}
	for i, row := range readTable(t, "memories.txt") {
		m := &memory.Memory{ID: row[0], Kind: memory.Kind(row[1]), Text: row[2], Reason: row[3], Status: memory.Active,
			Anchors: []memory.Anchor{{File: row[4]}}, Time: time.Date(2026, time.January, 1+i, 9, 0, 0, 0, time.UTC)}
		memories, byID[m.ID] = append(memories, m), m
	}
	if change != nil {
		change(byID)
	}
	return NewIndex(memories)
}

func ids(results []Result) string {
	var all []string
	for _, r := range results {
		all = append(all, r.ID)
	}
	return strings.Join(all, " ")
}

func expect(t *testing.T, src Source, query string, o Options, want string) {
	t.Helper()
	o.Now = wednesday()
	if results, err := Search(src, query, o); err != nil || results == nil || ids(results) != want {
		t.Errorf("%q with %+v gives %q, %v; want %q", query, o.Filter, ids(results), err, want)
	}
}

func TestLabelledQueries(t *testing.T) {
	x := shop(t, nil)
	for _, row := range readTable(t, "queries.txt") {
		expect(t, x, row[0], Options{Top: 1}, strings.Trim(row[1], "-"))
	}
}

func TestNoTwoResultsSayTheSame(t *testing.T) {
	x := shop(t, nil)
	expect(t, x, "checkout connection", Options{}, "pool")
	expect(t, x, "staging balancer", Options{}, "port81 port80")
}

func TestAMatchCountsForWhatStandsInItsPlace(t *testing.T) {
	x := shop(t, func(m map[string]*memory.Memory) {
		m["pnpm"].Status, m["pnpm"].SupersededBy = memory.Superseded, "vitest"
		m["csv"].FoldedInto = "utc"
	})
	expect(t, x, "pnpm", Options{}, "vitest")
	expect(t, x, "pnpm", Options{Filter: Filter{IncludeArchive: true}}, "vitest pnpm")
	expect(t, x, "excel", Options{Filter: Filter{IncludeArchive: true}}, "utc")
}

func TestFiltersAndListings(t *testing.T) {
	x := shop(t, func(m map[string]*memory.Memory) {
		m["idem"].Fields = map[string]any{"Owner": []any{"web", "Payments"}, "sprint": 7}
		m["coupon"].Status = memory.Archived
		m["utc"].Path = `C:\mem\踩坑-utc.md`
		m["flag"].Time = wednesday().AddDate(0, 0, -7)
		m["tax"].Time = m["flag"].Time.Add(day)
		m["port80"].Pinned = true
		m["port81"].Time = time.Date(2026, time.March, 9, 9, 0, 0, 0, time.UTC)
	})
	expect(t, x, "", Options{Filter: Filter{Where: map[string]string{"owner": "payments", "sprint": "7"}}}, "idem")
	expect(t, x, "charge", Options{Filter: Filter{Where: map[string]string{"owner": "search"}}}, "")
	expect(t, x, "", Options{Filter: Filter{File: "./pay/"}}, "hook idem")
	expect(t, x, "coupons", Options{}, "")
	expect(t, x, "coupons", Options{Filter: Filter{IncludeArchive: true}}, "coupon")
	expect(t, x, "pitfall-timestamps", Options{}, "utc")
	expect(t, x, "timestamps", Options{Filter: Filter{Since: wednesday()}}, "")
	expect(t, x, "staging balancer", Options{}, "port80 port81")
	for _, query := range []string{"What is still open?", "what's left to do", "还有什么没做完", "todo-"} {
		expect(t, x, query, Options{}, "tax refund")
	}
	expect(t, x, "why is the checkout connection still open", Options{}, "pool")
	expect(t, x, "what happened last week", Options{}, "tax flag")
	expect(t, x, "what did we decide last week", Options{}, "flag")
	expect(t, x, "上周的决定", Options{}, "flag")
	expect(t, x, "staging balancer on 9 March", Options{Top: 1}, "port81")
}

func TestNeighboursJoinTheResults(t *testing.T) {
	near := []Neighbour{{Key: 0, ID: "round", Nearness: 0.7}, {Key: 1, ID: "cache", Nearness: 0.1}}
	expect(t, shop(t, nil), "banker's arithmetic", Options{Neighbours: near}, "round")
}

func TestPartsAddUpToTheScore(t *testing.T) {
	results, _ := Search(shop(t, nil), "why are amounts not floats", Options{Now: wednesday(), Explain: true})
	sum := 0.0
	for _, p := range results[0].Parts {
		sum += p.Value
	}
	if math.Abs(sum-results[0].Score) > 1e-9 || !strings.Contains(results[0].Explain(), " + reason ") {
		t.Error(results[0].Explain())
	}
}

func TestAnOldMemoryIsFoundBehindManyWithTheSameWords(t *testing.T) {
	memories := []*memory.Memory{{ID: "old", Status: memory.Active, Text: "The queue has no cache"}}
	for i := range 3 * postingLimit {
		memories = append(memories, &memory.Memory{ID: fmt.Sprint(i), Status: memory.Active, Time: wednesday(),
			Text: fmt.Sprint([]string{"queue ", "cache "}[i%2], i)})
	}
	expect(t, NewIndex(memories), "queue cache", Options{Top: 1}, "old")
}

func FuzzSearch(f *testing.F) {
	f.Add("what is still open on 3rd of May, 2026 上个月 invoices")
	x, chats := shop(f, nil), NewChatIndex(talks())
	f.Fuzz(func(t *testing.T, query string) {
		o := Options{Now: wednesday()}
		results, _ := Search(x, query, o)
		if slices.ContainsFunc(results, func(r Result) bool { return !(r.Score > 0) }) {
			t.Errorf("%q gives %+v", query, results)
		}
		_, _ = Relevant(x, query, o)
		_, _ = SearchChats(chats, query, o)
	})
}
