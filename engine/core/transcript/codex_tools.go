package transcript

import (
	"cmp"
	"strings"
)

const patchOpener = "*** Begin Patch"

func (p *codex) toolCall(item, record value) {
	id, name, input := item.get("call_id").text(), item.get("name").text(), item.either("arguments", "input", "action")
	if isOurTool(name) {
		p.calls[id] = call{Tool: ourTool}
		return
	}
	if _, known := p.calls[id]; known && id != "" || !isTellingCommand(input.raw()) && !input.holds(patchOpener) && !input.holds(`commit\"`) {
		return
	}
	text := code(input)
	switch {
	case name == "exec":
		p.command(id, commandsInScript(text), record)
	case strings.HasPrefix(text, patchOpener):
		p.command(id, text, record)
	default:
		if input.isString() {
			input = parseValue([]byte(text))
		}
		p.command(id, commandOf(input.either("cmd", "command", "input")), record)
	}
}

// commandOf spells a command that is a string, or a program and its arguments.
func commandOf(command value) string {
	words := stringsOf(command)
	if len(words) == 3 && strings.HasPrefix(words[1], "-") {
		return words[2]
	}
	if len(words) == 2 && words[0] == "apply_patch" {
		return words[1]
	}
	for i, word := range words {
		words[i] = "'" + strings.ReplaceAll(word, "'", `'"'"'`) + "'"
	}
	return cmp.Or(strings.Join(words, " "), code(command))
}

// commandsInScript finds the command lines in the JavaScript of the exec tool.
func commandsInScript(script string) string {
	var commands []string
	for _, rest := range strings.Split(script, "exec_command(")[1:] {
		_, rest, _ = strings.Cut(rest, "cmd")
		_, rest, _ = strings.Cut(rest, ":")
		commands = append(commands, code(parseValue([]byte(rest))))
	}
	return strings.Join(commands, "\n")
}

// command reads a command line, or a patch, which older versions apply through the shell.
func (p *codex) command(id, command string, record value) {
	p.enter(record)
	start, kind := len(p.Messages), shellTool
	if i := strings.Index(command, patchOpener); i == 0 || i > 0 && strings.Contains(command[:i], "apply_patch") {
		kind = editTool
		for _, change := range editsFromPatch(command[i:], p.dir) {
			p.push(Edit, "", change)
		}
	} else if p.shell(command) {
		kind = ourTool
	}
	p.calls[id] = p.callSince(start, kind)
}

// patched reads the outcome of a patch, which is all there is of one that a script applied.
func (p *codex) patched(id string, succeeded bool, changes, record value) {
	if known := p.calls[id]; known.Tool == editTool {
		if !succeeded {
			p.takeBack(known)
		}
		return
	}
	if !succeeded {
		return
	}
	p.calls[id] = call{Tool: editTool}
	p.enter(record)
	add := func(file, change value) {
		e := newEdit(cmp.Or(change.get("move_path").text(), file.text()), p.dir)
		e.applyDiff(code(change.either("unified_diff", "diff")))
		if content := code(change.get("content")); change.get("type").is("delete") {
			e.replace(content, "", nil)
		} else {
			e.replace("", content, nil)
		}
		if e.file != "" {
			p.push(Edit, "", e.change())
		}
	}
	for file, change := range changes.fields() {
		add(file, change)
	}
	for change := range changes.items() {
		add(change.get("path"), change)
	}
}

func (p *codex) output(id string, output, record value) {
	switch known := p.calls[id]; {
	case known.Tool == editTool:
		if !output.holds("Success") && (output.holds("failed") || output.holds("rejected") || output.holds("error")) {
			p.takeBack(known)
		}
	case known.Tool == ourTool:
		p.calls[id] = call{}
		p.enter(record)
		p.recallAll(textOf(output))
	case mayHoldMarker(output):
		p.enter(record)
		p.recall(output)
	}
}
