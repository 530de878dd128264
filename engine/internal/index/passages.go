package index

import (
	"encoding/binary"
	"hash/crc32"
	"slices"

	"claude-mem/engine/core/rank"
	"claude-mem/engine/core/transcript"
	"claude-mem/engine/internal/vault"
)

// A chat outlives the memories that are forgotten from it, so the index holds
// none of its words: a passage's terms are hashes, and its text is read from the chat's file.

// hashedTerm has a hash of a term's first rank.PrefixBytes in its upper half, and
// one of the whole term in its lower half.
type hashedTerm uint64

// hashLetters is how many bytes spell either half. FTS5 takes any byte above
// ASCII for a letter, so each holds seven bits; shorter terms are quicker to index.
const hashLetters = 3

func hashTerm(term []byte) hashedTerm {
	head, whole := uint32(2166136261), uint32(2166136261)
	for i, c := range term {
		if whole = (whole ^ uint32(c)) * 16777619; i < rank.PrefixBytes {
			head = whole
		}
	}
	return hashedTerm(head)<<32 | hashedTerm(whole)
}

// appendTo spells the term for a project, whose salt keeps its postings apart from all others.
func (h hashedTerm) appendTo(spelled []byte, salt uint32) []byte {
	for _, half := range [2]uint32{uint32(h>>32) ^ salt, uint32(h)} {
		half *= 2654435761 // The upper bits of the product depend on all of the half.
		for range hashLetters {
			spelled, half = append(spelled, 0x80|byte(half>>25)), half<<7
		}
	}
	return spelled
}

func saltOf(project string) uint32 { return crc32.ChecksumIEEE([]byte(project)) }

func spellAll(terms []hashedTerm, project string) string {
	spelled, salt := make([]byte, 0, len(terms)*(2*hashLetters+1)), saltOf(project)
	for _, h := range terms {
		spelled = append(h.appendTo(spelled, salt), ' ')
	}
	return string(spelled)
}

// chatTerms holds the distinct terms of each passage, as they first come in it.
type chatTerms [][]hashedTerm

func prepareChatTerms(c *transcript.Chat) (passages chatTerms) {
	// seen is a hash set with room for twice the terms that a passage can have.
	var seen [2 * rank.MaxPassageTerms]hashedTerm
	var terms []hashedTerm
	for _, p := range rank.Passages(c) {
		clear(seen[:])
		terms = terms[:0]
		rank.PassageTerms(p, func(term []byte) {
			h := hashTerm(term)
			slot := int(uint32(h) % uint32(len(seen)))
			for seen[slot] != 0 && seen[slot] != h {
				slot = (slot + 1) % len(seen)
			}
			if seen[slot] == 0 && len(terms) < rank.MaxPassageTerms {
				seen[slot], terms = h, append(terms, h)
			}
		})
		passages = append(passages, slices.Clone(terms))
	}
	return passages
}

// putChatTerms writes only the passages that differ from the chat's earlier version.
func (ix *Index) putChatTerms(file int64, f vault.Folder, d *ChatDoc) {
	var talk int64
	var stored int
	for row := range ix.rows("SELECT key, passages FROM talks WHERE project = ? AND id = ?", f.Project, d.info.Chat) {
		talk, stored = row.ColumnInt64(0), row.ColumnInt(1)
	}
	if talk == 0 {
		ix.exec("INSERT INTO talks VALUES(NULL, ?, ?, ?, ?)", f.Project, d.info.Chat, file, len(d.terms))
		talk = ix.conn.LastInsertRowID()
	} else {
		ix.exec("UPDATE talks SET file = ?, passages = ? WHERE key = ?", file, len(d.terms), talk)
	}
	for i := range max(stored, len(d.terms)) {
		var old, terms []hashedTerm
		if i < stored {
			old = ix.passageTerms(rank.PassageKey(talk, i))
		}
		if i < len(d.terms) {
			terms = d.terms[i]
		}
		ix.replacePassage(rank.PassageKey(talk, i), f.Project, old, terms)
	}
}

func (ix *Index) passageTerms(key int64) (terms []hashedTerm) {
	for row := range ix.rows("SELECT terms FROM passages WHERE key = ?", key) {
		for blob := row.ColumnRawBlob(0); len(blob) >= 8; blob = blob[8:] {
			terms = append(terms, hashedTerm(binary.LittleEndian.Uint64(blob)))
		}
	}
	return terms
}

func (ix *Index) replacePassage(key int64, project string, old, terms []hashedTerm) {
	if slices.Equal(old, terms) {
		return
	}
	added := terms
	if old != nil {
		// A secure delete rewrites a page for each term, so a passage that only grew just gets its new ones.
		if len(terms) > len(old) && slices.Equal(old, terms[:len(old)]) {
			added = terms[len(old):]
		} else {
			ix.exec("INSERT INTO passage_terms(passage_terms, rowid, terms) VALUES('delete', ?, ?)", key, spellAll(old, project))
		}
		ix.exec("DELETE FROM passages WHERE key = ?", key)
	}
	if terms != nil {
		blob := make([]byte, 0, 8*len(terms))
		for _, h := range terms {
			blob = binary.LittleEndian.AppendUint64(blob, uint64(h))
		}
		ix.exec("INSERT INTO passages VALUES(?, ?)", key, blob)
		ix.exec("INSERT INTO passage_terms(rowid, terms) VALUES(?, ?)", key, spellAll(added, project))
	}
}

func (ix *Index) dropChatTerms(file int64) { ix.exec("UPDATE talks SET file = 0 WHERE file = ?", file) }

// sweepPassages removes the passages of the chats that were dropped and not put again.
func (ix *Index) sweepPassages() {
	for _, talk := range ix.numbers("SELECT key FROM talks WHERE file = 0") {
		for row := range ix.rows("SELECT project, passages FROM talks WHERE key = ?", talk) {
			for i := range row.ColumnInt(1) {
				key := rank.PassageKey(talk, i)
				ix.replacePassage(key, row.ColumnText(0), ix.passageTerms(key), nil)
			}
		}
		ix.exec("DELETE FROM talks WHERE key = ?", talk)
	}
}

type chatSource struct{ postings }

// ChatSource returns a view's chats for the ranker. It serves within the current transaction.
func (ix *Index) ChatSource(view View) rank.ChatSource {
	projects := ix.filled(view)
	return chatSource{postings{ix, view, "passage_terms", func(l rank.Lookup) string {
		return anyOf(projects, func(project string) string {
			return allOf(l.Terms, func(term string) string {
				spelled := hashTerm([]byte(term)).appendTo(nil, saltOf(project))
				if l.Prefix {
					spelled = spelled[:hashLetters]
				}
				return string(spelled)
			}, l.Prefix)
		})
	}}}
}

// Size implements rank.Postings.
func (s chatSource) Size() (int, error) {
	return s.sum("SELECT sum(passages) FROM talks WHERE project = ?")
}

// Chat implements rank.ChatSource.
func (s chatSource) Chat(talk int64) (rank.ChatInfo, error) {
	c, found := s.ix.chatRow(s.ix.number("SELECT file FROM talks WHERE key = ?", talk))
	if !found || !s.view.Sees(c.Project, "") {
		return rank.ChatInfo{}, s.ix.Err()
	}
	return rank.ChatInfo{ID: c.Chat, Project: c.Project, Time: c.Time, End: c.End, Path: c.Path}, s.ix.Err()
}

// Read implements rank.ChatSource.
func (chatSource) Read(c rank.ChatInfo) *transcript.Chat {
	chat, _ := vault.ReadProse(c.Path) // A file that changed is noticed, and reported, by the check of what was loaded.
	return chat
}
