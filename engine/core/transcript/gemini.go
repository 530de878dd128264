package transcript

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
)

// HashDir names a folder as Gemini CLI does.
func HashDir(dir string) string {
	sum := sha256.Sum256([]byte(dir))
	return hex.EncodeToString(sum[:])
}

func isGemini(record value) bool {
	if record.get("sessionId").isString() && record.get("projectHash").exists() {
		return true
	}
	for message := range record.get("messages").items() {
		if message.get("type").is("gemini") {
			return true
		}
	}
	return false
}

// gemini reads a session of Gemini CLI: one document, or a header followed by
// messages and updates. A message is written again, whole, each time it grows.
type gemini struct {
	out  *output
	chat Chat
	// order holds the ids of the messages, and blocks what each one gave.
	order  []string
	blocks map[string][]Message
}

func openGemini(out *output) parser { return &gemini{out: out, blocks: map[string][]Message{}} }

func (p *gemini) add(record value) error {
	if update := record.get("$set"); update.exists() {
		record = update
	}
	if record.get("kind").is("subagent") {
		p.out.result.Skipped++
		return errEnough
	}
	p.chat.ID = cmp.Or(p.chat.ID, record.get("sessionId").text())
	p.chat.DirHash = cmp.Or(p.chat.DirHash, record.get("projectHash").text())
	p.chat.Title = cmp.Or(record.get("summary").text(), p.chat.Title)
	if target := record.get("$rewindTo"); target.exists() {
		p.rewind(target.text())
	} else if record.get("type").exists() {
		p.message(record)
	}
	for message := range record.get("messages").items() {
		p.message(message)
	}
	p.out.checkText(record)
	return nil
}

func (p *gemini) rewind(id string) {
	if _, known := p.blocks[id]; known {
		from := slices.Index(p.order, id)
		for _, dropped := range p.order[from:] {
			delete(p.blocks, dropped)
		}
		p.order = p.order[:from]
	}
}

func (p *gemini) message(message value) {
	id := cmp.Or(message.get("id").scalar(), "@"+strconv.Itoa(len(p.order)+1))
	if p.chat.ID == "" {
		p.chat.ID = digestOf(p.out.stem(), id, message.get("timestamp").text())
	}
	var d draft
	d.at(qualify(p.chat.ID, id), timeOf(message.get("timestamp")))
	switch {
	case message.get("type").is("user"):
		text, _, _ := strings.Cut(textOf(message.either("displayContent", "content")), "--- Content from referenced files ---")
		text, injected := cutTags(text, func(name string) bool {
			return name == "session_context" || name == "hook_context" || name == "state_snapshot"
		})
		for _, element := range injected {
			if ours, _ := splitRecalled(element.body); ours != "" {
				d.say(Recalled, ours)
			}
		}
		d.say(User, text)
	case message.get("type").is("gemini"):
		d.say(Assistant, textOf(message.get("content")))
		for toolCall := range message.get("toolCalls").items() {
			p.toolCall(&d, toolCall)
		}
	}
	if _, known := p.blocks[id]; !known {
		p.order = append(p.order, id)
	}
	p.blocks[id] = d.Messages
}

func (p *gemini) toolCall(d *draft, toolCall value) {
	name, args, result := toolCall.get("name").text(), toolCall.get("args"), toolCall.get("result")
	p.findDir(toolCall.get("resultDisplay", "filePath").text())
	p.findDir(args.either("file_path", "absolute_path", "dir_path").text())
	if status := toolCall.get("status"); status.exists() && !status.is("success") {
		return
	}
	ours := isOurTool(name)
	switch name {
	case "replace", "write_file":
		if change := editFromCall(args, toolCall.get("resultDisplay", "originalContent"), ""); change != nil {
			change.File = cmp.Or(toolCall.get("resultDisplay", "filePath").text(), change.File)
			d.push(Edit, "", change)
		}
		return
	case "run_shell_command":
		ours = isTellingCommand(args.get("command").escaped()) && d.shell(args.get("command").text())
	}
	if !ours {
		d.recall(result)
		return
	}
	for part := range result.items() {
		d.recallAll(part.get("functionResponse", "response", "output").text())
	}
}

// findDir looks for the folder with the session's hash above a file that it touched.
func (p *gemini) findDir(file string) {
	const longestPath = 4096
	for p.chat.Dir == "" && file != "" && len(file) <= longestPath {
		if HashDir(file) == p.chat.DirHash {
			p.chat.Dir = file
		}
		file = file[:max(0, strings.LastIndexAny(file, `/\`))]
	}
}

func (p *gemini) finish() error {
	for _, id := range p.order {
		p.chat.Messages = append(p.chat.Messages, p.blocks[id]...)
	}
	p.chat.SetDir(p.chat.Dir)
	return p.out.chat(&p.chat)
}

// SetDir gives the chat its working folder, and resolves the edited files against it.
func (c *Chat) SetDir(dir string) {
	c.Dir = dir
	for _, m := range c.Messages {
		if m.Edit != nil {
			m.Edit.File = absolute(m.Edit.File, dir)
		}
	}
}
