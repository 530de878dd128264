package symbols

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// checkLanguages runs a finder over every language, with both kinds of line break.
func checkLanguages(t *testing.T, parsed bool, find func(file, source string) []Definition) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/languages.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(archive.Files); i += 2 {
		file := archive.Files[i]
		var want strings.Builder
		for line := range strings.Lines(string(archive.Files[i+1].Data)) {
			if line, needsGrammar := strings.CutPrefix(line, "+"); parsed || !needsGrammar {
				want.WriteString(line)
			}
		}
		for _, lineBreak := range []string{"\n", "\r\n"} {
			var got strings.Builder
			for _, d := range find(file.Name, strings.ReplaceAll(string(file.Data), "\n", lineBreak)) {
				fmt.Fprintln(&got, d.Qualified(), d.Start+1, d.End+1)
			}
			if got.String() != want.String() {
				t.Errorf("%s with %q:\n%swant:\n%s", file.Name, lineBreak, &got, &want)
			}
		}
	}
}

func TestGuess(t *testing.T) { checkLanguages(t, false, Guess) }

func TestSplit(t *testing.T) {
	for symbol, want := range map[string]string{
		"Open": " Open", "db.Pool.Open()": "Pool Open", "(*Pool).Open": "Pool Open", "db::Pool<T>::open": "Pool open",
		"Cart#empty?": "Cart empty", "Shop.Cart.total/2": "Cart total", "$cart->total(1)": "cart total",
		"Push-Image": " Push-Image", "a + b": " ", "": " ", "../x": " ",
	} {
		if qualifier, name := Split(symbol); qualifier+" "+name != want {
			t.Errorf("Split(%q) = %q, %q; want %q", symbol, qualifier, name, want)
		}
	}
}

func TestDistinctive(t *testing.T) {
	for name, want := range map[string]bool{
		"openPool": true, "open_pool": true, "HTTPServer": true, "连接池": true,
		"open": false, "Open": false, "URL": false, "__init__": false, "_": false,
	} {
		if Distinctive(name) != want {
			t.Errorf("Distinctive(%q) is not %v", name, want)
		}
	}
}

func TestReplaceWordLeavesLongerWords(t *testing.T) {
	if got := ReplaceWord("open(reopen, open_all, open)", "open", "dial"); got != "dial(reopen, open_all, dial)" {
		t.Error(got)
	}
}

func FuzzDefinitions(f *testing.F) {
	f.Add("a.go", "func (p *Pool) Open() {\n}\n")
	f.Add("a.cpp", "int (*f)(;\n\xff struct {")
	f.Add("a.ts", "const a = (\n = :")
	parser := &Parser{}
	f.Cleanup(parser.Close)
	f.Fuzz(func(t *testing.T, file, source string) {
		for _, d := range append(Guess(file, source), parser.Definitions(file, source)...) {
			if d.Name == "" || d.Start < 0 || d.Start > d.Line || d.Line > d.End || d.End > strings.Count(source, "\n") {
				t.Errorf("%+v is not within the source", d)
			}
		}
	})
}

func FuzzRelink(f *testing.F) {
	f.Add(supplyModule(1, 1, global{name: "base", value: 1 << 30}))
	f.Add([]byte(wasmHeader + "\x02\x07\x01\x01a\x01b\x00\x00"))
	f.Fuzz(func(t *testing.T, code []byte) {
		supplier := func(string, byte) string { return "env" }
		if module, err := relink(code, supplier); err == nil && !strings.HasPrefix(string(module.code), wasmHeader) {
			t.Error("the result is no module")
		}
	})
}
