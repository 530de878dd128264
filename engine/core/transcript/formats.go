package transcript

// format is one way of writing chats down. To add one, write a file with its
// two functions and list it in formats.
type format struct {
	name string
	// matches reports whether a record can only be from this format.
	matches func(record value) bool
	// open starts reading one file.
	open func(out *output) parser
	// recordBytes is the size of the largest record that is read.
	recordBytes int
}

// formats lists what Read understands. The first that matches is taken.
// The user's mappings come after the formats that identify themselves, so that
// a loose one cannot claim their files.
func formats(mappings []Mapping) []format {
	all := []format{
		{"claude-code", isClaudeCode, openClaudeCode, maxLineBytes},
		{"codex", isCodex, openCodex, maxLineBytes},
		{"gemini", isGemini, openGemini, maxRecordBytes},
		{"claude-ai", isClaudeAI, eachRecord(readClaudeAI), maxRecordBytes},
		{"chatgpt", isChatGPT, eachRecord(readChatGPT), maxRecordBytes},
	}
	for _, mapping := range mappings {
		all = append(all, format{mapping.format(), mapping.matches, openLog(mapping.entries), maxRecordBytes})
	}
	return append(all, format{plainLog, isPlainLog, openLog(plainEntries), maxRecordBytes})
}

// parser turns the records of one file into chats.
type parser interface {
	// add takes the next record. It returns errEnough if the rest is of no use.
	add(record value) error
	// finish hands over the chats that are still open.
	finish() error
}

// resumer is a parser that can go on where an earlier one stopped.
type resumer interface {
	// state returns nil when there is nothing to go on from.
	state() []byte
	resume(chat *Chat, state []byte) error
}
