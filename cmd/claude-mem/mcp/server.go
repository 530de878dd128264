// Package mcp serves memories to Claude over the Model Context Protocol.
package mcp

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"claude-mem/engine"
	"claude-mem/engine/core/brief"
)

// Options connects the server to its client.
type Options struct {
	In  io.Reader
	Out io.Writer
	// Project names the project of calls that name none, in place of the folder's.
	Project string
}

type server struct {
	*engine.Engine
	// dir is "" for a client that has no folder.
	dir, project, session string
}

// Serve answers one client until it closes its end. It opens the store only for the first call of a tool.
func Serve(ctx context.Context, e *engine.Engine, o Options) error {
	s := &server{Engine: e, dir: os.Getenv("CLAUDE_PROJECT_DIR"), project: o.Project, session: os.Getenv("CLAUDE_CODE_SESSION_ID")}
	if s.dir == "" {
		s.dir, _ = os.Getwd() // A folder that is gone is no folder.
	}
	if s.dir == "" || filepath.Dir(s.dir) == s.dir {
		s.dir, s.project = "", cmp.Or(s.project, engine.DesktopProject)
	}
	protocol := sdk.NewServer(&sdk.Implementation{Name: "claude-mem", Version: engine.Version}, &sdk.ServerOptions{
		Instructions: cmp.Or(e.Config.Instructions, instructions),
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	protocol.AddTool(memoryTool(), handle(s, s.memory))
	protocol.AddTool(searchTool(), handle(s, s.search))
	protocol.AddTool(contextTool(), handle(s, s.context))
	protocol.AddTool(saveTool(), handle(s, s.save))
	stream := newStream(o.In, o.Out)
	return protocol.Run(ctx, &sdk.IOTransport{Reader: stream, Writer: stream})
}

// call is one call of a tool.
type call struct {
	engine.Conversation
	// id is Claude Code's own id for it.
	id string
}

// inProject is the argument that every tool takes.
type inProject struct {
	Project string `json:"project"`
}

func (a inProject) named() string { return strings.TrimSpace(a.Project) }

// handle adapts a tool. Its answer is prose, since Claude is shown no text beside structured content.
func handle[Args interface{ named() string }](s *server, tool func(context.Context, call, Args) (string, error)) sdk.ToolHandler {
	run := func(ctx context.Context, params *sdk.CallToolParamsRaw) (text string, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("internal error: %v; please report it", cause)
			}
		}()
		var args Args
		if len(params.Arguments) > 0 {
			if err := json.Unmarshal(params.Arguments, &args, json.RejectUnknownMembers(true), jsontext.AllowInvalidUTF8(true)); err != nil {
				return "", fmt.Errorf("the arguments do not fit the schema of %s (%w): correct them and call again", params.Name, err)
			}
		}
		c := call{Conversation: engine.Conversation{Session: s.session, LaunchDir: s.dir}}
		c.id, _ = params.Meta["claudecode/toolUseId"].(string)
		if c.Project, err = s.find(args.named()); err != nil {
			return "", err
		}
		return tool(ctx, c, args)
	}
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		text, err := run(ctx, request.Params)
		if err != nil {
			text = brief.Wrap("", brief.Clip(err.Error(), answerTokens))
		}
		return &sdk.CallToolResult{IsError: err != nil, Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil
	}
}

// find returns the project of a call, which may give a name or a folder.
func (s *server) find(name string) (p engine.Project, err error) {
	if filepath.IsAbs(name) {
		p, err = s.Project(name, "")
	} else {
		p, err = s.Project(s.dir, cmp.Or(name, s.project))
	}
	switch {
	case err != nil:
	case p.Off:
		err = fmt.Errorf("the user has switched project %s off, so it is neither read nor written", p.Name)
	case p.Name == engine.WebProject && !strings.EqualFold(s.project, p.Name):
		err = fmt.Errorf("project %s is private: the user can search it with `claude-mem search --project %[1]s`", p.Name)
	}
	return p, err
}
