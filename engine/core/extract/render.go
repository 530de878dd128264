package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"claude-mem/engine/core/extract/prose"
)

const (
	// maxEvidence bounds the quotes and sources of one memory.
	maxEvidence   = 6
	quoteBytes    = 240
	questionBytes = 200
)

// render joins statements into running text, without the marks of lists and emphasis.
func (x *extraction) render(statements []int) string {
	var out strings.Builder
	for n, i := range statements {
		s := &x.Statements[i]
		text := timeless(plain(s.Text), s.Names)
		if x.isSubject(i) {
			text = capital(text[prose.CommitType(text):], text)
		}
		switch s.Form {
		case prose.Code:
			text = "`" + strings.ReplaceAll(s.Text, "`", "'") + "`"
		case prose.Row:
			text = cells(text)
		}
		if n == 0 {
			text = opening(text)
		} else if s.Block == i {
			text = dropLabel(text)
		}
		stop, semicolon, space := ".", ";", " "
		if s.Wide > 0 {
			stop, semicolon, space = "。", "；", ""
		}
		last := n == len(statements)-1
		switch {
		case last && s.Introduces():
			text = strings.TrimRight(text, ":： ") + stop
		case s.Closed() || s.Asks() || s.Introduces():
		case !last && x.Statements[statements[n+1]].Lead == i:
			text += ":"
		case !last && s.Listed() && x.Statements[statements[n+1]].Listed() && (s.Wide > 0 || len(text) < thinBytes/2):
			text = strings.TrimRight(text, ",;，；") + semicolon
		default:
			text = strings.TrimRight(text, ",;，；") + stop
		}
		out.WriteString(text)
		if !last {
			out.WriteString(space)
		}
	}
	return out.String()
}

// plain drops emphasis, pictograms and the targets of links, and leaves code as it is.
func plain(text string) string {
	var out []byte
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case r == '`':
			size += strings.IndexByte(text[i+1:], '`') + 1
			out = append(out, text[i:i+size]...)
		case strings.HasPrefix(text[i:], "**") && !isGlob(text, i):
			size = 2
		case r == '[' && linkEnd(text[i:]) > 0:
			size = linkEnd(text[i:])
			out = append(out, text[i+1:i+strings.IndexByte(text[i:], ']')]...)
		case prose.IsEmoji(r) || r == '\uFE0F' || r == '\uFEFF':
		case unicode.IsSpace(r) || unicode.IsControl(r):
			if len(out) > 0 && out[len(out)-1] != ' ' {
				out = append(out, ' ')
			}
		default:
			out = append(out, text[i:i+size]...)
		}
		i += size
	}
	return strings.TrimSpace(string(out))
}

// timeless drops the line numbers after the names of files, which the next edit makes wrong.
func timeless(text string, names []prose.Name) string {
	for _, name := range names {
		if before, after, found := strings.Cut(text, name.Text+":"); found && name.File {
			if rest := strings.TrimLeft(after, "0123456789-–"); rest != after {
				text = before + name.Text + rest
			}
		}
	}
	for _, opener := range [...]string{" (line ", " (lines "} {
		before, after, found := strings.Cut(text, opener)
		if rest, closed := strings.CutPrefix(strings.TrimLeft(after, "0123456789-–~, "), ")"); found && closed {
			text = before + rest
		}
	}
	return text
}

func isGlob(text string, i int) bool {
	return strings.HasPrefix(text[i:], "**/") || i > 0 && text[i-1] == '/'
}

// linkEnd returns the length of the Markdown link that opens a text, or 0.
func linkEnd(text string) int {
	text = text[:min(len(text), 2*quoteBytes)]
	label := strings.IndexByte(text, ']')
	if label < 0 || !strings.HasPrefix(text[label:], "](") || !strings.Contains(text[label:], ")") {
		return 0
	}
	return label + strings.IndexByte(text[label:], ')') + 1
}

// cells reads a table's row as a label and its values.
func cells(row string) string {
	var values []string
	for cell := range strings.SplitSeq(row, "|") {
		if cell = strings.TrimSpace(cell); strings.Trim(cell, "#0123456789") != "" {
			values = append(values, cell)
		}
	}
	return strings.Replace(strings.Join(values, "; "), "; ", ": ", 1)
}

// opening drops what only tied a sentence to its place in the chat, such as "So" or "Fix 2:".
func opening(text string) string {
	whole := text
	for {
		rest := dropHash(dropLabel(text))
		for _, filler := range [...]string{
			"So, ", "So ", "But ", "And ", "Also, ", "Also ", "However, ", "Additionally, ", "Finally, ", "Then ", "Plus, ", "Therefore, ",
			"Yes, ", "One thing: ", "One more thing: ", "Please ", "好，", "记住：", "記住：", "Yeah, ", "Yeah ", "Yes — ", "OK, ", "Okay, ", "Done — ", "Done: ", "Fixed — ", "Confirmed — ", "Found it: ", "Found it — ", "Got it — ",
			"Got it, ", "Understood, ", "Understood — ", "You're right — ", "You're right, ", "Good catch — ", "Actually, ", "By the way, ",
			"btw, ", "Fix: ", "The fix: ", "Solution: ", "Bottom line: ", "Critical fix: ", "Result: ", "Summary: ", "Note: ", "Sorry, ", "No, ",
			"In short: ", "In short, ", "Interesting — ", "Fixed: ", "Importantly, ", "Note that ", "That said, ",
			"[ ] ", "[x] ", "是的", "所以", "但是", "不过", "不過", "另外", "此外", "因此", "好的", "对了", "對了", "找到了", "找到原因了", "找到问题了", "问题找到了", "这正是问题所在",
			"，", "：", "！", "!",
		} {
			if len(rest) > len(filler) && strings.EqualFold(rest[:len(filler)], filler) {
				rest = rest[len(filler):]
			}
		}
		if rest == text {
			break
		}
		text = rest
	}
	if whole == "" || whole[0] >= 'a' {
		return text
	}
	return capital(text, whole)
}

// capital opens with a capital letter what is left of a text that lost its start, unless it opens with a name.
func capital(rest, whole string) string {
	if word, _, _ := strings.Cut(rest, " "); rest != whole && word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz'") == "" {
		return strings.ToUpper(rest[:1]) + rest[1:]
	}
	return rest
}

// dropHash drops the hash that opens an entry in a list of commits.
func dropHash(text string) string {
	word, rest, _ := strings.Cut(text, " ")
	if prose.IsCommitHash(strings.Trim(word, "`:")) && (strings.HasSuffix(word, ":") || strings.HasPrefix(rest, "— ") || strings.HasPrefix(rest, "- ")) {
		return strings.TrimLeft(rest, "—- ")
	}
	return text
}

// dropLabel drops a numbered label such as "Option B:" or "方案二：", which means nothing without its list.
func dropLabel(text string) string {
	for _, label := range [...]string{
		"Option ", "Approach ", "Fix ", "Step ", "Issue ", "Bug ", "Problem ", "Finding ", "Phase ", "Task ", "Plan: ", "#",
		"方案", "选项", "選項", "问题", "問題", "场景", "步骤",
	} {
		rest, found := strings.CutPrefix(text, label)
		if !found {
			continue
		}
		if label == "Plan: " {
			return rest
		}
		rest = strings.TrimLeft(rest, "# ")
		after := strings.TrimLeft(rest, "0123456789ABCD一二三四")
		for _, rating := range [...]string{" (critical)", " (high)", " (medium)", " (low)"} {
			if len(after) > len(rating) && strings.EqualFold(after[:len(rating)], rating) {
				after = after[len(rating):]
			}
		}
		if body := strings.TrimLeft(after, " :：—–-.)、"); after != rest && strings.TrimSpace(after[:len(after)-len(body)]) != "" && body != "" {
			return body
		}
	}
	return text
}

// shorten cuts a text to a length, between words if it has any.
func shorten(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	for !utf8.RuneStart(text[bytes]) && bytes > 0 {
		bytes--
	}
	if space := strings.LastIndexByte(text[:bytes], ' '); space > bytes*3/4 {
		bytes = space
	}
	return text[:bytes] + "…"
}
