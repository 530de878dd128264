package transcript

import (
	"bytes"
	"io"
	"slices"
)

// chunkBytes holds all but one line in a thousand, and stays in the CPU's cache.
const chunkBytes = 256 << 10

// position is a place in a file. line counts the line breaks before it.
type position struct {
	offset int64
	line   int
}

// gap stands for the bytes of a long string that were dropped before rest[at].
type gap struct {
	at int
	position
}

// window is the part of a stream that has been read and not yet consumed.
type window struct {
	source io.Reader
	// err is what ended the source, which is io.EOF when all went well.
	err    error
	buffer []byte
	rest   []byte
	gaps   []gap
	// recordBytes is the size of the largest record that is read.
	recordBytes int
	// position is where rest starts.
	position
}

// advance consumes n bytes.
func (w *window) advance(n int) {
	w.offset += int64(n)
	w.line += bytes.Count(w.rest[:n], []byte{'\n'})
	w.rest = w.rest[n:]
	for len(w.gaps) > 0 && w.gaps[0].at <= n {
		w.offset += w.gaps[0].offset
		w.line += w.gaps[0].line
		w.gaps = w.gaps[1:]
	}
	for i := range w.gaps {
		w.gaps[i].at -= n
	}
}

// fill reads on, and reports whether there was more. It about doubles the
// window, so parsing a record again after each fill takes linear time in all.
func (w *window) fill() bool {
	return w.read(max(chunkBytes/2, min(len(w.rest), w.recordBytes-len(w.rest))))
}

func (w *window) read(n int) bool {
	if w.err != nil {
		return false
	}
	held := len(w.rest)
	if cap(w.rest) < held+n {
		if len(w.buffer) < held+n {
			w.buffer = make([]byte, held+n+chunkBytes/2)
		}
		w.rest = w.buffer[:copy(w.buffer, w.rest)]
	}
	for len(w.rest) < held+n && w.err == nil {
		var got int
		got, w.err = w.source.Read(w.rest[len(w.rest) : held+n])
		w.rest = w.rest[:len(w.rest)+got]
	}
	return len(w.rest) > held
}

// clipString drops the middle of the long string that opens at rest[quote] and
// runs past the window. The last byte stays: when a writer died inside the
// string, that byte is the brace of the record that was glued on.
func (w *window) clipString(quote int) {
	kept := quote + 1 + maxStringBytes + 1
	if endsInEscape(w.rest[quote+1 : kept]) {
		kept++
	}
	dropped := gap{at: kept}
	for more := true; more; {
		end := closingQuote(w.rest, kept)
		more = end < 0
		if more {
			end = len(w.rest)
		}
		if end = max(kept, end-1); endsInEscape(w.rest[kept:end]) {
			end--
		}
		dropped.offset += int64(end - kept)
		dropped.line += bytes.Count(w.rest[kept:end], []byte{'\n'})
		w.rest = slices.Delete(w.rest, kept, end)
		more = more && w.read(chunkBytes)
	}
	w.gaps = append(w.gaps, dropped)
}

// skipSpace consumes white space, and reports whether anything follows.
func (w *window) skipSpace() bool {
	for {
		if w.advance(skipSpace(w.rest, 0)); len(w.rest) > 0 {
			return true
		}
		if !w.fill() {
			return false
		}
	}
}

// skipTo consumes all that comes before one of the stop bytes, and reports
// whether one was found before the end of the file or the given offset.
func (w *window) skipTo(stops string, lastOffset int64) bool {
	for {
		if i := bytes.IndexAny(w.rest, stops); i >= 0 {
			w.advance(i)
			return w.offset <= lastOffset
		}
		if w.advance(len(w.rest)); w.offset > lastOffset || !w.fill() {
			return false
		}
	}
}

// skipElement consumes an element of an array, whatever its size and depth.
func (w *window) skipElement() {
	depth, inString, escaped := 0, false, false
	for more := true; more; more = w.fill() {
		for i, c := range w.rest {
			switch {
			case inString:
				inString, escaped = escaped || c != '"', !escaped && c == '\\'
			case c == '"':
				inString = true
			case c == '{' || c == '[':
				depth++
			case depth == 0 && (c == ',' || c == ']'):
				w.advance(i)
				return
			case c == '}' || c == ']':
				depth = max(0, depth-1)
			}
		}
		w.advance(len(w.rest))
	}
}
