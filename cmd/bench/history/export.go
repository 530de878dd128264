package history

import (
	"encoding/json"
	"io"
	"strings"
	"time"
)

// WriteExport writes a claude.ai conversations.json, for as long as more says so of the
// number of chats written. As in a real one, each message holds its text twice and answers
// are long, with code. One prompt in five states a decision or a rule.
func WriteExport(w io.Writer, more func(written int) bool) error {
	separator := "["
	for seed := 0; seed == 0 || more(seed); seed++ {
		if _, err := io.WriteString(w, separator); err != nil {
			return err
		}
		if err := json.NewEncoder(w).Encode(NewChat(uint64(seed), "").conversation(1 + seed%9)); err != nil {
			return err
		}
		separator = ","
	}
	_, err := io.WriteString(w, "]")
	return err
}

func (c *Chat) conversation(turns int) object {
	var messages []object
	start := c.time
	say := func(sender, text string) {
		c.time = c.time.Add(time.Minute)
		messages = append(messages, object{
			"uuid": c.uuid(), "sender": sender, "text": text, "created_at": c.time, "updated_at": c.time, "attachments": []any{}, "files": []any{},
			"content": []any{object{"type": "text", "text": text, "start_timestamp": c.time, "stop_timestamp": c.time, "citations": []any{}}},
		})
	}
	for range turns {
		file := c.random.IntN(c.Files)
		symbol := Symbol(file, c.random.IntN(Functions))
		prompts := []string{"Can you look at the ~ ~ in $?", "Why does the ~ fail when the ~ is empty?"}
		if c.random.IntN(5) == 0 {
			prompts = []string{
				"We decided to keep the ~ ~ in $ instead of the ~ ~, because the ~ cannot share a ~ with the ~.",
				"From now on, never retry a ~ ~ in $, because the ~ treats a second ~ as a new ~ ~.",
				"我们决定在 $ 里用 ~ 代替 ~，因为 ~ 在高并发下会丢失 ~ 和 ~。",
			}
		}
		say("human", c.fill(prompts, symbol))
		answer := []string{c.chatter(symbol, 6), "```go\n" + Source(file)[:1000] + "\n```", c.chatter(symbol, 8), c.chatter(symbol, 8)}
		say("assistant", strings.Join(answer, "\n\n"))
	}
	return object{"uuid": c.ID, "name": c.fill([]string{"The ~ ~ and its ~"}, ""), "created_at": start, "updated_at": c.time, "chat_messages": messages}
}
