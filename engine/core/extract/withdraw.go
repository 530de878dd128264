package extract

import (
	"claude-mem/engine/core/extract/prose"
)

// applyWithdrawals rejects what words such as "scratch that" take back: the
// decisions that they name, or else what was decided and done just before.
func (x *extraction) applyWithdrawals() {
	for i := range x.Statements {
		s, p := &x.Statements[i], x.Of(i)
		if !s.Cues.Has(prose.Withdraw) || s.Cues.Has(prose.Condition|prose.Hedge|prose.Offer) ||
			p.Channel != prose.Typed && (p.Channel != prose.Answer || !x.brief()) {
			continue
		}
		if x.declared(i) && !s.Cues.Has(prose.Decide|prose.Standing|prose.Moved|arguing) {
			x.reject(i)
		}
		if !x.withdrawNamed(i) && p.Channel == prose.Typed {
			x.withdrawTurn(p.Turn - 1)
		}
	}
}

// withdrawNamed rejects the declarations that statement i speaks of, and reports whether there were any.
func (x *extraction) withdrawNamed(i int) (found bool) {
	const rare = 6
	for _, term := range x.Terms(i) {
		users := x.Users(term)
		if len(users) > rare {
			continue
		}
		for _, j := range users {
			if int(j) < x.Of(i).Start && (x.declared(int(j)) || x.Statements[j].Cues.Has(prose.Decide)) {
				x.reject(int(j))
				found = true
			}
		}
	}
	return found
}

// withdrawTurn rejects a turn's decisions and changes. What it found out stays true.
func (x *extraction) withdrawTurn(turn int) {
	if turn < 0 {
		return
	}
	for n := max(x.Turns[turn].Prompt, 0); n < len(x.Passages) && x.Passages[n].Turn == turn; n++ {
		for i := x.Passages[n].Start; i < x.Passages[n].End; i++ {
			if cues := x.Statements[i].Cues; x.brief() && !cues.Has(prose.RootCause) ||
				cues.Has(prose.Decide|prose.Standing|prose.Moved|prose.Now|prose.Change) {
				x.reject(i)
			}
		}
	}
}
