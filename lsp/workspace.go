package lsp

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"claude-mem/engine"
)

// recheckAfter is how long the files on disk are trusted to be as they were,
// when the editor has said nothing. Checkouts and other programs change them too.
const recheckAfter = 5 * time.Second

// workspace is one project at one root.
type workspace struct {
	*engine.Workspace
	// checked is when the files on disk were last looked at, in Unix nanoseconds.
	checked atomic.Int64
	// opened is set once the workspace is one of the editor's folders, and not only the home of an open file.
	opened atomic.Bool
	// digesting is held by the one digest that may run.
	digesting sync.Mutex
}

// locate returns the workspace of a file or folder, and its path from the root.
// An empty URI stands for the first workspace folder.
func (s *server) locate(uri string) (w *workspace, file string, err error) {
	path := pathOf(uri)
	folder := filepath.Dir(path)
	s.mutex.Lock()
	isOpen, folders := s.documents[path] != nil, s.folders
	s.mutex.Unlock()
	switch {
	case path == "" && len(folders) > 0:
		folder = folders[0]
	case path == "":
		folder = ""
	case !isOpen:
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			folder, path = path, ""
		}
	}
	if w, err = s.workspaceOf(folder, folders); err == nil && path != "" {
		file, _ = w.Project.Relative(path) // A file outside the root has no memories.
	}
	return w, file, err
}

func (s *server) workspaceOf(folder string, folders []string) (w *workspace, err error) {
	if s.locked(func() { w = s.byFolder[folder] }); w != nil {
		return w, nil
	}
	project, err := s.engine.Project(folder, "")
	// Outside git, a project is the folder that the user opened and not each folder in it.
	if top := innermost(folders, folder); err == nil && !project.Git && !project.Known && top != "" {
		project, err = s.engine.Project(top, "")
	}
	if root := project.Root; err == nil && s.options.Project != "" {
		project, err = s.engine.Project(root, s.options.Project)
		project.Root = cmp.Or(root, project.Root)
	}
	if err != nil {
		return nil, err
	}
	key, isNew := [2]string{project.Name, project.Root}, false
	s.locked(func() {
		if w = s.workspaces[key]; w == nil {
			w, isNew = &workspace{}, true
			w.Workspace = s.engine.Workspace(project, func() map[string]string { return s.unsaved(w) })
			s.workspaces[key] = w
		}
		s.byFolder[folder] = w
	})
	if isNew {
		s.watch(w)
	}
	return w, nil
}

func innermost(folders []string, path string) (found string) {
	for _, folder := range folders {
		if relative, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(relative) && len(folder) > len(found) {
			found = folder
		}
	}
	return found
}

func (s *server) unsaved(w *workspace) map[string]string {
	open, texts := map[string]string{}, map[string]string{}
	s.locked(func() {
		for path, d := range s.documents {
			open[path] = d.text
		}
	})
	for path, text := range open {
		if file, err := w.Project.Relative(path); err == nil {
			texts[file] = text
		}
	}
	return texts
}

func (s *server) allWorkspaces() (all []*workspace) {
	s.locked(func() { all = slices.Collect(maps.Values(s.workspaces)) })
	return all
}

func (s *server) notice(change engine.Change) {
	for _, w := range s.allWorkspaces() {
		w.Notice(change)
	}
}

func (w *workspace) recheck() {
	if now := time.Now().UnixNano(); now-w.checked.Load() > int64(recheckAfter) {
		w.checked.Store(now)
		w.Notice(engine.FilesChanged)
	}
}

func (s *server) didOpen(params protocol.DidOpenTextDocumentParams) {
	if path := pathOf(params.TextDocument.URI); path != "" {
		s.locked(func() { s.documents[path] = &document{text: withLineFeeds(params.TextDocument.Text)} })
		s.notice(engine.TextChanged | engine.FilesChanged)
	}
}

func (s *server) didChange(params protocol.DidChangeTextDocumentParams) {
	s.locked(func() {
		if d := s.documents[pathOf(params.TextDocument.URI)]; d != nil {
			d.apply(params.ContentChanges)
		}
	})
	s.notice(engine.TextChanged)
}

func (s *server) didClose(params protocol.DidCloseTextDocumentParams) {
	s.locked(func() { delete(s.documents, pathOf(params.TextDocument.URI)) })
	s.notice(engine.TextChanged | engine.FilesChanged)
}

func (s *server) didSave(params protocol.DidSaveTextDocumentParams) {
	s.notice(engine.FilesChanged)
	// The file may be a memory, which the edit command has opened.
	if filepath.Ext(pathOf(params.TextDocument.URI)) == ".md" {
		s.spawn(s.memoriesChanged)
	}
}

func (s *server) didChangeFolders(params protocol.DidChangeWorkspaceFoldersParams) {
	s.locked(func() {
		s.folders = slices.DeleteFunc(slices.Clone(s.folders), func(folder string) bool {
			return slices.ContainsFunc(params.Event.Removed, func(removed protocol.WorkspaceFolder) bool { return pathOf(removed.URI) == folder })
		})
		for _, added := range params.Event.Added {
			if folder := pathOf(added.URI); folder != "" {
				s.folders = append(s.folders, folder)
			}
		}
		clear(s.byFolder)
	})
	s.spawn(s.openFolders)
}

// memoriesChanged tells the workspaces, and then the editor.
func (s *server) memoriesChanged() {
	// A folder may have been bound to another project.
	s.locked(func() { clear(s.byFolder) })
	s.notice(engine.MemoriesChanged)
	s.notify("claudeMem/changed", struct{}{})
	s.refreshLenses()
}
