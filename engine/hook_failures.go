package engine

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"claude-mem/engine/core/redact"
	"claude-mem/engine/internal/disk"
)

// Task is work that runs with nobody watching, so that its failure has to be kept.
type Task string

// The tasks.
const (
	HookTask    Task = "hook"
	CaptureTask Task = "capture"
	SyncTask    Task = "sync"
)

// Failure is the last failure of a task that has not worked since.
type Failure struct {
	Task  Task
	Since time.Time
	Cause string
}

func (f Failure) String() string {
	what := map[Task]string{HookTask: "A hook", CaptureTask: "The automatic digest", SyncTask: "The sync with the team"}[f.Task]
	return fmt.Sprintf("%s has been failing since %s: %s", what, f.Since.Format("2006-01-02 15:04"), f.Cause)
}

func (e *Engine) failurePath(task Task) string { return e.vault.State("failed-" + string(task)) }

// RecordFailure keeps a failure for status, doctor and the start of the next
// conversation. It reports whether the same one was on record already.
func (e *Engine) RecordFailure(task Task, cause error) (repeated bool) {
	path, text := e.failurePath(task), redact.Text(cause.Error())
	old, failing := e.failure(task)
	if failing && old.Cause == text {
		return true
	}
	// On a full disk this still leaves an empty file, which says enough. Where not even that works, doctor finds the cause itself.
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	if _ = os.WriteFile(path, []byte(text+"\n"), disk.Private); failing {
		_ = os.Chtimes(path, old.Since, old.Since)
	}
	return false
}

// RecordSuccess drops a task's failure.
func (e *Engine) RecordSuccess(task Task) {
	_ = os.Remove(e.failurePath(task)) // Mostly there is none.
}

// Failures lists the tasks that are failing.
func (e *Engine) Failures() (failures []Failure) {
	for _, task := range []Task{HookTask, CaptureTask, SyncTask} {
		if f, failing := e.failure(task); failing {
			failures = append(failures, f)
		}
	}
	return failures
}

func (e *Engine) failure(task Task) (Failure, bool) {
	info, err := os.Stat(e.failurePath(task))
	if err != nil {
		return Failure{}, false
	}
	cause, _ := os.ReadFile(e.failurePath(task)) // The default below stands for it.
	return Failure{task, info.ModTime(), cmp.Or(strings.TrimSpace(string(cause)), "the cause could not be written, so the disk was probably full")}, true
}
