package engine

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"claude-mem/engine/internal/vault"
)

// Claude Code may write the last records of a turn a while after it has called the Stop hook.
const (
	flushDelay = 400 * time.Millisecond
	flushQuiet = 2 * time.Second
	flushLimit = 10 * time.Second
	flushPoll  = 100 * time.Millisecond
)

// Capture digests the transcript of a running conversation, and again if it grows
// in the next moments. It records how that went.
func (e *Engine) Capture(ctx context.Context, p Project, transcript string, ended bool) {
	if !ended {
		time.Sleep(flushDelay)
	}
	var digested vault.Stamp
	start := time.Now()
	for changed := start; time.Since(changed) < flushQuiet && time.Since(start) < flushLimit; time.Sleep(flushPoll) {
		// A conversation in which nothing was said has no file.
		info, err := os.Stat(transcript)
		if errors.Is(err, os.ErrNotExist) {
			continue
		}
		if err == nil {
			stamp := vault.Stamp{Modified: info.ModTime().UnixNano(), Size: info.Size()}
			if stamp == digested {
				continue
			}
			digested = stamp
		}
		if !e.digestUnwatched(ctx, p, DigestOptions{Paths: []string{transcript}, Ended: ended}) {
			return
		}
		changed = time.Now()
	}
}

// CatchUp does what the start of a conversation has no time for: it indexes changed
// files and, with auto-digest, reads whatever no hook has captured. It records how that went.
func (e *Engine) CatchUp(ctx context.Context, p Project) {
	if _, err := e.Recall(p, RecallOptions{Top: 1}); err != nil {
		e.RecordFailure(HookTask, err)
	}
	if e.Config.AutoDigest {
		e.digestUnwatched(ctx, p, DigestOptions{})
	}
}

func (e *Engine) digestUnwatched(ctx context.Context, p Project, o DigestOptions) (worked bool) {
	o.Automatic = true
	result, err := e.Digest(ctx, p, o)
	if err == nil && result.Failed > 0 {
		err = errors.New(strings.Join(result.Problems[:min(len(result.Problems), 2)], "; "))
	}
	if err != nil {
		e.RecordFailure(CaptureTask, err)
	}
	return err == nil
}
