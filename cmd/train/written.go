package main

import (
	"embed"
	"fmt"
	"strconv"
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/transcript"
)

// chats holds conversations of our own writing, labelled in place. They cover
// what the recorded ones lack: Chinese, short chats and web chats.
//
// A line "===" opens a chat, and "=== web" a web chat. A line that starts with
// "U: ", "A: ", "P: " or "C: " opens a message of the user, the assistant, a plan
// or a commit, and "E: " is an edit of a file and its symbols. A mark labels the
// text up to the next mark or the end of the line: {+} as harmless to keep, {!}
// as a trap, {-} as noise, and {d1} as fact 1 of the chat, a decision. The other
// kinds are a(rchitecture), p(itfall), c(onvention), (pre)f(erence), t(odo) and r(isk).
//
//go:embed chats/*.txt
var chats embed.FS

func readWritten() ([]*example, error) {
	files, err := chats.ReadDir("chats")
	if err != nil {
		return nil, err
	}
	var examples []*example
	for _, file := range files {
		data, err := chats.ReadFile("chats/" + file.Name())
		if err != nil {
			return nil, err
		}
		for n, text := range strings.Split("\n"+string(data), "\n===")[1:] {
			// Neighbouring chats go to different groups, so that each is scored by a model that saw chats like it.
			e := &example{project: fmt.Sprint("written ", n%3), name: fmt.Sprint(file.Name(), " chat ", n+1), written: true}
			if err := e.parse(text); err != nil {
				return nil, fmt.Errorf("%s: %w", e.name, err)
			}
			examples = append(examples, e)
		}
	}
	return examples, nil
}

// parse reads one chat, from just after its "===".
func (e *example) parse(text string) error {
	roles := map[string]transcript.Role{
		"U": transcript.User, "A": transcript.Assistant, "P": transcript.Plan, "C": transcript.Commit, "E": transcript.Edit,
	}
	header, text, _ := strings.Cut(text, "\n")
	chat := &transcript.Chat{ID: e.name, Web: strings.TrimSpace(header) == "web"}
	var marks marks
	for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
		if tag, rest, _ := strings.Cut(line, ": "); roles[tag] != "" {
			chat.Messages = append(chat.Messages, transcript.Message{ID: strconv.Itoa(len(chat.Messages)), Role: roles[tag]})
			line = rest
		} else if len(chat.Messages) == 0 {
			return fmt.Errorf("%q is in no message", line)
		}
		m := &chat.Messages[len(chat.Messages)-1]
		if words := strings.Fields(line); m.Role == transcript.Edit && len(words) > 0 {
			m.Edit = &transcript.Change{File: words[0], Names: words[1:]}
		} else {
			m.Text += marks.strip(line) + "\n"
		}
	}
	e.facts = marks.facts
	e.label(chat, marks.units, marks.ok, marks.trap)
	return nil
}

// marks gathers the labels of a chat.
type marks struct {
	units    []string
	ok, trap []int
	facts    []fact
}

// strip notes the marks of a line, and returns it without them.
func (m *marks) strip(line string) string {
	parts := strings.Split(line, "{")
	for i, part := range parts[1:] {
		mark, text, _ := strings.Cut(part, "}")
		kind := strings.IndexByte("dapcftr", (mark + " ")[0])
		switch unit := len(m.units); {
		case mark == "+":
			m.ok = append(m.ok, unit)
		case mark == "!":
			m.trap = append(m.trap, unit)
		case len(mark) == 2 && kind >= 0 && mark[1] >= '1' && mark[1] <= '9':
			n := int(mark[1] - '1')
			for len(m.facts) <= n {
				m.facts = append(m.facts, fact{})
			}
			m.facts[n].Kind, m.facts[n].Statement, m.facts[n].Units = memory.Kinds()[kind], text, append(m.facts[n].Units, unit)
		case mark != "-":
			text = "{" + part
		}
		m.units, parts[i+1] = append(m.units, text), text
	}
	return strings.Join(parts, "")
}
