package transcript

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
)

// repeated streams a pattern many times without holding it all.
func repeated(pattern string, totalBytes int) io.Reader {
	chunk := strings.Repeat(pattern, 1+(1<<16)/len(pattern))
	chunks := make([]io.Reader, totalBytes/len(chunk))
	for i := range chunks {
		chunks[i] = strings.NewReader(chunk)
	}
	return io.MultiReader(chunks...)
}

func between(before string, middle io.Reader, after string) io.Reader {
	return io.MultiReader(strings.NewReader(before), middle, strings.NewReader(after))
}

func prompt(text string) string {
	return fmt.Sprintf(`{"type":"user","uuid":%q,"sessionId":"s","timestamp":"2026-04-30T09:00:00Z","message":{"content":%[1]q}}`+"\n", text)
}

func allocatedMiB(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return (after.TotalAlloc - before.TotalAlloc) >> 20
}

const toolResultOpener = `{"type":"user","uuid":"big","message":{"content":[{"type":"tool_result","tool_use_id":"t","content":`

func TestAHugeToolResultTakesLittleMemory(t *testing.T) {
	for ending, problems := range map[string]int{`"}]}}` + "\n": 0, "": 1, "\n": 1} {
		for _, pattern := range []string{`a \"quoted\" path\\`, `\\`} {
			file := &countingReader{source: between(prompt("first")+toolResultOpener+`"`, repeated(pattern, 100<<20), ending+prompt("second"))}
			var r *reading
			if used := allocatedMiB(func() { r = readFrom(file, Options{}) }); used > 12 {
				t.Errorf("allocated %d MiB", used)
			}
			equal(t, "messages", r.said(), "first|second")
			equal(t, "problems", len(r.Problems), problems)
			equal(t, "offset", r.Cursor.Offset, file.count)
			equal(t, "line", r.Cursor.Line, 2+strings.Count(ending, "\n"))
		}
	}
}

func TestARecordPastALimitCostsOnlyItself(t *testing.T) {
	chat := func(text string) string {
		return fmt.Sprintf(`{"uuid":%q,"chat_messages":[{"sender":"human","text":%[1]q}]}`, text)
	}
	deep := strings.Repeat("[", 1<<16) + strings.Repeat("]", 1<<16)
	for cause, file := range map[string]io.Reader{
		"problem:2: the record is too large (over 16 MiB": between(prompt("first")+toolResultOpener+"[", repeated(`"some words",`, 20<<20), `""]}]}}`+"\n"+prompt("second")),
		"problem:2: the record is nested more than 200":   strings.NewReader(prompt("first") + toolResultOpener + deep + "}]}}\n" + prompt("second")),
		"problem:1: the record is too large (over 64 MiB": between("["+chat("first")+`,{"a":[`, repeated("0,", 10<<20), `0]},`+chat("second")+"]"),
		"problem:1: the record is nested more than 200":   strings.NewReader("[" + chat("first") + `,{"a":` + deep + "}," + chat("second") + "]"),
		"problem:1: the record is not valid JSON":         strings.NewReader("[" + chat("first") + `,{"a" "}],\""},` + chat("second") + "]"),
		"further problems in this file are not listed":    between(prompt("first"), repeated("no record\n", 1<<20), prompt("second")),
		"problem:2: the record is not valid JSON":         between(prompt("first"), repeated(`{"`, 1<<20), "\n"+prompt("second")),
	} {
		r := readFrom(file, Options{})
		equal(t, cause, r.said(), "first|second")
		mentions(t, r, cause)
	}
}

func TestALongMessageIsCutAndReported(t *testing.T) {
	r := readFrom(between(`{"type":"user","uuid":"u","message":{"content":"`, repeated("word ", 3<<20), `"}}`), Options{})
	equal(t, "length", len(r.said()), maxStringBytes)
	equal(t, "problems", fmt.Sprint(r.Problems), "[{ 1 a message is longer than 1 MiB, and only its first MiB was read}]")
}

func TestAForeignFileIsRefusedAtItsStart(t *testing.T) {
	for _, pattern := range []string{"\x00", "plain text\n", `{"level":"info"}` + "\n"} {
		file := &countingReader{source: repeated(pattern, 100<<20)}
		if r := readFrom(file, Options{}); !IsForeign(r.err) || file.count > 2*maxUnknownBytes {
			t.Errorf("%q: read %d bytes and got %v", pattern, file.count, r.err)
		}
	}
}

func TestAnExportIsStreamed(t *testing.T) {
	chat := `{"uuid":"c","chat_messages":[{"sender":"human","text":"Hello.","attachments":["` + strings.Repeat("x", 1<<16) + `"]}]},`
	file := &countingReader{source: between("[", repeated(chat, 200<<20), "null]")}
	chats := 0
	used := allocatedMiB(func() {
		if _, err := Read(file, Options{}, func(*Chat) error { chats++; return nil }); err != nil {
			t.Error(err)
		}
	})
	equal(t, "chats", chats, int(file.count)/len(chat))
	if used > 12 {
		t.Errorf("allocated %d MiB", used)
	}
}
