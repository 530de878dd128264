package engine

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/disk"
)

const (
	// toldFolder has a file for each conversation, with a line for each thing that it was given.
	toldFolder = "told"
	// toldLife is as long as Claude Code keeps a conversation that could be resumed.
	toldLife = 30 * 24 * time.Hour

	briefedLine   = "briefed "
	compactedLine = "compacted "
)

// told is what a conversation has in its context.
type told struct {
	Conversation
	has   map[string]bool
	added []string
	// briefed is when it last got a briefing, and compacted when it last lost its context.
	briefed, compacted time.Time
}

func (e *Engine) toldPath(c Conversation) string {
	return filepath.Join(e.vault.State(toldFolder), memory.NewID(c.Session, c.Agent))
}

// tell lets compose choose among what a conversation lacks, and records the choice.
// If that cannot be recorded, the briefing comes with the error.
func (e *Engine) tell(c Conversation, hasAny bool, compose func(t *told) Briefing) (Briefing, error) {
	t := &told{Conversation: c, has: map[string]bool{}}
	switch {
	case !hasAny:
		return Briefing{}, nil
	case c.Session == "":
		return compose(t), nil
	}
	path := e.toldPath(c)
	// Claude reads files in parallel. Without the lock, the worst is a memory told twice.
	defer lockBriefly(filepath.Join(filepath.Dir(path), "lock"))()
	data, _ := os.ReadFile(path) // Without the file nothing was told, and writing it reports any fault.
	for line := range strings.Lines(string(data)) {
		t.read(strings.TrimSpace(line))
	}
	b := compose(t)
	if len(t.added) == 0 {
		return b, nil
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, disk.Private)
	if err == nil {
		_, err = f.WriteString(strings.Join(t.added, "\n") + "\n")
		err = errors.Join(err, f.Close())
	}
	return b, disk.Explain(err)
}

func lockBriefly(path string) (unlock func()) {
	_ = os.MkdirAll(filepath.Dir(path), 0o700) // The write that follows reports it.
	lock := flock.New(path, flock.SetPermissions(disk.Private))
	ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
	defer cancel()
	_, _ = lock.TryLockContext(ctx, time.Millisecond)
	return func() { _ = lock.Unlock() }
}

func (t *told) read(line string) {
	moment := func(digits string) time.Time {
		n, _ := strconv.ParseInt(digits, 10, 64) // A torn line reads as long ago.
		return time.UnixMilli(n)
	}
	if digits, found := strings.CutPrefix(line, briefedLine); found {
		t.briefed = moment(digits)
	} else if digits, found := strings.CutPrefix(line, compactedLine); found {
		t.compacted = moment(digits)
	} else {
		t.has[line] = true
	}
}

func (t *told) markBriefed(now time.Time) {
	t.added = append(t.added, briefedLine+strconv.FormatInt(now.UnixMilli(), 10))
}

// isNews reports whether a memory was made after the conversation's briefing.
func (t *told) isNews(m *Memory) bool { return !t.briefed.IsZero() && m.Time.After(t.briefed) }

// addText records something, and reports whether it is new. Only its hash is kept.
func (t *told) addText(text string) bool {
	key := memory.NewID(text)
	if t.has[key] {
		return false
	}
	t.has[key], t.added = true, append(t.added, key)
	return true
}

func (t *told) add(memories []*Memory, marks map[string]string) {
	for _, m := range memories {
		t.addText(m.ID)
		t.addText(m.ID + marks[m.ID])
	}
}

func (t *told) giving(b Briefing, marks map[string]string) Briefing {
	if len(b.Memories) == 0 && !b.HasStanding {
		return Briefing{}
	}
	t.add(b.Memories, marks)
	return b
}

// untold drops what the conversation was given, in any wording, and what was said in it. A new mark makes a memory news again.
func (t *told) untold(memories []*Memory, marks map[string]string) []*Memory {
	return slices.DeleteFunc(memories, func(m *Memory) bool {
		if mark := marks[m.ID]; mark != "" {
			return t.has[memory.NewID(m.ID+mark)]
		}
		return t.has[memory.NewID(m.ID)] ||
			slices.ContainsFunc(m.Restatements, func(r memory.Ref) bool { return t.has[memory.NewID(r.ID)] }) ||
			t.Agent == "" && slices.ContainsFunc(m.Sources, func(s memory.Source) bool { return s.Chat == t.Session && s.Time.After(t.compacted) })
	})
}

// MarkTold records memories that a conversation got in another way, so that hooks do not repeat them.
func (e *Engine) MarkTold(c Conversation, memories []*Memory) error {
	_, err := e.tell(c, len(memories) > 0, func(t *told) Briefing {
		t.add(memories, nil)
		return Briefing{}
	})
	return err
}

// Compacted records that a conversation has lost its context, so that it may be told everything again.
func (e *Engine) Compacted(c Conversation) error {
	if e.hasNothing(nil) {
		return nil
	}
	path := e.toldPath(c)
	defer lockBriefly(filepath.Join(filepath.Dir(path), "lock"))()
	return disk.Explain(os.WriteFile(path, []byte(compactedLine+strconv.FormatInt(e.Now().UnixMilli(), 10)+"\n"), disk.Private))
}

// PruneTold drops the records of conversations that are too old to be resumed.
func (e *Engine) PruneTold() error {
	folder := e.vault.State(toldFolder)
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if info, statErr := entry.Info(); statErr == nil && entry.Name() != "lock" && e.Now().Sub(info.ModTime()) > toldLife {
			_ = os.Remove(filepath.Join(folder, entry.Name())) // The end of the next conversation tries again.
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
