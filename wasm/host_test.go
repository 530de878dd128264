package wasm_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"testing"

	"claude-mem/engine/core/collection"
	"claude-mem/wasm"
)

const samplePath = "web/src/sample.json"

type object = map[string]any

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// host speaks the interface to either build.
type host struct {
	t    *testing.T
	call func(message []byte) []byte
}

func native(t *testing.T) host { return host{t, new(wasm.Session).Call} }

// try decodes the result of a request, and returns the bytes after it and its error.
func (h host) try(request object, data []byte, result any) (rest []byte, failure string) {
	h.t.Helper()
	line, rest, _ := bytes.Cut(h.call(append(append(must(json.Marshal(request)), '\n'), data...)), []byte("\n"))
	reply := struct {
		Result any
		Error  string
	}{Result: result}
	if err := json.Unmarshal(line, &reply); err != nil {
		h.t.Fatalf("%v: %s", err, line)
	}
	return rest, reply.Error
}

func (h host) ask(request object, data []byte, result any) []byte {
	h.t.Helper()
	rest, failure := h.try(request, data, result)
	if failure != "" {
		h.t.Fatalf("%v: %s", request, failure)
	}
	return rest
}

type step struct {
	Need *struct{ Offset, Length int }
	collection.Report
}

func (h host) open(name string, content []byte) (s step) {
	h.ask(object{"method": "open", "file": object{"name": name, "size": len(content), "modified": "2026-07-01T00:00:00Z"}}, nil, &s)
	return s
}

func (h host) feed(after step, content []byte) (s step) {
	h.ask(object{"method": "feed"}, content[after.Need.Offset:][:after.Need.Length], &s)
	return s
}

func (h host) digest(name string, content []byte) collection.Report {
	s := h.open(name, content)
	for s.Need != nil {
		s = h.feed(s, content)
	}
	return s.Report
}

func (h host) digestFile(path string) collection.Report {
	return h.digest(path, must(os.ReadFile(path)))
}

func (h host) search(query object) (page collection.Page) {
	h.ask(object{"method": "search", "query": query}, nil, &page)
	return page
}

func (h host) summary() (s collection.Summary) {
	h.ask(object{"method": "summary"}, nil, &s)
	return s
}

func (h host) zip() []byte { return h.ask(object{"method": "zip"}, nil, nil) }

func unzip(data []byte) map[string]string {
	files := map[string]string{}
	for _, f := range must(zip.NewReader(bytes.NewReader(data), int64(len(data)))).File {
		files[f.Name] = string(must(io.ReadAll(must(f.Open()))))
	}
	return files
}

func zipOf(name string, content []byte) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	must(must(archive.Create(name)).Write(content))
	must(0, archive.Close())
	return out.Bytes()
}
