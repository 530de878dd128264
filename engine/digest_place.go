package engine

import (
	"errors"

	"claude-mem/engine/core/transcript"
	"claude-mem/engine/internal/discover"
	"claude-mem/engine/internal/project"
)

// knownDirs lists the folders that a chat may mean when it records only a hash of its own.
func knownDirs(current Project, registry *project.Registry) []string {
	var dirs []string
	if current.Root != "" {
		dirs = append(dirs, current.Root)
	}
	for _, p := range registry.Projects {
		for _, place := range p.Places {
			dirs = append(dirs, place.Path)
		}
	}
	return dirs
}

// place finds the folder of a chat that records only a hash of it. A chat with
// no folder joins the current project, which is right only if the user pointed at it.
func (d *digest) place(j *job, chat *transcript.Chat) error {
	if chat.Dir != "" || chat.DirHash == "" {
		return nil
	}
	chat.SetDir(discover.GeminiDir(j.Path, chat.DirHash, d.knownDirs))
	if chat.Dir == "" && discover.IsGeminiSession(j.Path) && !j.Named && !d.options.Assign {
		return errors.New("its folder is unknown: run `claude-mem digest` in that folder, or give this file with --project NAME")
	}
	return nil
}
