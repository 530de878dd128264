package vault

import (
	"reflect"
	"testing"
	"time"
	"unicode/utf8"

	"claude-mem/engine/core/transcript"
)

func FuzzChatRoundTrips(f *testing.F) {
	for _, text := range []string{"", "plain", "\n\nblank lines\n\n", "a\n<!-- {\"id\":\"x\"} -->\n\\<!-- {b", "<!-- {", "中文\r\n--> ## User"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = DecodeChat(text)
		if !utf8.ValidString(text) {
			return
		}
		chat := &transcript.Chat{ID: text, Title: text, Dir: "/a", Messages: []transcript.Message{
			{ID: "1", Role: transcript.User, Time: time.Unix(5, 0).UTC(), Text: text},
			{ID: "2", Role: transcript.Edit, Edit: &transcript.Change{File: text}},
			{ID: "3", Role: transcript.Recalled, Text: text},
			{ID: "4", Role: transcript.Assistant, Text: text},
		}}
		if got, err := DecodeChat(string(EncodeChat(chat))); err != nil || !reflect.DeepEqual(got, chat) {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}
