package transcript

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Mapping describes a log of the user's own by gjson paths. A record is a line
// of the file, an element of its outer array, or the whole of it.
type Mapping struct {
	Name string `toml:"name" json:"name"`
	// Messages leads from a record to its messages. Without it, the record is one.
	Messages string `toml:"messages" json:"messages,omitempty"`
	// Role and Text start at a message.
	Role string `toml:"role" json:"role"`
	Text string `toml:"text" json:"text"`
	// Time starts at a message, or else at its record. Chat and Title try the record first.
	Time  string `toml:"time" json:"time,omitempty"`
	Chat  string `toml:"chat" json:"chat,omitempty"`
	Title string `toml:"title" json:"title,omitempty"`
}

func (m Mapping) format() string { return strings.TrimSuffix(plainLog+":"+m.Name, ":") }

// check is called only for a file that needs a mapping, so that a mistake in
// one stops no other transcript.
func (m Mapping) check() error {
	if m.Role == "" || m.Text == "" {
		return fmt.Errorf("the mapping %q lacks its role or its text: give a path for both", m.Name)
	}
	return nil
}

func (m Mapping) matches(record value) bool {
	if !record.exists() || m.check() != nil {
		return false
	}
	entries, _ := m.entries(record)
	return slices.ContainsFunc(entries, func(e entry) bool { return e.role != "" && e.text != "" })
}

func (m Mapping) entries(record value) (entries []entry, whole bool) {
	root := gjson.ParseBytes(record.raw())
	messages := []gjson.Result{root}
	if found := root.Get(m.Messages); m.Messages != "" {
		messages, whole = found.Array(), found.IsArray()
	}
	get := func(from gjson.Result, path string) string {
		if path == "" {
			return ""
		}
		return from.Get(path).String()
	}
	when, chat, title := get(root, m.Time), get(root, m.Chat), get(root, m.Title)
	for _, message := range messages {
		entries = append(entries, entry{
			role:  get(message, m.Role),
			text:  textOf(parseValue([]byte(message.Get(m.Text).Raw))),
			time:  cmp.Or(get(message, m.Time), when),
			chat:  cmp.Or(chat, get(message, m.Chat)),
			title: cmp.Or(title, get(message, m.Title)),
		})
	}
	return entries, whole
}
