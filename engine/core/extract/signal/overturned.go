package signal

import "claude-mem/engine/core/extract/prose"

// Overturned reports whether statement i is a diagnosis that the chat went on to
// give up: the user said that the fault remained, or the model took it back,
// and then another cause was named.
func (r *Reading) Overturned(i int) bool {
	s, p := &r.Statements[i], r.Of(i)
	if p.Channel != prose.Answer && p.Channel != prose.Aside {
		return false
	}
	const diagnosing = prose.RootCause | prose.Hedge | prose.Cause
	if next := &r.Turns[p.Turn+1]; next.Asked.Has(prose.Pushback) && next.Said.Has(prose.RootCause|prose.Retract|prose.Turnabout) &&
		p.Cues.Has(diagnosing) {
		return !r.upheld(i)
	}
	if !s.Cues.Has(prose.RootCause|prose.Hedge) && (!s.Cues.Has(prose.Cause) || !s.Cues.Has(prose.Failure)) || s.Cues.Has(prose.Retract) {
		return false
	}
	const horizon = 4
	for _, later := range r.Passages[s.Passage+1 : min(len(r.Passages), s.Passage+1+horizon)] {
		retracts, turns := later.Cues.Has(prose.Retract), later.Cues.Has(prose.Turnabout)
		if later.Turn <= p.Turn+1 && retracts && (turns || later.Cues.Has(prose.RootCause) || later.Channel == prose.Typed) ||
			later.Turn == p.Turn && (retracts || turns) && later.Cues.Has(prose.RootCause|prose.Cause|prose.Failure) {
			return !r.upheld(i)
		}
	}
	return false
}

// upheld reports whether a later message says statement i again, and not to deny it.
func (r *Reading) upheld(i int) bool {
	for _, echo := range r.Echoes(i) {
		j := echo.Statement
		if j >= r.Of(i).End && echo.Similarity >= 35 && !r.Statements[j].Cues.Has(prose.Retract|prose.Negation|prose.Revert) {
			return true
		}
	}
	return false
}
