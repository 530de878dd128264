//go:build e2e

package web_test

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"claude-mem/cmd/bench/history"
	"claude-mem/cmd/testenv"
	"claude-mem/engine/core/memory"
)

const downloadName = "claude-mem-memories.zip"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// user has a home of their own, the full program and Chromium.
type user struct {
	*testenv.Home
	t *testing.T
}

func newUser(t *testing.T) user { return user{testenv.NewHome(t), t} }

func (u user) cli(args ...string) string { return u.Run(u.Dir, testenv.FullBinary(u.t), args...) }

func (u user) memories(args ...string) (list []memory.Memory) {
	must(0, json.Unmarshal([]byte(u.cli(append(args, "--json")...)), &list))
	return list
}

// serve starts `claude-mem web`, and returns the address that it prints.
func (u user) serve() string {
	server := u.Command(u.Dir, testenv.FullBinary(u.t), "web")
	out := must(server.StdoutPipe())
	must(0, server.Start())
	u.t.Cleanup(func() { _ = server.Wait() })
	return strings.TrimSpace(must(bufio.NewReader(out).ReadString('\n')))
}

// play runs a scene of page.mjs, which saves downloads and screenshots in the home.
func (u user) play(scene, address string, files ...string) string {
	args := []string{must(filepath.Abs("testdata/page.mjs")), scene, testenv.Tool(u.t, "chromium"), address, u.Dir}
	return u.Run(u.Dir, must(exec.LookPath("node")), append(args, files...)...)
}

func (u user) write(name string, content []byte) string {
	path := filepath.Join(u.Dir, name)
	must(0, os.WriteFile(path, content, 0o600))
	return path
}

func zippedExport(chats int) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	must(must(archive.Create("users.json")).Write([]byte(`[{"uuid":"u"}]`)))
	must(0, history.WriteExport(must(archive.Create("conversations.json")), func(written int) bool { return written < chats }))
	must(0, archive.Close())
	return out.Bytes()
}

// The scene tries the sample first, of which nothing may stay.
func TestThePageGivesTheCommandLinesMemories(t *testing.T) {
	browsing, typing := newUser(t), newUser(t)
	files := []string{
		browsing.write("export.zip", zippedExport(60)),
		must(filepath.Abs("../../engine/core/transcript/testdata/claude-ai/conversations.json")),
		must(filepath.Abs("../../engine/core/transcript/testdata/chatgpt/conversations.json")),
	}
	var found map[string][]string
	must(0, json.Unmarshal([]byte(browsing.play("digest", browsing.serve(), files...)), &found))
	browsing.cli("import", downloadName)
	typing.cli(append([]string{"digest"}, files...)...)

	listed := func(u user) string {
		return strings.ReplaceAll(u.cli("list", "--json", "--project", "web", "--top", "1000"), u.Dir, "")
	}
	if got, want := listed(browsing), listed(typing); got != want || strings.Count(want, `"kind"`) < 40 {
		t.Errorf("the download gave\n%s\nand digest\n%s", got, want)
	}
	for query, got := range found {
		var want []string
		for _, m := range typing.memories("search", "--project", "web", "--top", "50", query) {
			want = append(want, m.ID)
		}
		if len(got) == 0 || !slices.Equal(got, want[:min(len(want), 40)]) {
			t.Errorf("%s: the page shows %v, and the command line %v", query, got, want)
		}
	}
}

func TestWhatIsDoneOnThePageSurvivesImport(t *testing.T) {
	u := newUser(t)
	u.play("curate", u.serve())
	u.cli("import", downloadName)
	shop, web := u.memories("list", "--project", "shop"), u.memories("list", "--project", "web")
	if !slices.ContainsFunc(shop, func(m memory.Memory) bool { return m.Reviewed && strings.Contains(m.Text, "request bodies") }) {
		t.Errorf("the kept card is not in its project: %+v", shop)
	}
	if !slices.ContainsFunc(web, func(m memory.Memory) bool { return m.Edited && m.Text == "Prices are whole cents." }) {
		t.Errorf("the edit is lost: %+v", web)
	}
	for _, m := range web {
		if strings.Contains(m.Text, "job queue") || strings.Contains(m.Text, "integer cents") || strings.Contains(m.Text, "request bodies") {
			t.Errorf("this was dropped, edited or moved: %s", m.Text)
		}
	}
}

func TestCancellingShowsWhatWasRead(t *testing.T) {
	const chats = 1500
	u := newUser(t)
	headline := u.play("cancel", u.serve(), u.write("export.zip", zippedExport(chats)))
	var memories, read int
	if _, err := fmt.Sscanf(strings.ReplaceAll(headline, ",", ""), "%d memories from %d", &memories, &read); err != nil || read >= chats {
		t.Errorf("the page says %q", headline)
	}
}

func TestBadFilesAreNamedAndMarkupStaysText(t *testing.T) {
	u := newUser(t)
	markup := `[{"uuid":"c","name":"<b>Markup</b>","chat_messages":[{"uuid":"m","sender":"human","created_at":"2026-01-01T00:00:00Z",
		"text":"We decided to render the logo with <img src=logo.png onerror=close()> instead of CSS, because the API caches it."}]}]`
	problems := u.play("badInput", u.serve(), u.write("notes.md", []byte("# Notes\n")), u.write("cut.zip", zippedExport(5)[:2000]), u.write("markup.json", []byte(markup)))
	if !strings.Contains(problems, "notes.md: ") || !strings.Contains(problems, "cut.zip: ") {
		t.Errorf("the page says %q", problems)
	}
}

func TestThePolicyHoldsOnAStaticHost(t *testing.T) {
	var requests atomic.Int32
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		http.FileServer(http.Dir("dist")).ServeHTTP(w, r)
	}))
	defer host.Close()
	if newUser(t).play("policy", host.URL+"/"); requests.Load() != 1 {
		t.Errorf("the host saw %d requests", requests.Load())
	}
}

// The screenshots are left in .tools/page.
func TestThePageWorksFromTheDiskAndFitsAPhone(t *testing.T) {
	u, folder := newUser(t), filepath.Join(testenv.Root(t), ".tools", "page")
	must(0, os.MkdirAll(folder, 0o755))
	u.Dir = folder
	u.play("screenshots", (&url.URL{Scheme: "file", Path: must(filepath.Abs("dist/index.html"))}).String())
}

func TestABusyPortIsNamed(t *testing.T) {
	u := newUser(t)
	address := must(url.Parse(u.serve()))
	out, err := u.Command(u.Dir, testenv.FullBinary(t), "web", "--port", address.Port()).CombinedOutput()
	if address.Hostname() != "127.0.0.1" || err == nil || !strings.Contains(string(out), "another --port") {
		t.Errorf("beside %s: %v: %s", address, err, out)
	}
}
