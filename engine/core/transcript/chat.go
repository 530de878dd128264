// Package transcript turns transcripts and exports into chats: the prose of a
// conversation and the edits made during it, without tool output.
package transcript

import (
	"fmt"
	"time"
)

// Marker opens everything that claude-mem hands to a model. Text that holds it
// is our own output coming back, never something that was said.
const Marker = "<claude-mem"

// Chat is one conversation.
type Chat struct {
	// ID is the session or conversation id that its source gave it.
	ID    string `json:"chat"`
	Title string `json:"title"`
	// Format names the program that wrote the transcript, such as "claude-code".
	Format string `json:"format,omitempty"`
	// Dir is the working folder that the chat started in, spelled as on the
	// machine that it ran on. It is empty when the source records none.
	Dir string `json:"dir,omitempty"`
	// DirHash is HashDir of the working folder, for a source that records only that.
	DirHash string `json:"dir_hash,omitempty"`
	// Web marks a chat from a web export, which belongs to no repository.
	Web      bool      `json:"web,omitempty"`
	Messages []Message `json:"messages"`
}

// Role says whose words a message holds, and through which channel they came.
type Role string

// The roles of a message.
const (
	// User is a person's own words: a prompt, a queued command, a refusal or an answer.
	User Role = "user"
	// Assistant is the model's visible prose.
	Assistant Role = "assistant"
	// Plan is a plan that the model wrote, whether or not it was approved.
	Plan Role = "plan"
	// Commit is a commit message or the description of a pull request.
	Commit Role = "commit"
	// Report is a subagent's final report.
	Report Role = "report"
	// Summary is a summary written by the client, at compaction for example.
	Summary Role = "summary"
	// Edit is a change to a file. It has an Edit and no Text.
	Edit Role = "edit"
	// Recalled is claude-mem's own output, which the model was shown. It is
	// kept only so that the model's echo of it is not taken for news.
	Recalled Role = "recalled"
)

// Message is one block of a chat.
type Message struct {
	// ID is unique in the chat, and the same in every copy or fork of it.
	ID     string    `json:"id"`
	Role   Role      `json:"role"`
	Time   time.Time `json:"time,omitzero"`
	Branch string    `json:"branch,omitempty"`
	Text   string    `json:"text,omitempty"`
	Edit   *Change   `json:"edit,omitempty"`
}

// Change describes an edit without holding its code.
type Change struct {
	// File is the path as the transcript gave it, made absolute where possible.
	File string `json:"file"`
	// Names are the identifiers that the edit defined or changed, most telling first.
	Names []string `json:"names,omitempty"`
	// Fingerprint is memory.Fingerprint of the lines written.
	Fingerprint string `json:"fingerprint,omitempty"`
}

// IsProse reports whether the message is part of what a reader of the chat sees.
func (m Message) IsProse() bool { return m.Role != Edit && m.Role != Recalled }

// Span returns the earliest and the latest time among the chat's messages.
func (c *Chat) Span() (start, end time.Time) {
	for _, m := range c.Messages {
		if !m.Time.IsZero() && (start.IsZero() || m.Time.Before(start)) {
			start = m.Time
		}
		if m.Time.After(end) {
			end = m.Time
		}
	}
	return start, end
}

// Problem is a part of a transcript that could not be read.
type Problem struct {
	// Entry names the file inside a zip, if the problem is in one.
	Entry string `json:"entry,omitempty"`
	// Line counts from 1, and is 0 when the problem has no line.
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// In spells the problem as path:line: message.
func (p Problem) In(path string) string {
	if p.Entry != "" {
		path += "/" + p.Entry
	}
	if p.Line > 0 {
		return fmt.Sprintf("%s:%d: %s", path, p.Line, p.Message)
	}
	return path + ": " + p.Message
}
