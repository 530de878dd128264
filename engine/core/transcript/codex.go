package transcript

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

func isCodex(record value) bool {
	switch string(record.get("type").escaped()) {
	case "session_meta", "turn_context", "event_msg", "response_item":
		return record.get("payload").isObject()
	}
	return record.get("record_type").is("state") || isOldCodexHeader(record)
}

func isOldCodexHeader(record value) bool {
	hasInstructions := record.get("instructions").raw() != nil
	return hasInstructions && record.get("id").isString() && record.get("timestamp").isString() && !record.either("type", "messages").exists()
}

// codex reads a rollout of Codex CLI. It writes prose twice, as an event and
// as an item of the model's input, where injected text has the user's role too.
type codex struct {
	out *output
	draft
	// turn names the current turn, and counts holds the records that each has
	// given. Together they make ids that a fork keeps, as it does not keep times.
	turn   string
	counts map[string]int
	// dir is the working folder of the current turn.
	dir string
	// unproven holds the prompts known only from the model's input. They count
	// in the oldest rollouts, which have no events.
	unproven  map[string]bool
	hasEvents bool
	calls     map[string]call
}

func openCodex(out *output) parser {
	return &codex{out: out, counts: map[string]int{}, unproven: map[string]bool{}, calls: map[string]call{}}
}

func (p *codex) add(record value) error {
	payload := record.get("payload")
	if id := payload.get("turn_id"); record.get("type").is("turn_context") || payload.get("type").is("task_started") {
		p.turn, p.dir = id.text(), cmp.Or(payload.get("cwd").text(), p.dir)
	}
	switch kind := record.get("type"); {
	case kind.is("session_meta"):
		return p.session(payload, record)
	case isOldCodexHeader(record):
		return p.session(record, record)
	case kind.is("event_msg"):
		p.event(payload, record)
	case kind.is("response_item"):
		p.item(payload, record)
	case kind.is("compacted"):
		p.prose(Summary, payload.get("message").text(), record)
	case !payload.exists():
		p.item(record, record)
	}
	p.out.checkText(record)
	return nil
}

// session reads the first header. Later ones are those of a fork's parents.
func (p *codex) session(meta, record value) error {
	if p.ID != "" {
		return nil
	}
	p.ID, p.Dir = meta.get("id").text(), meta.get("cwd").text()
	if meta.get("source", "subagent").exists() {
		p.out.result.Skipped++
		return errEnough
	}
	p.dir, p.place.Branch, p.place.Time = p.Dir, meta.get("git", "branch").text(), timeOf(record.get("timestamp"))
	return nil
}

// enter starts the messages of a record.
func (p *codex) enter(record value) {
	if p.ID == "" {
		p.ID = digestOf(p.out.stem(), record.get("timestamp").text())
	}
	p.counts[p.turn]++
	id := qualify(p.ID, p.turn) + "." + strconv.Itoa(p.counts[p.turn])
	p.at(id, cmp.Or(timeOf(record.get("timestamp")), p.place.Time))
}

func (p *codex) event(event, record value) {
	item := event.get("item")
	kind := string(event.get("type").escaped())
	if kind == "item_completed" {
		kind = string(item.get("type").escaped())
	}
	switch kind {
	case "user_message", "UserMessage":
		p.hasEvents = true
		p.prose(User, typedPrompt(event.get("message").text()+textOf(item.get("content"))), record)
	case "agent_message", "AgentMessage":
		p.answer(event.get("message").text()+textOf(item.get("content")), record)
	case "Plan":
		p.prose(Plan, item.get("text").text(), record)
	case "patch_apply_end":
		p.patched(event.get("call_id").text(), event.get("success").isTrue(), event.get("changes"), record)
	case "FileChange":
		status := item.get("status")
		p.patched(item.get("id").text(), !status.exists() || status.is("completed"), item.get("changes"), record)
	case "CommandExecution":
		if _, known := p.calls[item.get("id").text()]; !known {
			p.command(item.get("id").text(), commandOf(item.get("command")), record)
			p.output(item.get("id").text(), item.get("aggregated_output"), record)
		}
	case "thread_rolled_back":
		p.rollBack(event.get("num_turns").integer())
	case "thread_name_updated":
		p.Title = event.get("thread_name").text()
	}
}

func (p *codex) item(item, record value) {
	switch string(item.get("type").escaped()) {
	case "message":
		if item.get("role").is("assistant") {
			p.answer(textOf(item.get("content")), record)
		} else {
			p.input(item, record)
		}
	case "agent_message":
		if text := textOf(item.get("content")); strings.HasPrefix(text, "Message Type: FINAL_ANSWER") {
			_, report, _ := strings.Cut(text, "Payload:")
			p.prose(Report, report, record)
		}
	case "function_call", "custom_tool_call", "local_shell_call":
		p.toolCall(item, record)
	case "function_call_output", "custom_tool_call_output":
		p.output(item.get("call_id").text(), item.get("output"), record)
	}
}

// input reads what the model was given in the user's or the developer's role.
func (p *codex) input(item, record value) {
	for block := range item.get("content").items() {
		head := strings.TrimSpace(unescape(block.get("text").escaped()[:min(len(block.get("text").escaped()), 32)]))
		switch {
		case strings.HasPrefix(head, "<environment_context>") && p.Dir == "":
			p.Dir = tagBody(blockText(block), "cwd")
			p.dir = p.Dir
		case !item.get("role").is("user") || strings.HasPrefix(head, "<") || strings.HasPrefix(head, "# AGENTS.md"):
			if mayHoldMarker(block) {
				p.enter(record)
				p.recall(block)
			}
		case !p.hasEvents:
			p.enter(record)
			start := len(p.Messages)
			p.say(User, typedPrompt(blockText(block)))
			for _, m := range p.Messages[start:] {
				p.unproven[m.ID] = true
			}
		}
	}
}

// typedPrompt drops the context that the editor extension puts first.
func typedPrompt(text string) string {
	if _, request, found := strings.Cut(text, "## My request for Codex:"); found {
		return request
	}
	return text
}

func (p *codex) answer(text string, record value) {
	text, cut := cutTags(text, func(name string) bool { return name == "proposed_plan" || name == "oai-mem-citation" })
	p.prose(Assistant, text, record)
	for _, element := range cut {
		if element.name == "proposed_plan" {
			p.prose(Plan, element.body, record)
		}
	}
}

// prose adds text, unless it is the model's and a second copy.
func (p *codex) prose(role Role, text string, record value) {
	const copyDistance = 3
	_, words := splitRecalled(text)
	words = tidy(words)
	for _, m := range slices.Backward(p.Messages[max(0, len(p.Messages)-copyDistance):]) {
		if m.Role == User {
			break
		}
		if m.Role == role && m.Text == words {
			return
		}
	}
	if strings.TrimSpace(text) != "" {
		p.enter(record)
		p.say(role, text)
	}
}

// rollBack drops the last turns, which the user took back.
func (p *codex) rollBack(turns int) {
	for i := len(p.Messages) - 1; i >= 0 && turns > 0; i-- {
		if m := p.Messages[i]; m.Role == User && !p.unproven[m.ID] {
			p.Messages = p.Messages[:i]
			turns--
		}
	}
}

func (p *codex) finish() error {
	if p.hasEvents {
		p.Messages = slices.DeleteFunc(p.Messages, func(m Message) bool { return p.unproven[m.ID] })
	}
	return p.out.chat(&p.Chat)
}
