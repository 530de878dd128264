package engine

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"claude-mem/engine/core/memory"
)

// ParseMoment reads a date, "today", "yesterday", or an age such as "7d" or
// "2 weeks ago". A day starts at midnight in now's zone.
func ParseMoment(typed string, now time.Time) (time.Time, error) {
	s := strings.ToLower(strings.TrimSpace(typed))
	midnight := func(t time.Time) time.Time {
		return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, now.Location())
	}
	switch s {
	case "":
		return time.Time{}, nil
	case "today", "今天":
		return midnight(now), nil
	case "yesterday", "昨天":
		return midnight(now.AddDate(0, 0, -1)), nil
	case "上周", "上週":
		s = "1w"
	}
	age := regexp.MustCompile(`^(\d{1,5}|last|a)[ .]?(h|hours?|d|days?|w|weeks?|m|mo|months?|y|years?)(?:[ .]ago)?$`).FindStringSubmatch(s)
	if age == nil {
		t, err := memory.ParseDate(strings.TrimSpace(typed))
		if err != nil {
			return t, Usagef("%w, or as yesterday, 7d or 2w", err)
		}
		if !strings.Contains(s, ":") {
			t = midnight(t)
		}
		return t, nil
	}
	n, err := strconv.Atoi(age[1])
	if err != nil {
		n = 1
	}
	switch age[2][0] {
	case 'h':
		return now.Add(-time.Duration(n) * time.Hour), nil
	case 'd':
		return now.AddDate(0, 0, -n), nil
	case 'w':
		return now.AddDate(0, 0, -7*n), nil
	case 'm':
		return now.AddDate(0, -n, 0), nil
	}
	return now.AddDate(-n, 0, 0), nil
}
