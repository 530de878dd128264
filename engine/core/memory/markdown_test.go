package memory

import (
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func TestMarkdownRoundTrips(t *testing.T) {
	awkward := rapid.SampledFrom([]string{"\n", "\r\n", "---", "## Reason", `\## Evidence`, "> ", "<<<<<<< ", "缓存", ": ", "#", "\x1b[2J", "true", "1e3", "\u2028", "'\""})
	words := rapid.Map(rapid.SliceOfN(rapid.OneOf(awkward, rapid.String()), 0, 6), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		when := time.UnixMilli(rapid.Int64Range(1, 4e12).Draw(t, "time")).UTC()
		m := &Memory{
			ID: NewID(words.Draw(t, "id")), Kind: rapid.SampledFrom(Kinds()).Draw(t, "kind"), Status: Active, Time: when,
			Text: words.Draw(t, "text") + ".", Reason: words.Draw(t, "reason"), Context: words.Draw(t, "context"),
			Evidence: []string{words.Draw(t, "quote") + "a", "b"}, Branch: words.Draw(t, "branch"), Pinned: rapid.Bool().Draw(t, "pinned"),
			Anchors:    []Anchor{{File: "a/b.go", Symbol: words.Draw(t, "symbol")}},
			Sources:    []Source{{Chat: "c" + words.Draw(t, "chat"), Message: "007", Time: when}},
			Fields:     map[string]any{"x" + words.Draw(t, "key"): words.Draw(t, "value"), "tags": []any{"a", 2.0, true}},
			Confidence: rapid.Float64Range(0, 1).Draw(t, "confidence"),
		}
		m.Tidy()
		got, err := Parse(FileName(m), Markdown(m))
		if err != nil || !reflect.DeepEqual(got, m) {
			t.Fatalf("%v\nwant %+v\ngot  %+v\n%s", err, m, got, Markdown(m))
		}
	})
}

func TestParseReadsFilesAsEditorsSaveThem(t *testing.T) {
	for _, date := range []string{"2026-04-30", "2026/4/30", "April 30, 2026", "30 April 2026", "30/04/2026", "4/30/2026", "30.04.2026", "2026年4月30日", "2026-04-30 00:00"} {
		m, err := Parse("x.md", []byte("\uFEFF\r\n---\r\nKind: Pitfall\r\nPinned: Yes\r\nDate: "+date+"\r\n---\r\n\r\nIt leaks.\r\n### reason:\r\nNo close.\r\n"))
		if err != nil || m.Kind != Pitfall || !m.Pinned || m.Text != "It leaks." || m.Reason != "No close." || m.Time.Format(time.DateOnly) != "2026-04-30" {
			t.Errorf("%s: %+v, %v", date, m, err)
		}
	}
}

func TestParseNamesTheLine(t *testing.T) {
	for file, want := range map[string]string{
		"---\nkind: todo\ndate: 01/02/2026\n---\nx":      "3: the date",
		"---\nkind: todo\na: b: c\n---\nx":               "3: the front matter is not valid YAML",
		"---\nkind: todo\nx":                             "1: the front matter is not closed",
		"---\nid: ../up\n---\nx":                         "2: id is",
		"---\nkind: todo\n---\n":                         "4: the memory has no statement",
		"a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> main\n": "2: the file has merge conflict markers",
	} {
		if _, err := Parse("x.md", []byte(file)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
}

func TestSealTellsAnEditFromALineEnd(t *testing.T) {
	file := string(Markdown(&Memory{ID: "a", Kind: Risk, Text: "It holds ten."}))
	for text, edited := range map[string]bool{file: false, strings.ReplaceAll(file, "\n", "\r\n"): false, strings.Replace(file, "ten", "two", 1): true} {
		if m, err := Parse("x.md", []byte(text)); err != nil || m.Edited != edited {
			t.Errorf("%q: %+v, %v", text, m, err)
		}
	}
}

func TestReviseKeepsWhatTheUserAdded(t *testing.T) {
	old := "\uFEFF---\r\nformat: 1\r\nid: a\r\nKind: Risk\r\npinned: no # for now\r\n# ask first\r\nowner:   payments\r\n---\r\nIt *leaks*.\r\n"
	m, err := Parse("x.md", []byte(old))
	if err != nil {
		t.Fatal(err)
	}
	m.Pinned = true
	if got, err := Revise("x.md", []byte(old), m); err != nil || string(got) != strings.Replace(old, "no #", "true #", 1) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := Revise("x.md", []byte(strings.Replace(old, "format: 1", "format: 2", 1)), m); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("a newer format gave %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(Markdown(&Memory{ID: "a", Kind: Risk, Text: "x", Reason: "y", Evidence: []string{"z"}, Anchors: []Anchor{{File: "f"}}, Time: time.Unix(9, 0)}))
	f.Add([]byte("---\ndate: 3 May 2026 10:00 pm\nown: &a [1, {b: *a}]\npinned: no # c\n---\nx"))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Parse("x.md", data)
		if err != nil {
			return
		}
		m.ID, m.Pinned = "a", !m.Pinned
		revised, err := Revise("x.md", data, m)
		if err != nil {
			return
		}
		if again, err := Parse("x.md", revised); err != nil || again.Text != m.Text || again.Pinned != m.Pinned {
			t.Fatalf("revised to %q: %+v, %v", revised, again, err)
		}
	})
}
