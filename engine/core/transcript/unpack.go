package transcript

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
)

var errBomb = errors.New("it unpacks to more than 400 times its size, as a zip bomb does; if you trust it, unpack it yourself and give the files")

// unpack puts a decoder before a stream that is compressed, as Codex's idle
// rollouts are, or in UTF-16, as PowerShell saves it.
func unpack(s *scanner, out *output) (closeDecoder func(), err error) {
	s.fill()
	head := s.rest
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	packed := &countingReader{source: s.source}
	rewind := func() io.Reader {
		packed.source = io.MultiReader(bytes.NewReader(bytes.Clone(head)), s.source)
		return packed
	}
	var plain io.Reader
	closeDecoder = func() {}
	switch {
	case IsZip(head):
		return nil, refuse("a zip cannot be read as a stream: give it as a file")
	case starts("\x28\xb5\x2f\xfd"):
		var decoder *zstd.Decoder
		decoder, err = zstd.NewReader(rewind(), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxInnerZipBytes))
		plain, closeDecoder = decoder, decoder.Close
	case starts("\x1f\x8b"):
		plain, err = gzip.NewReader(rewind())
	case starts("\xff\xfe") || starts("\xfe\xff"):
		plain = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Reader(rewind())
	default:
		return closeDecoder, nil
	}
	if err != nil {
		return nil, refuse("the file cannot be unpacked (%v): download or copy it again", err)
	}
	s.source = &unpacker{plain: plain, out: out, packedBytes: &packed.count}
	s.rest, s.err, s.unpacked = s.buffer[:0], nil, true
	return closeDecoder, nil
}

func unpackLimit(packedBytes int64) int64 { return max(minUnpackedBytes, maxRatio*packedBytes) }

type countingReader struct {
	source io.Reader
	count  int64
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	r.count += int64(n)
	return n, err
}

// unpacker ends a compressed stream where it is damaged or grows too large, so
// that what came before is kept.
type unpacker struct {
	plain       io.Reader
	out         *output
	packedBytes *int64
	count       int64
}

func (u *unpacker) Read(p []byte) (int, error) {
	n, err := u.plain.Read(p)
	u.out.unpackedBytes += int64(n)
	if u.count += int64(n); u.count > unpackLimit(*u.packedBytes) {
		u.out.stopped = refuse("the rest of the file was refused: %v", errBomb)
	} else if err != nil && !errors.Is(err, io.EOF) {
		u.out.stopped = refuse("the compressed data is damaged or cut short (%v): download or copy the file again", err)
	}
	if u.out.stopped != nil {
		return n, io.EOF
	}
	return n, err
}
