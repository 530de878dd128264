package memory

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Revise returns a memory's file changed to say what m says. Only what differs
// is rewritten, so the user's own fields, comments, spelling and line ends stay.
// The seal is renewed only if it was whole.
func Revise(name string, old []byte, m *Memory) ([]byte, error) {
	f, err := parseFile(name, old)
	if err != nil {
		return nil, err
	}
	if f.format > Format {
		return nil, fmt.Errorf("1: the file has format %d and this claude-mem writes format %d: upgrade claude-mem to change it", f.format, Format)
	}
	front, added := slices.Clone(f.front), ""
	was := entries(f.memory)
	for i, e := range entries(m) {
		// From now on the file says what it is, whatever it is renamed to.
		required := e.key == "format" || e.key == "id" || e.key == "kind"
		start, end, comment := f.find(e.key)
		switch {
		case start == end && (required || e != was[i]):
			added += e.lines
		case e != was[i]:
			clear(front[start:end])
			front[start] = e.lines
			if comment != "" {
				front[start] = strings.TrimLeft(strings.TrimSuffix(e.lines, "\n")+" "+comment+"\n", " ")
			}
		}
	}
	start, end, _ := f.find("seal")
	clear(front[start:end])
	if revised := body(m); revised != body(f.memory) {
		f.body = revised
	}
	data := assemble(strings.Join(front, "")+added, f.body, !f.memory.Edited && !m.Edited && !m.Shared)
	// Front matter in an unusual layout, such as an indented one, cannot be changed line by line.
	if again, err := parseFile(name, data); err != nil || again.memory.Text != tidy(m.Text) || !slices.Equal(entries(again.memory), entries(m)) {
		return nil, errors.New("1: the front matter is laid out in a way that claude-mem cannot change safely: make this change by hand")
	}
	if bytes.Contains(old, []byte("\r\n")) {
		data = bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	}
	if bom := []byte("\uFEFF"); bytes.HasPrefix(old, bom) {
		data = append(bom, data...)
	}
	return data, nil
}

// find returns the lines of the front matter that a key takes, without the
// comments and blank lines after them, and the comment beside its value.
func (f *file) find(key string) (start, end int, comment string) {
	for i := len(f.pairs) - 2; i >= 0; i -= 2 {
		if !strings.EqualFold(f.pairs[i].Value, key) {
			continue
		}
		start, end = f.pairs[i].Line-1, len(f.front)
		if i+2 < len(f.pairs) {
			end = f.pairs[i+2].Line - 1
		}
		for end > start+1 {
			if line := strings.TrimSpace(f.front[end-1]); line != "" && line[0] != '#' {
				break
			}
			end--
		}
		return start, end, f.pairs[i+1].LineComment
	}
	return 0, 0, ""
}
