package rank

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"claude-mem/engine/core/text"
	"claude-mem/engine/core/transcript"
)

const (
	// passageBytes weighs the number of rows in an index against how well a
	// passage's terms alone tell whether they stand together.
	passageBytes = 1000
	// passageBits is the part of a passage's key that numbers it within its chat.
	passageBits = 20
)

// MaxPassageTerms is more than the distinct terms of any passage.
const MaxPassageTerms = 1024

// PrefixBytes is the length of a prefix that finds what a typo meant.
const PrefixBytes = len(inStatement) + typoRootBytes

// Passage is a stretch of a chat's prose: several short messages, or a part of a long one.
type Passage struct {
	Text string
	// Time is when its first words were said.
	Time time.Time
}

// ChatInfo describes a chat to the ranker.
type ChatInfo struct {
	ID      string    `json:"chat"`
	Project string    `json:"project"`
	Title   string    `json:"title"`
	Time    time.Time `json:"time"`
	// End is the time of its last message.
	End  time.Time `json:"end"`
	Path string    `json:"path,omitempty"`
}

// ChatSource holds the passages of one project's chats, each under its
// PassageKey with its PassageTerms. Size counts passages. It is only asked for
// prefixes of PrefixBytes, so it can store hashes in place of words.
type ChatSource interface {
	Postings
	// Chat describes a chat. One that may not be shown has no ID.
	Chat(chatKey int64) (ChatInfo, error)
	// Read returns the chat, or just its prose, or nil if it is gone.
	Read(c ChatInfo) *transcript.Chat
}

// PassageKey is the key of a chat's passage, counted from 0.
func PassageKey(chatKey int64, passage int) int64 { return chatKey<<passageBits | int64(passage) }

// Passages cuts a chat's title and prose into passages. When the chat grows,
// all but the last of them stay as they were.
func Passages(c *transcript.Chat) []Passage {
	var (
		passages []Passage
		open     strings.Builder
		opened   time.Time
	)
	flush := func() {
		if open.Len() > 0 && len(passages) < 1<<passageBits-1 {
			passages = append(passages, Passage{Text: open.String(), Time: opened})
		}
		open.Reset()
	}
	add := func(s string, said time.Time) {
		for s = strings.TrimSpace(s); s != ""; {
			end := cutPoint(s)
			if open.Len()+end > passageBytes {
				flush()
			}
			if open.Len() == 0 {
				opened = said
				open.Grow(passageBytes + 1)
			}
			open.WriteString(s[:end])
			open.WriteByte('\n')
			s = strings.TrimSpace(s[end:])
		}
	}
	start, _ := c.Span()
	// A title that was taken from the first prompt would count its words twice.
	first := slices.IndexFunc(c.Messages, transcript.Message.IsProse)
	if first < 0 || !strings.HasPrefix(c.Messages[first].Text, strings.TrimRight(c.Title, ".…")) {
		add(c.Title, start)
	}
	for _, m := range c.Messages {
		if m.IsProse() {
			add(m.Text, m.Time)
		}
	}
	flush()
	return passages
}

// cutPoint returns the end of the first line of s, or of as much of it as fits a passage.
func cutPoint(s string) int {
	head := s[:runeStart(s, passageBytes)]
	if end := strings.IndexByte(head, '\n'); end >= 0 {
		return end
	}
	if len(head) < len(s) {
		for _, stop := range []string{". ", "。", " "} {
			if end := strings.LastIndex(head, stop); end > passageBytes/2 {
				return end + len(stop)
			}
		}
	}
	return len(head)
}

// runeStart returns the start of the character at s[i], or the nearer end of s.
func runeStart(s string, i int) int {
	if i >= len(s) {
		return len(s)
	}
	for back := 1; back < utf8.UTFMax && i > 0 && !utf8.RuneStart(s[i]); back++ {
		i--
	}
	return max(i, 0)
}

// PassageTerms calls emit with each term to store a passage under, repeats included.
func PassageTerms(p Passage, emit func(term []byte)) {
	for _, term := range dateTerms(p.Time) {
		emit([]byte(term))
	}
	term := []byte(inStatement)
	text.Scan(p.Text, func(t text.Token) {
		term = append(term[:len(inStatement)], t.Term...)
		emit(term)
	})
}
