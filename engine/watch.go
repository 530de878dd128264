package engine

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"claude-mem/engine/internal/vault"
)

// settle gathers a burst of changes, such as a checkout, into one call.
const settle = 50 * time.Millisecond

// Watch calls changed whenever any process changes the store, or git changes the
// projects' shared memories, until ctx ends. It uses no CPU in between.
func (e *Engine) Watch(ctx context.Context, projects []Project, changed func()) error {
	state := filepath.Dir(e.vault.Marker())
	if err := os.MkdirAll(state, 0o700); err != nil {
		return err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer func() { _ = watcher.Close() }()
	if err := watcher.Add(state); err != nil {
		return err
	}
	sharedTop := filepath.Dir(filepath.FromSlash(vault.SharedDir))
	watchShared := func() {
		for _, p := range projects {
			for path := e.vault.Memories(p.Name, p.Root, false).Path; p.Git && len(path) >= len(p.Root); path = filepath.Dir(path) {
				_ = watcher.Add(path) // A folder that is missing is noticed through its parent.
			}
		}
	}
	watchShared()
	var due <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return nil
		case event := <-watcher.Events:
			isShared := !strings.HasPrefix(event.Name, state) && strings.Contains(event.Name, sharedTop)
			if due == nil && event.Op != fsnotify.Chmod && (event.Name == e.vault.Marker() || isShared) {
				due = time.After(settle)
			}
		case <-watcher.Errors:
			// Events were lost, so anything may have changed.
			due = time.After(settle)
		case <-due:
			due = nil
			watchShared()
			changed()
		}
	}
}
