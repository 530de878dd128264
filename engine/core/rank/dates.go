package rank

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	day = 24 * time.Hour
	// guessedYears is how far back a date without a year is looked for.
	guessedYears = 5
)

// span is the time from its start up to, but not including, its end.
type span struct{ start, end time.Time }

// cutDates finds the first date in a query, and returns the times that it may
// mean and the query without it. A date in digits also stays in the query,
// because it may be the very text that is looked for.
func cutDates(s string, now time.Time) ([]span, string) {
	words := dateWords(s)
	for i := range words {
		r := dateReader{words: words[i:], now: now}
		if i > 0 {
			r.before = words[i-1].text
		}
		for _, read := range []func() []span{r.digits, r.relative, r.chinese, r.calendar} {
			r.used = 0
			if spans := read(); spans != nil {
				if r.used == 0 {
					return spans, s
				}
				return spans, s[:words[i].start] + " " + s[words[i+r.used-1].end:]
			}
		}
	}
	return nil, s
}

type dateWord struct {
	text       string
	start, end int
}

// dateWords cuts s into runs of letters, runs of digits, and other single characters.
func dateWords(s string) []dateWord {
	var words []dateWord
	class := func(c byte) int {
		switch {
		case isLetter(c) || c == '_':
			return 1
		case c-'0' < 10:
			return 2
		}
		return 0
	}
	for i := 0; i < len(s); {
		end := i + 1
		for end < len(s) && (class(s[i]) != 0 && class(s[end]) == class(s[i]) || s[end]&0xc0 == 0x80) {
			end++
		}
		if s[i] > ' ' && s[i] != ',' {
			words = append(words, dateWord{strings.ToLower(s[i:end]), i, end})
		}
		i = end
	}
	return words
}

// dateReader tries to read a date from the start of words.
type dateReader struct {
	words  []dateWord
	before string
	used   int
	now    time.Time
}

// take moves past the first of the choices that comes next, and returns its number or -1.
// A choice of several Chinese characters takes as many words.
func (r *dateReader) take(choices string) int {
	for i, choice := range strings.Fields(choices) {
		for n := r.used; n < len(r.words) && strings.HasPrefix(choice, r.words[n].text); n++ {
			if choice = choice[len(r.words[n].text):]; choice == "" {
				r.used = n + 1
				return i
			}
			if isLetter(choice[0]) {
				break
			}
		}
	}
	return -1
}

// number moves past a number from low to high, and returns it or 0.
func (r *dateReader) number(low, high int) int {
	if r.used < len(r.words) {
		if n, err := strconv.Atoi(r.words[r.used].text); err == nil && n >= low && n <= high {
			r.used++
			return n
		}
	}
	return 0
}

func (r *dateReader) year() int { return r.number(1990, 2099) }

// count reads a small number in digits, in English or in Chinese.
func (r *dateReader) count(high int) int {
	if n := r.take("十二 十一 十 九 八 七 六 五 四 三 二 一"); n >= 0 {
		return 12 - n
	}
	if n := r.take("a two three four five six seven eight nine ten"); n >= 0 {
		return n + 1
	}
	if r.take("两 兩") >= 0 {
		return 2
	}
	return r.number(1, high)
}

// digits reads 2026-03-09 and 2026/3.
func (r *dateReader) digits() []span {
	year := r.year()
	if year == 0 || r.take("- /") < 0 {
		return nil
	}
	month, date := r.number(1, 12), 0
	if month == 0 {
		return nil
	}
	if r.take("- /") >= 0 {
		date = r.number(1, 31)
	}
	r.used = 0
	return r.spans(year, month, date)
}

// The units of a relative date.
const (
	days = iota
	weeks
	months
	years
)

func (r *dateReader) unit() int {
	if n := r.take("day week month year days weeks months years 天 周 个月 年 天 週 個月 年 天 星期 月 年 天 个星期"); n >= 0 {
		return n % 4
	}
	return -1
}

// relative reads "yesterday", "last week", "past 3 days", "two months ago" and the like in Chinese.
func (r *dateReader) relative() []span {
	if n := r.take("today 今天 yesterday 昨天 前天"); n >= 0 {
		return r.back(days, n/2)
	}
	if n := r.take("今年 去年 前年"); n >= 0 {
		if month := r.count(12); month > 0 && r.take("月份 月") >= 0 {
			return r.spans(r.now.Year()-n, month, 0)
		}
		return r.back(years, n)
	}
	lead := r.take("this 本 这 這 last 上 past 最近 过去 過去")
	if r.before == "版" {
		// The 本 of 版本, "version", does not mean "this".
		return nil
	}
	count, unit := r.count(365), r.unit()
	switch {
	case unit < 0:
		return nil
	case lead < 0 && count > 0 && r.take("ago 之前 以前 前") >= 0:
		return r.back(unit, count)
	case lead < 0, r.take("of") >= 0:
		return nil
	case lead < 4:
		return r.back(unit, 0)
	case lead < 6 && count <= 1:
		return r.back(unit, 1)
	}
	return []span{{shift(r.back(days, 0)[0].start, unit, -max(count, 1)), r.back(days, 0)[0].end}}
}

// back returns the calendar day, week, month or year that lies count of them before now.
func (r *dateReader) back(unit, count int) []span {
	year, month, date := r.now.Date()
	switch unit {
	case weeks:
		date -= (int(r.now.Weekday()) + 6) % 7
	case months:
		date = 1
	case years:
		month, date = time.January, 1
	}
	start := shift(time.Date(year, month, date, 0, 0, 0, 0, r.now.Location()), unit, -count)
	return []span{{start, shift(start, unit, 1)}}
}

func shift(t time.Time, unit, count int) time.Time {
	switch unit {
	case weeks:
		return t.AddDate(0, 0, 7*count)
	case months:
		return t.AddDate(0, count, 0)
	case years:
		return t.AddDate(count, 0, 0)
	}
	return t.AddDate(0, 0, count)
}

// chinese reads 2026年3月9日 and its parts.
func (r *dateReader) chinese() []span {
	year := r.year()
	if year > 0 && r.take("年") < 0 {
		return nil
	}
	used, month := r.used, r.count(12)
	if month == 0 || r.take("月份 月") < 0 {
		r.used = used
		return r.spans(year, 0, 0)
	}
	used, date := r.used, r.count(31)
	if date == 0 || r.take("日 号 號") < 0 {
		r.used, date = used, 0
	}
	return r.spans(year, month, date)
}

// calendar reads "9 March 2026", "March 9th", "in March" and "in 2026".
func (r *dateReader) calendar() []span {
	dayOfMonth := func() int {
		date := r.number(1, 31)
		if date > 0 {
			r.take("st nd rd th")
		}
		return date
	}
	date := dayOfMonth()
	if date > 0 {
		r.take("of")
	}
	month := 1 + r.take("january february march april may june july august september october november december "+
		"jan feb mar apr may jun jul aug sep oct nov dec")%12
	if month > 0 && date == 0 {
		date = dayOfMonth()
	}
	year := r.year()
	// "May" and "2048" are only dates beside a number, or after a word such as "in".
	introduced := slices.Contains([]string{"in", "during", "last", "early", "late", "mid", "of", "from"}, r.before)
	if month == 0 && date > 0 || !introduced && (month == 0 || date+year == 0) {
		return nil
	}
	return r.spans(year, month, date)
}

// spans turns the parts of a date, 0 where not given, into times.
func (r *dateReader) spans(year, month, date int) []span {
	unit := days
	switch {
	case year == 0 && month == 0:
		return nil
	case month == 0:
		unit = years
	case date == 0:
		unit = months
	}
	start := time.Date(year, time.Month(max(month, 1)), max(date, 1), 0, 0, 0, 0, r.now.Location())
	if year > 0 {
		return []span{{start, shift(start, unit, 1)}}
	}
	var spans []span
	for year = r.now.Year(); len(spans) < guessedYears; year-- {
		if s := r.spans(year, month, date)[0]; s.start.Before(r.now) {
			spans = append(spans, s)
		}
	}
	return spans
}

// dateFit says from 0 to 1 how well a time suits the query's date. People talk of
// a thing for days afterwards, so a time fades more slowly after a span than before it.
func (q *query) dateFit(t time.Time) float64 {
	best, likelihood := 0.0, 1.0
	for _, s := range q.spans {
		fit := 1.0
		if t.Before(s.start) {
			fit = nearDateFit * math.Exp(-float64(s.start.Sub(t))/float64(day)/daysBefore)
		} else if !t.Before(s.end) {
			fit = nearDateFit * math.Exp(-float64(t.Sub(s.end))/float64(day)/daysAfter)
		}
		best = max(best, fit*likelihood)
		likelihood *= earlierYearFit
	}
	return best
}

// during reports whether t lies in one of the query's spans.
func (q *query) during(t time.Time) bool {
	return slices.ContainsFunc(q.spans, func(s span) bool { return !t.Before(s.start) && t.Before(s.end) })
}

// dateLookups finds what was said on the days of the query's spans, by whole months where they are long.
func (q *query) dateLookups() []Lookup {
	var lookups []Lookup
	for _, s := range q.spans {
		unit, term := days, 0
		switch lasts := s.end.Sub(s.start); {
		case lasts > 3*365*day:
			unit, term = years, 2
		case lasts > 27*day:
			unit, term = months, 1
		}
		first := (&dateReader{now: s.start.UTC()}).back(unit, 0)[0].start
		for t := first; t.Before(s.end); t = shift(t, unit, 1) {
			lookups = append(lookups, Lookup{Terms: dateTerms(t)[term : term+1]})
		}
	}
	return lookups
}
