package reconcile

import (
	"fmt"
	"testing"
	"time"

	"claude-mem/engine/core/memory"
)

func copiesOf(n int, texts ...string) (ms []*memory.Memory) {
	for i := range n {
		ms = append(ms, &memory.Memory{ID: fmt.Sprint(i), Status: memory.Active, Time: time.Unix(int64(i+1), 0), Text: texts[i%len(texts)]})
	}
	return ms
}

func TestCopiesMakeAChain(t *testing.T) {
	const n = 2000
	ms := copiesOf(n, "We use Jest for unit tests.")
	if edges := edgesOf(ms); len(edges) != n-1 {
		t.Errorf("%d copies have %d edges", n, len(edges))
	}
	ms[n-1].Text = "We moved from Jest to Vitest."
	for _, deduplicate := range []bool{true, false} {
		All(ms, Options{Deduplicate: deduplicate, Threshold: DefaultThreshold})
		if ms[0].SupersededBy != ms[n-1].ID {
			t.Errorf("deduplicate=%v: the first copy is %s", deduplicate, ms[0].Status)
		}
	}
}

func BenchmarkCopies(b *testing.B) {
	ms := copiesOf(10000, "We use Jest for unit tests.", "The upload limit is 20 MB.", "以后统一用 pnpm。")
	for b.Loop() {
		All(ms, Options{Deduplicate: true, Threshold: DefaultThreshold})
	}
}
