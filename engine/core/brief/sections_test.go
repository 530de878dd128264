package brief

import (
	"slices"
	"testing"
	"time"

	"claude-mem/engine/core/memory"
)

func TestADoubtfulMemoryYieldsToRecentSureOnes(t *testing.T) {
	now := time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	found := func(id string, daysAgo int, confidence float64) *memory.Memory {
		return &memory.Memory{
			ID: id, Text: id, Kind: memory.Decision, Status: memory.Active, Origin: memory.FromDigest,
			Time: now.AddDate(0, 0, -daysAgo), Confidence: confidence, Sources: []memory.Source{{Chat: id}},
		}
	}
	var order []string
	for _, m := range Project([]*memory.Memory{found("old", 90, 0.9), found("doubtful", 1, 0.55), found("sure", 10, 0.8)}, Options{Now: now}).Memories {
		order = append(order, m.ID)
	}
	if !slices.Equal(order, []string{"sure", "doubtful", "old"}) {
		t.Errorf("the order is %v", order)
	}
}
