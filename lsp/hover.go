package lsp

import (
	"context"
	"fmt"
	"maps"
	"slices"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"claude-mem/engine"
)

// hover answers null where it has nothing to say, so that other servers' hovers look as they always do.
func (s *server) hover(_ context.Context, params protocol.HoverParams) (*protocol.Hover, error) {
	w, file, err := s.locate(params.TextDocument.URI)
	if err != nil || file == "" {
		return nil, err
	}
	at := params.Position
	line := w.Line(file, int(at.Line))
	word, err := w.At(file, int(at.Line), byteColumn(line, at.Character))
	if err != nil || len(word.Notes) == 0 {
		return nil, err
	}
	return &protocol.Hover{
		Contents: protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: s.hoverMarkdown(word.Notes)},
		Range: &protocol.Range{
			Start: protocol.Position{Line: at.Line, Character: utf16Column(line, word.StartByte)},
			End:   protocol.Position{Line: at.Line, Character: utf16Column(line, word.EndByte)},
		},
	}, nil
}

func (s *server) codeLenses(_ context.Context, params protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	lenses := []protocol.CodeLens{}
	var wanted bool
	s.locked(func() { wanted = s.lenses })
	w, file, err := s.locate(params.TextDocument.URI)
	if err != nil || file == "" || !wanted {
		return lenses, err
	}
	w.recheck()
	notes, err := w.InFile(file)
	byLine := map[int][]engine.Placed{}
	for _, note := range notes {
		if !note.Incidental {
			byLine[note.Line()] = append(byLine[note.Line()], note)
		}
	}
	for _, line := range slices.Sorted(maps.Keys(byLine)) {
		title := lensTitle(byLine[line])
		if line < 0 {
			title = "File: " + title
		}
		at := protocol.Position{Line: uint32(max(line, 0))}
		lenses = append(lenses, protocol.CodeLens{
			Range:   protocol.Range{Start: at, End: at},
			Command: new(command(title, "show", arguments{URI: params.TextDocument.URI, IDs: idsOf(byLine[line])})),
		})
	}
	return lenses, err
}

type codeActionParams struct {
	TextDocument protocol.TextDocumentIdentifier
	Range        protocol.Range
	Context      struct {
		Only        []string
		TriggerKind int
	}
}

// automatic is the trigger of the requests that an editor sends whenever the cursor moves.
const automatic = 2

func (s *server) codeActions(_ context.Context, params codeActionParams) ([]protocol.CodeAction, error) {
	actions, uri := []protocol.CodeAction{}, params.TextDocument.URI
	// Remembering is possible anywhere, so answering those would light a bulb on every line.
	if params.Context.TriggerKind == automatic || len(params.Context.Only) > 0 && !slices.Contains(params.Context.Only, "") {
		return actions, nil
	}
	w, file, err := s.locate(uri)
	if err != nil || file == "" {
		return actions, err
	}
	add := func(title, name string, with arguments) {
		with.URI = uri
		actions = append(actions, protocol.CodeAction{Title: title, Command: new(command(title, name, with))})
	}
	subject := "this file"
	if anchor := anchorOf(w, file, &params.Range); anchor.Symbol != "" {
		subject = anchor.Symbol
	} else if params.Range.Start != params.Range.End {
		subject = "these lines"
	}
	add("Remember something about "+subject, "remember", arguments{Range: &params.Range})
	notes, err := w.OnLines(file, int(params.Range.Start.Line), int(params.Range.Start.Line))
	if err == nil && len(notes) == 0 {
		notes, err = w.InFile(file)
		notes = slices.DeleteFunc(notes, func(note engine.Placed) bool { return note.Definition != nil })
	}
	if len(notes) > 0 {
		add("Show "+lensTitle(notes), "show", arguments{IDs: idsOf(notes)})
	}
	for _, note := range notes[:min(len(notes), shownInHover)] {
		m, pin := note.Memory, "Pin"
		if m.Pinned {
			pin = "Unpin"
		}
		for _, action := range [][2]string{{"Edit", "edit"}, {pin, "pin"}, {"Forget", "forget"}} {
			add(fmt.Sprintf("%s memory: %s", action[0], shorten(m.Text, titleRunes)), action[1], arguments{ID: m.ID})
		}
	}
	return actions, err
}

func command(title, name string, with arguments) protocol.Command {
	return protocol.Command{Title: title, Command: commandPrefix + name, Arguments: []any{with}}
}

func idsOf(notes []engine.Placed) []string {
	ids := make([]string, len(notes))
	for i, note := range notes {
		ids[i] = note.Memory.ID
	}
	return ids
}
