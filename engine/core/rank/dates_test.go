package rank

import (
	"strings"
	"testing"
	"time"
)

func TestDatesInAQuery(t *testing.T) {
	for query, want := range map[string]string{
		"cache yesterday":        "2026-05-12 2026-05-13 cache",
		"Last week":              "2026-05-04 2026-05-11",
		"上周的缓存":                  "2026-05-04 2026-05-11 的缓存",
		"这个月":                    "2026-05-01 2026-06-01",
		"last 3 days":            "2026-05-10 2026-05-14",
		"最近两周":                   "2026-04-29 2026-05-14",
		"two months ago":         "2026-03-01 2026-04-01",
		"三天前":                    "2026-05-10 2026-05-11",
		"in March":               "2026-03-01 2026-04-01 in",
		"in December":            "2025-12-01 2026-01-01 in",
		"March 9th, 2024":        "2024-03-09 2024-03-10",
		"9 mar 2024":             "2024-03-09 2024-03-10",
		"in 2024":                "2024-01-01 2025-01-01 in",
		"2024年3月9日":              "2024-03-09 2024-03-10",
		"去年十一月":                  "2025-11-01 2025-12-01",
		"on 2024-03-09":          "2024-03-09 2024-03-10 on 2024-03-09",
		"may we use 2048 bits":   "",
		"the last day of a plan": "",
		"expires after 30 days":  "",
		"上传周期":                   "",
		"脚本日志":                   "",
		"版本周期":                   "",
	} {
		got := ""
		if spans, rest := cutDates(query, wednesday()); spans != nil {
			got = strings.Join(strings.Fields(spans[0].start.Format(time.DateOnly)+" "+spans[0].end.Format(time.DateOnly)+" "+rest), " ")
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", query, got, want)
		}
	}
}
