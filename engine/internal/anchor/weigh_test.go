package anchor

import (
	"slices"
	"strings"
	"testing"

	"claude-mem/engine/core/memory"
)

const (
	retryCharge = `
func retryCharge(order Order) error {
	// Banks block a card after three declines in a row, so a declined card is never tried again.
	attemptBudget := gateway.Remaining(order.Card)
	return gateway.Charge(order.Card, order.Cents, attemptBudget)
}
`
	declines = "Banks block a card after three declines in a row, so a declined card is never tried again."
)

func (r *repository) said(text string, anchors ...memory.Anchor) {
	r.add(memory.FromDigest, anchors...)
	r.memories[len(r.memories)-1].Text = text
}

// hasLenses checks where the memories are that are not incidental, as "file:definition".
func (r *repository) hasLenses(want ...string) {
	r.t.Helper()
	var got []string
	for _, file := range []string{"README.md", "db/pool.go", "pay/retry.go"} {
		notes, err := r.InFile(file)
		if err != nil {
			r.t.Fatal(err)
		}
		for _, note := range notes {
			if !note.Incidental && note.Definition != nil {
				got = append(got, file+":"+note.Definition.Name)
			} else if !note.Incidental {
				got = append(got, file)
			}
		}
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("the lenses are on %q, want %q", got, want)
	}
}

func TestGuessedPlacesFollowTheCode(t *testing.T) {
	renamed := strings.ReplaceAll(retryCharge, "retryCharge", "payAgain")
	for change, c := range map[string]struct{ files, want string }{
		"renamed":           {original + renamed, "db/pool.go:payAgain"},
		"moved":             {original + "-- pay/retry.go --\npackage pay\n" + retryCharge, "pay/retry.go:retryCharge"},
		"moved and renamed": {original + "-- pay/retry.go --\npackage pay\n" + renamed, "pay/retry.go:payAgain"},
	} {
		for clue, say := range map[string]func(*repository){
			"wording": func(r *repository) { r.said(declines, memory.Anchor{File: "db/pool.go"}) },
			"name":    func(r *repository) { r.said("retryCharge gives up soon.", memory.Anchor{File: "db/pool.go"}) },
			"symbol": func(r *repository) {
				r.said("支付只重试一次。", memory.Anchor{Symbol: "retryCharge"}, memory.Anchor{File: "db/pool.go"})
			},
		} {
			t.Run(change+", "+clue, func(t *testing.T) {
				r := newRepository(t, original+retryCharge)
				r.commit()
				say(r)
				r.hasLenses("db/pool.go:retryCharge")
				r.write(c.files)
				r.hasLenses(c.want)
				r.commit()
				r.hasLenses(c.want)
			})
		}
	}
}

func TestGuessesThatNothingBearsOutGetNoLens(t *testing.T) {
	r := newRepository(t, original+retryCharge+"-- README.md --\nA shop.\n")
	r.commit()
	r.said("OpenPool reads its size from README.md.", memory.Anchor{File: "db/pool.go", Symbol: "OpenPool"},
		memory.Anchor{File: "db/pool.go", Symbol: "ClosePool"}, memory.Anchor{File: "README.md"})
	r.said("Hashes are sorted.", memory.Anchor{Symbol: "sortHashes"}, memory.Anchor{File: "db/pool.go", Symbol: "retryCharge"})
	r.write(poolFile + openPool)
	r.hasLenses("db/pool.go:OpenPool")
	for i := range r.memories {
		if drifted := r.Drifted(&r.memories[i]); len(drifted) > 0 {
			t.Errorf("%q counts as drifted at %+v", r.memories[i].Text, drifted)
		}
	}
	r.write(poolFile)
	if drifted := r.Drifted(&r.memories[0]); len(drifted) != 1 || drifted[0].Drift() != "OpenPool is gone." {
		t.Errorf("the drift is %+v", drifted)
	}
}

func TestAnotherTypesFieldGetsNoLens(t *testing.T) {
	r := newRepository(t, original+"\ntype Probe struct {\n\tAllRefs bool\n}\n")
	r.said("OpenPool ignores Scope.AllRefs.", memory.Anchor{File: "db/pool.go", Symbol: "OpenPool"}, memory.Anchor{Symbol: "AllRefs"})
	r.hasLenses("db/pool.go:OpenPool")
	r.memories[0].Text = "OpenPool ignores Probe.AllRefs."
	r.Notice(MemoriesChanged)
	r.hasLenses("db/pool.go:OpenPool", "db/pool.go:AllRefs")
}

func TestHoverOnALocalVariable(t *testing.T) {
	r := newRepository(t, "-- db/pool.go --\npackage db\n"+retryCharge+"\nfunc other() {\n\tattemptBudget := 1\n}\n")
	r.said("The gateway sets attemptBudget, not we.", memory.Anchor{File: "db/pool.go", Symbol: "retryCharge"})
	for line, want := range map[int]int{4: 1, 9: 0} {
		if word, err := r.At("db/pool.go", line, 2); err != nil || len(word.Notes) != want || word.EndByte != len("\tattemptBudget") {
			t.Errorf("line %d has %+v (%v)", line, word, err)
		}
	}
}
