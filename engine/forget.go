package engine

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/disk"
	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/vault"
)

// Forgotten says what Forget erased.
type Forgotten struct {
	// IDs are the memories erased: the one asked for and its restatements, or a chat's.
	IDs []string `json:"forgotten"`
	// Chat is set if a whole chat was forgotten.
	Chat string `json:"chat,omitempty"`
	// StillIn lists the saved chats that still hold the text.
	StillIn []ChatInfo `json:"still_in"`
}

// Forget erases a memory, or a chat with its memories, and keeps digest from
// bringing them back. The ledger is written first, so that forgetting again
// finishes what a crash cut short.
func (e *Engine) Forget(p Project, id string) (f Forgotten, err error) {
	m, view, err := e.find(p, id)
	if errors.Is(err, ErrNotFound) {
		return e.forgetOther(p, id, err)
	}
	if err != nil {
		return f, err
	}
	var erased []*Memory
	err = e.write(func(w *writer) error {
		w.see(scope{view: view})
		if now := w.loadID(w.ix, view, m.ID); now != nil {
			erased, err = w.forget(w.groupFiles(view, now))
		}
		return err
	})
	if err != nil {
		return f, err
	}
	return e.afterForgetting(m.Project, erased)
}

// forget erases memory files, and returns the memories that they held.
func (w *writer) forget(files []index.Stored, also ...vault.Entry) (erased []*Memory, err error) {
	for _, s := range files {
		m := s.Memory
		erased = append(erased, m)
		also = append(also, vault.Entry{Memory: &vault.MemoryRecord{ID: m.ID, Project: m.Project, Forgotten: true, Sketch: sketch(m.Text), Shared: m.Shared}})
	}
	if err := w.record(also...); err != nil {
		return nil, err
	}
	for _, s := range files {
		if err := w.erase(s.Folder, s.Name, s.Memory.ID); err != nil {
			return nil, err
		}
		disk.SyncFolders(s.Folder.Path)
	}
	// The index also knows the memory's copies in other work trees.
	for _, m := range erased {
		for _, s := range w.ix.WithID(m.ID) {
			w.reread(s.Folder, s.Name)
		}
	}
	return erased, nil
}

// forgetOther forgets a chat, or what is left of a memory that was forgotten before.
func (e *Engine) forgetOther(p Project, id string, notFound error) (f Forgotten, err error) {
	if info, err := e.findChat(p, id); err == nil {
		id = info.Chat
	} else if !errors.Is(err, ErrNotFound) {
		return f, err
	}
	view, err := e.everyView(p, false)
	if err != nil {
		return f, err
	}
	var erased []*Memory
	var chat string
	err = e.write(func(w *writer) error {
		w.see(scope{view: view, chats: true})
		if w.ix.MemoryRecord(id).Forgotten {
			erased = []*Memory{{ID: id}}
			return w.removeHidden(view)
		}
		chat = id
		erased, err = w.forgetChat(view, id, notFound)
		return err
	})
	if err != nil {
		return f, err
	}
	f, err = e.afterForgetting("", erased)
	f.Chat = chat
	return f, err
}

func (w *writer) forgetChat(view index.View, id string, notFound error) ([]*Memory, error) {
	record, name := w.ix.ChatRecord(id), vault.ChatName(id)
	var saved []vault.Folder
	for _, at := range view {
		if folder := w.vault.Chats(at.Project); folder.Stat(name) != (vault.Stamp{}) {
			saved, record.Project = append(saved, folder), at.Project
		}
	}
	if record.Project == "" {
		return nil, notFound
	}
	var files []index.Stored
	for memoryID := range w.ownMemories(view, id) {
		files = append(files, w.files(view, memoryID)...)
	}
	record.Forgotten = true
	erased, err := w.forget(files, vault.Entry{Chat: &record})
	for _, folder := range saved {
		err = errors.Join(err, w.remove(folder, name))
	}
	return erased, errors.Join(err, w.removeHidden(view), w.removeRaw(id))
}

// removeHidden deletes the files of forgotten memories that are still in a view.
func (w *writer) removeHidden(view index.View) error {
	for _, r := range w.ix.Problems(view) {
		if m, err := w.vault.ReadMemory(r.Folder, r.File); !r.Folder.Chats && err == nil && w.ix.MemoryRecord(m.ID).Forgotten {
			if err := w.erase(r.Folder, r.Name, m.ID); err != nil {
				return err
			}
		}
	}
	return nil
}

// afterForgetting clears the traces of erased memories, and finds the saved chats of a project that hold them.
func (e *Engine) afterForgetting(project string, erased []*Memory) (Forgotten, error) {
	f := Forgotten{IDs: []string{}, StillIn: []ChatInfo{}}
	for _, m := range erased {
		f.IDs = append(f.IDs, m.ID)
	}
	slices.Sort(f.IDs)
	f.IDs = slices.Compact(f.IDs)
	if err := e.scrub(); err != nil || project == "" {
		return f, err
	}
	chats, err := e.Chats(Project{Name: project}, ChatOptions{})
	for _, c := range chats {
		data, _ := os.ReadFile(c.Path) // A chat that cannot be read is still named if it is a source.
		if slices.ContainsFunc(erased, func(m *Memory) bool { return isStatedIn(m, c.Chat, data) }) {
			c.Text = ""
			f.StillIn = append(f.StillIn, c)
		}
	}
	return f, err
}

func isStatedIn(m *Memory, chat string, data []byte) bool {
	const telling = 60
	line, _, _ := strings.Cut(m.Text, "\n")
	return slices.ContainsFunc(m.Sources, func(s memory.Source) bool { return s.Chat == chat }) ||
		bytes.Contains(data, []byte(line[:min(len(line), telling)]))
}

func (e *Engine) scrub() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.healing(true, func() error { return e.locked(e.ix.Scrub) })
}
