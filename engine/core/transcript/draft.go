package transcript

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"time"
)

// draft is a chat that is being put together.
type draft struct {
	Chat
	// place stamps the messages of the current record.
	place Message
	// blocks counts the messages that the current record has given.
	blocks int
}

func (d *draft) workDir() string { return d.Dir }

// at starts a record. Its first message takes the id, and later ones "id#2" and so on.
func (d *draft) at(id string, when time.Time) {
	d.place.ID, d.place.Time, d.blocks = id, when, 0
}

// push appends a message and returns its id.
func (d *draft) push(role Role, text string, edit *Change) string {
	m := d.place
	if d.blocks++; d.blocks > 1 {
		m.ID += "#" + strconv.Itoa(d.blocks)
	}
	m.Role, m.Text, m.Edit = role, text, edit
	d.Messages = append(d.Messages, m)
	return m.ID
}

// say adds prose and returns its id, or "" if there is none. Our own output
// inside it, such as a pasted briefing, is set apart.
func (d *draft) say(role Role, text string) string {
	ours, rest := splitRecalled(text)
	if ours = tidy(ours); ours != "" {
		d.push(Recalled, ours, nil)
	}
	if rest = tidy(rest); rest == "" {
		return ""
	}
	return d.push(role, rest, nil)
}

// recall adds our own output, wherever in a tool's result or an attachment it stands.
func (d *draft) recall(v value) {
	if !mayHoldMarker(v) {
		return
	}
	var seen []string
	for part := range v.descendants() {
		if !part.isString() || !mayHoldMarker(part) {
			continue
		}
		ours, _ := splitRecalled(unescape(part.escaped()))
		if ours = tidy(ours); ours != "" && !slices.Contains(seen, ours) {
			seen = append(seen[max(0, len(seen)-3):], ours)
			d.push(Recalled, ours, nil)
		}
	}
}

// recallAll adds the result of one of our own tools, marked or not.
func (d *draft) recallAll(text string) {
	if ours, _ := splitRecalled(text); ours != "" {
		text = ours
	}
	if text, _ = cutTags(text, isReminder); tidy(text) != "" {
		d.push(Recalled, tidy(text), nil)
	}
}

// find returns the index of a message, or -1. Those looked for are recent.
func (d *draft) find(id string) int {
	for i, m := range slices.Backward(d.Messages) {
		if m.ID == id {
			return i
		}
	}
	return -1
}

func (d *draft) remove(id string) {
	if i := d.find(id); i >= 0 {
		d.Messages = slices.Delete(d.Messages, i, i+1)
	}
}

// tidy trims prose, and gives it the same line breaks on every system.
func tidy(text string) string {
	return strings.ReplaceAll(strings.TrimSpace(text), "\r\n", "\n")
}

// textOf joins the text of content that is a string or an array of blocks.
func textOf(content value) string {
	if !content.isArray() {
		return blockText(content)
	}
	var parts []string
	for block := range content.items() {
		if text := blockText(block); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n\n")
}

// blockText admits the text blocks of every vendor, and no thinking or tool output.
func blockText(block value) string {
	if block.isString() {
		return block.text()
	}
	switch string(bytes.ToLower(bytes.TrimSpace(block.get("type").escaped()))) {
	case "", "text", "input_text", "output_text":
		if !block.get("thought").isTrue() {
			return block.get("text").text()
		}
	}
	return ""
}

// digestOf makes an id for what has none.
func digestOf(parts ...string) string {
	const idBytes = 10
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:idBytes])
}

func hashOf(parts ...[]byte) uint64 {
	hash := fnv.New64a()
	for _, part := range parts {
		hash.Write(part)
		hash.Write([]byte{0})
	}
	return hash.Sum64()
}
