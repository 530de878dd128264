package transcript

import (
	"bytes"
	"errors"
)

// The reasons for which a record cannot be read.
var (
	errCutShort = errors.New("is cut short")
	errSyntax   = errors.New("is not valid JSON")
	errTooDeep  = errors.New("is nested more than 200 levels deep")
	errTooLarge = errors.New("is too large")
)

// tape indexes one JSON value in a single pass that decodes nothing. Under 2%
// of a transcript is prose, so nearly all the work is jumping over strings.
// Unlike the JSON libraries, it can say that it stopped inside a string, which
// lets the scanner drop a huge one instead of holding it.
type tape struct {
	data  []byte
	nodes []node
	// openString is where the string starts in which data ended, or -1.
	openString int
	// reached is where the last value starts that was looked at.
	reached int
	// clipped is set once a string past maxStringBytes has been decoded, and garbled for one that is not UTF-8.
	clipped, garbled bool
}

// node is a value or a key. next is the first node that is not inside it.
type node struct{ start, end, next int32 }

// parse indexes the value that data starts with, and returns its length.
func (t *tape) parse(data []byte) (int, error) {
	t.data, t.nodes, t.openString, t.clipped = data, t.nodes[:0], -1, false
	return t.value(0, 0)
}

func (t *tape) value(start, depth int) (end int, err error) {
	if start == len(t.data) {
		return 0, errCutShort
	}
	if len(t.nodes) >= maxValues {
		return 0, errTooLarge
	}
	index := len(t.nodes)
	t.reached = start
	t.nodes = append(t.nodes, node{})
	switch t.data[start] {
	case '"':
		if end = closingQuote(t.data, start+1) + 1; end == 0 {
			t.openString, err = start, errCutShort
		}
	case '{', '[':
		end, err = t.members(start, depth+1)
	default:
		end, err = t.literal(start)
	}
	t.nodes[index] = node{int32(start), int32(end), int32(len(t.nodes))} //nolint:gosec // maxRecordBytes and maxValues bound them.
	return end, err
}

// members indexes the inside of an object or an array.
func (t *tape) members(start, depth int) (end int, err error) {
	if depth > maxDepth {
		return 0, errTooDeep
	}
	data, closer := t.data, t.data[start]+2 // In ASCII, both closers stand two after their openers.
	i := skipSpace(data, start+1)
	if i < len(data) && data[i] == closer {
		return i + 1, nil
	}
	for isKey := closer == '}'; ; isKey = closer == '}' && !isKey {
		if isKey && i < len(data) && data[i] != '"' {
			return 0, errSyntax
		}
		if i, err = t.value(i, depth); err != nil {
			return 0, err
		}
		switch i = skipSpace(data, i); {
		case i == len(data):
			return 0, errCutShort
		case isKey && data[i] == ':', !isKey && data[i] == ',':
			i = skipSpace(data, i+1)
		case !isKey && data[i] == closer:
			return i + 1, nil
		default:
			return 0, errSyntax
		}
	}
}

// literal jumps over a number, true, false or null. It admits any bare word,
// such as the NaN that Python writes, since no prose is lost by that.
func (t *tape) literal(start int) (int, error) {
	for i, c := range t.data[start:] {
		if isWordByte(c) && c < 0x80 || c == '-' || c == '+' || c == '.' {
			continue
		}
		if i == 0 {
			return 0, errSyntax
		}
		return start + i, nil
	}
	return 0, errCutShort
}

// closingQuote returns the index of the first unescaped quote, or -1. No
// escape may be open at from.
func closingQuote(data []byte, from int) int {
	for i := from; ; i++ {
		n := bytes.IndexByte(data[i:], '"')
		if n < 0 {
			return -1
		}
		if i += n; !endsInEscape(data[from:i]) {
			return i
		}
	}
}

// endsInEscape reports whether the byte after these is escaped.
func endsInEscape(data []byte) bool {
	i := len(data)
	for i > 0 && data[i-1] == '\\' {
		i--
	}
	return (len(data)-i)&1 == 1
}

func skipSpace(data []byte, i int) int {
	for i < len(data) && data[i] <= ' ' {
		i++
	}
	return i
}

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || isDigit(c) || c == '_' || c >= 0x80
}
