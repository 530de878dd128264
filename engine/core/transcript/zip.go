package transcript

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"
)

// IsZip reports whether a file that starts with these bytes, four or more, is a zip.
func IsZip(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
}

// ReadFile reads a whole file, by ReadZip if it is a zip and else by Read.
func ReadFile(r io.ReaderAt, size int64, opts Options, emit func(*Chat) error) (Result, error) {
	var head [4]byte
	if _, err := r.ReadAt(head[:], 0); err == nil && IsZip(head[:]) {
		return ReadZip(r, size, opts, emit)
	}
	return Read(io.NewSectionReader(r, 0, size), opts, emit)
}

// MayHoldChats reports whether a file in a folder or a zip is worth opening.
// It leaves out what lies beside transcripts, and the copies that clients discard.
func MayHoldChats(file string) bool {
	name := strings.ToLower(baseName(file))
	if strings.HasPrefix(name, "._") || strings.HasSuffix(name, ".meta.json") || strings.Contains(name, ".orphaned-") {
		return false
	}
	folders := strings.FieldsFunc(file, func(r rune) bool { return r == '/' || r == '\\' })
	if len(folders) > 1 && folders[len(folders)-2] == "tool-results" {
		return false
	}
	ending := path.Ext(strings.TrimSuffix(strings.TrimSuffix(name, ".zst"), ".gz"))
	return ending == ".json" || ending == ".jsonl" || ending == ".ndjson" || ending == ".zip"
}

// ReadZip reads every transcript and export in a zip, and in the zips inside
// it, as Read does. Result.Format is that of the first.
func ReadZip(r io.ReaderAt, size int64, opts Options, emit func(*Chat) error) (Result, error) {
	z := zipWalk{mappings: opts.Mappings, emit: emit, packedBytes: size, budget: unpackLimit(size)}
	if err := z.walk(r, size, ""); err != nil {
		return z.result, err
	}
	switch {
	case z.result.Format != "":
		return z.result, nil
	case len(z.result.Problems) > 0:
		return Result{}, refuse("%s: %s", z.result.Problems[0].Entry, z.result.Problems[0].Message)
	case z.isSidePart:
		return Result{Skipped: 1, Problems: []Problem{{Message: sidePart}}}, nil
	}
	return z.result, foreign("the zip holds no conversations: of a split export, give the zips whose names start with \"conversations\"")
}

type zipWalk struct {
	mappings    []Mapping
	emit        func(*Chat) error
	result      Result
	packedBytes int64
	// budget is what may still be unpacked. All entries share it, since those of a bomb overlap.
	budget int64
	// isSidePart is set by an export's other files. Giving all zips of a split export is no mistake.
	isSidePart bool
}

// walk reads a zip. outer is its name if it lies inside another.
func (z *zipWalk) walk(r io.ReaderAt, size int64, outer string) error {
	archive, err := zip.NewReader(r, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return refuse("the zip is damaged or cut short (%v): download or copy it again", err)
	}
	files := slices.DeleteFunc(archive.File, func(f *zip.File) bool { return f.Mode()&fs.ModeType != 0 || !MayHoldChats(f.Name) })
	slices.SortStableFunc(files, func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) })
	for _, file := range files {
		name := outer + printable(file.Name)
		err := z.entry(r, file, name, outer != "")
		switch {
		case err == nil:
		case IsForeign(err):
			z.isSidePart = z.isSidePart || err.Error() == sidePart
		case errors.Is(err, ErrUnknownFormat):
			z.result.add(Problem{Entry: name, Message: err.Error()})
		default:
			return err
		}
	}
	return nil
}

func (z *zipWalk) entry(archive io.ReaderAt, file *zip.File, name string, inner bool) error {
	const encrypted = 1
	// The zip package stops at the size that an entry states, so the check can trust it.
	size := file.FileInfo().Size()
	switch {
	case file.Flags&encrypted != 0:
		return refuse("it is protected by a password: unpack the zip yourself and give the files")
	case size < 0 || size > z.budget:
		return refuse("%v", errBomb)
	}
	content, err := file.Open()
	if err != nil {
		return refuse("it cannot be unpacked (%v): unpack the zip yourself and give the files", err)
	}
	defer content.Close()
	if strings.EqualFold(path.Ext(file.Name), ".zip") {
		if inner {
			return refuse("zips are read only two deep: unpack the outer one and give the files")
		}
		z.budget -= size
		return z.innerZip(archive, file, content, name)
	}
	out := &output{name: file.Name, emit: z.emit}
	err = read(&unpacker{plain: content, out: out, packedBytes: &z.packedBytes}, Options{Mappings: z.mappings}, out)
	z.budget -= out.unpackedBytes
	if out.result.Format != "" {
		z.result.Format = cmp.Or(z.result.Format, out.result.Format)
		z.result.Empty += out.result.Empty
	}
	z.result.Skipped += out.result.Skipped
	for _, problem := range out.result.Problems {
		problem.Entry = name
		z.result.add(problem)
	}
	return err
}

func (z *zipWalk) innerZip(archive io.ReaderAt, file *zip.File, content io.Reader, name string) error {
	size := file.FileInfo().Size()
	if offset, err := file.DataOffset(); err == nil && file.Method == zip.Store {
		return z.walk(io.NewSectionReader(archive, offset, size), size, name+"/")
	}
	if size > maxInnerZipBytes {
		return refuse("a zip inside a zip may have at most %d MiB: unpack the outer one and give the files", maxInnerZipBytes>>20)
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(content, data); err != nil {
		return refuse("it cannot be unpacked (%v): download or copy the zip again", err)
	}
	return z.walk(bytes.NewReader(data), size, name+"/")
}

// printable keeps the name of an entry from steering a terminal.
func printable(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, name)
}
