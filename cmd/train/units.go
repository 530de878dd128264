package main

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/tidwall/gjson"
)

// The labels number the units of a transcript, so this file is their key: it has
// to cut exactly as the labelling did, however the product comes to read transcripts.

var patterns = sync.OnceValue(func() (p struct{ wrapper, wrapped, code, end, answer *regexp.Regexp }) {
	var wrappers []string
	for _, tag := range []string{
		"system-reminder", `local-command-\w+`, "command-name", "command-message", "task-notification", `ide_\w+`,
		"system_instruction", `bash-\w+`,
	} {
		wrappers = append(wrappers, "<"+tag+">.*?</"+tag+">")
	}
	p.wrapper = regexp.MustCompile("(?s)" + strings.Join(wrappers, "|"))
	p.wrapped = regexp.MustCompile("\\S\n[a-zA-Z(`]")
	p.code = regexp.MustCompile("(?s)```.*?```")
	p.end = regexp.MustCompile(`[.!?][\s\p{Zs}]+|[。！？]`)
	p.answer = regexp.MustCompile("^(User has answered|Your questions have been answered|The user answered)")
	return p
})

type speech struct{ speaker, text string }

// readUnits returns a unit for each sentence, list item, table row, block of code and edited path.
func readUnits(transcript []byte) []string {
	var units []string
	var last speech
	seen := map[string]bool{}
	for line := range bytes.Lines(transcript) {
		if !gjson.ValidBytes(line) {
			continue
		}
		record := gjson.ParseBytes(line).Map()
		kind, id := record["type"].Str, record["uuid"].Str
		if kind != "user" && kind != "assistant" || record["isMeta"].Bool() || record["isSidechain"].Bool() || seen[id] {
			continue
		}
		seen[id] = true
		if record["isCompactSummary"].Bool() {
			kind = "summary"
		}
		for _, block := range record["message"].Get("content").Array() {
			if said, found := readBlock(block, kind, record["cwd"].Str); found && said != last {
				units, last = appendUnits(units, said.text), said
			}
		}
	}
	return units
}

func readBlock(block gjson.Result, speaker, dir string) (speech, bool) {
	p := patterns()
	if block.Type == gjson.String {
		return speech{speaker, p.wrapper.ReplaceAllString(block.Str, "")}, true
	}
	switch input := block.Get("input"); block.Get("type").Str + block.Get("name").Str {
	case "text":
		return speech{speaker, p.wrapper.ReplaceAllString(block.Get("text").Str, "")}, true
	case "tool_useEdit", "tool_useWrite", "tool_useMultiEdit":
		return speech{"edit", strings.TrimPrefix(input.Get("file_path").Str, dir+"/")}, true
	case "tool_useExitPlanMode":
		return speech{"plan", input.Get("plan").Str}, true
	case "tool_useBash":
		if command := input.Get("command").Str; strings.Contains(command, "git commit") {
			join := func(s string) string { return strings.Replace(s, "\n", " ", 1) }
			// Matches cannot overlap, so a line of one letter takes a second pass.
			return speech{"commit", p.wrapped.ReplaceAllStringFunc(p.wrapped.ReplaceAllStringFunc(command, join), join)}, true
		}
	case "tool_result":
		text := block.Get("content").Str
		if p.answer.MatchString(text) {
			return speech{"user", text}, true
		}
		if before, words, found := strings.Cut(text, "the user said:"); found && len(before) < 390 {
			return speech{"user", words}, true
		}
	}
	return speech{}, false
}

func appendUnits(units []string, text string) []string {
	var pieces []string
	start := 0
	for _, code := range append(patterns().code.FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		for line := range strings.FieldsFuncSeq(text[start:code[0]], func(r rune) bool { return strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r) }) {
			pieces = append(pieces, sentences(line)...)
		}
		pieces, start = append(pieces, text[code[0]:code[1]]), code[1]
	}
	for _, piece := range pieces {
		if strings.ContainsFunc(piece, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || r == '_' }) {
			units = append(units, strings.TrimSpace(piece))
		}
	}
	return units
}

func sentences(line string) []string {
	var found []string
	start := 0
	for _, end := range patterns().end.FindAllStringIndex(line, -1) {
		if before, after := line[:end[0]+1], line[end[1]:]; line[end[0]] < unicode.MaxASCII {
			numbered := len(before) > 1 && strings.HasSuffix(before, ".") && unicode.IsDigit(rune(before[len(before)-2]))
			if numbered || strings.HasSuffix(before, "e.g.") || strings.HasSuffix(before, "i.e.") || strings.HasSuffix(before, "vs.") ||
				after == "" || !strings.Contains("ABCDEFGHIJKLMNOPQRSTUVWXYZ`*\"(", after[:1]) {
				continue
			}
		}
		found, start = append(found, line[start:end[1]]), end[1]
	}
	return append(found, line[start:])
}
