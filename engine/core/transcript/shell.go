package transcript

import (
	"bytes"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxCommandBytes bounds the recursion of the shell parser.
const maxCommandBytes = 64 << 10

// isTellingCommand is a quick test for the commands that shell looks into.
func isTellingCommand(command []byte) bool {
	has := func(word string) bool { return bytes.Contains(command, []byte(word)) }
	return has(" commit ") || has("gh pr create") || has("gh pr edit") || has("claude-mem")
}

// shell adds the commit messages and pull request descriptions of a command
// line, and reports whether it runs claude-mem.
func (d *draft) shell(command string) (runsUs bool) {
	if len(command) > maxCommandBytes {
		return false
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return false
	}
	// A message may be written to a file or piped in before git reads it.
	written := ""
	syntax.Walk(script, func(node syntax.Node) bool {
		statement, ok := node.(*syntax.Stmt)
		if !ok {
			return true
		}
		words := wordsOf(statement)
		if len(words) == 0 {
			return true
		}
		program := strings.TrimSuffix(baseName(words[0]), ".exe")
		if document := hereDocument(statement); document != "" && (program == "cat" || program == "git" || program == "gh") {
			written = document
		}
		switch {
		case program == "claude-mem":
			runsUs = true
		case program == "git" && slices.Contains(words, "commit"):
			d.say(Commit, withoutTrailers(messageOf(words[slices.Index(words, "commit"):], written, isCommitFlag)))
		case program == "gh" && len(words) > 2 && words[1] == "pr" && (words[2] == "create" || words[2] == "edit"):
			d.say(Commit, withoutTrailers(messageOf(words, written, isPullRequestFlag)))
		}
		return true
	})
	return runsUs
}

func isCommitFlag(flag string) bool {
	return flag == "--message" || len(flag) <= 5 && strings.HasSuffix(flag, "m") && strings.LastIndexByte(flag, '-') == 0
}

func isPullRequestFlag(flag string) bool {
	return flag == "--title" || flag == "-t" || flag == "--body" || flag == "-b"
}

// messageOf joins the values of the flags that carry a message.
func messageOf(words []string, written string, carriesText func(flag string) bool) string {
	var parts []string
	for i := 1; i < len(words); i++ {
		flag, text, joined := strings.Cut(words[i], "=")
		fromFile := flag == "-F" || flag == "-F-" || flag == "-qF" || flag == "--file" || flag == "--body-file"
		switch {
		case fromFile:
			parts = append(parts, written)
		case !carriesText(flag):
		case joined:
			parts = append(parts, text)
		case i+1 < len(words):
			i++
			// The at signs are those of a PowerShell here-string.
			parts = append(parts, strings.TrimSuffix(strings.TrimPrefix(words[i], "@\n"), "\n@"))
		}
	}
	return strings.Join(parts, "\n\n")
}

func wordsOf(statement *syntax.Stmt) []string {
	command, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok {
		return nil
	}
	words := make([]string, len(command.Args))
	for i, word := range command.Args {
		words[i] = spell(word.Parts)
	}
	return words
}

func hereDocument(statement *syntax.Stmt) string {
	for _, redirect := range statement.Redirs {
		if redirect.Hdoc != nil {
			return spell(redirect.Hdoc.Parts)
		}
	}
	return ""
}

// spell gives a word's value as far as the command line shows it. Nothing is run.
func spell(parts []syntax.WordPart) string {
	var word strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			word.WriteString(unquoteShell(part.Value))
		case *syntax.SglQuoted:
			if part.Dollar {
				word.WriteString(unescape([]byte(part.Value)))
			} else {
				word.WriteString(part.Value)
			}
		case *syntax.DblQuoted:
			word.WriteString(spell(part.Parts))
		case *syntax.CmdSubst:
			for _, statement := range part.Stmts {
				if part.Backquotes {
					word.WriteString("`" + strings.Join(wordsOf(statement), " ") + "`")
				} else {
					word.WriteString(strings.TrimRight(hereDocument(statement), "\n"))
				}
			}
		}
	}
	return word.String()
}

func unquoteShell(text string) string {
	if strings.Contains(text, `\`) {
		for _, special := range [...]string{`"`, "`", "$", "'"} {
			text = strings.ReplaceAll(text, `\`+special, special)
		}
	}
	return text
}

// withoutTrailers drops the lines that credit people and tools.
func withoutTrailers(message string) string {
	var kept strings.Builder
	for line := range strings.Lines(message) {
		key, _, found := strings.Cut(strings.ToLower(strings.TrimSpace(line)), ": ")
		isTrailer := found && !strings.Contains(key, " ") && (strings.HasSuffix(key, "-by") ||
			strings.HasSuffix(key, "-id") || strings.HasSuffix(key, "-checkpoint") || strings.HasSuffix(key, "-session"))
		if !isTrailer && !strings.Contains(line, "Generated with [") && !strings.Contains(line, "Generated with Claude") {
			kept.WriteString(line)
		}
	}
	return kept.String()
}
