package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"claude-mem/engine/core/brief"
	"claude-mem/engine/internal/disk"
	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/vault"
)

// Check is one finding of doctor.
type Check struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict"`
	Detail  string  `json:"detail"`
	// Fix is the next step, for any verdict but Passed.
	Fix string `json:"fix,omitempty"`
}

// Verdict says how a check went.
type Verdict string

// The verdicts of a check. Only Failed fails doctor.
const (
	Passed Verdict = "ok"
	// Noted is for what is not set up, or could be better.
	Noted  Verdict = "note"
	Failed Verdict = "fail"
)

// Doctor checks the store, the index, a project and its capture. The check of
// the programs that use them is the installer's.
func (e *Engine) Doctor(ctx context.Context, p Project) []Check {
	checks := []Check{e.checkSettings(), e.checkStore()}
	checks = append(checks, e.checkIndex(p)...)
	checks = append(checks, checkProject(p))
	checks = append(checks, e.checkCapture(p)...)
	checks = append(checks, e.checkTeam(ctx, p)...)
	return append(checks, e.checkReport(p), e.checkStanding(), checkBuild())
}

func passed(name, format string, args ...any) Check {
	return Check{Name: name, Verdict: Passed, Detail: fmt.Sprintf(format, args...)}
}

func (e *Engine) checkSettings() Check {
	if len(e.Config.Warnings) > 0 {
		return Check{"settings", Noted, strings.Join(e.Config.Warnings, "; "), "correct that; `claude-mem config` shows what is in force"}
	}
	return passed("settings", "%s", e.Config.File())
}

func (e *Engine) checkStore() Check {
	if e.hasNothing(nil) {
		return Check{"store", Noted, e.Config.Home + " does not exist yet", "claude-mem digest"}
	}
	switch err := e.probeStore(); {
	case errors.Is(err, vault.ErrBusy):
		return Check{"store", Failed, "another claude-mem keeps " + e.Config.Home + " locked", "let it finish, or end it if it hangs"}
	case err != nil:
		return Check{"store", Failed, err.Error(), "make " + e.Config.Home + " a folder that you can write to, on a disk with room"}
	}
	if info, err := os.Stat(e.Config.Home); err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		return Check{"store", Noted, "other users may list " + e.Config.Home, "chmod 700 " + e.Config.Home}
	}
	return passed("store", "%s can be written", e.Config.Home)
}

func (e *Engine) probeStore() error {
	unlock, err := e.vault.Lock(readPatience)
	if err != nil {
		return err
	}
	defer unlock()
	probe := e.vault.State("probe")
	if err := disk.Write(probe, make([]byte, 64<<10), disk.Private); err != nil {
		return err
	}
	return os.Remove(probe)
}

func (e *Engine) checkIndex(p Project) []Check {
	status, err := e.Status(p)
	if err == nil && !e.hasNothing(nil) {
		err = e.read(scope{}, func(ix *index.Index) error {
			if ix.InMemory() {
				return errors.New(e.Config.IndexPath + " cannot be written, so every command reads all the files")
			}
			ix.Check()
			return ix.Err()
		})
	}
	if err != nil {
		return []Check{{"index", Failed, err.Error(), "claude-mem reindex"}}
	}
	checks := []Check{passed("index", "%s and %s in this project", Count(status.Memories, "memory"), Count(status.Chats, "chat"))}
	elsewhere := slices.Clone(e.Config.Warnings)
	for _, failure := range e.Failures() {
		elsewhere = append(elsewhere, failure.String())
	}
	for _, problem := range status.Problems {
		if !slices.Contains(elsewhere, problem) {
			checks = append(checks, Check{"files", Failed, problem, "correct the file, or move it out of the store"})
		}
	}
	return checks
}

func checkProject(p Project) Check {
	if p.Off {
		return Check{"project", Noted, p.Name + " is switched off, so nothing is captured or recalled", "claude-mem project on"}
	}
	return passed("project", "%s, because %s", p.Name, p.Why)
}

func (e *Engine) checkCapture(p Project) (checks []Check) {
	d := &digest{Engine: e, project: p, options: DigestOptions{Automatic: true}}
	jobs, err := d.findJobs()
	// A running conversation is always a little ahead.
	jobs = slices.DeleteFunc(jobs, func(j *job) bool { return e.Now().Sub(j.Info.ModTime()) < idleChat && e.Config.AutoDigest })
	switch found := Count(d.result.Found, "transcript"); {
	case p.Off:
	case err != nil:
		checks = append(checks, Check{"transcripts", Failed, err.Error(), "correct that, then run `claude-mem digest`"})
	case d.result.Found == 0:
		checks = append(checks, Check{"transcripts", Noted, "none of this project in " + filepath.Join(e.ClaudeHome(), "projects"),
			"talk to Claude Code here, set CLAUDE_CONFIG_DIR if it keeps them elsewhere, or run `claude-mem digest --all`"})
	case len(jobs) > 0:
		checks = append(checks, Check{"transcripts", Noted, fmt.Sprintf("%s, %d not digested", found, len(jobs)), "claude-mem digest"})
	default:
		checks = append(checks, passed("transcripts", "%s", found))
	}
	failures := e.Failures()
	for _, f := range failures {
		fix := map[Task]string{HookTask: "correct that; this goes once a conversation starts well", CaptureTask: "correct that, then run `claude-mem digest`",
			SyncTask: "correct that, then run `claude-mem sync`"}[f.Task]
		checks = append(checks, Check{string(f.Task), Failed, f.String(), fix})
	}
	last := "no digest has found anything yet"
	if info, err := os.Stat(e.vault.State(lastDigestName)); err == nil {
		last = "the last digest that found something was at " + info.ModTime().Format("2006-01-02 15:04")
	}
	switch {
	case slices.ContainsFunc(failures, func(f Failure) bool { return f.Task == CaptureTask }):
		return checks
	case !e.Config.AutoDigest:
		return append(checks, Check{"capture", Noted, "auto-digest is off; " + last, "claude-mem install claude-code"})
	}
	return append(checks, passed("capture", "auto-digest is on; %s", last))
}

func (e *Engine) checkReport(p Project) Check {
	if e.reportIsOff() || p.Root == "" || !e.isProjectFolder(p.Root) {
		return passed("report", "none is written here")
	}
	host, err := openHost(p.Root, e.Config.ReportFile)
	switch {
	case err != nil:
		return Check{"report", Failed, err.Error(), "correct that, then run `claude-mem digest`"}
	case !host.HasBlock || !e.hasReport(p.Root):
		return Check{"report", Noted, e.Config.ReportFile + " brings Claude no report", "run `claude-mem digest` here, once the project has memories"}
	}
	return passed("report", "reaches Claude through %s", host.path)
}

func (e *Engine) checkStanding() Check {
	path := e.Config.MemoryPath
	notes, err := disk.ReadText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return passed("memory.md", "there is none; notes in %s would open every briefing", path)
	}
	if err != nil {
		return Check{"memory.md", Failed, err.Error(), "make it a file that you can read"}
	}
	host, err := brief.ParseHost(notes)
	if err != nil {
		return Check{"memory.md", Failed, fmt.Sprintf("%s:%v", path, err), "correct the file"}
	}
	own := strings.TrimSpace(host.Own())
	lines, room := strings.Count(own, "\n")+1, brief.StandingTokens(e.startBudget())
	switch {
	case lines > brief.MaxStandingLines:
		return Check{"memory.md", Noted, fmt.Sprintf("%s has %d lines, and a briefing holds at most %d", path, lines, brief.MaxStandingLines),
			"shorten it, and move what is about one project into memories with `claude-mem remember`"}
	case brief.Tokens(own) > room:
		return Check{"memory.md", Noted, fmt.Sprintf("%s takes about %d tokens, and a briefing has room for %d", path, brief.Tokens(own), room), "shorten it"}
	}
	return passed("memory.md", "%s", path)
}

func checkBuild() Check {
	if !HasGrammars() {
		return Check{"build", Noted, "this build has no grammars, page or VS Code extension, and finds symbols by their words", "run `make install` in a clone of claude-mem"}
	}
	return passed("build", "claude-mem %s", Version)
}
