package transcript

import (
	"strconv"
	"strings"
	"time"

	"github.com/araddon/dateparse"
)

// timeOf returns the zero time for what is absent or no time.
func timeOf(v value) time.Time { return parseTime(v.scalar()) }

// parseTime reads a date in any spelling that has one meaning, or a Unix time
// in any unit. A time with no zone counts as UTC, so that every machine agrees.
func parseTime(text string) time.Time {
	const longestDate, earliestUnix, latestUnix = 64, 1e8, 1e11
	if text = strings.TrimSpace(text); text == "" || len(text) > longestDate {
		return time.Time{}
	}
	when, err := time.Parse(time.RFC3339, text)
	if err != nil {
		if seconds, notNumber := strconv.ParseFloat(text, 64); notNumber == nil && seconds >= earliestUnix && seconds < 1e19 {
			for seconds >= latestUnix {
				seconds /= 1000
			}
			return time.UnixMilli(int64(seconds*1000 + 0.5)).UTC()
		}
		when, err = dateparse.ParseStrict(text)
	}
	if when = when.UTC(); err != nil || when.Year() < 1970 || when.Year() > 9999 {
		return time.Time{}
	}
	return when
}
