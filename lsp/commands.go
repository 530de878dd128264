package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"claude-mem/engine"
)

const commandPrefix = "claudeMem."

// arguments is the one object that every command takes.
type arguments struct {
	URI      string          `json:"uri,omitempty"`
	Query    string          `json:"query,omitempty"`
	Top      int             `json:"top,omitempty"`
	FileOnly bool            `json:"fileOnly,omitempty"`
	ID       string          `json:"id,omitempty"`
	IDs      []string        `json:"ids,omitempty"`
	Range    *protocol.Range `json:"range,omitempty"`
	Text     string          `json:"text,omitempty"`
	Kind     string          `json:"kind,omitempty"`
}

// call is a command with its arguments, in the workspace that they chose.
type call struct {
	*server
	arguments
	ctx       context.Context
	workspace *workspace
	project   engine.Project
	file      string
}

type handler struct {
	name string
	run  func(*call) (any, error)
}

func handlers() []handler {
	return []handler{
		{"recall", (*call).recall}, {"search", (*call).search}, {"list", (*call).list}, {"show", (*call).show},
		{"remember", (*call).remember}, {"edit", (*call).edit}, {"pin", (*call).pin}, {"forget", (*call).forget},
		{"digest", (*call).digestNow}, {"status", (*call).status},
	}
}

func commandNames() (names []string) {
	for _, h := range handlers() {
		names = append(names, commandPrefix+h.name)
	}
	return names
}

type executeParams struct {
	Command   string
	Arguments []json.RawMessage
}

func (s *server) execute(ctx context.Context, params executeParams) (any, error) {
	i := slices.Index(commandNames(), params.Command)
	if i < 0 {
		return nil, engine.Usagef("unknown command %q: use one of %s", params.Command, strings.Join(commandNames(), ", "))
	}
	c := &call{server: s, ctx: ctx}
	for _, raw := range params.Arguments[:min(len(params.Arguments), 1)] {
		if json.Unmarshal(raw, &c.Text) == nil {
			c.Query, c.ID = c.Text, c.Text
		} else if err := json.Unmarshal(raw, &c.arguments); err != nil && string(raw) != "[]" {
			return nil, engine.Usagef("%s takes one object or one string: %w", params.Command, err)
		}
	}
	var err error
	if c.workspace, c.file, err = s.locate(c.URI); err != nil {
		return nil, err
	}
	c.project = c.workspace.Project
	return handlers()[i].run(c)
}

func (c *call) recall() (any, error) {
	briefing, err := c.engine.Recall(c.project, engine.RecallOptions{Query: c.Query, Top: max(c.Top, 0)})
	nothing := "No memory answers that."
	if strings.TrimSpace(c.Query) == "" {
		nothing = "This project has no memories yet. Digest its conversations, or remember something."
	}
	return map[string]any{"project": c.project.Name, "markdown": cmp.Or(briefing.Text, nothing)}, err
}

func (c *call) search() (any, error) {
	if strings.TrimSpace(c.Query) == "" {
		return []located{}, nil
	}
	results, err := c.engine.Search(c.project, c.Query, engine.SearchOptions{Top: max(c.Top, 0)})
	found := make([]located, len(results))
	for i, result := range results {
		found[i] = c.located(result.Memory, c.places(result.Memory))
		found[i].Score = result.Score
	}
	return found, cmp.Or(err, c.ctx.Err())
}

func (c *call) list() (any, error) {
	listed := []located{}
	if c.FileOnly {
		notes, err := c.workspace.Why(engine.Target{File: c.file})
		for _, note := range notes {
			listed = append(listed, c.located(note.Memory, []engine.Place{note.Place}))
		}
		return listed, err
	}
	// A list in an editor is for browsing, and search reaches the rest.
	const defaultTop = 500
	memories, err := c.engine.List(c.project, engine.ListOptions{Top: cmp.Or(max(c.Top, 0), defaultTop)})
	for _, m := range memories {
		listed = append(listed, c.located(m, c.places(m)))
	}
	return listed, cmp.Or(err, c.ctx.Err())
}

func (c *call) show() (any, error) {
	if len(c.IDs) == 0 && c.ID == "" {
		return nil, engine.Usagef("give the ids of the memories to show")
	}
	if len(c.IDs) == 0 {
		c.IDs = []string{c.ID}
	}
	var shown []located
	var parts []string
	var missing error
	for _, id := range c.IDs {
		m, err := c.engine.Show(c.project, id)
		if missing = err; errors.Is(err, engine.ErrNotFound) {
			continue // The lens was drawn before this one was forgotten.
		} else if err != nil {
			return nil, err
		}
		places := c.places(m)
		shown, parts = append(shown, c.located(m, places)), append(parts, c.markdown(m, places, true))
	}
	if len(shown) == 0 {
		return nil, missing
	}
	if !c.client.InitializationOptions.ShowsMemories {
		c.display(shown)
	}
	return map[string]any{"markdown": strings.Join(parts, separator), "memories": shown}, nil
}

// display shows memories in an editor that does nothing with a command's result.
func (c *call) display(shown []located) {
	if len(shown) == 1 && c.showFile(shown[0].Path) {
		return
	}
	lines := make([]string, len(shown))
	for i, m := range shown {
		lines[i] = kindName(m.Kind, 1) + dated(", %s", m.Time) + ": " + shorten(m.Text, hoverRunes)
	}
	c.showMessage(protocol.MessageTypeInfo, strings.Join(lines, "\n"))
}

func (c *call) edit() (any, error) {
	m, err := c.memory()
	if err == nil && !c.showFile(m.Path) {
		c.showMessage(protocol.MessageTypeInfo, "Edit the memory in "+m.Path)
	}
	return m, err
}

func (c *call) pin() (any, error) {
	m, err := c.memory()
	if err != nil {
		return nil, err
	}
	defer c.memoriesChanged()
	return c.engine.Pin(c.project, m.ID, !m.Pinned)
}

func (c *call) forget() (any, error) {
	m, err := c.memory()
	if err != nil {
		return nil, err
	}
	defer c.memoriesChanged()
	return c.engine.Forget(c.project, m.ID)
}

func (c *call) memory() (*engine.Memory, error) {
	if c.ID == "" {
		return nil, engine.Usagef("give the id of a memory")
	}
	return c.engine.Show(c.project, c.ID)
}

func (c *call) digestNow() (any, error) {
	result, err := c.digest(c.ctx, c.workspace, false)
	return map[string]any{"summary": result.String()}, err
}

func (c *call) status() (any, error) {
	count, err := c.engine.Count(c.project)
	return map[string]any{"project": c.project.Name, "memories": count.Memories, "version": engine.Version}, err
}

// located is a memory with the first of its places that exists today.
type located struct {
	*engine.Memory
	Score    float64   `json:"score,omitempty"`
	Location *location `json:"location,omitempty"`
}

type location struct {
	URI  string `json:"uri"`
	Line int    `json:"line"`
}

func (c *call) places(m *engine.Memory) []engine.Place {
	if m.Project != c.project.Name || c.project.Root == "" || c.ctx.Err() != nil {
		return nil
	}
	return c.workspace.Places(m)
}

func (c *call) located(m *engine.Memory, places []engine.Place) located {
	i := slices.IndexFunc(places, func(place engine.Place) bool { return place.Definition != nil })
	if i < 0 {
		i = slices.IndexFunc(places, func(place engine.Place) bool { return place.File != "" })
	}
	if i < 0 {
		return located{Memory: m}
	}
	return located{Memory: m, Location: &location{uriOf(filepath.Join(c.project.Root, places[i].File)), max(places[i].Line(), 0)}}
}
