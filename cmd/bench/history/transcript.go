package history

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

// Chat makes up one Claude Code conversation, a turn at a time.
type Chat struct {
	*Writer
	ID, Dir string
	// Files is how many source files the project has.
	Files int
	// OutputBytes is the size of a tool's result. With the default, 2% of the bytes are prose.
	OutputBytes int

	time   time.Time
	parent any
}

// NewChat starts the chat of a seed in a folder.
func NewChat(seed uint64, dir string) *Chat {
	c := &Chat{Writer: NewWriter(seed), Dir: dir, Files: 200, OutputBytes: 7000}
	c.ID, c.time = c.uuid(), time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(c.random.IntN(300*24))*time.Hour)
	return c
}

// Path is where Claude Code would keep the chat, below a home folder.
func (c *Chat) Path(home string) string { return filepath.Join(Folder(home, c.Dir), c.ID+".jsonl") }

// Folder is where Claude Code keeps the transcripts of a working folder.
func Folder(home, dir string) string {
	slug := strings.Map(func(r rune) rune {
		if lower := r | 0x20; lower >= 'a' && lower <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return '-'
	}, dir)
	return filepath.Join(home, ".claude", "projects", slug)
}

func (c *Chat) uuid() string {
	a, b := c.random.Uint64(), c.random.Uint64()
	return fmt.Sprintf("%08x-%04x-4%03x-8%03x-%012x", a>>32, a&0xffff, a>>16&0xfff, b>>52, b&(1<<48-1))
}

type object = map[string]any

// Turn returns the lines of a prompt, some reading, an edit and an answer, which states a fact if asked to.
func (c *Chat) Turn(withFact bool) []byte {
	var out bytes.Buffer
	say := func(role string, block, result any) {
		id := c.uuid()
		c.time = c.time.Add(20 * time.Second)
		record := object{
			"type": role, "uuid": id, "parentUuid": c.parent, "sessionId": c.ID, "cwd": c.Dir, "gitBranch": "main", "version": "2.1.358",
			"isSidechain": false, "userType": "external", "timestamp": c.time.Format("2006-01-02T15:04:05.000Z"),
			"message": object{"role": role, "content": []any{block}},
		}
		if result != nil {
			record["toolUseResult"] = result
		}
		c.parent = id
		_ = json.NewEncoder(&out).Encode(record) // Maps of strings always encode.
	}
	text := func(s string) object { return object{"type": "text", "text": s} }
	tool := func(name string, input object, output string) {
		id := "toolu_" + c.uuid()
		say("assistant", object{"type": "tool_use", "id": id, "name": name, "input": input}, nil)
		say("user", object{"type": "tool_result", "tool_use_id": id, "content": output}, object{"stdout": output})
	}
	file, n := c.random.IntN(c.Files), c.random.IntN(Functions)
	symbol, path := Symbol(file, n), filepath.Join(c.Dir, File(file))
	say("user", text(c.fill([]string{"Can you look at the ~ ~ in the ~?", "Why does the ~ fail when the ~ is empty?"}, symbol)), nil)
	for range 3 {
		say("assistant", text(c.chatter(symbol, 4)), nil)
		code := Source(c.random.IntN(c.Files))
		tool("Read", object{"file_path": path}, strings.Repeat(code, c.OutputBytes/len(code)+1)[:c.OutputBytes])
	}
	tool("Edit", object{"file_path": path, "old_string": "func " + symbol + "() {}", "new_string": function(file, n)}, "The file has been updated.")
	answer := c.chatter(symbol, 5)
	if withFact {
		answer = c.Fact(symbol) + "\n\n" + answer
	}
	say("assistant", text(answer), nil)
	return out.Bytes()
}
