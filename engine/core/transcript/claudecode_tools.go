package transcript

import (
	"bytes"
	"slices"
	"strings"
)

// editInput is the input of an editing tool, and the folder that it ran in.
type editInput struct {
	json []byte
	dir  string
}

// maxEarly is far more than the five lines by which a result has been seen to lead.
const maxEarly = 16

const (
	refusalOpener = "The user doesn't want to proceed"
	refusalWords  = "the user said:"
)

func toolOf(block value) tool {
	if !block.get("type").is("tool_use") {
		return otherTool
	}
	switch name := block.get("name").escaped(); string(name) {
	case "Edit", "Write", "MultiEdit", "NotebookEdit":
		return editTool
	case "ExitPlanMode", "exit_plan_mode":
		return planTool
	case "Agent", "Task":
		return agentTool
	case "Bash", "PowerShell":
		if isTellingCommand(block.get("input", "command").escaped()) {
			return shellTool
		}
	default:
		if bytes.HasPrefix(name, []byte("mcp__")) && isOurTool(string(name)) {
			return ourTool
		}
	}
	return otherTool
}

func (p *claudeCode) toolCall(kind tool, block, record value) {
	id, input := block.get("id").text(), block.get("input")
	// Some gateways repeat a call in a record of its own.
	if id != "" && !p.once(hashOf([]byte(id), input.either("file_path", "command", "plan").escaped(), input.get("old_string").escaped())) {
		return
	}
	if i := slices.Index(p.Early, id); i >= 0 {
		p.Early = slices.Delete(p.Early, i, i+1)
		if kind == editTool {
			return // Its result has either failed or given the edit.
		}
	}
	start := len(p.Messages)
	switch kind {
	case editTool:
		if editedFile(input) != "" {
			p.inputs[p.push(Edit, "", nil)] = editInput{bytes.Clone(input.raw()), record.get("cwd").text()}
		}
	case planTool:
		p.say(Plan, input.get("plan").text())
	case shellTool:
		if p.shell(input.get("command").text()) {
			kind = ourTool
		} else if len(p.Messages) == start {
			return
		}
	case agentTool, ourTool, otherTool:
	}
	p.Calls[id] = p.callSince(start, kind)
}

// wantsResult passes over the output of tools, which is most of a transcript.
func (p *claudeCode) wantsResult(block, record value) bool {
	id := block.get("tool_use_id")
	if !id.exists() {
		return false
	}
	if _, waiting := p.Calls[string(id.escaped())]; waiting || block.get("is_error").isTrue() {
		return true
	}
	content := block.get("content")
	return record.get("toolUseResult").either("answers", "structuredPatch", "agentId").exists() ||
		isAnswer(content) || isFromOurServer(record) || mayHoldMarker(content)
}

func isFromOurServer(record value) bool {
	return record.get("mcpMeta", "_meta", "io.modelcontextprotocol/serverInfo", "name").is("claude-mem")
}

func (p *claudeCode) toolResult(block, record value) {
	id, content, details := block.get("tool_use_id").text(), block.get("content"), record.get("toolUseResult")
	waiting, called := p.Calls[id]
	delete(p.Calls, id)
	failed := block.get("is_error").isTrue()
	if early := !called && (failed || details.get("structuredPatch").exists()); early || waiting.Tool == editTool {
		isNew := p.once(hashOf([]byte("result"), []byte(id), details.get("filePath").escaped(), details.get("oldString").escaped()))
		if early && !isNew {
			return
		}
		if early {
			p.Early = append(p.Early[max(0, len(p.Early)-maxEarly):], id)
		}
	}
	switch {
	case failed:
		p.failure(waiting, content)
	case waiting.Tool == ourTool || isFromOurServer(record):
		p.recallAll(textOf(content))
	case details.get("answers").isObject() || isAnswer(content):
		p.answers(details, content)
	case waiting.Tool == editTool || details.get("structuredPatch").exists():
		p.edited(waiting, details, record)
	case waiting.Tool == planTool && len(waiting.Messages) == 0:
		p.say(Plan, details.get("plan").text())
	case waiting.Tool == agentTool || details.get("agentId").exists():
		p.say(Report, agentReport(details, content))
	default:
		p.recall(content)
	}
}

// failure takes back what a call did not do, and keeps the user's reason for refusing it.
func (p *claudeCode) failure(failed call, content value) {
	text := ""
	if content.holds(refusalOpener) {
		text = textOf(content)
	}
	refused := strings.HasPrefix(text, refusalOpener)
	// A command that fails has often committed first, and a refused plan is
	// often taken to a new session.
	if failed.Tool == editTool || refused && failed.Tool == shellTool {
		p.takeBack(failed)
	}
	if _, words, found := strings.Cut(text, refusalWords); refused && found {
		words, _ = cutTags(words, isReminder)
		words, _, _ = strings.Cut(words, "\n\nNote: The user's next message may contain")
		// The client declines a question in these words when the user wants to talk first.
		if !strings.HasPrefix(strings.TrimSpace(words), "The user wants to clarify") {
			p.say(User, words)
		}
	} else if failed.Tool == ourTool {
		p.recallAll(textOf(content))
	} else {
		p.recall(content)
	}
}

// edited improves an edit with its result, which shows where in the file it sits.
func (p *claudeCode) edited(waiting call, details, record value) {
	change := editFromResult(details, record.get("cwd").text())
	switch {
	case change == nil:
	case len(waiting.Messages) == 0:
		p.push(Edit, "", change)
	default:
		if i := p.find(waiting.Messages[0]); i >= 0 {
			p.Messages[i].Edit = change
			delete(p.inputs, waiting.Messages[0])
		}
	}
}

// agentReport returns "" for an agent that was only started.
func agentReport(details, content value) string {
	if details.isObject() {
		return textOf(details.get("content"))
	}
	text := textOf(content)
	if strings.HasPrefix(text, "Async agent launched") {
		return ""
	}
	text, _, _ = strings.Cut(text, "\nagentId: ")
	return text
}
