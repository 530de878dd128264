package transcript

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// output collects what the parser of one file finds.
type output struct {
	name   string
	emit   func(*Chat) error
	result Result
	// line is where the current record starts.
	line int
	// array numbers the outer array that holds the current record.
	array int
	// damage is the last part that could not be read.
	damage *damage
	// garbled is set once the encoding has been reported.
	garbled bool
	// stopped says why unpacking ended early, and unpackedBytes how far it came.
	stopped       error
	unpackedBytes int64
}

func (o *output) problem(message string) { o.result.add(Problem{Line: o.line, Message: message}) }

func (r *Result) add(problem Problem) {
	if len(r.Problems) == maxProblems {
		problem.Message = "further problems in this file are not listed"
	}
	if len(r.Problems) <= maxProblems {
		r.Problems = append(r.Problems, problem)
	}
}

// checkText reports prose that could not be read as it was written.
func (o *output) checkText(record value) {
	if record.tape.garbled && !o.garbled {
		o.garbled = true
		o.problem("the text is not UTF-8, so some characters were replaced: save the file as UTF-8")
	}
	if record.tape.clipped {
		record.tape.clipped = false
		o.problem("a message is longer than 1 MiB, and only its first MiB was read")
	}
}

// chat hands over a finished chat, unless nothing was said in it.
func (o *output) chat(c *Chat) error {
	if !hasProse(c) {
		o.result.Empty++
		return nil
	}
	c.Format = o.result.Format
	if c.Title = strings.Join(strings.Fields(c.Title), " "); c.Title == "" {
		c.Title = titleFrom(opening(c).Text)
	}
	return o.emit(c)
}

// stem is the file's name without folders and endings.
func (o *output) stem() string {
	stem, _, _ := strings.Cut(baseName(o.name), ".")
	return stem
}

func hasProse(c *Chat) bool { return slices.ContainsFunc(c.Messages, Message.IsProse) }

// opening returns the message that says best what a chat is about.
func opening(c *Chat) Message {
	for _, m := range c.Messages {
		if m.Role == User || m.Role == Plan {
			return m
		}
	}
	if i := slices.IndexFunc(c.Messages, Message.IsProse); i >= 0 {
		return c.Messages[i]
	}
	return Message{}
}

const titleColumns = 72

// titleFrom shortens a prompt to its start. It cuts only between words, and
// before a private span, since redaction would not recognise half a secret.
func titleFrom(text string) string {
	line, _, _ := strings.Cut(strings.TrimLeft(text, "#` \t\n"), "\n")
	for i := range len(line) {
		if tag := "<private"; line[i] == '<' && strings.EqualFold(line[i:min(len(line), i+len(tag))], tag) {
			line = line[:i]
			break
		}
	}
	columns, cut := 0, 0
	for i, r := range line {
		if unicode.IsSpace(r) || r >= utf8.RuneSelf && !unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Mn) {
			cut = i
		}
		if columns += 1 + utf8.RuneLen(r)/3; columns > titleColumns {
			line = strings.TrimSpace(line[:cut]) + "…"
			break
		}
	}
	return strings.Join(strings.Fields(line), " ")
}
