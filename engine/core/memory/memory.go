// Package memory defines a memory and the Markdown file that holds it.
package memory

import (
	"crypto/sha256"
	"encoding/base32"
	"slices"
	"strings"
	"time"
)

// Memory is one lasting statement, with where it came from and what it is about.
// Its JSON form is what every --json command prints.
type Memory struct {
	ID      string `json:"id"`
	Project string `json:"project"`
	Kind    Kind   `json:"kind"`
	Status  Status `json:"status"`
	// Path is the Markdown file. It is empty until the memory is stored.
	Path    string `json:"path"`
	Text    string `json:"text"`
	Reason  string `json:"reason"`
	Action  string `json:"action"`
	Context string `json:"context"`
	// Question is what was asked just before the statement. It helps search.
	Question string `json:"question,omitempty"`
	// Evidence quotes the conversation, one entry for each time the fact was
	// stated there. It helps search, and is never shared.
	Evidence []string `json:"evidence,omitempty"`
	Pinned   bool     `json:"pinned"`
	// Fields holds the front matter fields that the user added.
	Fields  map[string]any `json:"fields"`
	Anchors []Anchor       `json:"anchors"`
	Sources []Source       `json:"sources"`
	// Time is when the statement was made, not when it was digested.
	Time   time.Time `json:"time,omitzero"`
	Branch string    `json:"branch,omitempty"`
	Origin Origin    `json:"origin,omitempty"`
	// Author names who wrote or last changed a shared memory.
	Author string `json:"author,omitempty"`
	// Confidence is the extractor's score, from 0 to 1. It is 0 for other origins.
	Confidence float64 `json:"confidence,omitzero"`
	// JudgedBy names the chat model that has given its verdict on the memory.
	JudgedBy string `json:"judged_by,omitempty"`
	// Replaces lists the memories that this one was declared to replace.
	Replaces []string `json:"replaces,omitempty"`
	// Disputes lists the memories of which this is another version, edited at the same time.
	Disputes []string `json:"disputes,omitempty"`
	// Reviewed is set once the user has looked at the memory and kept it.
	Reviewed bool `json:"reviewed,omitzero"`
	Shared   bool `json:"shared,omitzero"`
	// Edited is set when the file is no longer as claude-mem wrote it.
	Edited bool `json:"edited,omitzero"`

	Links
}

// Links is what follows from the other memories of a project. It is computed
// when memories are read, and never written to a file.
type Links struct {
	// FoldedInto is the memory that stands for this restatement of it.
	FoldedInto string `json:"folded_into,omitempty"`
	// Restatements are the memories folded into this one.
	Restatements []Ref `json:"restatements,omitempty"`
	// SupersededBy is the memory that replaced this one, or closed this to-do.
	SupersededBy string `json:"superseded_by,omitempty"`
	// History lists what this memory replaced, latest first.
	History []Ref `json:"history,omitempty"`
	// Conflicts are the memories that contradict this one where inference may
	// not decide, because one of the two is protected.
	Conflicts []Ref `json:"conflicts,omitempty"`
}

// Ref points at another memory.
type Ref struct {
	ID   string    `json:"id"`
	Text string    `json:"text"`
	Time time.Time `json:"time,omitzero"`
}

// Anchor ties a memory to code.
type Anchor struct {
	// File is relative to the repository's root, with forward slashes.
	File        string `json:"file"`
	Symbol      string `json:"symbol"`
	Fingerprint string `json:"fingerprint,omitempty"`
}

// Source is a message in which a memory was stated.
type Source struct {
	Chat    string    `json:"chat"`
	Message string    `json:"message"`
	Time    time.Time `json:"time"`
	// Role is the transcript.Role of the message.
	Role string `json:"role,omitempty"`
}

// Origin says how a memory came to be.
type Origin string

// The origins of a memory.
const (
	FromDigest Origin = "digest"
	FromUser   Origin = "user"
	FromClaude Origin = "claude"
	FromImport Origin = "import"
)

// Protected reports whether only the user may supersede the memory.
func (m *Memory) Protected() bool { return m.Pinned || m.Edited || m.Shared }

// Current reports whether the memory should be shown as something that holds today.
func (m *Memory) Current() bool { return m.Status == Active && m.FoldedInto == "" }

// Related lists the memories that this one replaces or disputes.
func (m *Memory) Related() []string { return slices.Concat(m.Replaces, m.Disputes) }

// Ref returns a pointer to the memory for another memory's links.
func (m *Memory) Ref() Ref { return Ref{ID: m.ID, Text: m.Text, Time: m.Time} }

// idLength gives 50 bits, so that a million memories are unlikely to collide.
const idLength = 10

const idAlphabet = "0123456789abcdefghjkmnpqrstvwxyz"

var idEncoding = base32.NewEncoding(idAlphabet)

// NewID derives an id from where a statement stands, such as a message id and
// the statement's place in that message. The wording is never part of it.
func NewID(place ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(place, "\x00")))
	return idEncoding.EncodeToString(sum[:idLength])[:idLength]
}
