package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"claude-mem/engine/core/brief"
	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/redact"
	"claude-mem/engine/core/transcript"
	"claude-mem/engine/internal/discover"
)

// DesktopProject is the project of a client that has no folder. What is stored
// there reaches no other project, as it would if it were global.
const DesktopProject = "claude-desktop"

// maxHandedBytes is more than a model writes in one call.
const maxHandedBytes = 4 << 20

// ErrNoTranscript is the error for a conversation whose client has written none.
var ErrNoTranscript = errors.New("this conversation has no transcript on disk")

// SavedAs says where a conversation was saved, and what was found in it.
type SavedAs struct {
	Chat, Project string
	// Memories counts the new ones.
	Memories int
}

func (e *Engine) checkSaving(p Project) error {
	if !e.Config.SaveChats {
		return errors.New("saving chats is switched off by chats.save or CLAUDE_MEM_SAVE_CHATS: only the user can switch it on")
	}
	if p.Off {
		return p.errOff()
	}
	return nil
}

// SaveTranscript saves and digests a running conversation with Claude Code,
// whatever the strategy. call is the id of the tool call that asks for it, if known.
func (e *Engine) SaveTranscript(ctx context.Context, c Conversation, call string) (SavedAs, error) {
	if err := e.checkSaving(c.Project); err != nil {
		return SavedAs{}, err
	}
	path := e.findTranscript(c, call)
	if path == "" {
		return SavedAs{}, ErrNoTranscript
	}
	result, err := e.Digest(ctx, c.Project, DigestOptions{Paths: []string{path}, Automatic: true, SaveChats: true})
	if err == nil && result.Failed > 0 {
		err = errors.New(result.Problems[0])
	}
	if err != nil {
		return SavedAs{}, err
	}
	info, err := e.findChat(c.Project, strings.TrimSuffix(filepath.Base(path), ".jsonl"))
	if err != nil {
		return SavedAs{}, fmt.Errorf("the conversation was not saved, since it is empty or was forgotten: %w", err)
	}
	return SavedAs{info.Chat, info.Project, result.Kept - result.Merged}, nil
}

// findTranscript prefers the transcript that ends in the call, because after /clear
// a server still knows the conversation by its old id.
func (e *Engine) findTranscript(c Conversation, call string) (named string) {
	if c.Session == "" {
		return ""
	}
	for deadline := time.Now().Add(flushQuiet); ; time.Sleep(flushPoll) {
		folders := slices.DeleteFunc(e.transcriptFolders(Project{Root: realPath(c.LaunchDir)}), func(f string) bool {
			return filepath.Dir(filepath.Dir(f)) != filepath.Clean(e.ClaudeHome())
		})
		files, _ := discover.Under(folders, e.warn) // A folder that has just gone holds no transcript.
		for _, f := range files {
			if call != "" && time.Since(f.Info.ModTime()) < time.Hour && endsWithCall(f, call) {
				return f.Path
			}
			if filepath.Base(f.Path) == c.Session+".jsonl" {
				named = f.Path
			}
		}
		if call == "" || time.Now().After(deadline) {
			return named
		}
	}
}

// endsWithCall looks for the message that makes a call. Claude Code notes the call's start before it writes what led up to it.
func endsWithCall(file discover.File, call string) bool {
	const tailBytes = 1 << 20
	f, err := os.Open(file.Path)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	tail, _ := io.ReadAll(io.NewSectionReader(f, max(0, file.Info.Size()-tailBytes), tailBytes)) // What was read will do.
	for line := range bytes.Lines(tail) {
		if bytes.Contains(line, []byte(`"`+call+`"`)) && gjson.GetBytes(line, "type").Str == "assistant" && gjson.ValidBytes(line) {
			return true
		}
	}
	return false
}

// Said is a message of a conversation that is handed over.
type Said struct {
	Role transcript.Role
	Text string
}

// SaveChat saves and digests a conversation whose client writes no transcript. One with the
// same title on the same day goes on from it, and its repeated messages are kept once.
func (e *Engine) SaveChat(p Project, title string, messages []Said) (SavedAs, error) {
	if err := e.checkSaving(p); err != nil {
		return SavedAs{}, err
	}
	chat, err := handedChat(p, title, messages, e.Now())
	if err != nil {
		return SavedAs{}, err
	}
	d := &digest{Engine: e, project: p, options: DigestOptions{Assign: true, SaveChats: true}, result: DigestResult{Projects: map[string]int{}}}
	if err := errors.Join(d.store([]parcel{d.prepare(&job{}, chat, p.Root)}), d.countLinks()); err != nil {
		return SavedAs{}, err
	}
	if d.result.Chats == 0 {
		return SavedAs{}, errors.New("the user had this conversation forgotten, so it was not saved again")
	}
	return SavedAs{chat.ID, p.Name, d.result.Kept - d.result.Merged}, nil
}

func handedChat(p Project, title string, messages []Said, now time.Time) (*transcript.Chat, error) {
	chat, size, repeats := &transcript.Chat{Title: title, Format: transcript.HandedFormat, Dir: p.Root}, len(title), map[string]int{}
	for _, m := range messages {
		size += len(m.Text)
		chat.Messages = append(chat.Messages, transcript.Handed(m.Role, m.Text)...)
	}
	if size > maxHandedBytes {
		return nil, Usagef("the conversation is over %d MB long: save it in parts", maxHandedBytes>>20)
	}
	redact.Chat(chat)
	first := slices.IndexFunc(chat.Messages, transcript.Message.IsProse)
	if first < 0 {
		return nil, Usagef("there is nothing to save: give the conversation's messages")
	}
	const titleTokens = 20
	chat.Title = brief.Clip(cmp.Or(strings.TrimSpace(chat.Title), chat.Messages[first].Text), titleTokens)
	chat.ID = "saved-" + memory.NewID(p.Name, chat.Title, now.Format(time.DateOnly))
	for i := range chat.Messages {
		m := &chat.Messages[i]
		key := string(m.Role) + m.Text
		repeats[key]++
		m.ID, m.Time = memory.NewID(chat.ID, key, fmt.Sprint(repeats[key])), now.Truncate(time.Millisecond)
	}
	return chat, nil
}
