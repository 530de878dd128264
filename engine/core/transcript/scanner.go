package transcript

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"sync"
)

// scanner cuts a stream into records: JSON objects that follow one another, on
// a line each or indented, or the elements of one array.
type scanner struct {
	window
	tape tape
	// lastOffset is where the search for a record gives up.
	lastOffset int64
	inArray    bool
	// arrays counts the outer arrays that have been opened.
	arrays int
	// unpacked is set when offsets are not those of the file.
	unpacked  bool
	sawRecord bool
	// settled is where a later run starts. It stays before a half-written last line.
	settled position
}

// damage is a part of the stream that holds no record.
type damage struct {
	line  int
	cause error
}

func (d *damage) Error() string { return "the record " + d.cause.Error() }
func (d *damage) Unwrap() error { return d.cause }

// scanners keeps buffers between files, most of which are smaller than a buffer.
var scanners sync.Pool //nolint:gochecknoglobals // It holds no state that a result depends on.

func newScanner(source io.Reader, start position) *scanner {
	s, reused := scanners.Get().(*scanner)
	if !reused {
		s = &scanner{window: window{buffer: make([]byte, chunkBytes)}}
	}
	*s = scanner{
		window:     window{source: source, buffer: s.buffer, rest: s.buffer[:0], position: start, recordBytes: maxRecordBytes},
		tape:       tape{nodes: s.tape.nodes},
		lastOffset: math.MaxInt64,
		sawRecord:  start.offset > 0,
		settled:    start,
	}
	return s
}

func (s *scanner) release() {
	if s.source = nil; len(s.buffer) <= 4*maxStringBytes {
		scanners.Put(s)
	}
}

// next returns the next record and its line. After a *damage the scan can go
// on; any other error, such as io.EOF, ends it.
func (s *scanner) next() (record value, line int, err error) {
	for s.skipSpace() {
		s.settled, line = s.position, s.line+1
		if s.skipPunctuation() {
			continue
		}
		size, err := s.parse()
		if err != nil {
			return value{}, line, s.skipDamage(err)
		}
		s.advance(size)
		s.settled, s.sawRecord = s.position, true
		return value{tape: &s.tape}, line, nil
	}
	if s.inArray && errors.Is(s.err, io.EOF) {
		s.inArray = false
		return value{}, 0, &damage{s.line + 1, errCutShort}
	}
	if s.settled.line < s.line {
		s.settled = s.position
	}
	return value{}, 0, s.err
}

// skipPunctuation consumes the brackets and commas of the outer array, and byte order marks.
func (s *scanner) skipPunctuation() bool {
	const byteOrderMark = "\uFEFF"
	switch c := s.rest[0]; {
	case c == '[' && !s.inArray && (s.arrays > 0 || !s.sawRecord) && opensRecords(s.rest):
		s.inArray = true
		s.arrays++
	case c == ']' && s.inArray:
		s.inArray = false
	case c == ',' && s.inArray:
	case bytes.HasPrefix(s.rest, []byte(byteOrderMark)):
		s.advance(len(byteOrderMark) - 1)
	default:
		return false
	}
	s.advance(1)
	return true
}

// opensRecords tells an array from a line of text such as "[INFO] started".
func opensRecords(data []byte) bool {
	i := skipSpace(data, 1)
	return i == len(data) || bytes.IndexByte([]byte("{[]n"), data[i]) >= 0
}

// parse indexes the record at the start of the window, reading on as needed.
func (s *scanner) parse() (size int, err error) {
	if s.rest[0] != '{' && !s.inArray {
		return 0, errSyntax
	}
	for {
		size, err = s.tape.parse(s.rest)
		switch quote := s.tape.openString; {
		case !errors.Is(err, errCutShort) || s.err != nil:
			return size, err
		case quote >= 0 && len(s.rest)-quote > maxStringBytes+8:
			s.clipString(quote)
		case len(s.rest) >= s.recordBytes:
			return 0, errTooLarge
		default:
			s.fill()
		}
	}
}

// skipDamage moves on to where the next record may start.
func (s *scanner) skipDamage(cause error) error {
	if errors.Is(cause, errCutShort) && !errors.Is(s.err, io.EOF) {
		return s.err
	}
	found := &damage{s.line + 1, cause}
	if errors.Is(cause, errTooLarge) {
		found.cause = fmt.Errorf("%w (over %d MiB or %d million values)", cause, s.recordBytes>>20, maxValues>>20)
	}
	indented := bytes.HasPrefix(s.rest, []byte("{\n")) || bytes.HasPrefix(s.rest, []byte("{\r\n"))
	if indented && errors.Is(cause, errSyntax) {
		found.line += bytes.Count(s.rest[:s.tape.reached], []byte{'\n'})
	}
	switch {
	case s.inArray:
		s.skipElement()
		if s.inArray = len(s.rest) > 0; !s.inArray && !errors.Is(cause, errCutShort) {
			found.cause = fmt.Errorf("%w, runs to the end of the file", found.cause)
		}
	case indented:
		s.skipIndented()
	case errors.Is(cause, errTooLarge) || errors.Is(cause, errTooDeep):
		s.skipTo("\n", s.lastOffset)
	default:
		s.skipToGlued()
	}
	return found
}

// skipIndented consumes the lines of an indented record, up to the next one.
func (s *scanner) skipIndented() {
	for s.skipTo("\n", s.lastOffset) {
		if s.advance(1); (len(s.rest) > 0 || s.fill()) && s.rest[0] == '{' {
			return
		}
	}
}

// skipToGlued consumes a broken line, up to its end or to a whole record that
// was appended to it after its writer had died.
func (s *scanner) skipToGlued() {
	// Each try may read the whole line, so their total is bounded.
	for budget := 4 * s.recordBytes; budget > 0; {
		s.advance(1)
		if !s.skipTo("{\n", s.lastOffset) || s.rest[0] == '\n' {
			return
		}
		size, err := s.parse()
		if err != nil {
			budget -= s.tape.reached
			continue
		}
		if s.standsAlone(size) {
			return
		}
		s.advance(size - 1)
	}
	s.skipTo("\n", s.lastOffset)
}

// standsAlone tells a record from an object inside the broken one.
func (s *scanner) standsAlone(size int) bool {
	if len(s.tape.nodes) == 1 {
		return false // An empty object is code in a string, such as struct{}{}.
	}
	if size == len(s.rest) {
		record := value{tape: &s.tape}
		if isRecord := record.get("timestamp").exists() && record.either("sessionId", "payload").exists(); !s.fill() {
			return isRecord
		}
	}
	return s.rest[size] == '\n' || s.rest[size] == '\r' || s.rest[size] == '{'
}
