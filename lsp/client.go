package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"claude-mem/engine"
)

// client is what the editor says of itself in initialize. Only the fields that
// are needed are read, so that a newer protocol's other fields cannot fail it.
type client struct {
	RootURI          string
	RootPath         string
	WorkspaceFolders []protocol.WorkspaceFolder
	Capabilities     struct {
		Workspace struct{ CodeLens struct{ RefreshSupport bool } }
		Window    struct {
			WorkDoneProgress bool
			ShowDocument     struct{ Support bool }
		}
	}
	InitializationOptions settings
}

type settings struct {
	// ShowsMemories is set by a client that displays the results of commands itself.
	ShowsMemories bool
	Lenses        *bool
	ClaudeMem     *settings
}

// UnmarshalJSON takes what is not an object for no settings. Lua has one spelling for an empty object and an empty array.
func (s *settings) UnmarshalJSON(data []byte) error {
	type plain settings
	if data[0] != '{' {
		return nil
	}
	err := json.Unmarshal(data, (*plain)(s))
	if s.ClaudeMem != nil {
		*s = settings{ShowsMemories: s.ShowsMemories || s.ClaudeMem.ShowsMemories, Lenses: cmp.Or(s.ClaudeMem.Lenses, s.Lenses)}
	}
	return err
}

func (s *server) initialize(_ context.Context, raw json.RawMessage) (protocol.InitializeResult, error) {
	// A field of an unexpected type is skipped, and the others are still read.
	_ = json.Unmarshal(raw, &s.client)
	var folders []string
	for _, folder := range s.client.WorkspaceFolders {
		folders = append(folders, pathOf(folder.URI))
	}
	if root := cmp.Or(pathOf(s.client.RootURI), s.client.RootPath); len(folders) == 0 {
		folders = []string{root}
	}
	s.locked(func() {
		s.phase, s.folders = running, slices.DeleteFunc(folders, func(folder string) bool { return !filepath.IsAbs(folder) })
	})
	s.configure(s.client.InitializationOptions)
	return protocol.InitializeResult{
		ServerInfo: &protocol.InitializeResultServerInfo{Name: "claude-mem", Version: new(engine.Version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: true,
			},
			HoverProvider:          true,
			CodeLensProvider:       &protocol.CodeLensOptions{},
			CodeActionProvider:     true,
			ExecuteCommandProvider: &protocol.ExecuteCommandOptions{Commands: commandNames()},
			Workspace: &protocol.ServerCapabilitiesWorkspace{WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
				Supported: new(true), ChangeNotifications: &protocol.BoolOrString{Value: true},
			}},
		},
	}, nil
}

func (s *server) didChangeConfiguration(params struct{ Settings settings }) {
	if s.configure(params.Settings) {
		s.spawn(s.refreshLenses)
	}
}

func (s *server) configure(to settings) (changed bool) {
	s.locked(func() {
		if changed = to.Lenses != nil && *to.Lenses != s.lenses; changed {
			s.lenses = *to.Lenses
		}
	})
	return changed
}

// notify sends a notification, which fails only when the client is gone.
func (s *server) notify(method string, params any) { _ = s.conn.Notify(s.ctx, method, params) }

// tell sends a request whose answer does not matter.
func (s *server) tell(method string, params any) { _, _ = s.conn.DispatchCall(s.ctx, method, params) }

func (s *server) refreshLenses() {
	if s.client.Capabilities.Workspace.CodeLens.RefreshSupport {
		s.tell("workspace/codeLens/refresh", nil)
	}
}

func (s *server) showMessage(kind protocol.MessageType, text string) {
	s.notify("window/showMessage", protocol.ShowMessageParams{Type: kind, Message: withoutLinks(text)})
}

// withoutLinks keeps a message from holding a link, which VS Code would make of "[a](command:b)".
func withoutLinks(text string) string { return strings.ReplaceAll(text, "](", "] (") }

// showFile opens a file in the editor, and reports whether the editor can do that.
func (s *server) showFile(path string) bool {
	if s.client.Capabilities.Window.ShowDocument.Support {
		s.tell("window/showDocument", protocol.ShowDocumentParams{URI: uriOf(path), TakeFocus: new(true)})
	}
	return s.client.Capabilities.Window.ShowDocument.Support
}
