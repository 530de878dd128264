package transcript

import (
	"slices"
	"strings"
)

const (
	planHandoff   = "Implement the following plan:"
	summaryOpener = "This session is being continued from a previous conversation"
)

// user reads a record in the user's role, few of which a person wrote.
func (p *claudeCode) user(record value) {
	content := record.get("message", "content")
	wanted := func(b value) bool { return b.get("type").is("text") || p.wantsResult(b, record) }
	if !anyBlock(content, wanted) || !p.enter(record) {
		return
	}
	if record.get("isMeta").isTrue() {
		p.recall(content)
		return
	}
	start := len(p.Messages)
	if content.isString() {
		p.userText(content.text(), record)
	}
	hasResult := false
	for block := range content.items() {
		if block.get("type").is("tool_result") {
			hasResult = true
			p.toolResult(block, record)
		} else {
			p.userText(blockText(block), record)
		}
	}
	if !hasResult {
		p.prompted(record, start)
	}
}

// userText sorts one block of text by who wrote it.
func (p *claudeCode) userText(text string, record value) {
	text = strings.TrimSpace(text)
	switch {
	case record.get("isCompactSummary").isTrue() || strings.HasPrefix(text, summaryOpener):
		p.say(Summary, compactionSummary(text))
		return
	case strings.HasPrefix(text, planHandoff) && record.get("planContent").isString():
		p.say(Plan, record.get("planContent").text())
		if _, feedback, found := strings.Cut(text, "\nUser feedback on this plan:"); found {
			p.say(User, feedback)
		}
		return
	case strings.HasPrefix(text, planHandoff) && strings.HasPrefix(strings.TrimSpace(text[len(planHandoff):]), "#"):
		plan, _, _ := strings.Cut(text[len(planHandoff):], "If you need specific details from before exiting plan mode")
		p.say(Plan, plan)
		return
	}
	words, wrappers := cutTags(text, isWrapper)
	command := ""
	for _, wrapper := range wrappers {
		switch wrapper.name {
		case "command-name":
			command = strings.TrimPrefix(wrapper.body, "/")
		case "command-args":
			if !isSetting(command) {
				words = wrapper.body + "\n" + words
			}
		case "task-notification":
			p.say(Report, tagBody(wrapper.body, "result"))
			words = "" // What follows the notice tells the model where the output is.
		default:
			if ours, _ := splitRecalled(wrapper.body); ours != "" {
				p.say(Recalled, ours)
			}
		}
	}
	if isSpoken(words) && !record.get("promptSource").is("system") {
		p.say(User, words)
	}
}

// isWrapper names the tags in which clients and hooks add to a prompt.
func isWrapper(name string) bool {
	switch name {
	case "system-reminder", "system_instruction", "system-instruction", "task-notification", "teammate-message",
		"command-name", "command-message", "command-args", "command-contents",
		"local-command-stdout", "local-command-stderr", "local-command-caveat",
		"bash-input", "bash-stdout", "bash-stderr", "bash-notification", "agent-notification",
		"ide_opened_file", "ide_selection", "ide_diagnostics",
		"user-prompt-submit-hook", "session-start-hook", "post-tool-use-hook":
		return true
	}
	return false
}

// isSetting names the slash commands whose arguments are not addressed to the model.
func isSetting(command string) bool {
	switch command {
	case "model", "effort", "plugin", "mcp", "resume", "rename", "config", "theme", "add-dir", "export", "login", "color", "fast":
		return true
	}
	return false
}

// isSpoken leaves out the notices that the client writes without any tag.
func isSpoken(text string) bool {
	text = strings.TrimSpace(text)
	for _, notice := range [...]string{"[Request interrupted by user", "Caveat: The messages below were generated", "Unknown skill: ", "Unknown slash command: ", "Stop hook feedback:"} {
		if strings.HasPrefix(text, notice) {
			return false
		}
	}
	return text != ""
}

// compactionSummary drops the client's instructions around a summary.
func compactionSummary(text string) string {
	if strings.HasPrefix(text, summaryOpener) {
		if _, summary, found := strings.Cut(text, "\n"); found {
			text = summary
		}
	}
	for _, closer := range [...]string{"\nIf you need specific details from before compaction", "\nPlease continue the conversation from where", "\nContinue the conversation from where"} {
		text, _, _ = strings.Cut(text, closer)
	}
	return text
}

func awaySummary(text string) string {
	return strings.TrimSuffix(text, "(disable recaps in /config)")
}

// prompted notes the prompt among the messages from start on, if there is one.
// Two prompts with one parent are a rewind: the user took back the first, and
// all that came of it. Other forks of the parent chain mean nothing.
func (p *claudeCode) prompted(record value, start int) {
	i := slices.IndexFunc(p.Messages[start:], func(m Message) bool { return m.Role == User })
	if i < 0 {
		return
	}
	first, text := p.Messages[start].ID, p.Messages[start+i].Text
	if parent := record.get("parentUuid").escaped(); len(parent) > 0 {
		hash := hashOf(parent)
		if earlier, rewound := p.Prompts[hash]; rewound {
			if from := p.find(earlier); from >= 0 && from < start {
				p.Messages = slices.Delete(p.Messages, from, start)
			}
		}
		p.Prompts[hash] = first
	}
	p.delivered(text)
}

func (p *claudeCode) attachment(record value) {
	attachment := record.get("attachment")
	if !attachment.get("type").is("queued_command") {
		if mayHoldMarker(attachment) && p.enter(record) {
			p.recall(attachment)
		}
		return
	}
	if attachment.get("isMeta").isTrue() || !p.enter(record) {
		return
	}
	start := len(p.Messages)
	p.userText(textOf(attachment.get("prompt")), record)
	if last := len(p.Messages) - 1; last >= start && p.Messages[last].Role == User {
		p.delivered(p.Messages[last].Text)
	}
}

// queued is a prompt that was typed while Claude worked. Some versions record
// it nowhere else, so it counts until a proper record of it comes.
type queued struct {
	Message string `json:"message"`
	// Check is a hash of the text, too short to give a secret away.
	Check uint16 `json:"check"`
}

// maxQueued bounds the search among prompts whose proper record never came.
const maxQueued = 32

func checkOf(text string) uint16 { return uint16(hashOf([]byte(text)) >> 24 & 0xffff) }

func (p *claudeCode) queueOperation(record value) {
	content, operation := record.get("content"), record.get("operation")
	if strings.HasPrefix(string(content.escaped()), "<") || !content.exists() {
		return
	}
	words, _ := cutTags(textOf(content), isWrapper)
	switch words = tidy(words); {
	case operation.is("popAll"):
		p.delivered(words) // The user took it back into the input box.
	case operation.is("enqueue") && isSpoken(words) && words[0] != '/' && words[0] != '{' && !strings.Contains(words, Marker) && p.enter(record):
		p.Queue = append(p.Queue[max(0, len(p.Queue)-maxQueued):], queued{p.push(User, words, nil), checkOf(words)})
	}
}

// delivered drops the queue's copy of a prompt.
func (p *claudeCode) delivered(text string) {
	if len(p.Queue) == 0 {
		return
	}
	check := checkOf(text)
	if i := slices.IndexFunc(p.Queue, func(q queued) bool { return q.Check == check }); i >= 0 {
		p.remove(p.Queue[i].Message)
		p.Queue = slices.Delete(p.Queue, i, i+1)
	}
}
