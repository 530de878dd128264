package wasm_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"claude-mem/cmd/bench/history"
	"claude-mem/engine/core/collection"
)

func withSample(t *testing.T) host {
	h := native(t)
	if r := h.digestFile(samplePath); r.Chats != 9 || len(r.Problems) > 0 {
		t.Fatalf("the sample gave %+v", r)
	}
	return h
}

func (h host) best(text string) collection.Card {
	h.t.Helper()
	cards := h.search(object{"text": text}).Cards
	if len(cards) == 0 {
		h.t.Fatalf("nothing is found for %q", text)
	}
	return cards[0]
}

func (h host) briefing() string {
	var b struct{ Text string }
	h.ask(object{"method": "brief"}, nil, &b)
	return b.Text
}

func export(chats int) []byte {
	var out bytes.Buffer
	must(0, history.WriteExport(&out, func(written int) bool { return written < chats }))
	return out.Bytes()
}

func TestTheSampleShowsWhatTheEngineDoes(t *testing.T) {
	h := withSample(t)
	if queue := h.best("job queue"); !strings.Contains(queue.Text, "Postgres") || len(queue.History) == 0 {
		t.Errorf("Postgres has not replaced Redis: %+v", queue)
	}
	if cents := h.best("integer cents"); cents.Stated < 2 {
		t.Errorf("the restatement is not folded: %+v", cents)
	}
	if cache := h.best("缓存过期时间"); !strings.Contains(cache.Text, "90") {
		t.Errorf("got %q", cache.Text)
	}
	if page := h.search(object{"text": "Lisbon"}); page.Total > 0 {
		t.Errorf("small talk was kept: %+v", page.Cards)
	}
	if s := h.summary(); len(s.Projects) != 1 || s.Projects["web"] == 0 {
		t.Errorf("an export's projects are %v", s.Projects)
	}
}

func TestFiltersNarrowTheCards(t *testing.T) {
	h := withSample(t)
	for name, test := range map[string]struct {
		query  object
		admits func(collection.Card) bool
	}{
		"kind":    {object{"kind": "pitfall"}, func(c collection.Card) bool { return c.Kind == "pitfall" }},
		"chat":    {object{"chat": "sample-4"}, func(c collection.Card) bool { return c.Sources[0].Chat == "sample-4" }},
		"period":  {object{"since": "2026-03-01", "until": "2026-03-31"}, func(c collection.Card) bool { return c.Time.Month() == 3 }},
		"letters": {object{"text": "ostgr"}, func(c collection.Card) bool { return strings.Contains(c.Text, "Postgres") }},
	} {
		var want, got string
		for _, c := range h.search(nil).Cards {
			if test.admits(c) {
				want += c.ID + " "
			}
		}
		for _, c := range h.search(test.query).Cards {
			got += c.ID + " "
		}
		if got != want || want == "" {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestASecondCopyAddsNothing(t *testing.T) {
	h := withSample(t)
	before := h.zip()
	if r := h.digest("export.zip", zipOf("conversations.json", must(os.ReadFile(samplePath)))); r.Chats != 9 || r.Found != 0 || !bytes.Equal(h.zip(), before) {
		t.Errorf("got %+v", r)
	}
}

func TestADroppedCardTakesItsHistoryWithIt(t *testing.T) {
	h := withSample(t)
	before, queue := h.zip(), h.best("job queue")
	h.ask(object{"method": "mark", "id": queue.ID, "mark": "dropped"}, nil, nil)
	if left := fmt.Sprint(unzip(h.zip()), h.briefing()); strings.Contains(left, "for the job queue") || h.summary().Dropped != 1 {
		t.Errorf("the queue is still in %s", left)
	}
	if h.ask(object{"method": "mark", "id": queue.ID, "mark": "none"}, nil, nil); !bytes.Equal(h.zip(), before) {
		t.Error("undoing the drop did not bring everything back")
	}
}

func TestAnEditIsRedactedFoundAndKept(t *testing.T) {
	h := withSample(t)
	total, id := h.search(nil).Total, h.best("integer cents").ID
	h.ask(object{"method": "edit", "id": id, "edit": object{"text": "Ledgers live at postgres://shop:hunter2secret@db/ledger."}}, nil, nil)
	h.digestFile(samplePath)
	file := string(h.ask(object{"method": "markdown", "id": id}, nil, nil))
	if !strings.Contains(file, "Ledgers live at") || strings.Contains(file, "hunter2") || h.best("ledgers").ID != id || h.search(nil).Total != total {
		t.Errorf("%d cards became %d, and the file is\n%s", total, h.search(nil).Total, file)
	}
}

func TestAssigningMovesAChatsFiles(t *testing.T) {
	h := withSample(t)
	h.ask(object{"method": "assign", "chats": []string{"sample-4"}, "project": "shop"}, nil, nil)
	for name, file := range unzip(h.zip()) {
		if strings.HasPrefix(name, "mem/active/shop/") != strings.Contains(file, "sample-4") {
			t.Errorf("%s holds\n%s", name, file)
		}
	}
	if h.summary().Projects["shop"] == 0 {
		t.Error("nothing moved")
	}
}

func TestCancellingKeepsWhatWasRead(t *testing.T) {
	h, content := native(t), export(40)
	h.feed(h.feed(h.open("conversations.json", content), content), content)
	var s step
	if h.ask(object{"method": "cancel"}, nil, &s); s.Chats == 0 || s.Chats >= 40 || len(s.Problems) > 0 || len(h.summary().Chats) != s.Chats {
		t.Fatalf("got %+v", s)
	}
	whole := native(t)
	whole.digest("conversations.json", content)
	if h.digest("conversations.json", content); !bytes.Equal(h.zip(), whole.zip()) {
		t.Error("reading again after a cancel differs from reading once")
	}
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	h := withSample(t)
	id := h.best("job queue").ID
	for _, test := range []struct {
		request object
		cause   string
	}{
		{object{"method": "fly"}, `no method "fly"`},
		{object{"method": "search", "text": "x"}, `unknown field "text"`},
		{object{"method": "search", "query": object{"kind": "wish"}}, "wish"},
		{object{"method": "search", "query": object{"since": "March"}}, "YYYY-MM-DD"},
		{object{"method": "search", "limit": -1}, "negative"},
		{object{"method": "feed"}, "call open first"},
		{object{"method": "open", "file": object{"size": -1}}, "negative"},
		{object{"method": "markdown", "id": "nope"}, "no memory has the id"},
		{object{"method": "mark", "id": id, "mark": "liked"}, "is no mark"},
		{object{"method": "edit", "id": id, "edit": object{"text": " "}}, "needs a text"},
		{object{"method": "assign", "chats": []string{"nope"}, "project": "shop"}, "no chat has the id"},
		{object{"method": "assign", "chats": []string{"sample-1"}, "project": "../up"}, "project"},
	} {
		if _, failure := h.try(test.request, nil, nil); !strings.Contains(failure, test.cause) {
			t.Errorf("%v: got %q, want %q", test.request, failure, test.cause)
		}
	}
	h.open("long.json", make([]byte, 10))
	if _, failure := h.try(object{"method": "feed"}, []byte("short"), nil); !strings.Contains(failure, "may have changed") {
		t.Errorf("a short chunk gave %q", failure)
	}
}
