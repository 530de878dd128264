// Package history generates seeded, made-up transcripts and memories, for the
// benchmark and the trials.
package history

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// vocabulary is how many made-up words there are. They are drawn by Zipf's law, as real ones are.
const vocabulary = 60_000

// Writer makes up text. The same seed gives the same text.
type Writer struct {
	random *rand.Rand
	zipf   *rand.Zipf
}

// NewWriter returns a Writer for a seed.
func NewWriter(seed uint64) *Writer {
	random := rand.New(rand.NewPCG(seed, seed))
	return &Writer{random, rand.NewZipf(random, 1.05, 12, vocabulary)}
}

// Word returns the word of a rank: 0 is the commonest.
func Word(rank uint64) string {
	const consonants, vowels = "bcdfgklmnprstvz", "aeiou"
	var word []byte
	for n := rank + 75; n > 0; n /= 75 {
		word = append(word, consonants[n%15], vowels[n%75/15])
	}
	return string(word) + "x"
}

func (w *Writer) word() string { return Word(w.zipf.Uint64()) }

// Symbol is the name of a file's nth function.
func Symbol(file, n int) string {
	return "load" + strings.ToUpper(Word(uint64(file))[:1]) + Word(uint64(file))[1:] + fmt.Sprint(n)
}

// File is the path of a project's nth source file.
func File(n int) string { return "pkg/" + Word(uint64(n/10)) + "/" + Word(uint64(n)) + ".go" }

// Functions is how many functions a file has.
const Functions = 20

// Source is the code of a project's nth file.
func Source(file int) string {
	code := "package " + Word(uint64(file/10)) + "\n"
	for n := range Functions {
		code += "\n" + function(file, n)
	}
	return code
}

func function(file, n int) string {
	return fmt.Sprintf("func %s(limit int) int {\n\tresult := limit*%d + %d\n\treturn result\n}\n", Symbol(file, n), file, n)
}

// fill puts a word for each ~, a number for each #, and the symbol for each $.
func (w *Writer) fill(forms []string, symbol string) string {
	var out strings.Builder
	for _, c := range forms[w.random.IntN(len(forms))] {
		switch c {
		case '~':
			out.WriteString(w.word())
		case '#':
			fmt.Fprint(&out, 2+w.random.IntN(500))
		case '$':
			out.WriteString("`" + symbol + "`")
		default:
			out.WriteRune(c)
		}
	}
	return out.String()
}

// Fact is a statement worth keeping about a symbol.
func (w *Writer) Fact(symbol string) string {
	return w.fill([]string{
		"We decided to keep the ~ ~ in $ instead of the ~ ~, because the ~ cannot share a ~ with the ~.",
		"The root cause was that $ closed the ~ before the ~ ~ had finished, so every ~ ~ failed after # seconds.",
		"$ must never retry a ~ ~, because the ~ treats a second ~ as a new ~ ~.",
		"The ~ ~ is capped at # in $, since a larger ~ starves the ~ and the ~ ~.",
		"$ reads the ~ from the ~ ~ rather than from the ~, so that a stale ~ can't overwrite the ~.",
		"我们决定在 $ 里用 ~ 代替 ~，因为 ~ 在高并发下会丢失 ~ 和 ~。",
	}, symbol)
}

func (w *Writer) chatter(symbol string, sentences int) string {
	var parts []string
	for range sentences {
		parts = append(parts, w.fill([]string{
			"Let me look at how the ~ reaches the ~ in $.", "Now I'll check the ~ tests and the ~ ~.", "Ran # tests for the ~ ~ and they all pass.",
			"Next I'll update the ~ and then rerun the ~ ~ suite.", "Let me read the ~ ~ and its ~ first.", "Now checking the ~, the ~ and the ~ ~.",
		}, symbol))
	}
	return strings.Join(parts, " ")
}
