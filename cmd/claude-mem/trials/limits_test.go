//go:build e2e && linux

package trials

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestInputPastALimitIsRefusedAndTheRestKept(t *testing.T) {
	const (
		first = "We decided to keep sessions in `SessionStore` on Postgres instead of Redis, because one database is easier to back up."
		last  = "The root cause was that `OpenPool` allowed only one connection, so every checkout timed out."
		// A program that passes these caps is killed by the system.
		cpuSeconds, dataKB = 20, 600 << 10
	)
	repeat := func(to io.Writer, text string, megabytes int) {
		chunk := bytes.Repeat([]byte(text), 1<<20/len(text))
		for range megabytes {
			_, _ = to.Write(chunk)
		}
	}
	huge := size(100, 1000)
	line := func(start, filler, end string, megabytes int) func(*world, *os.File) {
		return func(_ *world, transcript *os.File) {
			_, _ = transcript.WriteString(`{"type":"user","message":{"role":"user","content":` + start)
			repeat(transcript, filler, megabytes)
			_, _ = transcript.WriteString(end + "}}\n")
		}
	}
	beside := func(name string, pack func(io.Writer) (io.Writer, io.Closer)) func(*world, *os.File) {
		return func(w *world, transcript *os.File) {
			f, err := os.Create(filepath.Join(filepath.Dir(transcript.Name()), name))
			w.check(err)
			defer f.Close()
			inner, packer := pack(f)
			_, _ = io.WriteString(inner, `[{"uuid":"a","chat_messages":[{"sender":"human","text":"`)
			repeat(inner, "a", huge)
			w.check(packer.Close())
		}
	}
	for name, trial := range map[string]struct {
		add  func(*world, *os.File)
		says string
	}{
		"a huge string":      {line(`[{"type":"tool_result","content":"`, "a", `"}]`, huge), ""},
		"a line of values":   {line("[", "[],", "[]]", huge), "skipped"},
		"deep nesting":       {line("", "[", "", 20), "skipped"},
		"a line without end": {line("", "\x00", "", huge), "skipped"},
		"a zip bomb": {beside("export.zip", func(f io.Writer) (io.Writer, io.Closer) {
			archive := zip.NewWriter(f)
			inner, _ := archive.Create("conversations.json")
			return inner, archive
		}), "bomb"},
		"a gzip bomb": {beside("conversations.json.gz", func(f io.Writer) (io.Writer, io.Closer) {
			packer := gzip.NewWriter(f)
			return packer, packer
		}), "bomb"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			path := w.say("chat", "assistant", first)
			transcript, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
			w.check(err)
			trial.add(w, transcript)
			w.check(appendTo(path, []byte(strings.NewReplacer(first, last, "chat-0", "chat-2").Replace(firstLine(w, path)))))
			w.check(transcript.Close())

			capped := "ulimit -t " + strconv.Itoa(cpuSeconds) + " && ulimit -d " + strconv.Itoa(dataKB) + ` && exec "$@"`
			digest := w.Command(w.repo, "sh", "-c", capped, "sh", w.binary, "digest", filepath.Dir(path))
			out, _ := digest.CombinedOutput()
			if state := digest.ProcessState; state.ExitCode() != 0 || !strings.Contains(strings.Split(string(out), "Read ")[0], trial.says) {
				t.Fatalf("digest ended with %v, and should say %q:\n%.2000s", state, trial.says, out)
			}
			if !w.recalls("SessionStore") || !w.recalls("OpenPool") {
				t.Errorf("a memory is missing from %+v", w.list())
			}
			t.Logf("%v of CPU: %s", digest.ProcessState.UserTime()+digest.ProcessState.SystemTime(), out)
		})
	}
}

func firstLine(w *world, path string) string {
	f, err := os.Open(path)
	w.check(err)
	defer f.Close()
	head, err := io.ReadAll(io.LimitReader(f, 4096))
	w.check(err)
	return strings.SplitAfter(string(head), "\n")[0]
}
