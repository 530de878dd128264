package index

import (
	"strings"
	"time"

	"claude-mem/engine/core/transcript"
	"claude-mem/engine/internal/vault"
)

// ChatInfo describes a saved chat.
type ChatInfo struct {
	Chat    string `json:"chat"`
	Project string `json:"project"`
	Title   string `json:"title"`
	// Time is when the chat began.
	Time time.Time `json:"time"`
	End  time.Time `json:"end"`
	// Text is the best passage: in a list, the first thing that the user said.
	Text     string `json:"text"`
	Messages int    `json:"messages"`
	Path     string `json:"path"`
}

// ChatDoc is a chat made ready for the index. Preparing it needs no database.
type ChatDoc struct {
	info  ChatInfo
	terms chatTerms
}

// PrepareChat makes a chat ready for PutChat.
func PrepareChat(c *transcript.Chat) *ChatDoc {
	const openingBytes = 300
	d := &ChatDoc{info: ChatInfo{Chat: c.ID, Title: c.Title}, terms: prepareChatTerms(c)}
	d.info.Time, d.info.End = c.Span()
	for _, m := range c.Messages {
		if m.IsProse() {
			d.info.Messages++
		}
		if d.info.Text == "" && (m.Role == transcript.User || m.Role == transcript.Plan) {
			d.info.Text = strings.ToValidUTF8(m.Text[:min(len(m.Text), openingBytes)], "")
		}
	}
	return d
}

// PutChat indexes a saved chat, in place of any earlier version of it.
func (ix *Index) PutChat(f vault.Folder, file vault.File, d *ChatDoc) {
	key, c := ix.putFile(f, file, ""), d.info
	ix.exec("INSERT INTO chats VALUES(?, ?, ?, ?, ?, ?, ?, ?)", key, f.Project, c.Chat, c.Title, c.Time.Unix(), c.End.Unix(), c.Messages, c.Text)
	ix.putChatTerms(key, f, d)
}

func (ix *Index) dropChat(key int64) {
	if ix.number("SELECT 1 FROM chats WHERE key = ?", key) == 1 {
		ix.dropChatTerms(key)
		ix.exec("DELETE FROM chats WHERE key = ?", key)
	}
}

// Chats returns the keys of a view's chats.
func (ix *Index) Chats(view View) (keys []int64) {
	for _, scope := range view {
		keys = append(keys, ix.numbers(`SELECT files.key FROM folders CROSS JOIN files
			WHERE project = ? AND chats AND folder = folders.key AND problem = ''`, scope.Project)...)
	}
	return keys
}

// LoadChat describes the chat with a key, and reports whether there is one.
func (ix *Index) LoadChat(key int64) (c ChatInfo, found bool) {
	for row := range ix.rows("SELECT id, project, title, start, end, messages, opening FROM chats WHERE key = ?", key) {
		file := ix.row(key)
		ix.loaded = append(ix.loaded, file)
		c = ChatInfo{
			Chat: row.ColumnText(0), Project: row.ColumnText(1), Title: row.ColumnText(2),
			Time: time.Unix(row.ColumnInt64(3), 0).UTC(), End: time.Unix(row.ColumnInt64(4), 0).UTC(),
			Messages: row.ColumnInt(5), Text: row.ColumnText(6), Path: file.Path(),
		}
		found = !ix.hidden[key]
	}
	return c, found
}
