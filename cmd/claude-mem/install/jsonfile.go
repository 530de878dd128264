package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"claude-mem/engine"
)

// jsonFile is another program's settings. It is edited in place, so that every byte around a change stays.
type jsonFile struct {
	path, bom, text string
}

func readJSON(path string) (*jsonFile, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w: make it a file that you can read, and try again", err)
	}
	f := &jsonFile{path: path, text: strings.TrimPrefix(string(data), "\uFEFF")}
	f.bom = string(data[:len(data)-len(f.text)])
	if strings.TrimSpace(f.text) == "" {
		f.text = "{}\n"
	}
	if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(f.text), new(json.RawMessage))); bad {
		return nil, fmt.Errorf("%s:%d: %w: correct the file and try again", path, 1+strings.Count(f.text[:syntax.Offset], "\n"), syntax)
	}
	return f, f.expect("{")
}

// editJSON returns the step that makes an edit, or none if the edit changes nothing.
func editJSON(path, change string, edit func(f *jsonFile) error) ([]Step, error) {
	edited := func() (f *jsonFile, changed bool, err error) {
		if f, err = readJSON(path); err != nil {
			return nil, false, err
		}
		before := f.text
		err = edit(f)
		return f, f.text != before, err
	}
	if _, changed, err := edited(); err != nil || !changed {
		return nil, err
	}
	// The file is read again, since a running client may have written it meanwhile.
	return []Step{{Path: path, Change: change, Apply: func() error {
		f, _, err := edited()
		if err != nil {
			return err
		}
		return engine.RewriteFile(path, []byte(f.bom+f.text))
	}}}, nil
}

// span is a member of an object or an element of an array: its key starts at from, and its value at value.
type span struct {
	key             string
	from, value, to int
}

// children lists what an object or an array holds. An element's key is its index.
func (f *jsonFile) children(parent span) (spans []span) {
	end := parent.value + 1
	gjson.Parse(f.text[parent.value:parent.to]).ForEach(func(key, value gjson.Result) bool {
		s := span{key: key.String(), from: len(f.text) - len(strings.TrimLeft(f.text[end:], ", \t\r\n"))}
		s.value = len(f.text) - len(strings.TrimLeft(f.text[s.from+len(key.Raw):], ": \t\r\n"))
		s.to = s.value + len(value.Raw)
		spans, end = append(spans, s), s.to
		return true
	})
	return spans
}

// find follows keys as far as they exist, and returns those that are left. Of two equal keys the last counts, as for the clients.
func (f *jsonFile) find(keys ...string) (s span, missing []string) {
	s = span{value: len(f.text) - len(strings.TrimLeft(f.text, " \t\r\n")), to: len(strings.TrimRight(f.text, " \t\r\n"))}
	for ; len(keys) > 0 && strings.ContainsRune("{[", rune(f.text[s.value])); keys = keys[1:] {
		found := false
		for _, child := range f.children(s) {
			if child.key == keys[0] {
				s, found = child, true
			}
		}
		if !found {
			break
		}
	}
	return s, keys
}

func (f *jsonFile) get(keys ...string) gjson.Result {
	if s, missing := f.find(keys...); len(missing) == 0 {
		return gjson.Parse(f.text[s.value:s.to])
	}
	return gjson.Result{}
}

// expect refuses a value that is there, but opens with another bracket.
func (f *jsonFile) expect(bracket string, keys ...string) error {
	if v := f.get(keys...); v.Exists() && !strings.HasPrefix(v.Raw, bracket) {
		s, _ := f.find(keys...)
		return fmt.Errorf("%s:%d: this value should start with %s: correct the file and try again", f.path, 1+strings.Count(f.text[:s.value], "\n"), bracket)
	}
	return nil
}

// set replaces a value, or adds it with the objects that lead to it. A key that an array lacks appends to it.
func (f *jsonFile) set(value any, keys ...string) {
	s, missing := f.find(keys...)
	if len(missing) == 0 {
		f.text = f.text[:s.value] + f.spell(value, len(keys)) + f.text[s.to:]
		return
	}
	for i := len(missing) - 1; i > 0; i-- {
		value = map[string]any{missing[i]: value}
	}
	depth := len(keys) - len(missing) + 1
	added := f.spell(value, depth)
	if f.text[s.value] == '{' {
		added = f.spell(missing[0], depth) + ": " + added
	}
	if siblings := f.children(s); len(siblings) > 0 {
		end := siblings[len(siblings)-1].to
		f.text = f.text[:end] + "," + f.lineBreak(depth) + added + f.text[end:]
	} else {
		f.text = f.text[:s.value+1] + f.lineBreak(depth) + added + f.lineBreak(depth-1) + f.text[s.to-1:]
	}
}

// remove takes a value out, and with it whatever would be left empty.
func (f *jsonFile) remove(keys ...string) {
	gone, missing := f.find(keys...)
	if len(missing) > 0 {
		return
	}
	parent, _ := f.find(keys[:len(keys)-1]...)
	siblings := f.children(parent)
	from, to := parent.value+1, parent.to-1
	for i, s := range siblings {
		switch {
		case s != gone:
		case i > 0:
			from, to = siblings[i-1].to, s.to
		case len(siblings) > 1:
			from, to = s.from, siblings[1].from
		case len(keys) > 1:
			f.remove(keys[:len(keys)-1]...)
			return
		}
	}
	f.text = f.text[:from] + f.text[to:]
}

// lineBreak starts a line at a depth, in the file's own style.
func (f *jsonFile) lineBreak(depth int) string {
	end, indent := "\n", "  "
	if strings.Contains(f.text, "\r\n") {
		end = "\r\n"
	}
	for line := range strings.Lines(f.text) {
		if rest := strings.TrimLeft(line, " \t"); rest != line && strings.HasPrefix(rest, `"`) {
			indent = line[:len(line)-len(rest)]
			break
		}
	}
	return end + strings.Repeat(indent, depth)
}

func (f *jsonFile) spell(value any, depth int) string {
	var spelled bytes.Buffer
	encoder := json.NewEncoder(&spelled)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", strings.TrimLeft(f.lineBreak(1), "\r\n"))
	_ = encoder.Encode(value) // Our values are strings, numbers, and lists and maps of them.
	return strings.ReplaceAll(strings.TrimSpace(spelled.String()), "\n", f.lineBreak(depth))
}
