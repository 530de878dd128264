package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"claude-mem/engine/core/transcript"
	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/vault"
)

// ChatInfo describes a saved chat.
type ChatInfo = index.ChatInfo

// ChatOptions says what Chats returns.
type ChatOptions struct {
	// Since admits the chats that went on until then or later.
	Since time.Time
	// AllProjects lists every project but the web project and those switched off.
	AllProjects bool
}

// Chats lists a project's saved chats, newest first.
func (e *Engine) Chats(p Project, o ChatOptions) (chats []ChatInfo, err error) {
	view := index.View{p.scope()}
	if o.AllProjects {
		if view, err = e.everyView(p, true); err != nil {
			return nil, err
		}
	}
	chats, err = e.chatsIn(view)
	return slices.DeleteFunc(chats, func(c ChatInfo) bool { return c.End.Before(o.Since) }), err
}

func (e *Engine) chatsIn(view index.View) (chats []ChatInfo, err error) {
	err = e.read(scope{view: view, chats: true}, func(ix *index.Index) error {
		chats = []ChatInfo{}
		for _, key := range ix.Chats(view) {
			if c, found := ix.LoadChat(key); found {
				chats = append(chats, c)
			}
		}
		return nil
	})
	slices.SortFunc(chats, func(a, b ChatInfo) int { return cmp.Or(b.Time.Compare(a.Time), strings.Compare(a.Chat, b.Chat)) })
	return chats, err
}

// SavedChat is a chat with its prose.
type SavedChat struct {
	Chat     string               `json:"chat"`
	Project  string               `json:"project"`
	Title    string               `json:"title"`
	Time     time.Time            `json:"time"`
	Path     string               `json:"path"`
	Messages []transcript.Message `json:"messages"`
}

// Chat returns the saved chat with an id, or with the only id that starts so.
func (e *Engine) Chat(p Project, id string) (SavedChat, error) {
	info, err := e.findChat(p, id)
	if err != nil {
		return SavedChat{}, err
	}
	chat, err := vault.ReadChat(info.Path)
	if err != nil {
		return SavedChat{}, err
	}
	prose := slices.DeleteFunc(chat.Messages, func(m transcript.Message) bool { return !m.IsProse() })
	return SavedChat{info.Chat, info.Project, info.Title, info.Time, info.Path, prose}, nil
}

// ChatPath returns the file of a project's saved chat, or "" if it is not saved.
func (e *Engine) ChatPath(project, id string) string {
	row := index.Row{Folder: e.vault.Chats(project), File: vault.File{Name: vault.ChatName(id)}}
	if row.Folder.Stat(row.Name) == (vault.Stamp{}) {
		return ""
	}
	return row.Path()
}

func (e *Engine) findChat(p Project, id string) (ChatInfo, error) {
	view, err := e.everyView(p, false)
	if err != nil {
		return ChatInfo{}, err
	}
	chats, err := e.chatsIn(view)
	if err != nil {
		return ChatInfo{}, err
	}
	if i := slices.IndexFunc(chats, func(c ChatInfo) bool { return strings.EqualFold(c.Chat, id) }); i >= 0 {
		return chats[i], nil
	}
	chats = slices.DeleteFunc(chats, func(c ChatInfo) bool {
		return len(id) < minIDPrefix || !strings.HasPrefix(strings.ToLower(c.Chat), strings.ToLower(id))
	})
	switch len(chats) {
	case 0:
		return ChatInfo{}, fmt.Errorf("chat %q %w: `claude-mem chats` shows the ids", id, ErrNotFound)
	case 1:
		return chats[0], nil
	}
	return ChatInfo{}, fmt.Errorf("%d chats have an id that starts with %q: give more of it", len(chats), id)
}
