package transcript

import (
	"strings"
	"testing"
	"time"
)

func TestMappings(t *testing.T) {
	for layout, test := range map[string]struct {
		Mapping
		log string
	}{
		"a message a line": {
			Mapping{Role: "who", Text: "said.text", Time: "at", Chat: "thread", Title: "topic"},
			`{"thread":7,"topic":"Ports","who":"Human","said":{"text":"Which port?"},"at":1777540320}
			{"thread":7,"who":"bot","said":{"text":[{"type":"text","text":"8443."}]}}`,
		},
		"a chat a record": {
			Mapping{Messages: "turns", Role: "from", Text: "value", Time: "started", Chat: "id", Title: "name"},
			`[{"id":"7","name":"Ports","started":"April 30, 2026 09:12","turns":[{"from":"human","value":"Which port?"},{"from":"gpt","value":"8443."}]}]`,
		},
		"an exchange a line": {
			Mapping{Messages: `[{"role":!"user","text":prompt},{"role":!"assistant","text":reply}]`, Role: "role", Text: "text", Time: "at", Chat: "run", Title: "topic"},
			`{"run":7,"topic":"Ports","at":"2026-04-30T11:12:00+02:00","prompt":"Which port?","reply":"8443."}`,
		},
	} {
		mentions(t, readText(test.log), "mapping in config.toml")
		r := readFrom(strings.NewReader(test.log), Options{Mappings: []Mapping{{Role: "other", Text: "other"}, test.Mapping}})
		equal(t, layout, r.said(), "Which port?|8443.")
		mentions(t, r, `chat 7 "Ports"`, "2026-04-30 09:12:00")
	}
}

func TestAMappingClaimsNoKnownFormat(t *testing.T) {
	opts := Options{Mappings: []Mapping{{Name: "unfinished"}, {Role: "type", Text: "message.content"}}}
	equal(t, "format", readFrom(strings.NewReader(prompt("hello")), opts).Format, "claude-code")
	mentions(t, readFrom(strings.NewReader(`{"who":"me"}`), opts), `"unfinished" lacks its role or its text`)
}

func TestIDsSurviveAppending(t *testing.T) {
	log, earlier := `{"role":"user","content":"yes"}`+"\n", ""
	for _, role := range []string{"assistant", "user", "assistant"} {
		log += `{"role":"` + role + `","content":"yes"}` + "\n"
		grown := readText(log).chatsText()
		if !strings.HasPrefix(grown, earlier) || grown == earlier {
			t.Fatalf("%s\ndoes not extend\n%s", grown, earlier)
		}
		earlier = grown
	}
	a, b := readFrom(strings.NewReader(log), Options{Name: "a.jsonl"}), readFrom(strings.NewReader(log), Options{Name: "b.jsonl"})
	equal(t, "two files share a chat id", a.chats[0].ID == b.chats[0].ID, false)
	other := readFrom(strings.NewReader(strings.Replace(log, `"assistant","content":"yes"`, `"assistant","content":"no"`, 1)), Options{Name: "a.jsonl"})
	equal(t, "two runs of one prompt share a chat id", a.chats[0].ID == other.chats[0].ID, false)
	equal(t, "message id in a copy", a.chats[0].Messages[3].ID, b.chats[0].Messages[3].ID)
}

func TestAForkKeepsMessageIDs(t *testing.T) {
	for name, id := range map[string]string{"claude-code/work.jsonl": `"checkout-pool"`, "codex/events.jsonl": `"id":"refunds"`} {
		original := fixture(t, name)
		fork := readText(strings.ReplaceAll(original, id, id[:len(id)-1]+`-fork"`)).chatsText()
		equal(t, name, strings.Replace(fork, "-fork", "", 1), readText(original).chatsText())
	}
}

func TestParseTime(t *testing.T) {
	for _, text := range []string{"2026-04-30T09:12:00Z", "2026-04-30T17:12:00+0800", "2026-04-30 09:12:00", "2026/04/30 09:12", "Thu, 30 Apr 2026 09:12:00 GMT", "1777540320", "1777540320000", "1.77754032e18"} {
		equal(t, text, parseTime(text).Format(time.RFC3339), "2026-04-30T09:12:00Z")
	}
	for _, text := range []string{"01/02/2026", "yesterday", "0", "NaN", "1e300"} {
		equal(t, text, parseTime(text).IsZero(), true)
	}
}

func FuzzParseTime(f *testing.F) {
	f.Add("Thu, 30 Apr 2026 09:12:00 +0800 (CST)")
	f.Add("2026-04-30 09:12:00.5 PM")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := parseTime(text).MarshalJSON(); err != nil {
			t.Fatal(err)
		}
	})
}
