package transcript

import "strings"

// placeholder stands in a message's text for each block that is not text.
const placeholder = "```\nThis block is not supported on your current device yet.\n```"

func isClaudeAI(record value) bool { return record.get("chat_messages").isArray() }

// readClaudeAI reads a conversation of claude.ai or Claude Desktop. Its summary
// is left out: each export words it anew, and it may tell of abandoned branches.
func readClaudeAI(record value, out *output) *Chat {
	if !record.get("chat_messages").isArray() && !record.get("uuid").exists() {
		out.problem("the record is not a claude.ai conversation, and was skipped")
		return nil
	}
	var nodes []treeNode
	for message := range record.get("chat_messages").items() {
		nodes = append(nodes, treeNode{
			id:      message.get("uuid").text(),
			parent:  message.get("parent_message_uuid").text(),
			time:    timeOf(message.get("created_at")),
			message: message,
		})
	}
	branch := keptBranch(nodes, record.get("current_leaf_message_uuid").text())
	chat := Chat{ID: record.get("uuid").text(), Title: record.get("name").text()}
	return draftBranch(chat, timeOf(record.get("created_at")), branch, addClaudeAIMessage)
}

func addClaudeAIMessage(d *draft, message value) {
	role, _ := roleOf(message.get("sender").text())
	if role == "" {
		return
	}
	hasBlocks := false
	for block := range message.get("content").items() {
		switch {
		case !block.get("type").is("tool_result"):
			text := blockText(block)
			hasBlocks = hasBlocks || text != "" || block.get("type").is("thinking") || block.get("type").is("injected_prompt_block")
			d.say(role, withoutArtifacts(text))
		case isOurTool(block.get("name").text()):
			d.recallAll(textOf(block.get("content")))
		default:
			d.recall(block.get("content"))
		}
	}
	// The text field repeats the blocks, thinking included, so it counts only in their absence.
	if !hasBlocks {
		d.say(role, withoutArtifacts(strings.ReplaceAll(message.get("text").text(), placeholder, "")))
	}
	d.recall(message.get("attachments"))
}

func withoutArtifacts(text string) string {
	text, _ = cutTags(text, func(name string) bool { return name == "antArtifact" || name == "antThinking" })
	return text
}
