package engine

// Check is one finding of doctor.
type Check struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict"`
	Detail  string  `json:"detail"`
	// Fix is the next step, for any verdict but Passed.
	Fix string `json:"fix,omitempty"`
}

// Verdict says how a check went.
type Verdict string

// The verdicts of a check. Only Failed fails doctor.
const (
	Passed Verdict = "ok"
	// Noted is for what is not set up, or could be better.
	Noted  Verdict = "note"
	Failed Verdict = "fail"
)
