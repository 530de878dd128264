// Package prose cuts a chat into statements, and reads the words, the cue
// phrases and the names of code in each.
package prose

import (
	"strings"

	"claude-mem/engine/core/transcript"
)

// Channel says how a statement reached the chat, which says much about its worth.
type Channel uint8

// The channels of a statement.
const (
	// Typed is a prompt short enough to be the user's own words.
	Typed Channel = iota
	// Pasted is a long prompt: a review, a log or a specification.
	Pasted
	// Planned is a plan, written by the model or handed back to it.
	Planned
	// Committed is a commit message or the description of a pull request.
	Committed
	// Answer is the last thing that the model says in a turn.
	Answer
	// Aside is what the model says while it works.
	Aside
)

// Form is the Markdown shape that a statement stands in.
type Form uint8

// The forms of a statement.
const (
	Paragraph Form = iota
	Bullet
	Numbered
	Heading
	Row
	Quote
	Code
)

// None stands where a statement has no heading or no lead-in.
const None = -1

// typedBytes is more than most people type into one prompt.
const typedBytes = 900

// Statement is a sentence, a heading, a table row or a block of code.
type Statement struct {
	// Text is the statement as written, without its list marker.
	Text string
	// Passage indexes Chat.Passages.
	Passage int
	// Block numbers the paragraph or list item, and is shared by its sentences.
	Block int
	// Heading is the statement that heads this one's section, or None.
	Heading int
	// Lead is the statement that introduces the list that this one is in, or None.
	Lead int
	Form Form
	// Nested marks an item of an inner list.
	Nested bool
	// Number is the ordinal of a numbered item.
	Number int
	Wording
}

// Passage is a message that holds prose.
type Passage struct {
	// Message indexes the transcript's messages.
	Message int
	Channel Channel
	// Turn counts the user's prompts so far.
	Turn int
	// Start and End bound the passage's statements.
	Start, End int
	// Cues joins the cues of its statements.
	Cues Cue
}

// Chat is a conversation cut into statements.
type Chat struct {
	*transcript.Chat
	Statements []Statement
	Passages   []Passage
}

// Parse cuts a chat into statements. Summaries and the reports of subagents
// are left out, because they only retell, and so is our own output.
func Parse(c *transcript.Chat) *Chat {
	size := 0
	for _, m := range c.Messages {
		if spoken(m) {
			size += len(m.Text)
		}
	}
	chat := &Chat{Chat: c, Statements: make([]Statement, 0, size/64+1)}
	scan, turn := newScanner(size), 0
	for i, m := range c.Messages {
		if !spoken(m) {
			continue
		}
		if m.Role == transcript.User {
			turn++
		}
		p := Passage{Message: i, Channel: channel(c.Messages, i), Turn: turn, Start: len(chat.Statements)}
		chat.Statements = cut(chat.Statements, m.Text, p.Channel == Committed)
		p.End = len(chat.Statements)
		for j := p.Start; j < p.End; j++ {
			s := &chat.Statements[j]
			s.Passage = len(chat.Passages)
			if s.Form != Code {
				s.Wording = scan.read(s.Text)
				if j > p.Start && announcesCause(&chat.Statements[j-1]) {
					s.Cues |= RootCause
				}
				p.Cues |= s.Cues
			}
		}
		if p.End > p.Start {
			chat.Passages = append(chat.Passages, p)
		}
	}
	return chat
}

// announcesCause reports whether a statement is only a "Found it.", so that the next one is the cause.
func announcesCause(s *Statement) bool {
	const shortBytes = 24
	return len(s.Text) <= shortBytes && s.Form == Paragraph && s.Cues.Has(RootCause) && s.Cues.Has(Turnabout)
}

func spoken(m transcript.Message) bool {
	return m.IsProse() && m.Role != transcript.Summary && m.Role != transcript.Report &&
		!strings.Contains(m.Text, transcript.Marker)
}

func channel(messages []transcript.Message, i int) Channel {
	switch m := messages[i]; {
	case m.Role == transcript.Commit:
		return Committed
	case m.Role == transcript.Plan, strings.HasPrefix(m.Text, "Implement the following plan:"):
		return Planned
	case m.Role == transcript.User && len(m.Text) > typedBytes:
		return Pasted
	case m.Role == transcript.User:
		return Typed
	}
	for _, next := range messages[i+1:] {
		if next.Role == transcript.User {
			break
		}
		if next.Role == transcript.Edit || spoken(next) {
			return Aside
		}
	}
	return Answer
}

// FromUser reports whether the channel carries a prompt.
func (c Channel) FromUser() bool { return c == Typed || c == Pasted }

// Of returns the passage that holds statement i.
func (c *Chat) Of(i int) *Passage { return &c.Passages[c.Statements[i].Passage] }

// Beside reports whether statement j exists and is in the same passage as statement i.
func (c *Chat) Beside(i, j int) bool {
	p := c.Of(i)
	return j >= p.Start && j < p.End
}

// SameBlock reports whether statement j exists and is in the same paragraph or item as statement i.
func (c *Chat) SameBlock(i, j int) bool {
	return c.Beside(i, j) && c.Statements[i].Block == c.Statements[j].Block
}

// Listed reports whether the statement is in a list item.
func (s *Statement) Listed() bool { return s.Form == Bullet || s.Form == Numbered }

// Introduces reports whether the statement ends in a colon, and so points at what follows.
func (s *Statement) Introduces() bool { return endsIn(s.Text, ":", "：") }

// Asks reports whether the statement is a question.
func (s *Statement) Asks() bool { return endsIn(s.Text, "?", "？", "吗", "嗎", "呢") }

// Closed reports whether the statement ends as a whole sentence does.
func (s *Statement) Closed() bool { return endsIn(s.Text, ".", "。", "!", "！", ".)") }

func endsIn(text string, ends ...string) bool {
	for text != "" && (text[len(text)-1] == '*' || text[len(text)-1] == '"') {
		text = text[:len(text)-1]
	}
	for _, end := range ends {
		if strings.HasSuffix(text, end) {
			return true
		}
	}
	return false
}
