package team

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/jackc/pgx/v5"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/rank"
)

// Project is a project on the server, and Size the number of its memories.
type Project struct {
	Name string
	Size int
}

// Projects lists the projects that this role may read.
func (s *Server) Projects(ctx context.Context) ([]Project, error) {
	return all(ctx, s, pgx.RowToStructByPos[Project], "SELECT name, size FROM claude_mem.list_projects()")
}

// AddProject makes sure that a project exists and may be read, and reports whether it is new.
func (s *Server) AddProject(ctx context.Context, name string) (bool, error) {
	added, err := one[struct{ Is bool }](ctx, s, "SELECT claude_mem.add_project($1)", name)
	return added.Is, err
}

// Head says how far a project has come.
type Head struct {
	// Clock is its last revision, and Embedded the last that has its vector.
	Clock, Embedded int64
	// WentBack is set if the server lacks a revision that this machine has seen.
	WentBack bool
}

// Head asks for a project's head, given the last revision that this machine has seen.
func (s *Server) Head(ctx context.Context, project string, seen int64) (Head, error) {
	head, err := one[Head](ctx, s, "SELECT * FROM claude_mem.head($1, $2)", project, seen)
	if errors.Is(err, pgx.ErrNoRows) {
		err = &Error{Cause: fmt.Sprintf("%s has no project %s any more", s.Address, project),
			Fix: "run `claude-mem init --leave` in it, or `claude-mem init --team URL` to send it again"}
	}
	return head, err
}

// Row is a memory as the server has it.
type Row struct {
	Key, Revision int64
	// Author made the last change.
	Project, ID, Author string
	// Body is the Markdown file, and is empty once the memory is forgotten.
	Body string
}

func (s *Server) rows(ctx context.Context, call string, args ...any) ([]Row, error) {
	return all(ctx, s, pgx.RowToStructByPos[Row], "SELECT key, revision, project, id, author, coalesce(body, '') FROM claude_mem."+call, args...)
}

// Changes returns a project's first rows after a revision, in the order of their revisions.
func (s *Server) Changes(ctx context.Context, project string, after int64, most int) ([]Row, error) {
	return s.rows(ctx, "changes($1, $2, $3)", project, after, most)
}

// ByID returns a project's rows with the ids.
func (s *Server) ByID(ctx context.Context, project string, ids []string) ([]Row, error) {
	return s.rows(ctx, "by_id($1, $2)", project, ids)
}

// Memory parses a row, which any member may have written. It is nil for a forgotten one.
func (r Row) Memory() (*memory.Memory, error) {
	if !memory.IsID(r.ID) {
		return nil, fmt.Errorf("project %s on the team's server has a memory with the id %q, which is not valid", r.Project, r.ID)
	}
	if r.Body == "" {
		return nil, nil
	}
	m, err := memory.Parse("", []byte(r.Body))
	if err != nil {
		return nil, fmt.Errorf("memory %s of project %s on the team's server cannot be read, at line %w", r.ID, r.Project, err)
	}
	m.ID, m.Project, m.Author, m.Shared, m.Pinned, m.Edited = r.ID, r.Project, r.Author, true, false, false
	if m.Time.IsZero() {
		m.Time = time.UnixMicro(r.Revision).UTC()
	}
	return m, nil
}

// Change is a row to send. Without a body it forgets the memory.
type Change struct {
	ID string `json:"id"`
	// Base is the revision that the change was made on, or 0 for a new memory.
	Base     int64    `json:"base"`
	Author   string   `json:"author"`
	Body     string   `json:"body,omitempty"`
	Terms    string   `json:"terms,omitempty"`
	Replaces []string `json:"replaces,omitempty"`
}

// These keep a memory's terms within the limits of a tsvector.
const maxTermBytes, maxTerms = 100, 8000

// NewChange makes the change that stores a memory.
func NewChange(m *memory.Memory, base int64) Change {
	terms := slices.DeleteFunc(rank.IndexTerms(m), func(term string) bool { return len(term) > maxTermBytes })
	return Change{m.ID, base, m.Author, string(memory.Markdown(m)), "#" + strings.Join(terms[:min(len(terms), maxTerms)], " #"), m.Replaces}
}

// Accepted is a change that the server has committed.
type Accepted struct {
	ID       string
	Revision int64
}

// Push sends changes as one transaction. The server leaves out those whose base is no longer current.
func (s *Server) Push(ctx context.Context, project string, changes []Change) ([]Accepted, error) {
	data, err := json.Marshal(changes, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	return all(ctx, s, pgx.RowToStructByPos[Accepted], "SELECT * FROM claude_mem.push($1, $2)", project, string(data))
}
