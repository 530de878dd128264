package transcript

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// ErrUnknownFormat is wrapped by the error for a file that holds no chats that
// can be read. That error names the cause and the next step.
var ErrUnknownFormat = errors.New("not a chat transcript or export")

// ErrStaleCursor means that Options.Resume is of no use, and the transcript
// has to be read from its start.
var ErrStaleCursor = errors.New("the cursor was not written by this version of the reader")

var errEnough = errors.New("the rest of the file holds no chat")

// Options adjusts Read.
type Options struct {
	// Name is the file's name or path. It never decides the format.
	Name string
	// Mappings describe logs in layouts of the user's own.
	Mappings []Mapping
	// Resume continues an earlier Read. The reader must then stand at the
	// cursor's offset, and emit gets the whole grown chat.
	Resume *Resume
}

// Resume is what an earlier Read of the same file gave. Chat may have been
// redacted since, and is not changed.
type Resume struct {
	Chat   *Chat
	Cursor Cursor
}

// Cursor is the place up to which a transcript has been read.
type Cursor struct {
	Offset int64 `json:"offset"`
	// Line is the number of line breaks before Offset.
	Line int `json:"line"`
	// State is the parser's own, and holds no text of the chat.
	State []byte `json:"state"`
}

// Result tells how reading went.
type Result struct {
	Format   string    `json:"format"`
	Problems []Problem `json:"problems,omitempty"`
	// Empty counts the chats in which nothing was said.
	Empty int `json:"empty,omitempty"`
	// Skipped counts the chats left out on purpose: a subagent's own
	// transcript, or a chat that its owner marked as not to be remembered.
	Skipped int `json:"skipped,omitempty"`
	// Cursor is nil when the file has to be read from its start again.
	Cursor *Cursor `json:"-"`
}

// Read streams a transcript or an export, which it recognises by content, and
// calls emit with each chat. Damaged parts become problems and the rest is
// kept. An error from emit stops the reading and is returned.
func Read(r io.Reader, opts Options, emit func(*Chat) error) (Result, error) {
	out := &output{name: opts.Name, emit: emit}
	err := read(r, opts, out)
	return out.result, err
}

func read(r io.Reader, opts Options, out *output) error {
	if opts.Resume != nil {
		return resume(r, opts.Resume, out)
	}
	s := newScanner(r, position{})
	defer s.release()
	closeUnpacker, err := unpack(s, out)
	if err != nil {
		return err
	}
	defer closeUnpacker()
	found, first, err := detect(s, opts.Mappings, out)
	if err != nil || found.open == nil {
		return cmp.Or(out.stopped, err)
	}
	out.result.Format, s.recordBytes = found.name, found.recordBytes
	if err = parse(s, found.open(out), first, out); out.stopped != nil {
		out.result.add(Problem{Message: out.stopped.Error()})
	}
	return err
}

func resume(r io.Reader, from *Resume, out *output) error {
	for _, f := range formats(nil) {
		if from.Chat == nil || f.name != from.Chat.Format {
			continue
		}
		p := f.open(out)
		if resumable, ok := p.(resumer); !ok || resumable.resume(from.Chat, from.Cursor.State) != nil {
			break
		}
		s := newScanner(r, position{from.Cursor.Offset, from.Cursor.Line})
		defer s.release()
		out.result.Format, s.recordBytes = f.name, f.recordBytes
		return parse(s, p, value{}, out)
	}
	return ErrStaleCursor
}

// parse feeds the parser the record that detection has read, if any, and all that follow.
func parse(s *scanner, p parser, record value, out *output) error {
	var ended error
	for ended == nil {
		if record.exists() {
			if err := p.add(record); errors.Is(err, errEnough) {
				return nil
			} else if err != nil {
				return err
			}
		}
		record, ended = nextRecord(s, out)
	}
	if !errors.Is(ended, io.EOF) {
		return ended
	}
	if err := p.finish(); err != nil {
		return err
	}
	if resumable, ok := p.(resumer); ok && s.arrays == 0 && !s.unpacked {
		if state := resumable.state(); state != nil {
			out.result.Cursor = &Cursor{Offset: s.settled.offset, Line: s.settled.line, State: state}
		}
	}
	return nil
}

// nextRecord reports damage, and returns an absent record for it.
func nextRecord(s *scanner, out *output) (value, error) {
	record, line, err := s.next()
	out.line, out.array = line, s.arrays
	if found, ok := errors.AsType[*damage](err); ok {
		out.line, out.damage = found.line, found
		if errors.Is(found, errCutShort) && len(s.rest) == 0 {
			out.problem("the file is cut short here: it is still being written, or its download or copy is incomplete")
		} else {
			out.problem(fmt.Sprintf("%v, and was skipped", found))
		}
		return value{}, nil
	}
	return record, err
}

// stateVersion changes whenever a parser's state or its message ids do.
const stateVersion = 1

func encodeState(state any) []byte {
	data, err := json.Marshal(state)
	if err != nil {
		return nil
	}
	return append([]byte{stateVersion}, data...)
}

func decodeState(data []byte, state any) error {
	if len(data) == 0 || data[0] != stateVersion {
		return ErrStaleCursor
	}
	return json.Unmarshal(data[1:], state)
}
