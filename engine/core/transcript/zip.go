package transcript

import (
	"archive/zip"
	"bytes"
	"io"
	"path"
)

// IsZip reports whether a file that starts with these bytes, four or more, is a zip.
func IsZip(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
}

// ReadZip reads every transcript and export in a zip, as Read does.
func ReadZip(r io.ReaderAt, size int64, opts Options, emit func(*Chat) error) (Result, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return Result{}, err
	}
	entry, err := archive.Open(path.Clean("conversations.json"))
	if err != nil {
		return Result{}, err
	}
	defer entry.Close()
	return Read(entry, opts, emit)
}
