package vault

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/transcript"
)

// A saved chat is Markdown for a person to read. A comment line of JSON opens
// the file and each message, so that digest can also resume from it.
const (
	chatFormat   = 1
	commentOpen  = "<!-- {"
	commentClose = " -->\n"
)

type chatHeader struct {
	Format int    `json:"format"`
	ID     string `json:"chat"`
	Title  string `json:"title"`
	Source string `json:"source,omitempty"`
	Dir    string `json:"dir,omitempty"`
	Web    bool   `json:"web,omitzero"`
}

// ChatName returns the name of a chat's file.
func ChatName(id string) string {
	if memory.IsID(id) && len(id) > len("lpt1") {
		return id + ".md"
	}
	return memory.NewID("chat", id) + ".md"
}

// EncodeChat returns the file for a chat.
func EncodeChat(c *transcript.Chat) []byte {
	size := 512
	for _, m := range c.Messages {
		size += len(m.Text) + 256
	}
	out := bytes.NewBuffer(make([]byte, 0, size))
	writeComment(out, chatHeader{chatFormat, c.ID, c.Title, c.Format, c.Dir, c.Web})
	out.WriteString("# " + strings.Join(strings.Fields(c.Title), " ") + "\n\n")
	for _, m := range c.Messages {
		text := m.Text
		if !m.IsProse() {
			writeComment(out, &m)
			continue
		}
		m.Text = ""
		writeComment(out, &m)
		out.WriteString("## " + m.Heading() + "\n\n")
		for line := range strings.Lines(text) {
			if strings.HasPrefix(strings.TrimLeft(line, `\`), commentOpen) {
				out.WriteByte('\\')
			}
			out.WriteString(line)
		}
		out.WriteString("\n\n")
	}
	return out.Bytes()
}

func writeComment(out *bytes.Buffer, value any) {
	out.WriteString("<!-- ")
	// Only a time past the year 9999 fails to encode, and DecodeChat reports that line.
	_ = json.MarshalWrite(out, value, jsontext.EscapeForHTML(true), jsontext.AllowInvalidUTF8(true))
	out.WriteString(commentClose)
}

// ErrNewerChat is the error for a chat that a newer claude-mem saved.
var ErrNewerChat = errors.New("the chat was saved by a newer claude-mem: upgrade to read it")

// ReadChat reads a saved chat. An error starts with the file's path and line.
func ReadChat(path string) (*transcript.Chat, error) { return readChat(path, true) }

// ReadProse is a quicker ReadChat that leaves out the edits.
func ReadProse(path string) (*transcript.Chat, error) { return readChat(path, false) }

func readChat(path string, edits bool) (*transcript.Chat, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	c, err := decodeChat(string(data), edits)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	return c, nil
}

// DecodeChat is the inverse of EncodeChat. An error starts with a line number.
func DecodeChat(text string) (*transcript.Chat, error) { return decodeChat(text, true) }

func decodeChat(text string, edits bool) (*transcript.Chat, error) {
	blocks := strings.Split(strings.TrimPrefix(text, "\uFEFF"), "\n"+commentOpen)
	if first, opens := strings.CutPrefix(blocks[0], commentOpen); opens {
		blocks[0] = first
	} else if blocks = blocks[1:]; len(blocks) == 0 {
		return nil, errors.New("1: this is not a saved chat: move it out of this folder")
	}
	var (
		c      = &transcript.Chat{}
		header chatHeader
		m      transcript.Message
		record []byte
	)
	for i, block := range blocks {
		comment, body, _ := strings.Cut(block, "\n")
		if !edits && i > 0 && strings.Contains(comment, `"role":"edit"`) {
			continue
		}
		record, m = append(append(record[:0], '{'), strings.TrimSuffix(strings.TrimSpace(comment), "-->")...), transcript.Message{}
		var target any = &m
		if i == 0 {
			target = &header
		}
		if err := json.Unmarshal(record, target); err != nil {
			line := 1 + i + strings.Count(strings.Join(blocks[:i], ""), "\n")
			return nil, fmt.Errorf("%d: the comment is damaged (%w): delete the file and run `claude-mem digest --rebuild`", line, err)
		}
		if header.Format > chatFormat {
			return nil, fmt.Errorf("1: %w", ErrNewerChat)
		}
		if i == 0 {
			*c = transcript.Chat{ID: header.ID, Title: header.Title, Format: header.Source, Dir: header.Dir, Web: header.Web}
			continue
		}
		if i == len(blocks)-1 {
			body = strings.TrimSuffix(body, "\n")
		}
		if m.IsProse() {
			m.Text = messageText(body)
		}
		c.Messages = append(c.Messages, m)
	}
	return c, nil
}

func messageText(body string) string {
	_, body, _ = strings.Cut(body, "\n")
	body = strings.TrimSuffix(strings.TrimPrefix(body, "\n"), "\n")
	if !strings.Contains(body, commentOpen) {
		return body
	}
	var text strings.Builder
	for line := range strings.Lines(body) {
		if strings.HasPrefix(strings.TrimLeft(line, `\`), commentOpen) {
			line = line[1:]
		}
		text.WriteString(line)
	}
	return text.String()
}
