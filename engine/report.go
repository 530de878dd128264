package engine

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"claude-mem/engine/core/brief"
	"claude-mem/engine/core/transcript"
	"claude-mem/engine/internal/discover"
	"claude-mem/engine/internal/disk"
	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/project"
)

const (
	// privateReport holds the report in a repository. It is kept out of git.
	privateReport = ".claude/claude-mem.md"
	agentsFile    = "AGENTS.md"
)

// Report says where the report for the next conversation is.
type Report struct {
	// Path holds the text, and Via is the file through which Claude reads it. They may be the same.
	Path string `json:"path"`
	Via  string `json:"via"`
}

// finish ends a digest that has worked.
func (d *digest) finish() error {
	if d.options.DryRun {
		return nil
	}
	if d.result.Failed == 0 && (d.result.Read > 0 || !d.options.Automatic) {
		d.RecordSuccess(CaptureTask)
	}
	return d.writeReport()
}

// writeReport refreshes the project's report. Only a digest that the user runs in the project itself creates one.
func (d *digest) writeReport() error {
	o, p := d.options, d.project
	_, shares := d.vault.Shared(p.Name, p.scope().Root)
	create := !o.Automatic && !o.All && len(o.Paths) == 0 && p.location != nil && (p.Known || shares || len(d.result.Projects) > 0)
	if p.Root == "" || p.Off || !create && (!p.Known || !d.hasReport(p.Root)) {
		return nil
	}
	err := d.write(func(w *writer) (err error) {
		d.result.Report, err = w.report(w.enter(p), create)
		return err
	})
	if err == nil || create && !errors.Is(err, errLeadsAway) {
		return wrapReportError(err)
	}
	d.warn(wrapReportError(err).Error())
	return nil
}

func wrapReportError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the memories are stored, but the report was not written: %w", err)
}

// refreshCopies brings what repeats the changed projects' memories up to date:
// their reports, and memory.md. So a forgotten or replaced statement leaves them at once.
func (w *writer) refreshCopies() error {
	if err := w.flush(); err != nil {
		return err
	}
	for name := range w.changedProjects {
		entry := w.registry.Named(name)
		if name == GlobalProject {
			if err := w.refreshStanding(); err != nil {
				w.warn("memory.md was not updated: " + err.Error())
			}
		} else if entry != nil {
			w.refreshReports(entry)
		}
	}
	return nil
}

func (w *writer) refreshReports(entry *project.Project) {
	for _, place := range entry.Places {
		if !filepath.IsAbs(place.Path) || !w.hasReport(place.Path) {
			continue
		}
		// Another project may have moved into the folder since.
		if p := matched(w.registry, project.Locate(place.Path, w.UserHome())); p.Name == entry.Name {
			if _, err := w.report(p, false); err != nil {
				w.warn(wrapReportError(err).Error())
			}
		}
	}
}

// emptyReports keeps the private reports from bringing Claude what is no longer stored. The next digest fills them again.
func (e *Engine) emptyReports() {
	registry, err := e.loadRegistry()
	if err != nil {
		return // A reset must work on a damaged store.
	}
	for _, entry := range registry.Projects {
		for _, place := range entry.Places {
			if !filepath.IsAbs(place.Path) || !place.Git || !strings.HasPrefix(readInside(place.Path, privateReport), transcript.Marker) {
				continue
			}
			if err := writePrivateReport(Project{Root: place.Path}, brief.Wrap("", "Nothing is recorded at present.")+"\n"); err != nil {
				e.warn("a report was not emptied: " + err.Error())
			}
		}
	}
}

// report refreshes a project's report, or creates it. It returns nil where there is none.
func (w *writer) report(p Project, create bool) (*Report, error) {
	if !w.isProjectFolder(p.Root) {
		return nil, nil
	}
	existed := w.hasReport(p.Root)
	if !existed && !create {
		return nil, nil
	}
	inline := w.Config.ReportInline || !p.Git
	if err := w.removeOtherReports(p.Root, inline); err != nil || w.reportIsOff() {
		return nil, err
	}
	host, err := openHost(p.Root, w.Config.ReportFile)
	if err != nil {
		return nil, err
	}
	r := &Report{Path: host.path, Via: host.path}
	previous := strings.TrimPrefix(host.Block, host.importOf(agentsFile)+"\n")
	if !inline {
		r.Path = filepath.Join(p.Root, privateReport)
		previous = readInside(p.Root, privateReport)
	}
	text, count, err := w.reportText(p, previous)
	if err != nil || count == 0 && !existed {
		return nil, err
	}
	block := text
	if !inline {
		block = host.importOf(privateReport)
		if text != previous {
			if err := writePrivateReport(p, text); err != nil {
				return nil, err
			}
		}
	}
	// A user who took the import out gets it back only by running digest.
	if host.HasBlock || create || inline {
		return r, host.save(host.keepingAgents(block))
	}
	return r, nil
}

func (w *writer) reportText(p Project, previous string) (text string, count int, err error) {
	o := brief.ReportOptions{Project: p.Name, Now: w.Now(), Sections: w.Config.ReportSections, Previous: previous}
	if w.Config.ReportTemplate != "" {
		if o.Template, err = disk.ReadText(w.Config.ReportTemplate); err != nil {
			return "", 0, fmt.Errorf("cannot read report.template (%w): correct the setting, or set it to \"\"", err)
		}
	}
	// The view leaves out the global memories, which are the user's and not the project's.
	view := index.View{p.scope()}
	w.see(scope{view: view})
	memories, _ := w.newest(w.ix, view, brief.ReportLines)
	if err := w.ix.Err(); err != nil {
		return "", 0, err
	}
	return brief.Report(memories, o)
}

func (e *Engine) reportIsOff() bool {
	return e.Config.ReportFile == "" || strings.EqualFold(e.Config.ReportFile, "none")
}

// hostNames lists the files that may hold our block, now or under earlier settings.
func (e *Engine) hostNames() []string {
	names := claudeFiles()
	if !e.reportIsOff() {
		names = append(names, e.Config.ReportFile)
	}
	return names
}

func (e *Engine) hasReport(root string) bool {
	for _, name := range e.hostNames() {
		if host, _ := openHost(root, name); strings.Contains(host.Block, transcript.Marker) {
			return true
		}
	}
	return readInside(root, privateReport) != ""
}

// removeOtherReports takes away what was written under earlier settings, which would never be refreshed again.
func (e *Engine) removeOtherReports(root string, inline bool) error {
	current, _ := inside(root, e.Config.ReportFile) // A setting that is refused is reported when it is opened.
	for _, name := range e.hostNames() {
		if host, err := openHost(root, name); err == nil && host.target != current && strings.Contains(host.Block, transcript.Marker) {
			if err := host.removeBlock(); err != nil {
				return err
			}
		}
	}
	if inline || e.reportIsOff() {
		return removePrivateReport(root)
	}
	return nil
}

// instructions returns the text that Claude Code itself gives the model, when started in a folder of a project.
func (e *Engine) instructions(p Project, launchDir string) string {
	text, _ := readSmall(filepath.Join(e.ClaudeHome(), "CLAUDE.md")) // What cannot be read is not given either.
	if p.Root == "" {
		return text
	}
	var own string
	for _, name := range claudeFiles() {
		own += readInside(p.Root, name) + "\n"
	}
	// From a subfolder, Claude Code follows no import of a file above it unless the user agrees.
	followsImports := realPath(launchDir) == realPath(p.Root)
	if strings.TrimSpace(own) == "" || followsImports && strings.Contains(own, "@"+agentsFile) {
		own += readInside(p.Root, agentsFile)
	}
	if followsImports && strings.Contains(own, "@"+privateReport) {
		own += readInside(p.Root, privateReport)
	}
	return text + "\n" + own
}

// claudeFiles lists the files that Claude Code reads in a project's root.
func claudeFiles() []string { return []string{"CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"} }

// ClaudeHome is Claude Code's own folder.
func (e *Engine) ClaudeHome() string { return discover.ClaudeHome(e.options.Getenv, e.UserHome()) }
