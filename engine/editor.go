package engine

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/disk"
)

// ShouldOfferDigest reports whether a project has transcripts and no memories,
// and the user has not been asked about that. It says yes only once.
func (e *Engine) ShouldOfferDigest(p Project) (bool, error) {
	marker := e.vault.State("offered-" + memory.NewID(p.Name, p.Root))
	if _, err := os.Stat(marker); err == nil || p.Off || p.Root == "" {
		return false, nil
	}
	if count, err := e.Count(p); err != nil || count.Memories > 0 {
		return false, err
	}
	jobs, err := (&digest{Engine: e, project: p, options: DigestOptions{Automatic: true}}).findJobs()
	if err != nil || len(jobs) == 0 {
		return false, err
	}
	return true, disk.Write(marker, nil, disk.Private)
}

// transcriptPause lets a turn's records gather, so that a busy chat is not digested line by line.
const transcriptPause = 2 * time.Second

// WatchTranscripts calls grown at once, and again whenever Claude Code has
// written to the project's transcripts, until ctx ends. It uses no CPU in between.
func (e *Engine) WatchTranscripts(ctx context.Context, p Project, grown func()) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer func() { _ = watcher.Close() }()
	for due := time.After(0); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-watcher.Errors:
		case <-watcher.Events:
		case <-due:
			for _, folder := range e.transcriptFolders(p) {
				_ = watcher.Add(folder) // A folder that cannot be watched is still read by the next digest.
			}
			grown()
			due = nil
			continue
		}
		if due == nil {
			due = time.After(transcriptPause)
		}
	}
}

// transcriptFolders returns the transcript roots, and the folders in them that are named after the project's.
func (e *Engine) transcriptFolders(p Project) (folders []string) {
	letters := func(path string) string {
		return strings.Map(func(r rune) rune {
			if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
				return r
			}
			return -1
		}, strings.ToLower(path))
	}
	for _, root := range e.TranscriptRoots() {
		folders = append(folders, root)
		entries, _ := os.ReadDir(root) // Digest reports a root that cannot be read.
		for _, entry := range entries {
			if entry.IsDir() && strings.HasPrefix(letters(entry.Name()), letters(p.Root)) {
				folders = append(folders, filepath.Join(root, entry.Name()))
			}
		}
	}
	return folders
}
