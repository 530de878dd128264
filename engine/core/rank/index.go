package rank

import (
	"cmp"
	"slices"
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/transcript"
)

// postings keeps, for each term, its keys in rising order.
type postings struct {
	keys map[string][]int64
	size int
}

func (p *postings) add(key int64, terms []string) {
	if p.keys == nil {
		p.keys = map[string][]int64{}
	}
	for _, term := range terms {
		if keys := p.keys[term]; len(keys) == 0 || keys[len(keys)-1] != key {
			p.keys[term] = append(keys, key)
		}
	}
	p.size++
}

// Size implements Postings.
func (p *postings) Size() (int, error) { return p.size, nil }

// Holders implements Postings.
func (p *postings) Holders(lookups []Lookup, limit int) ([][]int64, error) {
	answers := make([][]int64, len(lookups))
	for i, lookup := range lookups {
		keys := slices.Clone(p.keys[lookup.Terms[0]])
		if lookup.Prefix {
			for term, more := range p.keys {
				if strings.HasPrefix(term, lookup.Terms[0]) {
					keys = append(keys, more...)
				}
			}
			slices.Sort(keys)
			keys = slices.Compact(keys)
		}
		for _, term := range lookup.Terms[1:] {
			keys = slices.DeleteFunc(keys, func(key int64) bool {
				_, found := slices.BinarySearch(p.keys[term], key)
				return !found
			})
		}
		slices.Reverse(keys)
		answers[i] = keys[:min(len(keys), limit)]
	}
	return answers, nil
}

// Index is a Source that lives in memory.
type Index struct {
	postings
	memories []*memory.Memory
	byID     map[string]*memory.Memory
}

// NewIndex indexes memories whose links are already resolved.
func NewIndex(memories []*memory.Memory) *Index {
	x := &Index{memories: slices.Clone(memories), byID: make(map[string]*memory.Memory, len(memories))}
	slices.SortFunc(x.memories, func(a, b *memory.Memory) int {
		return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID))
	})
	for key, m := range x.memories {
		x.add(int64(key), IndexTerms(m))
		x.byID[m.ID] = m
	}
	return x
}

// Memories implements Source.
func (x *Index) Memories(keys []int64) ([]*memory.Memory, error) {
	asked := make([]*memory.Memory, len(keys))
	for i, key := range keys {
		asked[i] = x.memories[key]
	}
	return WithSuccessors(asked, x.byID), nil
}

// ChatIndex is a ChatSource that lives in memory.
type ChatIndex struct {
	postings
	infos []ChatInfo
	byID  map[string]*transcript.Chat
}

// NewChatIndex indexes the prose of chats.
func NewChatIndex(chats []*transcript.Chat) *ChatIndex {
	x := &ChatIndex{byID: map[string]*transcript.Chat{}}
	for chatKey, c := range chats {
		start, end := c.Span()
		x.infos, x.byID[c.ID] = append(x.infos, ChatInfo{ID: c.ID, Time: start, End: end}), c
		for i, p := range Passages(c) {
			var terms []string
			PassageTerms(p, func(term []byte) { terms = append(terms, string(term)) })
			x.add(PassageKey(int64(chatKey), i), terms)
		}
	}
	return x
}

// Chat implements ChatSource.
func (x *ChatIndex) Chat(chatKey int64) (ChatInfo, error) { return x.infos[chatKey], nil }

// Read implements ChatSource.
func (x *ChatIndex) Read(c ChatInfo) *transcript.Chat { return x.byID[c.ID] }
