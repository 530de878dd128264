package transcript

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

var update = flag.Bool("update", false, "rewrite testdata/*.golden")

// reading is all that one Read gave.
type reading struct {
	chats []*Chat
	Result
	err error
}

func (r *reading) collect(c *Chat) error {
	r.chats = append(r.chats, c)
	return nil
}

func readFrom(source io.Reader, opts Options) *reading {
	var r reading
	r.Result, r.err = Read(source, opts, r.collect)
	return &r
}

func readText(text string) *reading { return readFrom(strings.NewReader(text), Options{}) }

func (r *reading) chatsText() string {
	var out strings.Builder
	for _, c := range r.chats {
		fmt.Fprintf(&out, "chat %s %q format=%s dir=%q web=%t\n", c.ID, c.Title, c.Format, c.Dir, c.Web)
		for _, m := range c.Messages {
			fmt.Fprintf(&out, "  %s %s %s %s ", m.Time.Format(time.DateTime), m.Branch, m.ID, m.Role)
			if m.Edit != nil {
				fmt.Fprintf(&out, "%s %v [%s]\n", m.Edit.File, m.Edit.Names, m.Edit.Fingerprint)
			} else {
				fmt.Fprintf(&out, "%q\n", m.Text)
			}
		}
	}
	return out.String()
}

func (r *reading) String() string {
	text := r.chatsText()
	for _, problem := range r.Problems {
		text += problem.In("problem") + "\n"
	}
	if r.Empty+r.Skipped > 0 {
		text += fmt.Sprintf("%d empty, %d skipped\n", r.Empty, r.Skipped)
	}
	if r.err != nil {
		text += fmt.Sprintf("error (foreign: %t): %v\n", IsForeign(r.err), r.err)
	}
	return text
}

// said joins the text of all messages by bars.
func (r *reading) said() string {
	var texts []string
	for _, c := range r.chats {
		for _, m := range c.Messages {
			texts = append(texts, m.Text)
		}
	}
	return strings.Join(texts, "|")
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n%v\nwant:\n%v", what, got, want)
	}
}

func mentions(t *testing.T, r *reading, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(r.String(), word) {
			t.Errorf("%q is missing from:\n%.2000s", word, r)
		}
	}
}

func fixture(tb testing.TB, name string) string {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

// fixtures lists the files of the folders that match, relative to testdata.
func fixtures(tb testing.TB, folders string) []string {
	tb.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", folders, "*.*"))
	if err != nil || len(paths) == 0 {
		tb.Fatalf("no fixtures in %s: %v", folders, err)
	}
	for i, path := range paths {
		paths[i] = filepath.ToSlash(path[len("testdata/"):])
	}
	return paths
}

func TestFixtures(t *testing.T) {
	for _, folder := range []string{"claude-code", "codex", "gemini", "claude-ai", "chatgpt", "logs", "refused"} {
		var got strings.Builder
		for _, name := range fixtures(t, folder) {
			fmt.Fprintf(&got, "== %s\n%s", name, readFrom(strings.NewReader(fixture(t, name)), Options{Name: name}))
		}
		if *update {
			if err := os.WriteFile(filepath.Join("testdata", folder+".golden"), []byte(got.String()), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		equal(t, folder, got.String(), fixture(t, folder+".golden"))
	}
}

func TestHowAFileWasSavedChangesNothing(t *testing.T) {
	ways := map[string]func(string) string{
		"BOM":              func(s string) string { return "\uFEFF" + s },
		"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"blank lines":      func(s string) string { return "\n\n" + strings.ReplaceAll(s, "\n", "\n \n") },
		"no final newline": strings.TrimSpace,
		"escaped":          strings.NewReplacer("<", `\u003c`, "缓", `\u7F13`).Replace,
		"UTF-16": func(s string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return encoded
		},
		"indented": func(s string) string {
			var out bytes.Buffer
			for decoder := json.NewDecoder(strings.NewReader(s)); ; {
				var record json.RawMessage
				if decoder.Decode(&record) != nil || json.Indent(&out, record, "", "\t") != nil {
					return out.String()
				}
				out.WriteByte('\n')
			}
		},
	}
	for _, name := range fixtures(t, "[cgl]*") {
		clean := fixture(t, name)
		want := readText(clean).chatsText()
		equal(t, name+" a byte at a time", readFrom(iotest.OneByteReader(strings.NewReader(clean)), Options{}).chatsText(), want)
		for way, save := range ways {
			if way != "indented" || name != "claude-code/damaged.jsonl" {
				equal(t, name+" "+way, readText(save(clean)).chatsText(), want)
			}
		}
	}
}

func TestACutExportKeepsItsWholeChats(t *testing.T) {
	export := fixture(t, "claude-ai/conversations.json")
	cut := readText(export[:strings.Index(export, "九十秒")])
	equal(t, "chats", len(cut.chats), 1)
	mentions(t, cut, "integer cents", "cut short")
	mentions(t, readText(strings.TrimRight(export, "]\n")), "Back up nightly", "cut short")
}

func TestErrorsOfTheCallerComeBack(t *testing.T) {
	failure := errors.New("the disk failed")
	for _, name := range []string{"claude-code/work.jsonl", "claude-ai/conversations.json", "logs/array.json"} {
		text := fixture(t, name)
		if _, err := Read(strings.NewReader(text), Options{}, func(*Chat) error { return failure }); !errors.Is(err, failure) {
			t.Errorf("%s: emit's error became %v", name, err)
		}
		broken := io.MultiReader(strings.NewReader(text[:len(text)/2]), iotest.ErrReader(failure))
		if err := readFrom(broken, Options{}).err; !errors.Is(err, failure) {
			t.Errorf("%s: the reader's error became %v", name, err)
		}
	}
}

func TestAnEmptyFileIsNoError(t *testing.T) {
	for _, text := range []string{"", "\n", "\uFEFF"} {
		equal(t, text, readText(text).String(), "1 empty, 0 skipped\n")
	}
}

func TestFaultsOfAHandSavedFileAreNamed(t *testing.T) {
	mentions(t, readText("{\"role\":\"user\",\"content\":\"caf\xe9\"}"), "caf\uFFFD", "problem:1: the text is not UTF-8")
	mentions(t, readText("{\n \"messages\": [\n  {\"role\": \"user\"},\n ]\n}"), "not valid on line 4")
}

func TestWorkDir(t *testing.T) {
	for _, name := range append(fixtures(t, "claude-code"), fixtures(t, "codex")...) {
		if name != "claude-code/chinese.jsonl" {
			equal(t, name, WorkDir(strings.NewReader(fixture(t, name))), "/home/dev/shop")
		}
	}
	equal(t, "export", WorkDir(strings.NewReader(fixture(t, "claude-ai/conversations.json"))), "")
}

func TestTitlesHoldNoPartOfASecret(t *testing.T) {
	long := strings.Repeat("word ", 12)
	for prompt, want := range map[string]string{
		"# Plan: queue\nmore":                        "Plan: queue",
		long + "key_0123456789abcdefghijklmnopqrstu": strings.TrimSpace(long) + "…",
		"Use <PRIVATE>the vault\nkey</PRIVATE> here": "Use",
	} {
		equal(t, "title", titleFrom(prompt), want)
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range fixtures(f, "[cglr]*") {
		f.Add(fixture(f, name))
	}
	f.Fuzz(func(t *testing.T, text string) {
		r := readFrom(strings.NewReader(text), Options{Mappings: []Mapping{{Messages: "turns", Role: "who", Text: "said"}}})
		if r.err != nil && !errors.Is(r.err, ErrUnknownFormat) {
			t.Fatal(r.err)
		}
		for _, c := range r.chats {
			if _, err := json.Marshal(c); err != nil || c.ID == "" {
				t.Fatalf("chat %q: %v", c.ID, err)
			}
			for _, m := range c.Messages {
				if m.ID == "" || !utf8.ValidString(m.Text) || (m.Role == Edit) != (m.Edit != nil) || (m.Role == Edit) != (m.Text == "") {
					t.Fatalf("malformed message %+v", m)
				}
			}
		}
	})
}

func FuzzValue(f *testing.F) {
	f.Add(`{"a":[1,true,null,"\ud83d\ude00 \\\" \ud83d\u0041"]} `)
	f.Fuzz(func(t *testing.T, text string) {
		v := parseValue([]byte(text + " "))
		if !json.Valid([]byte(text)) || !utf8.ValidString(text) || len(text) > maxDepth {
			return
		}
		equal(t, "extent", string(v.raw()), strings.TrimSpace(text))
		for part := range v.descendants() {
			if want := ""; part.isString() && json.Unmarshal(part.raw(), &want) == nil {
				equal(t, "text", part.text(), want)
			}
		}
	})
}

func BenchmarkClaudeCode(b *testing.B) {
	var transcript strings.Builder
	for i := range 200 {
		transcript.WriteString(strings.ReplaceAll(fixture(b, "claude-code/work.jsonl"), `"uuid":"`, fmt.Sprintf(`"uuid":"%d-`, i)))
	}
	b.SetBytes(int64(transcript.Len()))
	for b.Loop() {
		readText(transcript.String())
	}
}
