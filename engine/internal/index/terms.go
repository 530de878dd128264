package index

import (
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/text"
	"claude-mem/engine/core/transcript"
	"claude-mem/engine/internal/vault"
)

const searchSchema = `
CREATE VIRTUAL TABLE memory_terms USING fts5(terms, tokenize=ascii);
CREATE VIRTUAL TABLE chat_terms USING fts5(terms, tokenize=ascii);
INSERT INTO memory_terms(memory_terms, rank) VALUES('secure-delete', 1);
INSERT INTO chat_terms(chat_terms, rank) VALUES('secure-delete', 1);
`

type (
	memoryTerms string
	chatTerms   string
)

func prepareTerms(m *memory.Memory) memoryTerms {
	return memoryTerms(strings.Join(text.Terms(m.Text+"\n"+m.Reason+"\n"+m.Action+"\n"+m.Context), " "))
}

func (ix *Index) putMemoryTerms(key int64, _ vault.Folder, d *Doc) {
	ix.exec("INSERT INTO memory_terms(rowid, terms) VALUES(?, ?)", key, string(d.terms))
}

func (ix *Index) dropMemoryTerms(key int64) { ix.exec("DELETE FROM memory_terms WHERE rowid = ?", key) }

func prepareChatTerms(c *transcript.Chat) chatTerms {
	var terms []string
	for _, m := range c.Messages {
		if m.IsProse() {
			terms = append(terms, text.Terms(m.Text)...)
		}
	}
	return chatTerms(strings.Join(terms, " "))
}

func (ix *Index) putChatTerms(key int64, _ vault.Folder, d *ChatDoc) {
	ix.exec("INSERT INTO chat_terms(rowid, terms) VALUES(?, ?)", key, string(d.terms))
}

func (ix *Index) dropChatTerms(key int64) { ix.exec("DELETE FROM chat_terms WHERE rowid = ?", key) }

// MatchMemories returns the keys of the memories that best match a query.
func (ix *Index) MatchMemories(query string) []int64 {
	return ix.numbers("SELECT rowid FROM memory_terms(?) ORDER BY bm25(memory_terms) LIMIT 200", anyOf(query))
}

// MatchChats returns the keys of the chats that best match a query.
func (ix *Index) MatchChats(query string) []int64 {
	return ix.numbers("SELECT rowid FROM chat_terms(?) ORDER BY bm25(chat_terms) LIMIT 200", anyOf(query))
}

func anyOf(query string) string { return `"` + strings.Join(text.Terms(query), `" OR "`) + `"` }
