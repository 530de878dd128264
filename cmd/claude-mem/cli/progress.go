package cli

import (
	"fmt"
	"strings"
	"sync"
	"time"
)

// noticeable is how long a command may be silent on a terminal.
const noticeable = 100 * time.Millisecond

// progress returns a function that draws a bar on a terminal once the work has
// taken a noticeable time, and one that removes it.
func (a *app) progress(label string) (update func(done, total int64), finish func()) {
	const cells = 24
	s, drawn := a.notes, time.Now()
	update = func(done, total int64) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if !s.isTerminal || total == 0 || time.Since(drawn) < noticeable {
			return
		}
		filled := int(done * cells / total)
		s.bar = fmt.Sprintf("%s %s%s %3d%%", label, strings.Repeat("█", filled), strings.Repeat("░", cells-filled), done*100/total)
		s.drawLine(s.bar)
		drawn = time.Now()
	}
	return update, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.bar = ""
		s.drawLine("")
	}
}

// spin shows on a terminal that a command is at work, whenever it has no bar to
// show. The spinner ends for good when the command prints or waits for the user.
func (a *app) spin() {
	s := a.notes
	if !s.isTerminal {
		return
	}
	stop, ticker := make(chan struct{}), time.NewTicker(noticeable)
	var spinner sync.WaitGroup
	spinner.Go(func() {
		for frames, n := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"), 0; ; n++ {
			select {
			case <-stop:
				return
			case <-ticker.C:
			}
			s.mu.Lock()
			if s.bar == "" {
				s.drawLine(string(frames[n%len(frames)]) + " Working")
			}
			s.mu.Unlock()
		}
	})
	a.out.beforeOutput = sync.OnceFunc(func() {
		close(stop)
		spinner.Wait()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.drawLine("")
	})
}

// stopSpinning gives the terminal back.
func (a *app) stopSpinning() { a.out.write("") }
