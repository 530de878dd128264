package transcript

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

// callSince describes the call that gave the messages from start on.
func (d *draft) callSince(start int, kind tool) call {
	made := call{Tool: kind}
	for _, m := range d.Messages[start:] {
		made.Messages = append(made.Messages, m.ID)
	}
	return made
}

// takeBack removes the messages of a call that did nothing.
func (d *draft) takeBack(failed call) {
	for _, id := range failed.Messages {
		d.remove(id)
	}
}
