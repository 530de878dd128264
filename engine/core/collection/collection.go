// Package collection is a store that lives in memory, for the browser. It digests
// files into the memories that the engine would write, finds them in the same
// order, and packs them as files. It keeps no chat but a log's, so a large export fits.
package collection

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/rank"
	"claude-mem/engine/core/reconcile"
	"claude-mem/engine/core/transcript"
)

// Collection holds the memories of the chats digested so far. It is not safe for concurrent use.
type Collection struct {
	chats map[string]*chat
	// written holds each memory as its file would: without what follows from the others.
	written map[string]*memory.Memory
	dropped map[string]bool
	// folders holds the project of each working folder.
	folders map[string]string

	// linked holds each project's memories with their links, and indexes the scopes
	// that were searched. Both are made on demand, and given up on a change.
	linked  map[string][]*memory.Memory
	byID    map[string]*memory.Memory
	indexes map[scope]*rank.Index
}

// Chat describes a digested chat.
type Chat struct {
	ID      string    `json:"chat"`
	Title   string    `json:"title"`
	Project string    `json:"project"`
	Start   time.Time `json:"time,omitzero"`
	// Memories counts the cards that the chat stated.
	Memories int `json:"memories"`
}

type chat struct {
	Chat
	end      time.Time
	messages int
	ids      []string
	deeds    []byte
	// log is the chat itself, if further parts of it may lie in other files.
	log *transcript.Chat
}

// scope is a project, a chat, both, or with neither everything.
type scope struct{ project, chat string }

// New returns an empty collection.
func New() *Collection {
	return &Collection{
		chats: map[string]*chat{}, written: map[string]*memory.Memory{}, dropped: map[string]bool{}, folders: map[string]string{},
		linked: map[string][]*memory.Memory{}, byID: map[string]*memory.Memory{}, indexes: map[scope]*rank.Index{},
	}
}

// Summary says what a collection holds.
type Summary struct {
	// Chats are in order of time, the newest first.
	Chats []Chat `json:"chats"`
	// Projects counts the cards of each project, and Dropped those left out of the counts.
	Projects map[string]int `json:"projects"`
	Dropped  int            `json:"dropped"`
}

// Summary counts the cards by chat and by project.
func (c *Collection) Summary() Summary {
	s, stated := Summary{Chats: []Chat{}, Projects: map[string]int{}}, map[string]int{}
	dropped := c.droppedCards()
	for _, m := range c.within(scope{}) {
		switch {
		case !m.Current():
		case dropped[m.ID]:
			s.Dropped++
		default:
			s.Projects[m.Project]++
			for _, id := range chatsOf(m) {
				stated[id]++
			}
		}
	}
	for _, ch := range c.chats {
		ch.Memories = stated[ch.ID]
		s.Chats = append(s.Chats, ch.Chat)
	}
	slices.SortFunc(s.Chats, func(a, b Chat) int { return cmp.Or(b.Start.Compare(a.Start), strings.Compare(a.ID, b.ID)) })
	return s
}

func chatsOf(m *memory.Memory) []string {
	ids := make([]string, len(m.Sources))
	for i, s := range m.Sources {
		ids[i] = s.Chat
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// within returns the linked memories of a scope, project by project.
func (c *Collection) within(s scope) (memories []*memory.Memory) {
	c.link()
	for _, project := range slices.Sorted(maps.Keys(c.linked)) {
		if s.project == "" || s.project == project {
			memories = append(memories, c.linked[project]...)
		}
	}
	if s.chat == "" {
		return memories
	}
	return slices.DeleteFunc(memories, func(m *memory.Memory) bool {
		return !slices.ContainsFunc(m.Sources, func(source memory.Source) bool { return source.Chat == s.chat })
	})
}

// unlink gives up what was worked out for a project.
func (c *Collection) unlink(project string) {
	for _, m := range c.linked[project] {
		delete(c.byID, m.ID)
	}
	delete(c.linked, project)
	clear(c.indexes)
}

// link reconciles the projects that have changed.
func (c *Collection) link() {
	changed := map[string][]*chat{}
	for _, ch := range c.chats {
		if _, found := c.linked[ch.Project]; !found {
			changed[ch.Project] = append(changed[ch.Project], ch)
		}
	}
	for project, chats := range changed {
		var memories []*memory.Memory
		var deeds [][]byte
		for _, ch := range chats {
			deeds = append(deeds, ch.deeds)
			for _, id := range ch.ids {
				m := *c.written[id]
				m.Project = project
				memories, c.byID[id] = append(memories, &m), &m
			}
		}
		reconcile.CloseDone(memories, deeds)
		reconcile.All(memories, reconcile.Options{Deduplicate: true, Threshold: reconcile.DefaultThreshold})
		slices.SortFunc(memories, memory.NewestFirst)
		c.linked[project] = memories
	}
}

// droppedCards returns the ids of the cards that the user dropped. A card that
// was dropped stays so when a later file gives it another head.
func (c *Collection) droppedCards() map[string]bool {
	c.link()
	cards := map[string]bool{}
	for id := range c.dropped {
		cards[cmp.Or(c.byID[id].FoldedInto, id)] = true
	}
	return cards
}
