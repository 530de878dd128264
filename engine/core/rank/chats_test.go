package rank

import (
	"errors"
	"flag"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"claude-mem/engine/core/transcript"
)

func talk(id string, daysAgo int, texts ...string) *transcript.Chat {
	c := &transcript.Chat{ID: id}
	for _, s := range texts {
		c.Messages = append(c.Messages, transcript.Message{Role: transcript.User, Text: s, Time: wednesday().AddDate(0, 0, -daysAgo)})
	}
	return c
}

func talks() []*transcript.Chat {
	padding := strings.Repeat("Another step of the plan went through without surprises. ", 60)
	echo := talk("echo", 0, "Zebras were recalled.")
	echo.Messages[0].Role = transcript.Recalled
	return []*transcript.Chat{
		talk("together", 40, padding, "The certificate expired, which is why the upload failed.", padding),
		talk("apart", 7, "We need a certificate.", padding, "The coupon expired.", padding, "An upload failed."),
		talk("chinese", 1, "数据库连接池太小，所以结账超时。"), echo,
	}
}

func TestSearchChats(t *testing.T) {
	x := NewChatIndex(talks())
	for _, c := range []struct {
		query, chat, passage string
		since                time.Time
	}{
		{query: "which expired certificate made uploads fail", chat: "together", passage: "The certificate expired, which"},
		{query: "the expired certificate last week", chat: "apart"},
		{query: "expired certificate", chat: "apart", since: wednesday().AddDate(0, 0, -10)},
		{query: "结账为什么超时", chat: "chinese", passage: "连接池太小"},
		{query: "what did we discuss yesterday", chat: "chinese"},
		{query: "zebras"},
	} {
		results, err := SearchChats(x, c.query, Options{Now: wednesday(), Filter: Filter{Since: c.since}})
		if first := append(results, ChatResult{})[0]; err != nil || first.ID != c.chat || !strings.Contains(first.Text, c.passage) {
			t.Errorf("%q gives %+v, %v", c.query, results, err)
		}
	}
}

func TestPassagesLoseNothingAndOutlastGrowth(t *testing.T) {
	piece := rapid.SampledFrom([]string{"word ", "\n", "句子。", ". ", strings.Repeat("长", 400), strings.Repeat("long ", 150)})
	message := rapid.Map(rapid.SliceOf(piece), func(pieces []string) string { return strings.Join(pieces, "") })
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(message, 1, 6).Draw(t, "messages")
		before, after := Passages(talk("", 0, texts[:len(texts)-1]...)), Passages(talk("", 0, texts...))
		if n := max(len(before)-1, 0); !slices.Equal(before[:n], after[:n]) {
			t.Error("a finished passage changed")
		}
		var all string
		for _, p := range after {
			if all += p.Text; !utf8.ValidString(p.Text) || len(p.Text) > passageBytes+1 {
				t.Errorf("bad passage %q", p.Text)
			}
		}
		if strings.Join(strings.Fields(all), "") != strings.Join(strings.Fields(strings.Join(texts, "")), "") {
			t.Error("text was lost")
		}
	})
}
