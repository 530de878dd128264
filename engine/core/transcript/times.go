package transcript

import (
	"time"
)

// parseTime reads a time, or returns the zero time.
func parseTime(text string) time.Time {
	when, _ := time.Parse(time.RFC3339, text)
	return when.UTC()
}
