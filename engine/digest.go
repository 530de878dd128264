package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/config"
	"claude-mem/engine/internal/discover"
	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/project"
	"claude-mem/engine/internal/vault"
)

// DigestOptions says what to digest. With no Paths and without All, that is the
// project's own transcripts.
type DigestOptions struct {
	// Paths are files, folders and zips.
	Paths []string
	// All reads the transcripts of every project.
	All bool
	// Assign puts the chats of Paths into the project, wherever they ran, and moves those digested before.
	Assign bool
	// Title, Since and Until admit only the chats with those words in their title, and in that period.
	Title        string
	Since, Until time.Time
	// DryRun reports what would be kept, and stores nothing.
	DryRun bool
	// Rebuild reads and extracts everything again.
	Rebuild bool
	// Refine has the chat model of the refine settings judge and classify the memories.
	Refine bool
	// Automatic marks a run that nobody asked for, which checks no more files than it touches.
	Automatic bool
	// Ended says that the chats are over, and SaveChats that they are to be saved whatever the strategy.
	Ended, SaveChats bool
	// Progress is called now and then, from any goroutine.
	Progress func(doneBytes, totalBytes int64)
}

// DigestResult says what a digest did.
type DigestResult struct {
	// Found counts the transcripts considered, and Read those with something new.
	Found int   `json:"found"`
	Read  int   `json:"read"`
	Bytes int64 `json:"bytes"`
	Chats int   `json:"chats"`
	// Kept counts the new memories. Of those, Merged restate another memory, and Superseding replace one.
	Kept        int `json:"kept"`
	Merged      int `json:"merged"`
	Superseding int `json:"superseding"`
	// Updated and Retracted count the memories that a grown chat changed or took back.
	Updated   int `json:"updated"`
	Retracted int `json:"retracted"`
	// Moved counts the memories that went with their chat to another project.
	Moved int `json:"moved"`
	// Empty counts chats in which nothing was said, and Skipped the chats and files left out on purpose.
	Empty   int `json:"empty"`
	Skipped int `json:"skipped"`
	// Projects counts the new memories of each project that a chat went to.
	Projects map[string]int `json:"projects"`
	// Problems name the lines and files that could not be read.
	Problems []string `json:"problems"`
	// Failed counts the files, among those named in Paths, that could not be read at all.
	Failed int `json:"failed"`
	// Refined is set after Refine, and Embedded counts the vectors that were made.
	Refined  *Refinement `json:"refined,omitempty"`
	Embedded int         `json:"embedded,omitempty"`
	// Waiting counts the memories of a shared project that its team does not have.
	Waiting int `json:"waiting,omitzero"`
	// Memories is what a dry run would keep.
	Memories []*Memory `json:"memories,omitempty"`
	// Report is set if the project has a report for the next conversation.
	Report *Report `json:"report,omitempty"`

	newIDs []string
}

// A batch of chats shares one turn at the lock and one sync. It is small enough
// that other writers wait only a moment, and that a crash loses little work.
const (
	batchBytes = 1 << 20
	batchTime  = time.Second
)

// Digest reads what is new in transcripts, and stores the memories in it.
// Cancelling it keeps what is done so far.
func (e *Engine) Digest(ctx context.Context, p Project, o DigestOptions) (DigestResult, error) {
	d := &digest{Engine: e, project: p, options: o, result: DigestResult{Projects: map[string]int{}, Problems: []string{}}}
	if err := d.checkRefine(); err != nil {
		return d.result, err
	}
	jobs, err := d.findJobs()
	if err != nil {
		return d.result, err
	}
	var batch []parcel
	size, started := 0, time.Now()
	for next := range inOrder(jobs, func(j *job, emit func(parcel) bool) { d.readJob(ctx, j, emit) }) {
		batch, size = append(batch, next), size+len(next.encoded)
		if size >= batchBytes || time.Since(started) >= batchTime {
			if err := errors.Join(d.store(batch), ctx.Err()); err != nil {
				return d.result, err
			}
			batch, size, started = nil, 0, time.Now()
		}
	}
	if err := errors.Join(d.store(batch), ctx.Err()); err != nil {
		return d.result, err
	}
	err = errors.Join(d.backUp(), d.askModels(ctx), d.countLinks(), d.countWaiting())
	if err == nil {
		err = d.finish()
	}
	return d.result, err
}

// digest is one run of Digest.
type digest struct {
	*Engine
	project Project
	options DigestOptions
	result  DigestResult
	// knownDirs are tried for a chat that records only a hash of its folder.
	knownDirs []string
	found     []discover.File
	// peeked holds the transcripts of other projects whose folder was looked up in this run.
	peeked     map[string]string
	progress   map[*job]progress
	totalBytes int64
	doneBytes  atomic.Int64
}

// job is a transcript with something new in it.
type job struct {
	discover.File
	cursor index.Cursor
	resume *index.Resume
}

// cursorKey keeps the transcripts' paths, which may hold anything, out of the index.
func cursorKey(path string) string { return memory.NewID(path) + memory.NewID("cursor", path) }

func stampOf(f discover.File) vault.Stamp {
	return vault.Stamp{Modified: f.Info.ModTime().UnixNano(), Size: f.Info.Size()}
}

// TranscriptRoots lists the folders on this machine in which clients keep transcripts.
func (e *Engine) TranscriptRoots() []string {
	return slices.DeleteFunc(discover.Roots(e.options.Getenv, e.UserHome()), func(root string) bool {
		_, err := os.Stat(root)
		return err != nil
	})
}

func (d *digest) findJobs() (jobs []*job, err error) {
	o, paths := d.options, d.options.Paths
	if len(paths) == 0 {
		if paths = d.TranscriptRoots(); d.project.Off && !o.All {
			return nil, d.project.errOff()
		}
	} else if o.Assign && d.project.Off {
		return nil, d.project.errOff()
	}
	files, err := discover.Under(paths, d.warn)
	if err != nil {
		return nil, err
	}
	registry, err := d.loadRegistry()
	if err != nil {
		return nil, err
	}
	s := scope{}
	if !o.Automatic {
		s = scope{view: index.View{d.project.scope()}, sweep: true}
	}
	d.knownDirs = knownDirs(d.project, registry)
	wanted := d.wantedBy(registry)
	err = d.read(s, func(ix *index.Index) error {
		jobs, d.peeked, d.totalBytes, d.found = nil, map[string]string{}, 0, nil
		for _, file := range files {
			j := &job{File: file}
			j.cursor, _ = ix.Cursor(cursorKey(file.Path))
			if len(o.Paths) == 0 && !wanted(j) {
				continue
			}
			d.found = append(d.found, file)
			moves := o.Assign && j.cursor.Project != d.project.Name
			if j.cursor.Stamp == stampOf(file) && !o.Rebuild && !moves && (!j.cursor.Unsaved || !d.saves(file, true)) {
				continue
			}
			if !o.Rebuild && j.cursor.Size > 0 {
				j.resume = ix.Resume(cursorKey(file.Path))
			}
			jobs, d.totalBytes = append(jobs, j), d.totalBytes+file.Info.Size()
		}
		return nil
	})
	d.result.Found = len(d.found)
	return jobs, err
}

// wantedBy returns the test of whether a discovered transcript belongs to this run.
func (d *digest) wantedBy(registry *project.Registry) func(*job) bool {
	anyOff := slices.ContainsFunc(registry.Projects, func(p *project.Project) bool { return p.Off })
	if d.options.All && !anyOff {
		return func(*job) bool { return true }
	}
	// The project joins this copy of the registry, so that its clones match it and its namesakes do not.
	if d.project.location != nil {
		registry.Learn(registry.Match(*d.project.location))
	}
	byDir := map[string]Project{}
	return func(j *job) bool {
		if j.cursor.Dir == "" && j.cursor.Stamp != stampOf(j.File) {
			j.cursor.Dir = discover.WorkDir(j.Path, d.knownDirs)
			d.peeked[j.Path] = j.cursor.Dir
		}
		p, found := byDir[j.cursor.Dir]
		if !found && j.cursor.Dir != "" {
			p = matched(registry, project.Locate(j.cursor.Dir, d.UserHome()))
			byDir[j.cursor.Dir] = p
		}
		return !p.Off && (d.options.All || p.Name == d.project.Name)
	}
}

// idleChat is how long a transcript stands still before its chat counts as ended.
const idleChat = time.Hour

// saves reports whether the settings let a file's chats be saved now. An export's chats are not live.
func (d *digest) saves(file discover.File, live bool) bool {
	switch {
	case !d.Config.SaveChats:
		return false
	case d.options.SaveChats || d.Config.ChatStrategy == config.SaveAlways:
		return true
	}
	return d.Config.ChatStrategy == config.SaveAtEnd && (d.options.Ended || !live || d.Now().Sub(file.Info.ModTime()) > idleChat)
}

func (d *digest) countLinks() error {
	if len(d.result.newIDs) == 0 || d.options.DryRun {
		return nil
	}
	var view index.View
	for name := range d.result.Projects {
		if view = append(view, index.Scope{Project: name}); name == d.project.Name {
			view[len(view)-1] = d.project.scope()
		}
	}
	return d.read(scope{}, func(ix *index.Index) error {
		d.result.Merged, d.result.Superseding = 0, 0
		isNew := map[string]bool{}
		for _, id := range d.result.newIDs {
			isNew[id] = true
		}
		for m := range ix.LoadEach(view, ix.Linked(d.result.newIDs), d.linking()) {
			// A new memory may stand for its group, which it has then joined all the same.
			joined := slices.ContainsFunc(m.Restatements, func(r memory.Ref) bool { return !isNew[r.ID] })
			if m.FoldedInto != "" || joined {
				d.result.Merged++
			} else if len(m.History) > 0 {
				d.result.Superseding++
			}
		}
		return nil
	})
}

// String sums the result up in one line.
func (r DigestResult) String() string {
	if r.Read == 0 {
		return fmt.Sprintf("Nothing new in %s.", Count(r.Found, "transcript"))
	}
	line := fmt.Sprintf("Read %s in %s (%s): kept %s, merged %d",
		Count(r.Chats, "chat"), Count(r.Read, "file"), size(r.Bytes), Count(r.Kept-r.Merged, "memory"), r.Merged)
	for _, part := range []struct {
		n    int
		form string
	}{{r.Superseding, ", superseded %d"}, {r.Updated, ", updated %d"}, {r.Retracted, ", retracted %d"}, {r.Moved, ", moved %d"}} {
		if part.n > 0 {
			line += fmt.Sprintf(part.form, part.n)
		}
	}
	line += fmt.Sprintf(", skipped %d", r.Skipped+r.Empty)
	if r.Empty > 0 {
		line += fmt.Sprintf(" (%d empty)", r.Empty)
	}
	return line + "."
}

// Count spells a number of things, such as "1 memory" or "2 memories".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case noun[len(noun)-1] == 'y' && noun != "day":
		noun = noun[:len(noun)-1] + "ies"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func size(bytes int64) string {
	if bytes < 1e6 {
		return fmt.Sprintf("%d kB", (bytes+999)/1000)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}
