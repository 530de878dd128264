package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"claude-mem/engine/core/extract"
	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/redact"
	"claude-mem/engine/core/transcript"
	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/project"
	"claude-mem/engine/internal/vault"
)

// parcel is what a reading goroutine hands to the writer: a chat, or the end of a transcript.
type parcel struct {
	job *job

	chat *transcript.Chat
	// dir is the chat's folder before redaction.
	dir      string
	location project.Location
	// encoded is the chat's file, and sum its hash.
	encoded []byte
	sum     string
	// doc is nil if the chat is not to be saved.
	doc        *index.ChatDoc
	candidates []candidate

	end *outcome
}

// candidate is an extracted memory, ready to be written.
type candidate struct {
	doc      *index.Doc
	markdown []byte
	sketch   string
}

// outcome is how the reading of a transcript went.
type outcome struct {
	transcript.Result
	err   error
	bytes int64
	// check is set if the transcript can be resumed.
	check string
}

var errStopped = errors.New("digest was stopped")

// readJob does all the work on a transcript that needs no lock.
func (d *digest) readJob(ctx context.Context, j *job, emit func(parcel) bool) {
	end := &outcome{}
	defer func() {
		// A fault that one transcript sets off must not cost the user all the others.
		if cause := recover(); cause != nil {
			end.err = fmt.Errorf("internal error: %v; please report it", cause)
		}
		emit(parcel{job: j, end: end})
	}()
	f, err := os.Open(j.Path)
	if end.err = cmp.Or(ctx.Err(), err); err != nil {
		return
	}
	defer func() { _ = f.Close() }()
	hasSecrets := false
	each := func(chat *transcript.Chat) error {
		if !d.admits(chat) {
			end.Skipped++
			return ctx.Err()
		}
		if err := d.place(j, chat); err != nil {
			return err
		}
		dir := chat.Dir
		if j.resume != nil {
			dir = j.cursor.Dir
		}
		hasSecrets = redact.Chat(chat) > 0 || hasSecrets
		if !emit(d.prepare(j, chat, dir)) {
			return errStopped
		}
		return ctx.Err()
	}
	if end.err == nil {
		d.parseJob(j, f, end, each)
	}
	// A saved chat no longer knows its secrets, and could not remove a later repeat of one.
	if end.Cursor != nil && !hasSecrets {
		end.check = checkBytes(f, end.Cursor.Offset)
	}
}

func (d *digest) parseJob(j *job, f *os.File, end *outcome, each func(*transcript.Chat) error) {
	size, options := j.Info.Size(), transcript.Options{Name: j.Path, Mappings: d.Config.Mappings}
	finish := func(result transcript.Result, err error) {
		result.Skipped += end.Skipped
		end.Result, end.err = result, err
	}
	if !j.Info.Mode().IsRegular() {
		finish(transcript.Read(f, options, each))
		return
	}
	if options.Resume = resumable(j.resume, f); options.Resume != nil {
		offset := options.Resume.Cursor.Offset
		end.bytes = size - offset
		finish(transcript.Read(io.NewSectionReader(f, offset, size-offset), options, each))
		if !errors.Is(end.err, transcript.ErrStaleCursor) {
			d.advance(size)
			return
		}
	}
	j.resume, options.Resume, end.bytes = nil, nil, size
	finish(transcript.ReadFile(&progressReader{f, d}, size, options, each))
}

// resumable returns what was read before, if both the transcript's start and the saved chat are as they were.
func resumable(r *index.Resume, f *os.File) *transcript.Resume {
	if r == nil || checkBytes(f, r.At.Offset) != r.Check {
		return nil
	}
	data, err := os.ReadFile(r.ChatPath)
	if err != nil || sumOf(data) != r.Sum {
		return nil
	}
	chat, err := vault.DecodeChat(string(data))
	if err != nil {
		return nil
	}
	return &transcript.Resume{Chat: chat, Cursor: r.At}
}

// checkBytes hashes the first and the last bytes before an offset. A rewrite that
// changes the length of any earlier line moves the last ones.
func checkBytes(f io.ReaderAt, offset int64) string {
	const span = 16 << 10
	n := min(offset, span)
	data := make([]byte, 2*n)
	_, headErr := f.ReadAt(data[:n], 0)
	_, tailErr := f.ReadAt(data[n:], offset-n)
	if headErr != nil || tailErr != nil {
		return ""
	}
	return sumOf(data)
}

func sumOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

func (d *digest) isFiltered() bool {
	return d.options.Title != "" || !d.options.Since.IsZero() || !d.options.Until.IsZero()
}

func (d *digest) admits(chat *transcript.Chat) bool {
	o := d.options
	start, end := chat.Span()
	return strings.Contains(strings.ToLower(chat.Title), strings.ToLower(o.Title)) &&
		!end.Before(o.Since) && (o.Until.IsZero() || start.Before(o.Until))
}

// prepare extracts the memories of a redacted chat, and renders every file that may be written.
func (d *digest) prepare(j *job, chat *transcript.Chat, dir string) parcel {
	p := parcel{job: j, chat: chat, dir: dir, encoded: vault.EncodeChat(chat), location: project.Locate(dir, d.UserHome())}
	p.sum = sumOf(p.encoded)
	if d.saves(j.File, !chat.Web) && !d.options.DryRun {
		p.doc = index.PrepareChat(chat)
	}
	found := extract.Memories(chat, extract.Options{
		Root: redact.Text(p.location.Root), MinScore: d.Config.MinScore, PreserveReasoning: d.Config.PreserveReasoning,
	})
	for i := range found {
		m := &found[i]
		if m.Time.IsZero() {
			m.Time = j.Info.ModTime().Truncate(1e9)
		}
		m.Tidy()
		p.candidates = append(p.candidates, candidate{index.Prepare(m), memory.Markdown(m), sketch(m.Text)})
	}
	return p
}

type progressReader struct {
	file   io.ReaderAt
	digest *digest
}

func (r *progressReader) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.file.ReadAt(p, offset)
	r.digest.advance(int64(n))
	return n, err
}

func (d *digest) advance(bytes int64) {
	if done := d.doneBytes.Add(bytes); d.options.Progress != nil {
		d.options.Progress(min(done, d.totalBytes), d.totalBytes)
	}
}
