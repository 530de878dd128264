package engine

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/redact"
	"claude-mem/engine/internal/discover"
	"claude-mem/engine/internal/disk"
	"claude-mem/engine/internal/index"
)

// rawFolder holds the byte-for-byte copies of transcripts. They are not redacted,
// so nothing indexes, searches or shares them.
const rawFolder = "raw"

// backUp copies the digested transcripts that have changed since their last copy.
func (d *digest) backUp() error {
	if !d.Config.RawBackup || d.options.DryRun {
		return nil
	}
	var files []discover.File
	err := d.read(scope{}, func(ix *index.Index) error {
		files = nil
		for _, file := range d.found {
			// A transcript that is foreign, or of a project that is off, has no cursor.
			cursor, _ := ix.Cursor(cursorKey(file.Path))
			id, _, _ := strings.Cut(filepath.Base(file.Path), ".")
			if cursor.Stamp == stampOf(file) && !ix.ChatRecord(id).Forgotten {
				files = append(files, file)
			}
		}
		return nil
	})
	for _, file := range files {
		name := memory.NewID(file.Path) + "-" + redact.Text(filepath.Base(file.Path))
		path := filepath.Join(d.Config.Home, rawFolder, name+".gz")
		if info, statErr := os.Stat(path); err == nil && (statErr != nil || !info.ModTime().Equal(file.Info.ModTime())) {
			err = d.copyRaw(file, path)
		}
	}
	return err
}

func (d *digest) copyRaw(file discover.File, path string) error {
	source, err := os.Open(file.Path)
	if err != nil {
		return err
	}
	defer source.Close()
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // The level is valid.
	if _, err := io.Copy(w, io.NewSectionReader(source, 0, file.Info.Size())); err != nil {
		return err
	}
	if err := w.Close(); err != nil {
		return err
	}
	extends := extendsCopy(source, path)
	return d.locked(func() error {
		// A transcript that was rewritten may have lost lines, so its old copy stays too.
		if info, err := os.Stat(path); err == nil && !extends {
			if err := os.Rename(path, fmt.Sprintf("%s.%d.gz", strings.TrimSuffix(path, ".gz"), info.ModTime().UnixMilli())); err != nil {
				return err
			}
		}
		if err := disk.Write(path, packed.Bytes(), disk.Private); err != nil {
			return err
		}
		return os.Chtimes(path, file.Info.ModTime(), file.Info.ModTime())
	})
}

// extendsCopy reports whether a transcript starts with all that its copy holds.
func extendsCopy(source io.ReaderAt, path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	old, err := gzip.NewReader(f)
	if err != nil {
		return false
	}
	had, has := sha256.New(), sha256.New()
	size, oldErr := io.Copy(had, old)
	_, err = io.Copy(has, io.NewSectionReader(source, 0, size))
	return oldErr == nil && err == nil && bytes.Equal(had.Sum(nil), has.Sum(nil))
}

// removeRaw deletes the copies of the transcripts that are named after a chat.
func (e *Engine) removeRaw(chat string) (err error) {
	folder := filepath.Join(e.Config.Home, rawFolder)
	entries, _ := os.ReadDir(folder) // Without the folder there are no copies.
	for _, entry := range entries {
		if strings.Contains(entry.Name(), "-"+chat+".") {
			err = errors.Join(err, os.Remove(filepath.Join(folder, entry.Name())))
		}
	}
	return err
}
