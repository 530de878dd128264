package index

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"claude-mem/engine/core/reconcile"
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
	deeds []byte
}

// PrepareChat makes a chat ready for PutChat.
func PrepareChat(c *transcript.Chat) *ChatDoc {
	d := &ChatDoc{info: ChatInfo{Chat: c.ID}, terms: prepareChatTerms(c)}
	d.info.Time, d.info.End = c.Span()
	d.deeds = reconcile.EncodeDeeds(c)
	for _, m := range c.Messages {
		if m.IsProse() {
			d.info.Messages++
		}
	}
	return d
}

// PutChat indexes a saved chat, in place of any earlier version of it.
func (ix *Index) PutChat(f vault.Folder, file vault.File, d *ChatDoc) {
	key, c := ix.putFile(f, file, ""), d.info
	ix.exec("INSERT INTO chats VALUES(?, ?, ?, ?, ?, ?)", key, f.Project, c.Chat, c.Time.Unix(), c.End.Unix(), c.Messages)
	ix.putChatTerms(key, f, d)
	ix.putDeeds(key, f.Project, d)
}

func (ix *Index) dropChat(key int64) {
	if ix.number("SELECT 1 FROM chats WHERE key = ?", key) == 1 {
		ix.dropChatTerms(key)
		ix.dropDeeds(key)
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
	const openingBytes = 300
	if c, found = ix.chatRow(key); !found {
		return c, false
	}
	head := readHead(c.Path)
	c.Title = head.Title
	opens := func(m transcript.Message) bool { return m.Role == transcript.User || m.Role == transcript.Plan }
	if i := slices.IndexFunc(head.Messages, opens); i >= 0 {
		opening := head.Messages[i].Text
		c.Text = strings.ToValidUTF8(opening[:min(len(opening), openingBytes)], "")
	}
	return c, true
}

// chatRow returns what the index itself knows of a chat, which is none of its words.
func (ix *Index) chatRow(key int64) (c ChatInfo, found bool) {
	for row := range ix.rows("SELECT id, project, start, end, messages FROM chats WHERE key = ?", key) {
		file := ix.row(key)
		ix.loaded = append(ix.loaded, file)
		c = ChatInfo{
			Chat: row.ColumnText(0), Project: row.ColumnText(1), Messages: row.ColumnInt(4), Path: file.Path(),
			Time: time.Unix(row.ColumnInt64(2), 0).UTC(), End: time.Unix(row.ColumnInt64(3), 0).UTC(),
		}
		found = !ix.hidden[key]
	}
	return c, found
}

// readHead returns the start of a saved chat. A file that cannot be read gives an
// empty chat: the check of what was loaded notices that it changed.
func readHead(path string) *transcript.Chat {
	const headBytes = 4 << 10
	f, err := os.Open(path)
	if err != nil {
		return &transcript.Chat{}
	}
	defer func() { _ = f.Close() }()
	for size := headBytes; ; size *= 16 {
		data := make([]byte, size)
		n, _ := f.ReadAt(data, 0)
		// The cut may fall inside a comment, which is then left out.
		head := string(data[:n])
		if last := strings.LastIndexByte(head, '\n') + 1; strings.HasPrefix(head[last:], "<") {
			head = head[:last]
		}
		chat, err := vault.DecodeChat(head)
		if err == nil && len(chat.Messages) > 0 || n < size {
			return cmp.Or(chat, &transcript.Chat{})
		}
	}
}
