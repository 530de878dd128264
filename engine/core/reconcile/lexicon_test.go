package reconcile

import (
	"strings"
	"testing"
)

func TestNoPhraseHasTwoCues(t *testing.T) {
	seen := map[string]bool{}
	for phrase := range strings.FieldsSeq(strings.Join(cuePhrases(), " ")) {
		if seen[phrase] {
			t.Errorf("%q is listed twice", phrase)
		}
		seen[phrase] = true
	}
}
