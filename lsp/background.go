package lsp

import (
	"context"
	"crypto/rand"
	"sync/atomic"
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"claude-mem/engine"
)

// openFolders finds the project of each workspace folder, which starts its watchers.
func (s *server) openFolders() {
	var folders []string
	s.locked(func() { folders = s.folders })
	for _, folder := range folders {
		s.report("open "+folder, func() error {
			w, err := s.workspaceOf(folder, folders)
			if err == nil && !w.opened.Swap(true) {
				s.spawn(func() { s.report("digest", func() error { return s.capture(w) }) })
			}
			return err
		})
	}
}

// watch follows the changes that other processes make to a workspace's memories.
func (s *server) watch(w *workspace) {
	s.spawn(func() {
		s.report("watch the memories", func() error {
			return s.engine.Watch(s.ctx, []engine.Project{w.Project}, s.memoriesChanged)
		})
	})
}

// capture keeps a workspace's transcripts digested if the user has turned that
// on, and otherwise offers a first digest.
func (s *server) capture(w *workspace) error {
	if s.engine.Config.AutoDigest && !w.Project.Off {
		return s.engine.WatchTranscripts(s.ctx, w.Project, func() {
			s.report("digest", func() error {
				_, err := s.digest(s.ctx, w, true)
				return err
			})
			s.rest.Reset(restAfter)
		})
	}
	if offer, err := s.engine.ShouldOfferDigest(w.Project); err != nil || !offer {
		return err
	}
	const yes = "Digest"
	var answer protocol.MessageActionItem
	err := s.conn.Call(s.ctx, "window/showMessageRequest", protocol.ShowMessageRequestParams{
		Type:    protocol.MessageTypeInfo,
		Message: "claude-mem found conversations with Claude about " + withoutLinks(w.Project.Name) + ". Digest them into memories?",
		Actions: []protocol.MessageActionItem{{Title: yes}, {Title: "Not now"}},
	}, &answer)
	if err != nil || answer.Title != yes {
		return err
	}
	if result, err := s.digest(s.ctx, w, false); err != nil {
		s.showMessage(protocol.MessageTypeError, err.Error())
	} else {
		s.showMessage(protocol.MessageTypeInfo, result.String())
	}
	return nil
}

func (s *server) digest(ctx context.Context, w *workspace, automatic bool) (engine.DigestResult, error) {
	w.digesting.Lock()
	defer w.digesting.Unlock()
	// The project may have been switched off since the workspace was opened.
	project, err := s.engine.Project(w.Project.Root, w.Project.Name)
	if err != nil || project.Off && automatic {
		return engine.DigestResult{}, err
	}
	options := engine.DigestOptions{Automatic: automatic}
	if !automatic {
		var end func()
		options.Progress, end = s.beginProgress(ctx, "Digesting conversations")
		defer end()
	}
	result, err := s.engine.Digest(ctx, project, options)
	if result.Read > 0 {
		s.memoriesChanged()
	}
	return result, err
}

// beginProgress shows a progress bar, if the editor has them.
func (s *server) beginProgress(ctx context.Context, title string) (report func(done, total int64), end func()) {
	token := rand.Text()
	// The work does not wait long for an editor that does not answer.
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if !s.client.Capabilities.Window.WorkDoneProgress ||
		s.conn.Call(ctx, "window/workDoneProgress/create", map[string]string{"token": token}, nil) != nil {
		return nil, func() {}
	}
	send := func(value map[string]any) { s.notify("$/progress", map[string]any{"token": token, "value": value}) }
	send(map[string]any{"kind": "begin", "title": title, "percentage": 0})
	var shown atomic.Int64
	return func(done, total int64) {
		if percentage := min(100*done/max(total, 1), 100); shown.Swap(percentage) != percentage {
			send(map[string]any{"kind": "report", "percentage": percentage})
		}
	}, func() { send(map[string]any{"kind": "end"}) }
}
