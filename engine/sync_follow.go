package engine

import (
	"context"
	"sync"
	"time"
)

// noteUnsent runs after every write.
func (w *writer) noteUnsent() {
	for name := range w.changedProjects {
		if entry := w.registry.Named(name); !w.syncing && entry != nil && entry.Team != "" && !entry.Off {
			raise(w.unsent)
		}
	}
}

// raise puts a token into a channel that holds one, unless it has one.
func raise(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

// StartSync starts `claude-mem sync` in the background, if the project is on the
// team's server. Like SyncIfWritten, it is for the claude-mem program alone.
func (e *Engine) StartSync(p Project) error {
	if !e.Config.AutoSync || p.Team == "" || p.Off {
		return nil
	}
	return startSync()
}

// SyncIfWritten starts `claude-mem sync` in the background, if this engine has
// written to a project on the team's server since it last synced.
func (e *Engine) SyncIfWritten() error {
	if !e.Config.AutoSync || !e.takeUnsent() {
		return nil
	}
	return startSync()
}

func startSync() error { return Detach("sync", "--background") }

func (e *Engine) takeUnsent() bool {
	select {
	case <-e.unsent:
		return true
	default:
		return false
	}
}

// After a failure, the pause before the next try doubles between these.
const shortestPause, longestPause = 250 * time.Millisecond, time.Minute

// FollowTeam syncs after each write of this engine and whenever the team's server
// announces a change, until stop is called. Failures are kept for doctor. It
// uses no CPU in between, and does not connect until some project is on the server.
func (e *Engine) FollowTeam(ctx context.Context) (stop func()) {
	if !e.Config.AutoSync || e.teamURL() == "" {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	heard := make(chan struct{}, 1)
	listen := sync.OnceFunc(func() { running.Go(func() { e.listen(ctx, heard) }) })
	running.Go(func() {
		if projects, _ := e.joined(); len(projects) > 0 { // Every call reports a registry that cannot be read.
			listen()
		}
		var retry <-chan time.Time
		for pause, written := shortestPause, false; ; {
			select {
			case <-ctx.Done():
				if written {
					raise(e.unsent)
				}
				return
			case <-e.unsent:
				written = true
				listen()
			case <-heard:
			case <-retry:
			}
			written = e.takeUnsent() || written
			if _, err := e.Sync(ctx); err != nil {
				retry, pause = time.After(pause), min(2*pause, longestPause)
			} else {
				retry, pause, written = nil, shortestPause, false
			}
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}

// listen raises heard at each notice, and at each new connection, since notices are lost in between.
func (e *Engine) listen(ctx context.Context, heard chan<- struct{}) {
	for pause := shortestPause; ; pause = min(2*pause, longestPause) {
		// Whatever ends the connection is reported by the next sync.
		if server, err := e.connect(ctx); err == nil {
			_ = server.Listen(ctx, func() {
				pause = shortestPause
				raise(heard)
			})
			server.Close()
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}
