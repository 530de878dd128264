package transcript

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// zipOf packs pairs of a name and its content.
func zipOf(tb testing.TB, method uint16, pairs ...string) string {
	tb.Helper()
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for pair := range slices.Chunk(pairs, 2) {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: pair[0], Method: method})
		if err == nil {
			_, err = io.WriteString(entry, pair[1])
		}
		if err != nil {
			tb.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		tb.Fatal(err)
	}
	return packed.String()
}

func compress(t *testing.T, kind string, plain io.Reader) string {
	t.Helper()
	var packed bytes.Buffer
	var packer io.WriteCloser = gzip.NewWriter(&packed)
	if kind == "zstd" {
		packer, _ = zstd.NewWriter(&packed) // It fails only on bad options.
	}
	if _, err := io.Copy(packer, plain); errors.Join(err, packer.Close()) != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func readZip(packed string) *reading {
	var r reading
	r.Result, r.err = ReadZip(strings.NewReader(packed), int64(len(packed)), Options{}, r.collect)
	return &r
}

func TestAZipGivesWhatItsFilesGive(t *testing.T) {
	first, second := fixture(t, "chatgpt/conversations.json"), fixture(t, "chatgpt/conversations-001.json")
	want := readText(first).chatsText() + readText(second).chatsText() + "0 empty, 1 skipped\n"
	split := zipOf(t, zip.Deflate, "export/conversations-001.json", second, "export/conversations-000.json", first,
		"chat.html", "<html>", "user.json", `{"id":"u"}`, "message_feedback.json", "[]", "__MACOSX/._conversations.json", "\x00")
	equal(t, "IsZip", IsZip([]byte(split)), true)
	equal(t, "split files", readZip(split).String(), want)
	for _, method := range []uint16{zip.Store, zip.Deflate} {
		equal(t, "zip in a zip", readZip(zipOf(t, method, "part-0.zip", split)).String(), want)
	}
}

func TestZipsThatGiveNothingSayWhy(t *testing.T) {
	export := fixture(t, "claude-ai/conversations.json")
	whole := zipOf(t, zip.Deflate, "conversations.json", export)
	locked := []byte(whole)
	locked[strings.Index(whole, "PK\x01\x02")+8] |= 1
	for cause, packed := range map[string]string{
		"damaged or cut short":   whole[:len(whole)/2],
		"password":               string(locked),
		"holds no conversations": zipOf(t, zip.Deflate, "package.json", fixture(t, "refused/package.json")),
		"conversations-001.zip":  zipOf(t, zip.Deflate, "manifest.json", fixture(t, "refused/manifest.json")),
		"two deep":               zipOf(t, zip.Store, "a.zip", zipOf(t, zip.Store, "b.zip", whole)),
		"zip bomb":               zipOf(t, zip.Deflate, "conversations.json", strings.Repeat(" ", 65<<20)),
	} {
		r := readZip(packed)
		equal(t, cause, errors.Is(r.err, ErrUnknownFormat), true)
		mentions(t, r, cause)
	}
}

func TestTheOtherZipsOfASplitExportAreNoError(t *testing.T) {
	r := readZip(zipOf(t, zip.Deflate, "memories.json", fixture(t, "refused/memories.json")))
	equal(t, "error", r.err, nil)
	mentions(t, r, "holds no conversations", "1 skipped")
}

func TestADamagedEntryCostsOnlyItself(t *testing.T) {
	export := fixture(t, "claude-ai/conversations.json")
	r := readZip(zipOf(t, zip.Deflate, "a\x1b.json", fixture(t, "refused/cut-short.json"), "b.json", export))
	equal(t, "chats", r.chatsText(), readText(export).chatsText())
	mentions(t, r, "problem/a\uFFFD.json: the file is cut short")
}

func TestCompressedTranscripts(t *testing.T) {
	for _, kind := range []string{"zstd", "gzip"} {
		for _, name := range []string{"codex/events.jsonl", "claude-code/work.jsonl"} {
			packed := compress(t, kind, strings.NewReader(fixture(t, name)))
			r := readText(packed)
			equal(t, kind, r.String(), readText(fixture(t, name)).String())
			equal(t, "cursor", r.Cursor, nil)
			mentions(t, readText(packed[:len(packed)/2]), "damaged or cut short")
		}
		mentions(t, readText(compress(t, kind, between(prompt("first"), repeated(" ", 70<<20), ""))), "first", "zip bomb")
	}
}

func TestMayHoldChats(t *testing.T) {
	for file, want := range map[string]bool{
		"p/a.jsonl": true, "rollout.jsonl.zst": true, "EXPORT.ZIP": true, "chats/session.json": true,
		"p/tool-results/a.txt": false, `p\tool-results\a.json`: false, "agent-1.meta.json": false, "memory/MEMORY.md": false,
		"a.orphaned-1.jsonl": false, "a.jsonl.superseded-1": false,
	} {
		equal(t, file, MayHoldChats(file), want)
	}
}

func FuzzReadZip(f *testing.F) {
	f.Add(zipOf(f, zip.Store, "a.zip", zipOf(f, zip.Deflate, "a.json", fixture(f, "logs/array.json"))))
	f.Fuzz(func(t *testing.T, packed string) {
		if err := readZip(packed).err; err != nil && !errors.Is(err, ErrUnknownFormat) {
			t.Fatal(err)
		}
	})
}
