package cli

import (
	"fmt"
	"strings"
	"time"
)

// progress returns a function that draws a bar on a terminal once the work has
// taken a noticeable time, and one that removes it.
func (a *app) progress(label string) (update func(done, total int64), finish func()) {
	const interval, cells = 100 * time.Millisecond, 24
	s, drawn := a.notes, time.Now()
	update = func(done, total int64) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if !s.isTerminal || total == 0 || time.Since(drawn) < interval {
			return
		}
		filled := int(done * cells / total)
		s.write(fmt.Sprintf("\r%s %s%s %3d%%\x1b[K", label, strings.Repeat("█", filled), strings.Repeat("░", cells-filled), done*100/total))
		s.hasBar, drawn = true, time.Now()
		_ = s.flush() // The work goes on without its bar.
	}
	return update, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.clearLine()
		_ = s.flush()
	}
}
