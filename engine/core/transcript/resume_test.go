package transcript_test

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"claude-mem/engine/core/redact"
	"claude-mem/engine/core/transcript"
)

const secretPrompt = `{"type":"user","uuid":"secret","sessionId":"s","message":{"content":"Send struct{}{} to stop. Use postgres://app:Zq81mmKw7@db.example/shop from now on."}}` + "\n"

// digest reads on from an earlier result, and stores the chat as the engine does.
func digest(t rapid.TB, file string, from *transcript.Resume) (*transcript.Chat, *transcript.Resume) {
	if from != nil {
		file = file[from.Cursor.Offset:]
	}
	var stored *transcript.Chat
	result, err := transcript.Read(strings.NewReader(file), transcript.Options{Resume: from}, func(c *transcript.Chat) error {
		redact.Chat(c)
		data, err := json.Marshal(c)
		return errors.Join(err, json.Unmarshal(data, &stored))
	})
	if err != nil && !errors.Is(err, transcript.ErrUnknownFormat) {
		t.Fatal(err)
	}
	if result.Cursor == nil {
		return stored, nil
	}
	if state := string(result.Cursor.State); strings.Contains(state, "Zq81") || strings.Contains(state, " ") {
		t.Fatalf("the state holds text: %s", state)
	}
	return stored, &transcript.Resume{Chat: stored, Cursor: *result.Cursor}
}

func TestResumingEqualsReadingAtOnce(t *testing.T) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "1000"), flag.Set("rapid.nofailfile", "true")); err != nil {
		t.Fatal(err)
	}
	lines := []string{secretPrompt}
	for _, name := range []string{"work", "hidden-words", "own-output", "chinese", "damaged"} {
		data, err := os.ReadFile(filepath.Join("testdata", "claude-code", name+".jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		lines = slices.AppendSeq(lines, strings.Lines(string(data)))
	}
	rapid.Check(t, func(t *rapid.T) {
		// Runs of lines from anywhere make replays, lost results and glued records.
		file := ""
		for _, start := range rapid.SliceOfN(rapid.IntRange(0, len(lines)-1), 1, 4).Draw(t, "runs") {
			file += strings.Join(lines[start:min(len(lines), start+rapid.IntRange(1, 30).Draw(t, "length"))], "")
			file = file[:max(0, len(file)-rapid.SampledFrom([]int{0, 0, 1, 2, 40}).Draw(t, "lost"))]
		}
		var sizes []int
		for _, permille := range rapid.SliceOfN(rapid.IntRange(0, 1000), 1, 8).Draw(t, "sizes") {
			size := len(file) * permille / 1000
			sizes = append(sizes, size, size+max(0, strings.IndexByte(file[size:], '\n')))
		}
		slices.Sort(sizes)
		var from *transcript.Resume
		for _, size := range append(sizes, len(file)) {
			want, whole := digest(t, file[:size], nil)
			var got *transcript.Chat
			if got, from = digest(t, file[:size], from); !reflect.DeepEqual(got, want) {
				t.Fatalf("after %d bytes:\n%+v\nwant:\n%+v", size, got, want)
			}
			if from != nil && (from.Cursor.Offset != whole.Cursor.Offset || from.Cursor.Line != strings.Count(file[:from.Cursor.Offset], "\n")) {
				t.Fatalf("after %d bytes the cursor is at %d, line %d", size, from.Cursor.Offset, from.Cursor.Line)
			}
		}
	})
}

func TestALineMayBeHalfWrittenAnywhere(t *testing.T) {
	file := strings.Replace(secretPrompt, `"secret"`, `"first"`, 1) + secretPrompt
	want, _ := digest(t, file, nil)
	for size := range len(file) {
		_, from := digest(t, file[:size], nil)
		if got, _ := digest(t, file, from); !reflect.DeepEqual(got, want) {
			t.Fatalf("after %q: %+v", file[:size], got)
		}
	}
}

func TestAStaleCursorIsRefused(t *testing.T) {
	from := &transcript.Resume{Chat: &transcript.Chat{Format: "claude-code"}, Cursor: transcript.Cursor{State: []byte("old")}}
	if _, err := transcript.Read(strings.NewReader(""), transcript.Options{Resume: from}, nil); !errors.Is(err, transcript.ErrStaleCursor) {
		t.Errorf("got %v", err)
	}
}
