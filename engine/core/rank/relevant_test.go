package rank

import "testing"

func TestRelevant(t *testing.T) {
	x := shop(t, nil)
	for prompt, want := range map[string]string{
		"why do we round invoices that way?":                         "round",
		"How are order confirmations sent?":                          "email",
		"add a retry to ChargeCard":                                  "idem",
		"double the checkout pool":                                   "pool",
		"并发下单为什么会超卖？":                                                "lock",
		"ok thanks, go ahead and run the tests":                      "",
		"好的，继续，提交代码":                                                 "",
		"can you tidy up the invoices page and make the header blue": "",
		"look at https://example.com/webhook/signatures/body please": "",
		"/review webhook signatures failed":                          "",
		"what is the capital of Norway?":                             "",
	} {
		if results, err := Relevant(x, prompt, Options{Now: wednesday()}); err != nil || ids(results) != want {
			t.Errorf("%q brings %q, %v; want %q", prompt, ids(results), err, want)
		}
	}
}
