package transcript

import (
	"bytes"
	"slices"
	"strings"
)

// tool sorts tool calls by what they mean to a chat.
type tool int

const (
	otherTool tool = iota
	editTool
	shellTool
	planTool
	agentTool
	ourTool
)

// call is a tool call that waits for its result.
type call struct {
	Tool tool `json:"tool"`
	// Messages are the ids of the messages that it gave.
	Messages []string `json:"messages,omitempty"`
}

// earlyResult is a result that stands before its call, as some versions write them.
type earlyResult struct {
	Call string `json:"call"`
}

// maxEarly is far more than the five lines by which a result has been seen to lead.
const maxEarly = 16

const (
	refusal      = "The user doesn't want to proceed"
	refusalWords = "the user said:"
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

// isOurTool knows our MCP tools under whatever name the server was registered.
func isOurTool(name string) bool {
	if i := strings.LastIndex(name, "__"); i >= 0 {
		name = name[i+2:]
	}
	return name == "Memory" || name == "SearchMemory" || name == "GetContext" || name == "SaveChat"
}

func (p *claudeCode) toolCall(kind tool, block, record value) {
	id, input := block.get("id").text(), block.get("input")
	// Some gateways repeat a call in a record of its own.
	if id != "" && !p.once(hashOf([]byte(id), input.either("file_path", "command", "plan").escaped(), input.get("old_string").escaped())) {
		return
	}
	if i := slices.Index(p.Early, earlyResult{id}); i >= 0 {
		p.Early = slices.Delete(p.Early, i, i+1)
		if kind == editTool {
			return // Its result has either failed or given the edit.
		}
	}
	start := len(p.Messages)
	switch kind {
	case editTool:
		if change := editFromCall(input, record.get("cwd").text()); change != nil {
			p.push(Edit, "", change)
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
	waiting := call{Tool: kind}
	for _, m := range p.Messages[start:] {
		waiting.Messages = append(waiting.Messages, m.ID)
	}
	p.Calls[id] = waiting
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
	if !called && (failed || details.get("structuredPatch").exists()) {
		if !p.once(hashOf([]byte("result"), []byte(id), details.get("filePath").escaped(), details.get("oldString").escaped())) {
			return
		}
		p.Early = append(p.Early[max(0, len(p.Early)-maxEarly):], earlyResult{id})
	} else if waiting.Tool == editTool {
		p.once(hashOf([]byte("result"), []byte(id), details.get("filePath").escaped(), details.get("oldString").escaped()))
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
	if content.holds(refusal) {
		text = textOf(content)
	}
	refused := strings.HasPrefix(text, refusal)
	// A command that fails has often committed first, and a refused plan is
	// often taken to a new session.
	if failed.Tool == editTool || refused && failed.Tool == shellTool {
		for _, id := range failed.Messages {
			p.remove(id)
		}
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
	if len(waiting.Messages) > 0 && details.get("type").is("create") {
		return
	}
	change := editFromResult(details, record.get("cwd").text())
	switch {
	case change == nil:
	case len(waiting.Messages) == 0:
		p.push(Edit, "", change)
	default:
		if i := p.find(waiting.Messages[0]); i >= 0 {
			p.Messages[i].Edit = change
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

func isAnswer(content value) bool {
	text := content.escaped()
	return bytes.HasPrefix(text, []byte("User has answered your question")) || bytes.HasPrefix(text, []byte("Your questions have been answered"))
}

// answers gives a message for each question of AskUserQuestion: the question,
// and on the next line what the user chose or wrote.
func (p *claudeCode) answers(details, content value) {
	if !details.get("answers").isObject() {
		pairs := strings.Split(content.text(), `"="`)
		for i := 1; i < len(pairs); i++ {
			answer, _, _ := strings.Cut(pairs[i], `"`)
			p.say(User, pairs[i-1][strings.LastIndexByte(pairs[i-1], '"')+1:]+"\n"+answer)
		}
		return
	}
	for question, answer := range details.get("answers").fields() {
		notes := details.get("annotations", string(question.escaped()), "notes").text()
		chosen := describeChoice(details.get("questions"), question, textOf(answer))
		if notes != "" && notes != chosen {
			chosen += "\n" + notes
		}
		p.say(User, question.text()+"\n"+chosen)
	}
}

// describeChoice adds what the chosen options stood for, as a label such as "Both" says little.
func describeChoice(questions, question value, answer string) string {
	var lines []string
	rest := ", " + answer + ", "
	for asked := range questions.items() {
		if !bytes.Equal(asked.get("question").escaped(), question.escaped()) {
			continue
		}
		for option := range asked.get("options").items() {
			label := option.get("label").text()
			before, after, chosen := strings.Cut(rest, ", "+label+", ")
			if !chosen {
				continue
			}
			rest = before + ", " + after
			line := strings.TrimSpace(strings.TrimSuffix(label, "(Recommended)"))
			if description := option.get("description").text(); description != "" {
				line += ": " + description
			}
			lines = append(lines, line)
		}
	}
	return strings.TrimSpace(strings.Join(append(lines, strings.Trim(rest, ", ")), "\n"))
}
