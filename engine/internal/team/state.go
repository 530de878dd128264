package team

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"claude-mem/engine/internal/disk"
)

// State is what this machine last agreed with the server about one project. It
// holds no text. Without it a sync fetches everything and keeps both of whatever differs.
type State struct {
	Position
	// Bases is nil until LoadBases.
	Bases map[string]Base
	path  string
}

// Position is the start of the state's file, and all that a sync with no change reads.
type Position struct {
	// Cursor is the revision up to which everything is fetched, and Seen the last one heard of.
	Cursor int64 `json:"cursor"`
	Seen   int64 `json:"seen"`
	// Files identifies the project's files as they were when nothing was left to send.
	Files string `json:"files"`
}

// Base is the server's version of a memory, as last heard.
type Base struct {
	Revision  int64 `json:"v,omitzero"`
	Sums      Sums  `json:"b,omitzero"`
	Forgotten bool  `json:"forgotten,omitzero"`
	// File identifies the local file, if that was found to say the same.
	File int64 `json:"f,omitzero"`
	// Sent is a change whose answer has not come, so that it is not taken for a teammate's.
	Sent Sums `json:"sent,omitzero"`
	// Doubted is set from when the server is found to have gone back until it shows the memory.
	Doubted bool `json:"doubted,omitzero"`
	// Unreadable is set if the row is not a memory.
	Unreadable bool `json:"unreadable,omitzero"`
	// Behind is set if a later version could not be stored, because the local file was broken.
	Behind bool `json:"behind,omitzero"`
}

// LoadState reads a state's position.
func LoadState(path string) (*State, error) {
	s := &State{path: path}
	return s, s.read(&s.Position)
}

// LoadBases reads the rest, once.
func (s *State) LoadBases() error {
	if s.Bases != nil {
		return nil
	}
	s.Bases = map[string]Base{}
	return s.read(new(Position), &s.Bases)
}

func (s *State) read(values ...any) error {
	f, err := os.Open(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	decoder := jsontext.NewDecoder(f)
	for _, value := range values {
		if err := json.UnmarshalDecode(decoder, value); err != nil {
			return fmt.Errorf("%s is damaged (%w): delete it, and the next sync compares every memory", s.path, err)
		}
	}
	return nil
}

// Save writes the state. The files that it speaks of must be durable first.
func (s *State) Save() error {
	if err := s.LoadBases(); err != nil {
		return err
	}
	position, positionErr := json.Marshal(s.Position)
	bases, err := json.Marshal(s.Bases)
	if err := errors.Join(positionErr, err); err != nil {
		return err
	}
	return disk.Write(s.path, fmt.Appendf(nil, "%s\n%s\n", position, bases), disk.Private)
}

// Update replaces bases, deletes those given as zero, and saves.
func (s *State) Update(bases map[string]Base) error {
	for id, base := range bases {
		if s.Bases[id] = base; base == (Base{}) {
			delete(s.Bases, id)
		}
		if !base.Doubted && !base.Behind {
			s.Seen = max(s.Seen, base.Revision)
		}
	}
	s.Seen = max(s.Seen, s.Cursor)
	return s.Save()
}

// Doubt starts again from a server that was restored from a backup.
func (s *State) Doubt() {
	s.Position = Position{}
	for id, base := range s.Bases {
		base.Doubted, base.File = true, 0
		s.Bases[id] = base
	}
}

// Common returns the version that both the local file and a row of the server came from.
func (b Base) Common(revision int64, theirs Sums) Sums {
	switch {
	case revision < b.Revision, theirs == b.Sent:
		return theirs
	case b.Doubted && revision > b.Revision:
		return Sums{}
	case theirs.Wording == b.Sent.Wording:
		b.Sums.Wording = theirs.Wording
	}
	return b.Sums
}
