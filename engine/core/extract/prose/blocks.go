package prose

import (
	"strings"
)

// wrappedBytes is the shortest line that an editor would have broken.
const wrappedBytes = 48

// cutter follows the Markdown structure of one message.
type cutter struct {
	out           []Statement
	start         int
	heading, lead int
	// item is the last statement of the latest outer list item.
	item int
}

// cut appends the statements of a message. The first line of a commit is its heading.
func cut(out []Statement, text string, commit bool) []Statement {
	c := cutter{out: out, start: len(out), heading: None, lead: None, item: None}
	for text != "" {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		body := strings.TrimSpace(line)
		if strings.HasPrefix(body, "```") && !strings.Contains(body[3:], "```") {
			body, text = fenced(text)
			c.add(Statement{Form: Code}, body)
			continue
		}
		s, body := shape(body)
		s.Nested = s.Listed() && (strings.HasPrefix(line, "  ") || line[0] == '\t')
		if commit && len(c.out) == c.start {
			s.Form = Heading
		}
		if s.Form != Heading && s.Form != Row {
			body, text = unwrap(body, text, commit)
		}
		c.add(s, body)
	}
	return c.out
}

// fenced splits text at the line that closes a block of code.
func fenced(text string) (code, rest string) {
	code, rest, _ = strings.Cut(text, "```")
	_, rest, _ = strings.Cut(rest, "\n")
	return strings.TrimSpace(code), rest
}

// shape reads the marker that opens a line, and returns the line without it.
func shape(line string) (Statement, string) {
	marker, rest, spaced := strings.Cut(line, " ")
	switch {
	case line == "":
	case line[0] == '|':
		return Statement{Form: Row}, line
	case spaced && strings.Trim(marker, "#") == "":
		number, rest := ordinal(rest)
		return Statement{Form: Heading, Number: number}, rest
	case spaced && (marker == "-" || marker == "*" || marker == "+" || marker == "•" || marker == "●"):
		return Statement{Form: Bullet}, strings.TrimPrefix(strings.TrimSpace(rest), "- ")
	case marker == ">":
		return Statement{Form: Quote}, rest
	}
	if inner, bold := strings.CutPrefix(line, "**"); bold {
		title, after, closed := strings.Cut(inner, "**")
		number, title := ordinal(title)
		if closed && len(title) < 90 && !strings.HasSuffix(title, ".") && (after == "" || after == ":" || after == "：") {
			return Statement{Form: Heading, Number: number}, title
		}
		if number, rest := ordinal(inner); number > 0 {
			return Statement{Form: Numbered, Number: number}, "**" + rest
		}
	}
	if number, rest := ordinal(line); number > 0 {
		return Statement{Form: Numbered, Number: number}, rest
	}
	return Statement{}, line
}

// ordinal splits a marker such as "2. " or "2、" off a line. It returns 0 when there is none.
func ordinal(line string) (number int, rest string) {
	digits := 0
	for digits < len(line) && digits < 2 && isDigit(line[digits]) {
		number = number*10 + int(line[digits]-'0')
		digits++
	}
	if number > 0 {
		for _, mark := range [...]string{". ", ") ", "、", "）"} {
			if rest, found := strings.CutPrefix(line[digits:], mark); found {
				return number, strings.TrimSpace(rest)
			}
		}
	}
	return 0, line
}

// unwrap joins a line with those that only continue it.
func unwrap(line, text string, commit bool) (joined, rest string) {
	var parts []string
	for last := line; len(last) >= wrappedBytes; {
		raw, after, _ := strings.Cut(text, "\n")
		next := strings.TrimSpace(raw)
		if s, _ := shape(next); next == "" || s.Form != Paragraph || strings.HasPrefix(next, "```") {
			break
		}
		if !commit && (!isLower(next[0]) || !isLower(last[len(last)-1]) && last[len(last)-1] != ',') {
			break
		}
		parts, last, text = append(parts, next), next, after
	}
	if parts == nil {
		return line, text
	}
	return line + " " + strings.Join(parts, " "), text
}

// add appends a block as one statement for each of its sentences.
func (c *cutter) add(s Statement, body string) {
	if strings.Trim(body, "-|:=*_ ") == "" {
		return
	}
	s.Block, s.Heading, s.Lead = len(c.out), c.heading, c.lead
	if s.Nested && c.item != None {
		s.Lead = c.item
	}
	if s.Form == Paragraph || s.Form == Heading {
		s.Lead, c.lead, c.item = None, None, None
	}
	for body != "" {
		end := len(body)
		if s.Form != Heading && s.Form != Row && s.Form != Code {
			end = sentenceEnd(body)
		}
		s.Text, body = body[:end], strings.TrimSpace(body[end:])
		c.out = append(c.out, s)
	}
	last := len(c.out) - 1
	switch {
	case s.Form == Heading:
		c.heading = last
	case s.Form == Paragraph && s.Introduces():
		c.lead = last
	case s.Listed() && !s.Nested:
		c.item = last
	}
}

// sentenceEnd returns the length of the first sentence of a block.
func sentenceEnd(text string) int {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '`':
			i += strings.IndexByte(text[i+1:min(len(text), i+spanBytes)], '`') + 1
		case '.', '!', '?':
			end := i + 1
			for end < len(text) && end < i+4 && strings.IndexByte(`*)"`, text[end]) >= 0 {
				end++
			}
			if end+1 < len(text) && text[end] == ' ' && !abbreviated(text[:i]) && (!strings.HasSuffix(text[:i], "etc") || !isLower(text[end+1])) {
				return end
			}
		case "。"[0], "！"[0]:
			if mark := text[i:min(len(text), i+3)]; mark == "。" || mark == "！" || mark == "？" {
				return len(text) - len(strings.TrimLeft(text[i+3:], "*”」）"))
			}
		}
	}
	return len(text)
}

// abbreviated reports whether a full stop after the text would not end a sentence.
func abbreviated(text string) bool {
	word := text[max(0, len(text)-8):]
	switch word[strings.LastIndexAny(word, " (")+1:] {
	case "e.g", "i.e", "vs", "cf", "approx", "incl", "E.g", "":
		return true
	}
	return strings.HasSuffix(text, ".") || len(text) <= 2 && isDigit(text[0])
}
