package reconcile_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/reconcile"
)

var defaults = reconcile.Options{Deduplicate: true, Threshold: reconcile.DefaultThreshold}

func day(n int) time.Time { return time.Date(2031, 4, 1+n, 9, 0, 0, 0, time.UTC) }

// story makes the memories a, b, c, ... of successive days. A text may start
// with marks such as "pinned todo replaces=a|".
func story(texts ...string) (ms []*memory.Memory) {
	for i, text := range texts {
		id := string(rune('a' + i))
		m := &memory.Memory{ID: id, Kind: memory.Decision, Status: memory.Active, Text: text, Time: day(i), Sources: []memory.Source{{Chat: id}}}
		if marks, rest, found := strings.Cut(text, "|"); found {
			m.Text = rest
			for mark := range strings.FieldsSeq(marks) {
				switch key, value, _ := strings.Cut(mark, "="); key {
				case "pinned":
					m.Pinned = true
				case "shared":
					m.Shared = true
				case "reviewed":
					m.Reviewed = true
				case "archived":
					m.Status = memory.Archived
				case "undated":
					m.Time = time.Time{}
				case "replaces":
					m.Replaces = []string{value}
				default:
					m.Kind = memory.Kind(key)
				}
			}
		}
		ms = append(ms, m)
	}
	return ms
}

// summary lists the current memories, each with +restatements, <history and !conflicts.
func summary(ms []*memory.Memory) string {
	var lines []string
	for _, m := range ms {
		if !m.Current() {
			continue
		}
		line := m.ID
		for i, refs := range [][]memory.Ref{m.Restatements, m.History, m.Conflicts} {
			for _, ref := range refs {
				line += "+<!"[i:i+1] + ref.ID
			}
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return strings.Join(lines, " ")
}

const (
	jest   = "We use Jest for unit tests."
	vitest = "We moved from Jest to Vitest."
)

var stories = []struct {
	want  string
	texts []string
}{
	{"c<b<a", []string{jest, vitest, jest}},
	{"c<b<a", []string{jest, vitest, "We moved from Vitest back to Jest."}},
	{"c<b<a", []string{jest, vitest, "We use Jest again."}},
	{"c<b<a", []string{"单元测试用 Jest。", "单元测试从 Jest 换成 Vitest。", "单元测试改回 Jest。"}},
	{"b<a", []string{"We use npm.", "From now on we use pnpm."}},
	{"b<a", []string{"以后统一用 npm", "以后统一用 pnpm"}},
	{"b<a", []string{"The upload limit is 20.", "The limit is now 50."}},
	{"b<a", []string{"缓存过期时间是三十秒", "缓存过期时间改为九十秒因为loadPrices太慢"}},
	{"a b c", []string{"The upload limit is 20.", "The export limit is 30.", "The limit is now 50."}},
	{"a b", []string{"The upload limit is 20.", "Maybe the upload limit is now 50?"}},
	{"a b", []string{"undated|The upload limit is 20.", "The upload limit is now 50."}},
	{"a b", []string{"Phase 1 moves the cart to the new API.", "Phase 2 moves the cart to the new API."}},
	{"a b", []string{"The CLI supports JSON.", "The CLI now supports YAML."}},
	{"a b", []string{"We use Redis for caching.", "We also use Memcached for caching."}},
	{"a b", []string{"Copy the cache to the bucket at night.", "Copy the bucket to the cache at night."}},
	{"a b", []string{"Run the migration before the deploy of the billing service.", "Run the migration after the deploy of the billing service."}},
	{"a b", []string{"pitfall|The parser does accept empty input in strict mode.", "pitfall|The parser does not accept empty input in strict mode."}},
	{"a b", []string{"I changed the decoder to `v2` so it now: skips the header.", "I changed the decoder to `v2` so it now: prints a preview."}},
	{"a b", []string{"Push uses report-status.", "Pushed to `origin/main`, upstream tracking now set."}},
	{"a b", []string{"Added fields to the `Session` struct in `types.go`.", "Cleaned up the tests (the field was removed from the struct)."}},
	{"a b", []string{"New users get 5 credits.", "Existing users get 10 credits."}},
	{"a b", []string{"The default timeout is 5 seconds.", "The maximum timeout is 30 seconds."}},
	{"a b", []string{"The project limit is 3.", "The team limit is 5."}},
	{"a b", []string{"上行带宽限制为 10MB", "下行带宽限制为 50MB"}},
	{"a b", []string{"Shard 1 lives in Frankfurt.", "Shard 2 lives in Frankfurt."}},
	{"a b", []string{"Service 12 caches for 30s.", "Service 13 now caches for 60s."}},
	{"a b", []string{"We support Python 3.11.", "We now support Python 3.12."}},
	{"a b", []string{"Set flag A for the billing service in the main cluster.", "Set flag B for the billing service in the main cluster."}},
	{"b<a", []string{"Telemetry is enabled by default.", "Telemetry is now disabled by default."}},
	{"b<a", []string{"默认开启遥测。", "现在默认关闭遥测。"}},
	{"a+b", []string{"以后不要升级 legacy 目录里的套件。", "legacy 目录里的套件不可以升级。"}},
	{"a b", []string{jest, "Don't drop Jest."}},
	{"a b", []string{jest, "We will not move off Jest."}},
	{"a b", []string{"单元测试用 Jest。", "不要把 Jest 换成 Vitest。"}},
	{"a b", []string{"The request timeout is 10 seconds.", "`SearchClient` is slow, so I raised the request timeout to 60 seconds."}},
	{"a b", []string{"The request timeout is 10 seconds.", "Admin panel: the request timeout is now 60 seconds."}},
	{"a+b+c", []string{jest, jest, "For unit tests we use Jest."}},
	{"c<a", []string{jest, jest, vitest}},
	{"b+a", []string{jest, "pinned|" + jest}},
	{"a b", []string{"pinned|" + jest, "pinned|" + jest}},
	{"a+b", []string{"shared|" + jest, "shared|" + jest}},
	{"a!b b!a", []string{"pinned|" + jest, vitest}},
	{"a b", []string{"pinned reviewed|" + jest, "reviewed|" + vitest}},
	{"b<a", []string{"pinned|" + jest, "replaces=a|Tests run in the browser."}},
	{"b<a", []string{"replaces=b|" + jest, "replaces=a|Tests run in the browser."}},
	{"a", []string{jest, "archived|" + vitest}},
	{"b", []string{"archived|" + jest, jest}},
	{"b<a", []string{"archived|" + jest, vitest}},
	{"c<b<a", []string{"One.", "archived replaces=a|Two.", "replaces=b|Three."}},
	{"b<a", []string{"todo|We still need to add retries to the webhook sender.", "Added retries to the webhook sender, with backoff."}},
	{"b<a", []string{"todo|TODO: remove the legacy export endpoint.", "Removed the legacy export endpoint."}},
	{"b<a", []string{"todo|还需要给登录接口加限流。", "登录接口已经加上限流，每分钟五次。"}},
	{"b<a", []string{"todo|Failed deliveries are lost for now; we still need to add retry logic to the webhook sender.", "The webhook sender now retries five times."}},
	{"b<a", []string{"todo|The orders endpoint has no pagination yet.", "Implemented cursor pagination for the orders endpoint."}},
	{"b<a", []string{"todo|Next we should migrate the avatars from disk to S3.", "Migrated the avatars from disk to S3."}},
	{"b<a", []string{"todo|TODO: write tests for `parseInvoice`.", "Added table tests for `parseInvoice`."}},
	{"b<a", []string{"todo|待辦：匯出功能還沒有分頁，之後要補上。", "匯出功能已經加上分頁。"}},
	{"a b", []string{"todo|TODO: write tests for `parseInvoice`.", "Added table tests for `parseReceipt`."}},
	{"a b", []string{"todo|TODO: remove the legacy export endpoint.", "Fixed a crash in the legacy export endpoint."}},
	{"a b", []string{"todo|Add retries to the webhook sender, and add an alert for dead letters.", "Added retries to the webhook sender."}},
	{"a b", []string{"todo|还需要给登录接口加限流。", "注册接口已经加上限流。"}},
	{"b<a", []string{"We use lodash in the checkout widget.", "We removed lodash from the checkout widget."}},
	{"a b", []string{"todo|We still need to add retries to the webhook sender.", "Added logging to the webhook sender."}},
	{"a b", []string{"todo|Add retries to the webhook sender.", "We have not added retries to the webhook sender."}},
	{"a b", []string{"Added retries to the webhook sender.", "todo|Add retries to the webhook sender."}},
}

func TestStoriesInAnyOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, s := range stories {
		for range 6 {
			ms := story(s.texts...)
			r.Shuffle(len(ms), reflect.Swapper(ms))
			// The second round shows that resolved memories resolve to the same.
			reconcile.All(ms, defaults)
			once := summary(ms)
			reconcile.All(ms, defaults)
			if twice := summary(ms); once != s.want || twice != s.want {
				t.Errorf("%q: got %q and then %q, want %q", s.texts, once, twice, s.want)
				break
			}
		}
	}
}

func TestFoldedMemoryListsBothSourcesAndAnchors(t *testing.T) {
	ms := story(jest, jest)
	ms[1].Anchors = []memory.Anchor{{File: "jest.config.js"}}
	reconcile.All(ms, defaults)
	if len(ms[0].Sources) != 2 || len(ms[0].Anchors) != 1 || ms[1].FoldedInto != "a" {
		t.Errorf("got %+v and %+v", ms[0], ms[1])
	}
}

func TestStatuses(t *testing.T) {
	ms := story(jest, "todo|Add retries to the webhook sender.", vitest, "Added retries to the webhook sender.")
	reconcile.All(ms, defaults)
	if got := fmt.Sprint(ms[0].Status, " ", ms[0].SupersededBy, " ", ms[1].Status, " ", ms[1].SupersededBy); got != "superseded c done d" {
		t.Errorf("got %q", got)
	}
}

func TestSettingsDecideFolding(t *testing.T) {
	for want, o := range map[string]reconcile.Options{
		"a+b+c": defaults,
		"a+b c": {Deduplicate: true, Threshold: 1},
		"a b c": {Threshold: reconcile.DefaultThreshold},
	} {
		const rule = "Invoices are rounded half-even because the ledger rounds that way"
		ms := story(rule, rule, rule+" internally")
		if reconcile.All(ms, o); summary(ms) != want {
			t.Errorf("%+v: got %q, want %q", o, summary(ms), want)
		}
	}
}

func TestLongHistoryIsBounded(t *testing.T) {
	var ms []*memory.Memory
	for i := range 500 {
		ms = append(ms, &memory.Memory{ID: fmt.Sprint(i), Status: memory.Active, Time: day(i), Text: fmt.Sprint("The upload limit is now ", i)})
	}
	reconcile.All(ms, defaults)
	current := slices.DeleteFunc(ms, func(m *memory.Memory) bool { return !m.Current() })
	if len(current) != 1 || current[0].ID != "499" || len(current[0].History) != 20 || current[0].History[0].ID != "498" {
		t.Errorf("%d are current, the first being %+v", len(current), current[0])
	}
}

func FuzzCompare(f *testing.F) {
	for _, s := range stories {
		f.Add(s.texts[0], s.texts[1])
	}
	key := regexp.MustCompile(`^[a-z0-9]+$`)
	f.Fuzz(func(t *testing.T, first, second string) {
		ms := story(first, second)
		a, b := reconcile.Prepare(ms[0]), reconcile.Prepare(ms[1])
		forth, related := reconcile.Compare(a, b)
		if back, alsoRelated := reconcile.Compare(b, a); forth != back || related != alsoRelated {
			t.Errorf("Compare is not symmetric: %+v and %+v", forth, back)
		}
		if keys := a.Keys(); len(keys) == 0 || slices.ContainsFunc(keys, func(k string) bool { return !key.MatchString(k) }) {
			t.Errorf("bad keys %q", keys)
		}
	})
}
