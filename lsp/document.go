package lsp

import (
	"strings"
	"unicode/utf16"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

// document is a file that is open in the editor. Its lines end in "\n",
// whichever of the protocol's three line breaks the editor uses.
type document struct {
	text string
}

func withLineFeeds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// apply makes the changes of one notification.
func (d *document) apply(changes []any) {
	for _, change := range changes {
		switch c := change.(type) {
		case protocol.TextDocumentContentChangeEventWhole:
			d.text = withLineFeeds(c.Text)
		case protocol.TextDocumentContentChangeEvent:
			start, end := offsetOf(d.text, c.Range.Start), offsetOf(d.text, c.Range.End)
			d.text = d.text[:min(start, end)] + withLineFeeds(c.Text) + d.text[max(start, end):]
		}
	}
}

// offsetOf returns the byte offset of a position. One past the end of its line, or of the text, means that end.
func offsetOf(text string, position protocol.Position) int {
	start, line := lineAt(text, int(position.Line))
	return start + byteColumn(line, position.Character)
}

// lineAt returns a line without its break, and the offset at which it starts.
func lineAt(text string, number int) (start int, line string) {
	for range number {
		length := strings.IndexByte(text[start:], '\n')
		if length < 0 {
			return len(text), ""
		}
		start += length + 1
	}
	line, _, _ = strings.Cut(text[start:], "\n")
	return start, line
}

func byteColumn(line string, utf16Column uint32) int {
	units := 0
	for offset, r := range line {
		if units += utf16.RuneLen(r); units > int(utf16Column) {
			return offset
		}
	}
	return len(line)
}

func utf16Column(line string, byteColumn int) uint32 {
	return uint32(len(utf16.Encode([]rune(line[:min(byteColumn, len(line))]))))
}
