package text

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestTerms(t *testing.T) {
	for in, want := range map[string]string{
		"Why do we round the invoices?":   "round invoic",
		"loadPrices load_prices":          "load price loadpric load price loadpric",
		"HTTPServer parseURLs":            "http server httpserver pars url parseurl",
		"pkg/queue rate-limit":            "pkg queue rate limit",
		"sha256 v2 2f730b7 2031-04-09":    "sha 256 sha256 v2 2f730b7 2031 04 09",
		"won't WON’T the ledger's":        "wont wont ledger",
		"Café ＡＰＩ Привет":                 "cafe api привет",
		"缓存过期因为loadPrices太慢":              "缓存 存过 过期 load price loadpric 太慢",
		"为什么加锁的表":                         "加锁 表",
		"\ufeff* (\"\xff) AND __init__":   "init",
		strings.Repeat("ab12", 40) + " x": "x",
	} {
		if got := strings.Join(Terms(in), " "); got != want {
			t.Errorf("Terms(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestFormsOfAWordMeet(t *testing.T) {
	for _, forms := range []string{
		"cache caches cached caching", "retry retries retried retrying", "write writes wrote written writing",
		"normalize normalise normalised normalization normalisation", "verify verified verification verifier",
		"configure configured configuration", "add added adding", "stop stopped stopping", "id IDs", "PR PRs",
		"decide decided decision", "behaviour behavior", "diff diffs diffed", "緩存 缓存", "設計 设计",
	} {
		if terms := slices.Compact(Terms(forms)); len(terms) != 1 {
			t.Errorf("%q gives %q", forms, terms)
		}
	}
}

func TestTraditionalTableIsSortedAndPaired(t *testing.T) {
	if !slices.IsSorted([]rune(traditional)) || len(traditional) != len(simplified) {
		t.Error("simplify searches the table, so it must be in order and the two halves equally long")
	}
}

func FuzzScan(f *testing.F) {
	f.Add("parseURLs won't 緩存的 ｶﾞ ª_9 ies eed")
	f.Fuzz(func(t *testing.T, s string) {
		Scan(s, func(token Token) {
			foreign := func(c byte) bool { return c < utf8.RuneSelf && !isLower(c) && !isDigit(c) }
			if len(token.Term) == 0 || !utf8.Valid(token.Term) || slices.ContainsFunc(token.Term, foreign) ||
				token.Offset >= len(s) || !utf8.RuneStart(s[token.Offset]) {
				t.Errorf("%q gives the term %q at %d", s, token.Term, token.Offset)
			}
		})
	})
}

func BenchmarkTerms(b *testing.B) {
	prose := strings.Repeat("The checkout timed out because `OpenPool` in db/pool.go was holding only one connection, "+
		"so we decided to raise the configured limit and documented it.\n", 20)
	b.SetBytes(int64(len(prose)))
	for b.Loop() {
		Terms(prose)
	}
}
