package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"claude-mem/engine"
	"claude-mem/engine/core/memory"
)

// print writes a result: as JSON under --json, and else through plain.
func (a *app) print(value any, plain func()) error {
	if a.stopSpinning(); !a.asJSON {
		plain()
		return nil
	}
	err := json.MarshalWrite(a.out.w, value, jsontext.Multiline(a.out.isTerminal), jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	a.out.write("\n")
	return err
}

// day spells a time as the user's date.
func day(t time.Time) string {
	if t.IsZero() {
		return "undated"
	}
	return t.Local().Format(time.DateOnly)
}

// shortID is enough of a chat's id to give to another command.
func shortID(chat string) string {
	if len(chat) == len("00000000-0000-0000-0000-000000000000") && chat[8] == '-' {
		return chat[:13]
	}
	return chat
}

func kindStyle(kind memory.Kind) styled {
	codes := map[memory.Kind]string{memory.Decision: "32", memory.Architecture: "34", memory.Pitfall: "31", memory.Todo: "33", memory.Risk: "35"}
	return styled{"1;" + cmp.Or(codes[kind], "36"), string(kind)}
}

// card prints a memory in a few lines. The project is named if it is not the current one.
func (a *app) card(m *engine.Memory, current engine.Project) {
	facts := []string{day(m.Time), m.ID}
	for _, flag := range []struct {
		is   bool
		word string
	}{
		{m.Project != current.Name, m.Project}, {m.Status != memory.Active, string(m.Status)},
		{m.Pinned, "pinned"}, {m.Shared, "shared"}, {m.Author != "", "by " + m.Author},
	} {
		if flag.is {
			facts = append(facts, flag.word)
		}
	}
	a.out.line("%s %s", kindStyle(m.Kind), dim("· "+strings.Join(facts, " · ")))
	a.out.paragraph("  ", "", m.Text)
	if m.Reason != "" {
		a.out.paragraph("  ", "", "Why: "+m.Reason)
	}
	if len(m.History) > 0 {
		a.out.paragraph("  ", "2", "Replaces: "+oneLine(m.History[0].Text, 100))
	}
	if where := strings.Join(slices.Concat(places(m, 3), chatsOf(m)), " · "); where != "" {
		a.out.paragraph("  ", "2", where)
	}
}

func (a *app) cards(memories []*engine.Memory, current engine.Project) {
	for i, m := range memories {
		if i > 0 {
			a.out.write("\n")
		}
		a.card(m, current)
	}
}

func places(m *engine.Memory, most int) (names []string) {
	for _, anchor := range m.Anchors[:min(len(m.Anchors), most)] {
		names = append(names, strings.Trim(anchor.File+":"+anchor.Symbol, ":"))
	}
	return names
}

func chatsOf(m *engine.Memory) []string {
	chats := map[string]bool{}
	for _, s := range m.Sources {
		chats[s.Chat] = true
	}
	switch len(chats) {
	case 0:
		return nil
	case 1:
		return []string{"chat " + shortID(m.Sources[0].Chat)}
	}
	return []string{fmt.Sprintf("chat %s and %d more", shortID(m.Sources[0].Chat), len(chats)-1)}
}

// oneLine shortens text to a line of at most so many characters.
func oneLine(text string, most int) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return string(runes)
}

// hintIfEmpty says what to run when a project has no memories, and reports whether it did.
func (a *app) hintIfEmpty(s session) bool {
	some, err := s.List(s.project, engine.ListOptions{Top: 1, Filter: engine.Filter{IncludeArchive: true}})
	if err != nil || len(some) > 0 {
		return false
	}
	a.note("Project %s has no memories yet. Run `claude-mem digest` here, or `claude-mem remember TEXT`.", s.project.Name)
	if projects, _ := s.Projects(s.project); slices.ContainsFunc(projects, func(p engine.Project) bool { return p.Name != s.project.Name }) {
		a.note("`claude-mem project list` shows the other projects. Go to the folder of one, or give --project NAME.")
	}
	return true
}
