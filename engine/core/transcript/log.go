package transcript

import (
	"cmp"
	"fmt"
	"strings"
)

// plainLog names the layout of a model's API: messages with a role and content.
const plainLog = "messages"

// entry is a message of a log, with its fields as they were written.
type entry struct{ role, text, time, chat, title string }

// entriesOf reads a record. whole is set when it holds a list of messages
// rather than being one.
type entriesOf func(record value) (entries []entry, whole bool)

func isPlainLog(record value) bool {
	isMessage := func(v value) bool {
		_, known := roleOf(v.get("role").text())
		return known && v.either("content", "text", "parts").exists()
	}
	for message := range record.either("messages", "contents").items() {
		if isMessage(message) {
			return true
		}
	}
	return isMessage(record)
}

func plainEntries(record value) (entries []entry, whole bool) {
	read := func(message value) entry {
		return entry{
			role:  message.get("role").text(),
			text:  textOf(message.either("content", "text", "parts")),
			time:  message.either("timestamp", "created_at", "time", "created").scalar(),
			chat:  message.either("conversation_id", "session_id", "chat_id").scalar(),
			title: message.get("title").text(),
		}
	}
	shared, messages := read(record), record.either("messages", "contents")
	if !messages.isArray() {
		return []entry{shared}, false
	}
	shared.chat = cmp.Or(shared.chat, record.get("id").scalar())
	for message := range messages.items() {
		e := read(message)
		entries = append(entries, entry{e.role, e.text, cmp.Or(e.time, shared.time), cmp.Or(shared.chat, e.chat), shared.title})
	}
	return entries, true
}

// roleOf returns "" for the known roles whose words are no part of a chat.
func roleOf(name string) (role Role, known bool) {
	switch strings.ToLower(strings.TrimSpace(name)) {
	case "user", "human", "me", "customer", "用户", "用戶", "我":
		return User, true
	case "assistant", "ai", "model", "bot", "agent", "claude", "gpt", "chatgpt", "gemini", "助手", "助理":
		return Assistant, true
	case "system", "developer", "tool", "function", "系统", "系統", "":
		return "", true
	}
	return "", false
}

// apiLog reads the logs of the user's own programs. These seldom have ids, so
// a message is named by a hash of itself and all before it. That survives
// appending, and is the same in each request that sends the history again.
type apiLog struct {
	out     *output
	entries entriesOf
	// chats stay open to the end of the file, as their messages may be interleaved.
	chats []*logChat
	named map[string]*logChat
	// owners maps the messages of the chats without an id to the first that had them.
	owners map[string]*logChat
	// loose holds the single messages without a chat id since the outer array began.
	loose []entry
	array int
	// warned keeps a fault of the layout from being reported on every line.
	warned map[string]bool
}

type logChat struct {
	draft
	// last is the hash of the last message, and known holds those of all.
	last  string
	known map[string]bool
	// answered is set once a reply has settled the id of a chat that had none.
	answered bool
}

func openLog(entries entriesOf) func(*output) parser {
	return func(out *output) parser {
		return &apiLog{out: out, entries: entries, named: map[string]*logChat{}, owners: map[string]*logChat{}, warned: map[string]bool{}}
	}
}

func (p *apiLog) add(record value) error {
	if p.array != p.out.array {
		p.addUnnamed(p.loose)
		p.loose, p.array = nil, p.out.array
	}
	all, whole := p.entries(record)
	p.out.checkText(record)
	var unnamed []entry
	hashes := map[string]string{}
	for _, e := range all {
		switch {
		case !p.isProse(e):
		case e.chat == "":
			unnamed = append(unnamed, e)
		case whole:
			hashes[e.chat] = chain(hashes[e.chat], e)
			p.chatNamed(e.chat).add(hashes[e.chat], e)
		default:
			chat := p.chatNamed(e.chat)
			chat.add(chain(chat.last, e), e)
		}
	}
	if whole {
		p.addUnnamed(unnamed)
	} else {
		p.loose = append(p.loose, unnamed...)
	}
	return nil
}

// isProse also reports a role or a time that cannot be read.
func (p *apiLog) isProse(e entry) bool {
	role, known := roleOf(e.role)
	if !known {
		p.warn("role "+e.role, fmt.Sprintf("messages with the role %.20q were skipped: only user and assistant, or a usual word for either, count", e.role))
	}
	if role != "" && e.time != "" && parseTime(e.time).IsZero() {
		p.warn("time", fmt.Sprintf("the time %.40q is unreadable or ambiguous, and such messages are left undated: write it as 2026-04-30T09:12:00Z", e.time))
	}
	return role != "" && strings.TrimSpace(e.text) != ""
}

func (p *apiLog) warn(kind, message string) {
	if !p.warned[kind] && len(p.warned) <= maxProblems {
		p.warned[kind] = true
		p.out.problem(message)
	}
}

func chain(previous string, e entry) string {
	role, _ := roleOf(e.role)
	return digestOf(previous, string(role), tidy(e.text))
}

func (p *apiLog) chatNamed(name string) *logChat {
	if p.named[name] == nil {
		p.named[name] = p.newChat(name)
	}
	return p.named[name]
}

func (p *apiLog) newChat(id string) *logChat {
	chat := &logChat{draft: draft{Chat: Chat{ID: id}}, known: map[string]bool{}}
	p.chats = append(p.chats, chat)
	return chat
}

// addUnnamed continues the chat that these messages repeat, or starts one.
func (p *apiLog) addUnnamed(entries []entry) {
	hashes, hash, repeated := make([]string, len(entries)), "", 0
	for i, e := range entries {
		hash = chain(hash, e)
		if hashes[i] = hash; p.owners[hash] != nil {
			repeated = i + 1
		}
	}
	if repeated == len(entries) {
		return
	}
	var chat *logChat
	if repeated > 0 && p.owners[hashes[repeated-1]].last == hashes[repeated-1] {
		chat = p.owners[hashes[repeated-1]]
	} else {
		chat = p.newChat("")
	}
	for i, e := range entries {
		if chat.add(hashes[i], e); i < repeated {
			continue
		}
		p.owners[hashes[i]] = chat
		// Programs open many chats with one prompt, and write them to one file in
		// turn. So the file and the first reply name a chat, as soon as it has one.
		if role, _ := roleOf(e.role); chat.ID == "" || role == Assistant && !chat.answered {
			chat.ID, chat.answered = digestOf(p.out.name, hashes[i]), role == Assistant
		}
	}
}

func (c *logChat) add(hash string, e entry) {
	if c.known[hash] {
		return
	}
	role, _ := roleOf(e.role)
	c.known[hash], c.last, c.Title = true, hash, cmp.Or(e.title, c.Title)
	when := parseTime(e.time)
	if e.time == "" {
		when = c.place.Time
	}
	c.at(hash, when)
	c.say(role, e.text)
}

func (p *apiLog) finish() error {
	if p.addUnnamed(p.loose); len(p.chats) == 0 {
		p.out.result.Empty++
	}
	for _, chat := range p.chats {
		if err := p.out.chat(&chat.Chat); err != nil {
			return err
		}
	}
	return nil
}
