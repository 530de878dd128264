package transcript

import "strings"

// HandedFormat is the format of a chat that a model handed over itself. Like a log, it may come in parts.
const HandedFormat = plainLog + ":mcp"

// Handed makes messages of what a model says was said, with our own output set apart.
func Handed(role Role, text string) (messages []Message) {
	ours, rest := splitRecalled(text)
	if ours != "" {
		messages = append(messages, Message{Role: Recalled, Text: ours})
	}
	if rest = strings.TrimSpace(rest); rest != "" {
		messages = append(messages, Message{Role: role, Text: rest})
	}
	return messages
}
