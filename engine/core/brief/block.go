package brief

import (
	"errors"
	"fmt"
	"strings"
)

// The lines between which claude-mem writes in a file that the user owns. Claude
// Code drops them, so they cost no tokens.
const (
	blockBegin = "<!-- claude-mem:begin -->"
	blockEnd   = "<!-- claude-mem:end -->"
	bom        = "\uFEFF"
)

// Host is a Markdown file of the user's, split around claude-mem's block.
type Host struct {
	// Block is the text between the markers, with LF line ends.
	Block    string
	HasBlock bool

	// before and after are the user's bytes.
	before, after string
	lineEnd       string
	// openFence is the line of a code fence that is never closed.
	openFence int
}

// ParseHost finds the block in a file. Markers in a code fence are only examples.
// An error starts with a line number.
func ParseHost(file string) (Host, error) {
	h := Host{before: file, lineEnd: "\n"}
	if strings.ContainsRune(file, 0) {
		return h, errors.New("1: it is not UTF-8 text: save it as UTF-8")
	}
	if 2*strings.Count(file, "\r\n") > strings.Count(file, "\n") {
		h.lineEnd = "\r\n"
	}
	rest := strings.TrimPrefix(file, bom)
	offset, number, begun, inside, fence := len(file)-len(rest), 0, 0, 0, ""
	for line := range strings.Lines(rest) {
		number++
		switch word := strings.TrimSpace(line); {
		case fence != "":
			if strings.HasPrefix(word, fence) && strings.Trim(word, fence[:1]) == "" {
				fence, h.openFence = "", 0
			}
		case begun == 0 && fenceOf(word) != "":
			fence, h.openFence = fenceOf(word), number
		case word == blockBegin && begun == 0 && !h.HasBlock:
			h.before, begun, inside = file[:offset], number, offset+len(line)
		case word == blockEnd && begun > 0:
			h.Block, h.HasBlock, h.after = strings.ReplaceAll(file[inside:offset], "\r\n", "\n"), true, file[offset+len(line):]
			begun = 0
		case strings.HasPrefix(word, "<!--") && (strings.Contains(word, "claude-mem:begin") || strings.Contains(word, "claude-mem:end")):
			return h, damaged(number, "this marker is out of place or was changed")
		}
		offset += len(line)
	}
	if begun > 0 {
		return h, damaged(begun, "this block has no end")
	}
	return h, nil
}

func damaged(line int, what string) error {
	return fmt.Errorf("%d: %s: leave one line %s and after it one line %s, or delete the block", line, what, blockBegin, blockEnd)
}

// fenceOf returns the run of marks with which a line opens a code fence, or "".
func fenceOf(line string) string {
	for _, mark := range []string{"`", "~"} {
		info := strings.TrimLeft(line, mark)
		if n := len(line) - len(info); n >= 3 && !strings.Contains(info, "`") {
			return line[:n]
		}
	}
	return ""
}

// Own returns the file without the block.
func (h Host) Own() string { return h.before + h.after }

// IsBlank reports whether the user has written nothing in the file.
func (h Host) IsBlank() bool { return strings.TrimSpace(strings.TrimPrefix(h.Own(), bom)) == "" }

// With returns the file with a block in place of its own, or else at its end.
// An error starts with a line number.
func (h Host) With(block string) (string, error) {
	before := h.before
	if !h.HasBlock && h.openFence > 0 {
		return "", fmt.Errorf("%d: this code fence is never closed, so Claude would not read a block after it: close it", h.openFence)
	}
	if !h.HasBlock && strings.TrimPrefix(before, bom) != "" {
		if !strings.HasSuffix(before, "\n") {
			before += h.lineEnd
		}
		before += h.lineEnd
	}
	return before + strings.ReplaceAll(blockBegin+"\n"+block+blockEnd+"\n", "\n", h.lineEnd) + h.after, nil
}
