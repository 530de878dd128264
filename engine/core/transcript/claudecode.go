package transcript

import (
	"maps"
	"slices"
)

func isClaudeCode(record value) bool {
	switch string(record.get("type").escaped()) {
	case "user", "assistant":
		return record.get("message", "content").exists()
	case "summary":
		return record.get("leafUuid").exists()
	case "file-history-snapshot":
		return true
	case "":
		return false
	}
	return record.get("sessionId").exists() && record.either("parentUuid", "isSidechain", "operation",
		"aiTitle", "customTitle", "permissionMode", "mode", "lastPrompt", "leafUuid").exists()
}

// claudeCode reads a Claude Code transcript in file order, by allow-list.
type claudeCode struct {
	out *output
	draft
	claudeCodeState
	// seen holds hashes of the records and calls that have been read, because
	// resuming and compacting append history again.
	seen map[uint64]bool
	// inputs holds the input of each edit that no result has described, by
	// message id. Nearly all results do, so decoding them waits until the end.
	inputs map[string]editInput
	// sidechain is set once a subagent's record has been met.
	sidechain bool
}

// claudeCodeState is what a later run needs besides the chat: ids and hashes.
type claudeCodeState struct {
	Seen []uint64 `json:"seen,omitempty"`
	// Calls holds the tool calls that wait for their result, by the call's id.
	Calls map[string]call `json:"calls"`
	// Early holds the ids of the calls whose result was written first.
	Early []string `json:"early,omitempty"`
	// Prompts maps the hash of a record's id to the prompt that followed it.
	Prompts map[uint64]string `json:"prompts"`
	Queue   []queued          `json:"queue,omitempty"`
	// TitleFrom is "ai", "custom", or the id of the message that gave the title.
	TitleFrom string `json:"title,omitempty"`
}

const (
	aiTitle     = "ai"
	customTitle = "custom"
)

func openClaudeCode(out *output) parser {
	return &claudeCode{
		out:             out,
		seen:            map[uint64]bool{},
		inputs:          map[string]editInput{},
		claudeCodeState: claudeCodeState{Calls: map[string]call{}, Prompts: map[uint64]string{}},
	}
}

func (p *claudeCode) add(record value) error {
	kind := record.get("type").escaped()
	if string(kind) == "progress" {
		return nil
	}
	if record.get("isSidechain").isTrue() {
		if p.sidechain = true; p.Dir == "" && len(p.Messages) == 0 && record.get("agentId").exists() {
			p.identify(record)
			p.out.result.Skipped++
			return errEnough
		}
		return nil
	}
	p.identify(record)
	switch string(kind) {
	case "user":
		p.user(record)
	case "assistant":
		p.assistant(record)
	case "attachment":
		p.attachment(record)
	case "queue-operation":
		p.queueOperation(record)
	case "system":
		if record.get("subtype").is("away_summary") && p.enter(record) {
			p.say(Summary, awaySummary(record.get("content").text()))
		}
	case "ai-title":
		if title := record.get("aiTitle").text(); title != "" && p.TitleFrom != customTitle {
			p.Title, p.TitleFrom = title, aiTitle
		}
	case "custom-title":
		if title := record.get("customTitle").text(); title != "" {
			p.Title, p.TitleFrom = title, customTitle
		}
	}
	p.out.checkText(record)
	return nil
}

// identify takes the first folder and session id. A continued session starts
// with records of the old one, so an id that names the file beats the first.
func (p *claudeCode) identify(record value) {
	if p.Dir == "" {
		p.Dir = record.get("cwd").text()
	}
	id := record.get("sessionId")
	if p.ID == "" || id.isString() && !id.is(p.ID) && id.is(p.out.stem()) {
		p.ID = id.text()
	}
}

// enter starts the messages of a record, and reports whether it is new.
func (p *claudeCode) enter(record value) bool {
	id := record.get("uuid").text()
	if id == "" {
		id = digestOf(record.get("timestamp").text(), textOf(record.get("content")), textOf(record.get("attachment", "prompt")), string(record.get("message").raw()))
	}
	if !p.once(hashOf([]byte(id))) {
		return false
	}
	p.at(id, timeOf(record.get("timestamp")))
	if branch := record.get("gitBranch"); branch.is("HEAD") {
		p.place.Branch = ""
	} else if !branch.is(p.place.Branch) {
		p.place.Branch = branch.text()
	}
	return true
}

func (p *claudeCode) once(hash uint64) bool {
	first := !p.seen[hash]
	p.seen[hash] = true
	return first
}

func (p *claudeCode) assistant(record value) {
	message := record.get("message")
	if record.get("isApiErrorMessage").isTrue() || message.get("model").is("<synthetic>") {
		return
	}
	content := message.get("content")
	if !anyBlock(content, func(b value) bool { return b.get("type").is("text") || toolOf(b) != otherTool }) || !p.enter(record) {
		return
	}
	if content.isString() {
		p.say(Assistant, content.text())
	}
	for block := range content.items() {
		if tool := toolOf(block); tool != otherTool {
			p.toolCall(tool, block, record)
		} else {
			p.say(Assistant, blockText(block))
		}
	}
}

// anyBlock reports whether content is a string or has a block that is wanted.
func anyBlock(content value, wanted func(block value) bool) bool {
	for block := range content.items() {
		if wanted(block) {
			return true
		}
	}
	return content.isString()
}

func (p *claudeCode) finish() error {
	if p.sidechain && len(p.Messages) == 0 {
		p.out.result.Skipped++
		return nil
	}
	for i, m := range p.Messages {
		if input, waiting := p.inputs[m.ID]; waiting {
			p.Messages[i].Edit = editFromCall(parseValue(input.json), value{}, input.dir)
		}
	}
	if first := opening(&p.Chat).ID; p.TitleFrom != aiTitle && p.TitleFrom != customTitle && p.TitleFrom != first {
		p.Title, p.TitleFrom = "", first
	}
	if p.ID == "" {
		p.ID = opening(&p.Chat).ID
	}
	chat := p.Chat
	if !hasProse(&chat) {
		p.seen = nil
	}
	return p.out.chat(&chat)
}

func (p *claudeCode) state() []byte {
	if p.seen == nil || len(p.Messages) == 0 {
		return nil
	}
	p.Seen = slices.Sorted(maps.Keys(p.seen))
	return encodeState(p.claudeCodeState)
}

func (p *claudeCode) resume(chat *Chat, state []byte) error {
	if err := decodeState(state, &p.claudeCodeState); err != nil || p.Calls == nil || p.Prompts == nil {
		return ErrStaleCursor
	}
	for _, hash := range p.Seen {
		p.seen[hash] = true
	}
	p.Chat = *chat
	p.Messages = slices.Clone(chat.Messages)
	return nil
}
