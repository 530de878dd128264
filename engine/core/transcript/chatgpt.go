package transcript

import "strings"

func isChatGPT(record value) bool {
	for _, node := range record.get("mapping").fields() {
		return node.either("message", "parent", "children", "id").exists()
	}
	return record.get("mapping").isObject() && record.get("create_time").exists()
}

// readChatGPT reads a conversation of ChatGPT. Only the parent links are used,
// since newer exports leave the children out.
func readChatGPT(record value, out *output) *Chat {
	if record.get("is_do_not_remember").isTrue() {
		out.result.Skipped++
		return nil
	}
	if !record.get("mapping").isObject() {
		out.problem("the record is not a ChatGPT conversation, and was skipped")
		return nil
	}
	var nodes []treeNode
	for id, node := range record.get("mapping").fields() {
		message := node.get("message")
		nodes = append(nodes, treeNode{id.text(), node.get("parent").text(), timeOf(message.get("create_time")), message})
	}
	chat := Chat{ID: record.either("conversation_id", "id").text(), Title: record.get("title").text()}
	if chat.Title == "New chat" {
		chat.Title = ""
	}
	branch := keptBranch(nodes, record.get("current_node").text())
	return draftBranch(chat, timeOf(record.get("create_time")), branch, addChatGPTMessage)
}

func addChatGPTMessage(d *draft, message value) {
	role, _ := roleOf(message.get("author", "role").text())
	content, recipient := message.get("content"), message.get("recipient")
	kind := content.get("content_type")
	switch {
	case role == "" || message.get("metadata", "is_visually_hidden_from_conversation").isTrue():
		d.recall(content)
	case recipient.exists() && !recipient.is("all"), message.get("channel").is("analysis"):
		// These are calls of tools and reasoning, though they look like answers.
	case kind.is("text") || kind.is("multimodal_text") || !kind.exists():
		d.say(role, withoutCitations(textOf(content.get("parts"))))
	}
}

// withoutCitations drops the marks that the app draws as links. The older kind
// has a dagger, which tells it from the same brackets in Chinese prose.
func withoutCitations(text string) string {
	text = rewriteSpans(text, "【", "】", func(inside string) string {
		if strings.Contains(inside, "†") {
			return ""
		}
		return "【" + inside + "】"
	})
	return rewriteSpans(text, "\ue200", "\ue201", func(inside string) string {
		// An entity is a name in the sentence: ["kind", "name", ...].
		if entity, found := strings.CutPrefix(inside, "entity\ue202"); found {
			if names := stringsOf(parseValue([]byte(entity))); len(names) > 1 {
				return names[1]
			}
		}
		return ""
	})
}

func rewriteSpans(text, opener, closer string, rewrite func(inside string) string) string {
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, opener)
		inside, after, closed := strings.Cut(rest, closer)
		if !closed {
			return out.String() + text
		}
		out.WriteString(before + rewrite(inside))
		text = after
	}
}
