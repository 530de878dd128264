package transcript

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
)

// refusal explains why a file gave no chats.
type refusal struct {
	cause string
	// concerning is set when the file is a transcript or part of an export, so
	// that it is worth a word even among the other files of a folder or a zip.
	concerning bool
}

func (r *refusal) Error() string { return r.cause }
func (r *refusal) Unwrap() error { return ErrUnknownFormat }

// IsForeign reports whether err is about a file that has nothing to do with
// chats, as opposed to one that is damaged, too large, or an export's manifest.
func IsForeign(err error) bool {
	refused, ok := errors.AsType[*refusal](err)
	return ok && !refused.concerning
}

func foreign(format string, args ...any) error { return &refusal{cause: fmt.Sprintf(format, args...)} }

func refuse(format string, args ...any) error {
	return &refusal{cause: fmt.Sprintf(format, args...), concerning: true}
}

const whatIsRead = "give a transcript of Claude Code, Codex or Gemini CLI, or the zip or conversations.json of a claude.ai or ChatGPT export"

// sidePart is said of the users, projects and memories that come with an export.
const sidePart = `this part of the export holds no conversations: they are in conversations.json, or in the zips whose names start with "conversations"`

// plainText may still be a transcript, whose first line is broken.
const plainText = "text that does not start as JSON"

// detect reads up to the first record that a format knows. A file with no
// records at all gives the zero format.
func detect(s *scanner, mappings []Mapping, out *output) (format, value, error) {
	kind := kindOfFile(s.rest)
	notJSON := foreign("this is %s, not a chat transcript or export: %s", kind, whatIsRead)
	if kind != "" && kind != plainText {
		return format{}, value{}, notJSON
	}
	all := formats(mappings)
	var unknown error
	s.lastOffset = maxUnknownBytes
	for tries := 0; tries < maxUnknownRecords && (out.damage == nil || s.offset <= s.lastOffset); tries++ {
		record, err := nextRecord(s, out)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return format{}, value{}, err
		}
		for _, f := range all {
			// A message or two in a text file are an example, not a log.
			if f.matches(record) && (kind == "" || f.recordBytes == maxLineBytes) {
				s.lastOffset = math.MaxInt64
				return f, record, nil
			}
		}
		if unknown == nil && record.exists() {
			unknown = unknownRecord(record, mappings)
		}
	}
	if unknown == nil && out.damage == nil {
		if s.arrays == 0 {
			out.result.Empty++
		}
		return format{}, value{}, nil
	}
	out.result.Problems = nil
	if kind != "" {
		return format{}, value{}, notJSON
	}
	return format{}, value{}, cmp.Or(unknown, unreadable(out.damage))
}

// kindOfFile names what a file is by its first bytes, or returns "" for JSON.
func kindOfFile(head []byte) string {
	head = bytes.TrimLeft(head, "\uFEFF \t\r\n")
	head = head[:min(len(head), 512)]
	switch {
	case len(head) == 0 || head[0] == '{' || head[0] == '[' && opensRecords(head):
		return ""
	case bytes.HasPrefix(head, []byte("%PDF")):
		return "a PDF"
	case bytes.IndexByte(head, 0) >= 0:
		return "a binary file"
	case head[0] == '<':
		return "HTML or XML"
	}
	return plainText
}

func unreadable(found *damage) error {
	switch {
	case found == nil:
		return nil
	case errors.Is(found, errCutShort):
		return refuse("the file is cut short before the end of its first record: download or copy it again")
	case errors.Is(found, errSyntax):
		return refuse("the JSON is not valid on line %d, and the rest holds no chat: repair that line, or export the file again", found.line)
	}
	return refuse("the record on line %d %v, and no other holds a chat: split it, or export the file again", found.line, found.cause)
}

// unknownRecord explains valid JSON that is in no format.
func unknownRecord(record value, mappings []Mapping) error {
	if files := record.get("data_files"); files.isArray() {
		return refuse("this is only the manifest of a split claude.ai export: download %s from the links in it, and give those instead", zipsIn(files))
	}
	if record.either("conversations_memory", "project_memories", "memory_files", "prompt_template", "email_address", "export_files").exists() {
		return &refusal{cause: sidePart}
	}
	for _, mapping := range mappings {
		if err := mapping.check(); err != nil {
			return refuse("%v", err)
		}
	}
	const shownKeys = 8
	var keys []string
	for key := range record.fields() {
		if len(keys) < shownKeys {
			keys = append(keys, fmt.Sprintf("%.30q", key.text()))
		}
	}
	return foreign("this JSON is in no known layout (its first record has the keys %s): for a log of your own, describe it by a mapping in config.toml; otherwise %s",
		cmp.Or(strings.Join(keys, ", "), "none"), whatIsRead)
}

// zipsIn names a manifest's zips of conversations. Their links are left out, as they give access to them.
func zipsIn(files value) string {
	const shownZips = 20
	var names []string
	for file := range files.items() {
		name := file.either("filename", "file_name", "name").text()
		if (strings.HasPrefix(name, "conversations") || file.get("category").is("conversations")) && name != "" && len(names) < shownZips {
			names = append(names, fmt.Sprintf("%.80q", name))
		}
	}
	return cmp.Or(strings.Join(names, ", "), "conversations-000.zip and any further conversations zips")
}
