package collection

import (
	"archive/zip"
	"cmp"
	"io"

	"claude-mem/engine/core/memory"
)

// Markdown returns a memory's file.
func (c *Collection) Markdown(id string) ([]byte, error) {
	m, err := c.find(id)
	if err != nil {
		return nil, err
	}
	return c.file(m), nil
}

func (c *Collection) file(linked *memory.Memory) []byte {
	m := *c.written[linked.ID]
	// Import works the links out again, but has no chats to tell it what was done.
	if linked.Status == memory.Done && linked.SupersededBy == "" {
		m.Status = memory.Done
	}
	return memory.Markdown(&m)
}

// WriteZip writes the memory files as a store holds them, which is what import
// takes. A dropped card is left out with all that it stands for.
func (c *Collection) WriteZip(w io.Writer) error {
	archive, dropped := zip.NewWriter(w), c.droppedCards()
	for _, m := range c.within(scope{}) {
		if c.leadsTo(m, dropped) {
			continue
		}
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: pathOf(m), Modified: m.Time})
		if err != nil {
			return err
		}
		if _, err := entry.Write(c.file(m)); err != nil {
			return err
		}
	}
	return archive.Close()
}

// leadsTo reports whether one of the cards is the memory, or stands in its place.
func (c *Collection) leadsTo(m *memory.Memory, cards map[string]bool) bool {
	for ; m != nil && len(cards) > 0; m = c.byID[cmp.Or(m.FoldedInto, m.SupersededBy)] {
		if cards[m.ID] {
			return true
		}
	}
	return false
}

func pathOf(m *memory.Memory) string { return "mem/active/" + m.Project + "/" + memory.FileName(m) }
