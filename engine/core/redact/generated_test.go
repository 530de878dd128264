package redact

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"claude-mem/cmd/testenv/madeup"
)

func TestMadeUpSecretsAreGone(t *testing.T) {
	const perKind = 200
	kinds, leaked := madeup.Kinds(), 0
	for _, kind := range kinds {
		r := rand.New(rand.NewPCG(1, uint64(len(kind.Shape))))
		for i := range perKind {
			secret := madeup.Draw(r, kind.Shape)
			if got := Text(fmt.Sprintf(kind.Places[i%len(kind.Places)], secret)); madeup.Leaks(got, secret) {
				leaked++
				t.Logf("%s: %s", kind.Shape, got)
			}
		}
	}
	total := perKind * len(kinds)
	t.Logf("%d of %d secrets of %d kinds are gone", total-leaked, total, len(kinds))
	if leaked*100 > total {
		t.Errorf("%d of %d secrets remain, more than 1%%", leaked, total)
	}
}
