package index

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/vault"
)

// direction returns a vector of length 1 that is the sum of a random one for each seed.
func direction(seeds ...uint64) Vector {
	v, length := make(Vector, 768), 0.0
	for _, seed := range seeds {
		random := rand.New(rand.NewPCG(seed, 1))
		for i := range v {
			v[i] += float32(random.NormFloat64())
		}
	}
	for _, x := range v {
		length += float64(x * x)
	}
	for i := range v {
		v[i] /= float32(math.Sqrt(length))
	}
	return v
}

// embeddedIndex holds memories whose vectors are the directions of their keys.
func embeddedIndex(tb testing.TB, count int) *Index {
	ix, err := Create(filepath.Join(tb.TempDir(), "index.db"), time.Second)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(ix.Close)
	const batch = 500
	for start := 0; start < count && err == nil; start += batch {
		err = ix.Write(func() error {
			for i := start; i < start+batch; i++ {
				id := memory.NewID(fmt.Sprint(i))
				m := &memory.Memory{ID: id, Project: "shop", Kind: memory.Decision, Status: memory.Active, Text: id}
				ix.PutMemory(vault.Folder{Path: "shop", Project: "shop"}, vault.File{Name: id + ".md"}, Prepare(m))
			}
			pending := ix.Unembedded("shop", "model", batch)
			for i := range pending {
				pending[i].Vector = direction(uint64(pending[i].Key))
			}
			ix.PutVectors("shop", "model", pending)
			return nil
		})
	}
	if err != nil {
		tb.Fatal(err)
	}
	return ix
}

// findsBlurred searches for a key's direction blurred by two others, which leaves a cosine of about 0.58.
func findsBlurred(tb testing.TB, ix *Index, key int64) {
	err := ix.Read(func() error {
		if found := ix.Nearest(View{{Project: "shop"}}, "model", direction(uint64(key), 1<<40, 1<<41)); len(found) == 0 || found[0].Key != key {
			return fmt.Errorf("the neighbours of %d are %v", key, found)
		}
		return nil
	})
	if err != nil {
		tb.Fatal(err)
	}
}

func TestNearestFindsABlurredVector(t *testing.T) {
	ix := embeddedIndex(t, 2000)
	for key := int64(50); key < 2000; key += 97 {
		findsBlurred(t, ix, key)
	}
}

func BenchmarkNearestOf100000(b *testing.B) {
	ix := embeddedIndex(b, 100_000)
	for key := int64(0); b.Loop(); key += 97 {
		findsBlurred(b, ix, 50+key%99_000)
	}
}
