package lsp

import (
	"fmt"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"claude-mem/engine"
	"claude-mem/engine/core/memory"
)

func (c *call) remember() (any, error) {
	note := engine.Note{Text: c.Text}
	if c.Kind != "" {
		var err error
		if note.Kind, err = memory.ParseKind(c.Kind); err != nil {
			return nil, engine.Usagef("%w", err)
		}
	}
	if c.file != "" && c.Range != nil {
		note.Anchors = []memory.Anchor{anchorOf(c.workspace, c.file, c.Range)}
		// The code action has no text. The protocol has no way to ask for one either,
		// so in an editor without our extension a comment takes its place.
		if note.Text == "" {
			if note.Text = c.selectedComment(); note.Text == "" {
				c.showMessage(protocol.MessageTypeInfo, fmt.Sprintf("Write what to remember as a comment, select it and run this action again. "+
					"Or run: claude-mem remember TEXT --file %s:%d", c.file, c.Range.Start.Line+1))
				return nil, nil
			}
		}
	}
	remembered, err := c.engine.Remember(c.project, note)
	if err != nil {
		return nil, err
	}
	c.memoriesChanged()
	if c.Text == "" {
		c.showMessage(protocol.MessageTypeInfo, "Remembered: "+shorten(remembered.Text, replacedRunes))
	}
	return remembered, nil
}

// selectedComment returns the words of the selected lines, if they are all comments.
func (c *call) selectedComment() string {
	var words []string
	first, last := linesOf(c.Range)
	for number := first; number <= last; number++ {
		line := strings.TrimSpace(c.workspace.Line(c.file, number))
		if !engine.IsComment(line) {
			return ""
		}
		words = append(words, strings.Fields(strings.TrimSuffix(strings.TrimLeft(line, "/*#-"), "*/"))...)
	}
	return strings.Join(words, " ")
}

func anchorOf(w *workspace, file string, selection *protocol.Range) memory.Anchor {
	first, last := linesOf(selection)
	return w.TakeLines(file, first, last)
}

// linesOf leaves out the line at whose very start a selection ends.
func linesOf(selection *protocol.Range) (first, last int) {
	first, last = int(selection.Start.Line), int(selection.End.Line)
	if selection.End.Character == 0 && last > first {
		last--
	}
	return min(first, last), max(first, last)
}
