package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"claude-mem/engine/core/text"
)

// screen is an output stream. Whatever goes through line stays text: it cannot
// move the cursor or retitle the window, and only a styled value is coloured.
type screen struct {
	mu         sync.Mutex
	w          *bufio.Writer
	isTerminal bool
	colours    bool
	// columns is the width to wrap at, or 0 for none.
	columns int
	// bar is the progress bar of the work in hand, and drawn is set while it or a spinner is on the last line.
	bar   string
	drawn bool
	// beforeOutput is called before each write, if it is set.
	beforeOutput func()
}

func newScreen(w io.Writer) *screen {
	const maxColumns = 110
	s := &screen{w: bufio.NewWriterSize(w, 32<<10), isTerminal: isTerminal(w)}
	if f, ok := w.(*os.File); ok && s.isTerminal {
		s.colours = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		columns, _, _ := term.GetSize(int(f.Fd())) // An unknown width is 0, which wraps nothing.
		s.columns = min(columns, maxColumns)
	}
	return s
}

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// styled is text with an SGR code.
type styled struct{ code, text string }

func bold(s string) styled { return styled{"1", s} }
func dim(s string) styled  { return styled{"2", s} }

// line prints one line. Its arguments may be styled.
func (s *screen) line(format string, args ...any) {
	for i, arg := range args {
		switch v := arg.(type) {
		case styled:
			if args[i] = text.Printable(v.text); s.colours && v.text != "" {
				args[i] = "\x1b[" + v.code + "m" + text.Printable(v.text) + "\x1b[0m"
			}
		case int, int64, float64:
		default:
			args[i] = text.Printable(fmt.Sprint(v))
		}
	}
	s.write(strings.TrimRight(fmt.Sprintf(format, args...), " ") + "\n")
}

// paragraph prints indented text, wrapped on a terminal.
func (s *screen) paragraph(indent, code, body string) {
	for line := range strings.Lines(body) {
		for _, part := range wrap(strings.TrimRight(line, "\r\n"), s.columns-len(indent)) {
			if code == "" {
				s.line("%s%s", indent, part)
			} else {
				s.line("%s%s", indent, styled{code, part})
			}
		}
	}
}

// wrap breaks at spaces, and between the characters of a script that has none.
func wrap(line string, columns int) (parts []string) {
	const minColumns = 20
	for columns >= minColumns && runewidth.StringWidth(line) > columns {
		head := runewidth.Truncate(line, columns, "")
		if space := strings.LastIndexByte(line[:len(head)+1], ' '); space > len(head)/2 {
			head = line[:space]
		}
		parts, line = append(parts, head), strings.TrimLeft(line[len(head):], " ")
	}
	return append(parts, line)
}

// table prints rows with their columns aligned.
func (s *screen) table(rows [][]string) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row[:len(row)-1] {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], runewidth.StringWidth(cell))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row[:len(row)-1] {
			line.WriteString(runewidth.FillRight(cell, widths[i]+2))
		}
		s.line("%s%s", line.String(), row[len(row)-1])
	}
}

// write prints text that is known to be safe. A failure shows at flush.
func (s *screen) write(safe string) {
	if s.beforeOutput != nil {
		s.beforeOutput()
	}
	_, _ = s.w.WriteString(safe)
}

func (s *screen) flush() error { return s.w.Flush() }

// drawLine replaces what it drew before. The caller holds the lock.
func (s *screen) drawLine(safe string) {
	if s.drawn || safe != "" {
		s.write("\r" + safe + "\x1b[K")
		_ = s.flush() // The work goes on without it.
	}
	s.drawn = safe != ""
}
