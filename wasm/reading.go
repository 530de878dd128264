package wasm

import (
	"errors"
	"fmt"
	"io"
	"iter"

	"claude-mem/engine/core/collection"
)

// chunkBytes is small enough that progress is smooth and a cancel is prompt, even in a zip.
const chunkBytes = 256 << 10

var errCancelled = errors.New("the reading was cancelled")

// span is a part of a file.
type span struct {
	Offset int64 `json:"offset"`
	Length int64 `json:"length"`
}

// step answers open, feed and cancel. The file is finished when it needs nothing.
type step struct {
	Need *span `json:"need,omitempty"`
	collection.Report
}

// reading is a digest in a coroutine, which pauses whenever it needs a chunk. So
// the host reads at its own pace, and the module never holds more than one chunk.
type reading struct {
	size   int64
	report collection.Report
	resume func() (span, bool)
	stop   func()
	pause  func(span) bool
	// chunk holds the bytes of held, once they are fed.
	held  span
	chunk []byte
}

func (s *Session) open(f collection.File) (step, error) {
	if s.reading != nil {
		return step{}, errors.New("another file is being read: feed it to its end, or cancel it")
	}
	if f.Size < 0 {
		return step{}, errors.New("a file's size cannot be negative")
	}
	r := &reading{size: f.Size, report: collection.Report{Problems: []string{}}}
	r.resume, r.stop = iter.Pull(func(yield func(span) bool) {
		r.pause = yield
		s.collection.Digest(f, r, &r.report)
	})
	s.reading = r
	return s.advance(), nil
}

func (s *Session) feed(data []byte) (step, error) {
	r := s.reading
	if r == nil {
		return step{}, errors.New("no file is being read: call open first")
	}
	if int64(len(data)) != r.held.Length {
		return step{}, fmt.Errorf("%d bytes were needed and %d came: the file may have changed, so read it again", r.held.Length, len(data))
	}
	r.chunk = append(r.chunk[:0], data...)
	return s.advance(), nil
}

func (s *Session) advance() step {
	r := s.reading
	if need, more := r.resume(); more {
		return step{&need, r.report}
	}
	s.reading = nil
	return step{Report: r.report}
}

// cancel ends the reading, if there is one.
func (s *Session) cancel() step {
	r := s.reading
	if r == nil {
		return step{}
	}
	// The reader takes the sudden end for damage, which is not worth reporting.
	r.stop()
	s.reading, r.report.Problems = nil, []string{}
	return step{Report: r.report}
}

// ReadAt implements io.ReaderAt.
func (r *reading) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		at := offset + int64(n)
		if at < 0 || at >= r.size {
			return n, io.EOF
		}
		if at < r.held.Offset || at >= r.held.Offset+int64(len(r.chunk)) {
			r.held, r.chunk = span{at, min(chunkBytes, r.size-at)}, r.chunk[:0]
			if !r.pause(r.held) {
				return n, errCancelled
			}
		}
		n += copy(p[n:], r.chunk[at-r.held.Offset:])
	}
	return n, nil
}
