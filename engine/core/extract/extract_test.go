package extract_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"claude-mem/engine/core/extract"
	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/transcript"
)

// chat builds a chat in /repo from lines such as "U: text". The speakers are the
// User, the Assistant, a Plan, a Commit, a Summary and what was Recalled, and
// "E: file Symbol" is an edit.
func chat(lines ...string) *transcript.Chat {
	roles := map[byte]transcript.Role{
		'U': transcript.User, 'A': transcript.Assistant, 'P': transcript.Plan, 'C': transcript.Commit,
		'S': transcript.Summary, 'R': transcript.Recalled, 'E': transcript.Edit,
	}
	c := &transcript.Chat{ID: "chat", Dir: "/repo"}
	for i, line := range lines {
		m := transcript.Message{
			ID: fmt.Sprint("m", i), Role: roles[line[0]], Text: line[3:], Branch: "main",
			Time: time.Date(2026, 3, 1, 9, i, 0, 0, time.UTC),
		}
		if m.Role == transcript.Edit {
			words := strings.Fields(m.Text)
			m.Text, m.Edit = "", &transcript.Change{File: words[0], Names: words[1:], Fingerprint: "edit" + m.ID}
		}
		c.Messages = append(c.Messages, m)
	}
	return c
}

func defaults() extract.Options {
	return extract.Options{MinScore: extract.DefaultMinScore, PreserveReasoning: true}
}

func body(m memory.Memory) string {
	return strings.Join([]string{m.Text, m.Reason, m.Action, m.Context}, "|")
}

// expect checks that a chat gives one memory for each phrase, in order, and returns them.
func expect(t *testing.T, c *transcript.Chat, phrases ...string) []memory.Memory {
	t.Helper()
	got := extract.Memories(c, defaults())
	if !slices.EqualFunc(got, phrases, func(m memory.Memory, phrase string) bool { return strings.Contains(body(m), phrase) }) {
		var bodies []string
		for _, m := range got {
			bodies = append(bodies, fmt.Sprint(m.Confidence, " ", body(m)))
		}
		t.Fatalf("got %q, want one memory for each of %q", bodies, phrases)
	}
	return got
}

// None of these chats is among those that the weights were trained on, but for the two rules about pnpm.
func TestWhatIsKept(t *testing.T) {
	for name, tc := range map[string]struct{ lines, want []string }{
		"rule":             {[]string{"U: we use pnpm here, not npm", "A: Understood."}, []string{"pnpm here, not npm"}},
		"rule in Chinese":  {[]string{"U: 以后统一用 pnpm", "A: 好的。"}, []string{"以后统一用 pnpm"}},
		"rule Traditional": {[]string{"U: 以後都用繁體中文寫註解", "A: 沒問題。"}, []string{"繁體中文"}},
		"prohibition":      {[]string{"U: Never call the billing API from a test.", "A: OK."}, []string{"billing API"}},
		"preference":       {[]string{"U: I prefer tabs over spaces.", "A: Noted."}, []string{"tabs"}},
		"decision": {
			[]string{"U: speed up the lookup", "A: We decided to use a trie in `findRoute` because the table has 40,000 prefixes."},
			[]string{"trie in `findRoute`"},
		},
		"decision in Chinese": {
			[]string{"U: 路由查找太慢", "A: 我们决定在 `findRoute` 里使用前缀树，因为路由表有四万条。"}, []string{"前缀树"},
		},
		"reasoned choice": {
			[]string{"U: how do we round?", "A: Invoices are rounded half-even in `roundTotal` to match the ledger."}, []string{"half-even"},
		},
		"cause and fix": {
			[]string{"U: checkout is slow", "A: Checkout timed out because the pool held one connection; it now holds ten."},
			[]string{"pool held one"},
		},
		"cause in Chinese": {
			[]string{"U: 为什么订单会重复？", "A: 订单重复是因为回调没有做幂等，支付平台重试时会再插入一条。已经在 `saveOrder` 里加了唯一索引。"},
			[]string{"幂等"},
		},
		"new limit":   {[]string{"U: The page size is now 25.", "A: OK."}, []string{"25"}},
		"move":        {[]string{"U: We moved from Jest to Vitest.", "A: Got it."}, []string{"Jest to Vitest"}},
		"move, zh":    {[]string{"U: 测试框架从 Jest 换成 Vitest 了", "A: 好的"}, []string{"Vitest"}},
		"instruction": {[]string{"U: Use Jest for the unit tests, because the team already knows it.", "A: OK."}, []string{"Jest"}},
		"open work":   {[]string{"U: done?", "A: Yes. TODO: add paging to `listUsers`."}, []string{"paging"}},
		"two decisions": {
			[]string{"U: status?", "A: We decided to store sessions in Redis because they must expire. We decided to log in JSON because the collector needs it."},
			[]string{"Redis", "JSON"},
		},
		"there and back": {
			[]string{
				"U: We decided to use Jest for tests because it is familiar.", "A: OK.",
				"U: We moved from Jest to Vitest for tests because it is faster.", "A: OK.",
				"U: We moved from Vitest back to Jest for tests because of the mocks.", "A: OK.",
			},
			[]string{"familiar", "faster", "mocks"},
		},
		"wrong diagnosis": {
			[]string{
				"U: requests to the payment gateway fail", "A: The problem is the DNS cache, which holds a stale address. I flushed it.",
				"U: still failing. I wonder if we should put Redis in front of it?",
				"A: It was not the DNS cache. The real cause is an expired certificate on the gateway, so the TLS handshake failed.",
			},
			[]string{"expired certificate"},
		},
		"wrong diagnosis in one turn": {
			[]string{
				"U: the sync fails", "A: The sync fails because the DNS cache is stale.",
				"A: Flushing it changed nothing. The root cause is an expired client certificate, which `dialPeer` never reloads.",
				"U: Hmm, maybe we could use Redis for this some day.", "A: Possibly.",
			},
			[]string{"expired client certificate"},
		},
		"wrong diagnosis in Chinese": {
			[]string{
				"U: 调用网关一直失败", "A: 原因是 DNS 缓存过期了，我清理了一下。", "U: 还是不行。要不要上 Redis？",
				"A: 我之前判断错了。真正的原因是网关的证书过期，导致握手失败。",
			},
			[]string{"证书过期"},
		},
		"option picked": {
			[]string{
				"U: how do we stop duplicate sends?",
				"A: Two options:\n\n1. Take a Redis lock around each send.\n2. Put a unique index on the message id.\n\nWhich one?",
				"U: Yes, do the second", "A: Done.",
			},
			[]string{"Put a unique index on the message id."},
		},
		"option picked in Chinese": {
			[]string{"U: 怎么去重？", "A: 方案一：发送前加分布式锁。\n方案二：给消息编号加唯一索引。\n你选哪个？", "U: 第二个", "A: 完成。"},
			[]string{"给消息编号加唯一索引"},
		},
		"option picked with a reason": {
			[]string{
				"U: how do we stop duplicate sends?", "A: Options:\n\n1. Move the job to a queue.\n2. Put a unique index on the message id.\n\nWhich one?",
				"U: Option 2, we don't want to run a broker.", "A: Done.",
			},
			[]string{"unique index"},
		},
		"cause after found it": {
			[]string{"U: mails go out twice", "A: Found it. Both replicas start the scheduler, so each one runs `sendMail`.", "U: ok leave it for next week"},
			[]string{"Both replicas"},
		},
		"polite rule":  {[]string{"U: great. also please don't mock the database in this repo", "A: OK."}, []string{"mock the database"}},
		"request":      {[]string{"U: Explain how search should be laid out, given that we have only 30,000 items.", "A: Sure."}, nil},
		"status":       {[]string{"U: ship it", "A: Fixed and pushed.", "A: All tests pass.", "A: Committed as 2f730b7."}, nil},
		"status, zh":   {[]string{"U: 提交吧", "A: 已修复并推送。", "A: 测试全部通过，提交为 2f730b7。"}, nil},
		"musing":       {[]string{"U: Maybe we should use Kafka instead, because it scales?", "A: We could, if the volume grows."}, nil},
		"musing, zh":   {[]string{"U: 也许可以改用 Kafka，还没想好", "A: 可以考虑，等量大了再说。"}, nil},
		"one-off":      {[]string{"U: don't run the tests this time, just build it", "A: The build succeeded."}, nil},
		"complaint":    {[]string{"U: the button never works", "A: Let me look at the handler."}, nil},
		"small change": {[]string{"U: 把标题改成红色", "E: /repo/a.css", "A: 已经改成红色了。"}, nil},
		"summary":      {[]string{"S: We decided to use a trie in `findRoute` because the table is large.", "U: go on", "A: OK."}, nil},
		"our output":   {[]string{"U: <claude-mem>We decided to use a trie in `findRoute` because it is fast.</claude-mem>"}, nil},
		"empty":        {nil, nil},
	} {
		t.Run(name, func(t *testing.T) { expect(t, chat(tc.lines...), tc.want...) })
	}
}

func TestEchoesOfRecalledMemoriesAreNotNews(t *testing.T) {
	const (
		shown = "R: <claude-mem>\n- 2026-01-05 decision: Invoices are rounded half-even in `roundTotal` to match the ledger.\n</claude-mem>"
		echo  = "A: We decided on half-even rounding for invoices because the ledger does the same."
	)
	expect(t, chat("U: how do we round?", echo), "half-even")
	expect(t, chat(shown, "U: how do we round?", echo, "U: ok thanks"))
	expect(t, chat(shown, "U: how do we round?", echo, "U: Yes, that's right."), "half-even")
	expect(t, chat(shown, "U: and the export?", "A: We decided to stream the export as CSV because it exceeds the memory limit."), "CSV")
	expect(t, chat(shown, "U: change it", "A: We switched `roundTotal` to half-up because the tax office requires it."), "half-up")
	expect(t, chat("R: <claude-mem>\n- 缓存过期时间改为九十秒，因为价格接口太慢。\n</claude-mem>", "U: 缓存多久？", "A: 我们决定把缓存过期时间设为九十秒，因为价格接口很慢。"))
}

func TestWebChats(t *testing.T) {
	web := func(lines ...string) *transcript.Chat {
		c := chat(lines...)
		c.Web, c.Dir = true, ""
		return c
	}
	expect(t, web("U: We decided to paint the kitchen green because it gets little light.", "A: Green works well because it reflects warm tones."))
	expect(t, web("U: What is a mutex?", "A: A mutex prevents a race because only one thread can hold it. Always release it in a `finally` block."))
	expect(t, web("U: We decided to keep the audit log in Postgres because our queries join it to users.", "A: That is sensible."), "audit log")
}

func fixedBug() []string {
	return []string{
		"U: the nightly import drops rows, please find out why",
		"A: Let me read the importer.",
		"E: /repo/jobs/import.go readBatch",
		"E: /home/dev/.claude/plans/import.md",
		"A: ## Root cause\n\n**`readBatch`** in [import.go:88](jobs/import.go#L88) silently dropped the last partial batch, because it flushed only full ones.\n\n" +
			"## Fix\n\nIt now flushes whatever remains when the reader ends.\n\nAll 12 tests pass.",
	}
}

func TestAMemoryStandsAlone(t *testing.T) {
	m := expect(t, chat(fixedBug()...), "It now flushes whatever remains")[0]
	if want := "`readBatch` in import.go silently dropped the last partial batch, because it flushed only full ones."; m.Text != want {
		t.Errorf("text %q, want %q", m.Text, want)
	}
	if want := []memory.Anchor{{File: "jobs/import.go", Symbol: "readBatch", Fingerprint: "editm2"}}; !slices.Equal(m.Anchors, want) {
		t.Errorf("anchors %v, want %v", m.Anchors, want)
	}
	if m.Kind != memory.Pitfall || m.Status != memory.Active || m.Origin != memory.FromDigest || m.Branch != "main" ||
		m.Time.Minute() != 4 || m.Sources[0].Message != "m4" || m.Sources[0].Role != "assistant" || !strings.Contains(m.Question, "nightly import") {
		t.Errorf("got %+v", m)
	}
}

func TestARestatementFoldsAndKeepsTheID(t *testing.T) {
	before := expect(t, chat(fixedBug()...), "partial batch")[0]
	after := expect(t, chat(append(fixedBug(), "U: commit",
		"C: Flush the last batch\n\nreadBatch silently dropped the last partial batch, because it flushed\nonly full ones.")...), "partial batch")[0]
	if after.ID != before.ID || len(after.Sources) != 2 || len(after.Evidence) < 2 {
		t.Errorf("%s became %s, with sources %v and evidence %q", before.ID, after.ID, after.Sources, after.Evidence)
	}
}

func TestOptions(t *testing.T) {
	c := chat("U: which?", "A: We chose polling over sockets because the customers' proxies drop long connections.")
	expect(t, c, "polling")
	if got := extract.Memories(c, extract.Options{MinScore: extract.DefaultMinScore}); len(got) != 0 {
		t.Errorf("without PreserveReasoning, got %v", got)
	}
	if got := extract.Memories(c, extract.Options{MinScore: 1, PreserveReasoning: true}); len(got) != 0 {
		t.Errorf("with the highest MinScore, got %v", got)
	}
}

func TestClassify(t *testing.T) {
	for text, want := range map[string]memory.Kind{
		"We chose SQLite because it needs no server":      memory.Decision,
		"The crash was caused by a nil map":               memory.Pitfall,
		"Always run the linter before a commit":           memory.Convention,
		"以后统一用 pnpm":                                      memory.Convention,
		"I prefer short answers":                          memory.Preference,
		"TODO: rotate the keys":                           memory.Todo,
		"还需要补上退款流程":                                       memory.Todo,
		"Known limitation: only one replica is supported": memory.Risk,
		"": memory.Decision,
	} {
		if got := extract.Classify(text); got != want {
			t.Errorf("Classify(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestNames(t *testing.T) {
	files, symbols := extract.Names("On GitHub, `OpenPool()` in db/pool.go:12 (not /etc/pool.conf, ../x.go or Node.js) sets max_conns因为loadPrices太慢, e.g. in .github/ci.yml.")
	if got, want := fmt.Sprint(files, symbols), "[db/pool.go .github/ci.yml] [OpenPool max_conns loadPrices]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzMemories(f *testing.F) {
	f.Add("we use `x` here", "## Fix\n1. **A**: [b](c.go#L1) 因为。\n```\n| a | b |", "the second")
	f.Add("", "Options:\n- a\n  - b:\n- c", "2")
	f.Fuzz(func(t *testing.T, prompt, answer, reply string) {
		c := chat("U: "+prompt, "R: "+reply, "E: /repo/a.go f", "C: "+answer, "A: "+answer, "U: "+reply)
		got := extract.Memories(c, extract.Options{PreserveReasoning: true})
		if !reflect.DeepEqual(got, extract.Memories(c, extract.Options{PreserveReasoning: true})) {
			t.Error("a second run differs")
		}
		ids := map[string]bool{}
		for _, m := range got {
			if m.Text == "" || ids[m.ID] || m.Confidence > 1 || utf8.ValidString(prompt+" "+answer+" "+reply) && !utf8.ValidString(body(m)+m.Question) {
				t.Errorf("got %+v", m)
			}
			ids[m.ID] = true
		}
	})
}

func TestAWebChatKeepsARootCauseOnlyOnceItIsConfirmed(t *testing.T) {
	const cause = "A: The root cause is that `sumLines` adds prices as floats and rounds only at the end."
	unanswered, confirmed := chat("U: why is the total off?", cause), chat("U: why is the total off?", cause, "U: That was it, thanks.")
	unanswered.Web, confirmed.Web = true, true
	expect(t, unanswered)
	expect(t, confirmed, "as floats")
}

func TestARuleIsNotAboutTheCodeEditedBesideIt(t *testing.T) {
	c := chat("U: fix the cart", "E: /repo/cart.go addItem", "A: Done.", "U: From now on always write commit messages in English.", "A: OK.")
	if m := expect(t, c, "in English")[0]; len(m.Anchors) > 0 {
		t.Errorf("anchored to %v", m.Anchors)
	}
}
