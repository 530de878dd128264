//go:build e2e

package symbols

import (
	"strings"
	"testing"
)

func TestGrammars(t *testing.T) {
	parser := &Parser{CacheDir: t.TempDir()}
	defer parser.Close()
	checkLanguages(t, true, func(file, source string) []Definition {
		language := languageOf(file)
		if language.grammar == "" {
			return parser.Definitions(file, source)
		}
		// Definitions would hide a failure by guessing.
		definitions, err := parser.parse(language, source)
		if err != nil {
			t.Fatalf("%s: %v (make build fetches the grammars)", file, err)
		}
		return withPreambles(definitions, strings.Split(source, "\n"))
	})
}

func TestParserWorksAgainAfterClose(t *testing.T) {
	parser := &Parser{CacheDir: t.TempDir()}
	source := strings.Repeat("exports.total = () => '🧾'\n", 5000)
	for range 2 {
		if got := parser.Definitions("a.js", source); len(got) != 5000 || got[4999].Line != 4999 {
			t.Fatalf("found %d definitions", len(got))
		}
		parser.Close()
	}
}
