package reconcile_test

import (
	"bytes"
	"testing"
	"time"

	"claude-mem/engine/core/reconcile"
	"claude-mem/engine/core/transcript"
)

func deedsOf(role transcript.Role, at time.Time, text string) []byte {
	return reconcile.EncodeDeeds(&transcript.Chat{Messages: []transcript.Message{{Role: role, Time: at, Text: text}}})
}

func TestDeedsCloseToDos(t *testing.T) {
	const retries, limit = "We still need to add retries to the webhook sender.", "还需要给登录接口加限流。"
	for _, c := range []struct {
		todo   string
		role   transcript.Role
		days   int
		text   string
		closes bool
	}{
		{retries, transcript.Commit, 1, "Retry in the webhook sender\n\nReceivers restart.", true},
		{retries, transcript.Commit, 1, "feat(webhook): add retries to the sender", true},
		{retries, transcript.Assistant, 1, "Done. I've added retries to the webhook sender. All tests pass.", true},
		{retries, transcript.Assistant, 1, "The webhook sender now retries with backoff.", true},
		{retries, transcript.User, 1, "I added retries to the webhook sender yesterday.", true},
		{limit, transcript.Assistant, 1, "好的。已经给登录接口加上限流。", true},
		{limit, transcript.Commit, 1, "登录接口增加限流", true},
		{retries, transcript.Commit, -1, "Add retries to the webhook sender", false},
		{retries, transcript.Commit, 400, "Add retries to the webhook sender", false},
		{retries, transcript.Commit, 1, "Add retries to the mail sender", false},
		{retries, transcript.Commit, 1, `Revert "Add retries to the webhook sender"`, false},
		{retries, transcript.Commit, 1, "Add a TODO for retries in the webhook sender", false},
		{retries, transcript.User, 1, "Please now add retries to the webhook sender.", false},
		{retries, transcript.Assistant, 1, "I'll now add retries to the webhook sender.", false},
		{retries, transcript.Assistant, 1, "I have not added retries to the webhook sender.", false},
		{retries, transcript.Plan, 1, "Added retries to the webhook sender.", false},
		{limit, transcript.Assistant, 1, "好了，接下来给登录接口加限流。", false},
	} {
		open := reconcile.Prepare(story("todo|" + c.todo)[0])
		if got := reconcile.DecodeDeeds(deedsOf(c.role, day(c.days), c.text)).Close(open); got != c.closes {
			t.Errorf("%s %q after %d days: closes = %v", c.role, c.text, c.days, got)
		}
	}
}

func TestDeedsHoldNoText(t *testing.T) {
	if data := deedsOf(transcript.Commit, day(0), "Add marmalade"); len(data) == 0 || bytes.Contains(data, []byte("marmal")) {
		t.Errorf("got %q", data)
	}
}

func FuzzDecodeDeeds(f *testing.F) {
	f.Add(deedsOf(transcript.Commit, day(1), "Move retries from the webhook sender to the queue, not the cache"))
	open := reconcile.Prepare(story("todo|Move retries from the webhook sender to the queue.")[0])
	f.Fuzz(func(t *testing.T, data []byte) {
		deeds := reconcile.DecodeDeeds(data)
		if deeds.Close(open) && len(deeds) == 0 {
			t.Error("no deed closed a to-do")
		}
	})
}
