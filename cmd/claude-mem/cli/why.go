package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"claude-mem/engine"
)

func (a *app) why() *cobra.Command {
	return &cobra.Command{
		Use:   "why FILE[:LINE|:SYMBOL]",
		Short: "Show the memories of a piece of code, as an editor does on hover",
		Long:  "Shows the memories of a file, of a line or a range of lines, or of a symbol. A symbol alone is looked for in the whole project.",
		Example: `  claude-mem why db/pool.go:OpenPool
  claude-mem why db/pool.go:42
  claude-mem why db/pool.go
  claude-mem why OpenPool`,
		Args: cobra.ExactArgs(1),
		RunE: a.run(func(s session) error {
			target, err := parseTarget(s, s.args[0])
			if err != nil {
				return err
			}
			info, statErr := os.Stat(filepath.Join(s.project.Root, target.File))
			if statErr == nil && info.IsDir() {
				return engine.Usagef("%s is a folder: `claude-mem list --file %s` lists its memories", target.File, target.File)
			}
			placed, err := s.Why(s.project, target)
			if err == nil && statErr != nil && len(placed) == 0 && !strings.Contains(s.args[0], "/") {
				placed, err = s.Why(s.project, engine.Target{Symbol: s.args[0]})
			}
			if err != nil {
				return err
			}
			if len(placed) == 0 && !a.hintIfEmpty(s) {
				if statErr != nil {
					a.note("Project %s has no file %s, and no memory is about that.", s.project.Name, target.File)
				} else {
					a.note("No memory is about %s.", s.args[0])
				}
			}
			memories := make([]placedMemory, len(placed))
			for i, p := range placed {
				memories[i] = newPlacedMemory(p.Memory, p.Place)
			}
			return a.print(memories, func() { a.placedCards(memories, s.project) })
		}),
	}
}

// parseTarget reads FILE, FILE:SYMBOL, FILE:LINE, FILE:FIRST-LAST, and a compiler's FILE:LINE:COLUMN.
func parseTarget(s session, typed string) (t engine.Target, err error) {
	volume := filepath.VolumeName(typed)
	file, rest, _ := strings.Cut(typed[len(volume):], ":")
	if _, err := os.Stat(typed); err == nil {
		volume, file, rest = "", typed, ""
	}
	if volume+file == "" && rest != "" {
		return t, engine.Usagef("give a file before the colon of %q", typed)
	}
	if t.File, err = anchorFile(s, volume+file); err != nil || rest == "" {
		return t, err
	}
	if !strings.ContainsAny(rest[:1], "-0123456789") {
		t.Symbol = rest
		return t, nil
	}
	lines, _, _ := strings.Cut(rest, ":")
	first, last, _ := strings.Cut(lines, "-")
	t.FirstLine, _ = strconv.Atoi(first) // What is no number stays 0, which is refused below.
	t.LastLine, _ = strconv.Atoi(cmp.Or(last, first))
	if t.FirstLine < 1 || t.LastLine < t.FirstLine {
		return t, engine.Usagef("%q is no line or range of lines: they count from 1, as in %s:12 or %s:12-30", rest, file, file)
	}
	return t, nil
}

// placedMemory is a memory with where its anchors lead today.
type placedMemory struct {
	*engine.Memory
	Places []place `json:"places"`
	places []engine.Place
}

type place struct {
	File   string       `json:"file"`
	Symbol string       `json:"symbol"`
	Line   int          `json:"line,omitzero"`
	State  engine.State `json:"state"`
	Drift  string       `json:"drift,omitempty"`
}

func newPlacedMemory(m *engine.Memory, places ...engine.Place) placedMemory {
	placed := placedMemory{Memory: m, places: places}
	for _, p := range places {
		symbol := p.Anchor.Symbol
		if p.Definition != nil {
			symbol = p.Definition.Qualified()
		}
		placed.Places = append(placed.Places, place{cmp.Or(p.File, p.Anchor.File), symbol, p.Line() + 1, p.State, p.Drift()})
	}
	return placed
}

// placedCards prints memories with today's places in the stead of their anchors.
func (a *app) placedCards(memories []placedMemory, current engine.Project) {
	for i, m := range memories {
		if i > 0 {
			a.out.write("\n")
		}
		bare := *m.Memory
		bare.Anchors = nil
		a.card(&bare, current)
		for _, p := range m.places {
			switch where := strings.TrimSpace(fmt.Sprint(p.String(), "  ", p.Drift())); {
			case p.State != engine.Intact:
				a.out.paragraph("  ", "33", string(p.State)+": "+where)
			case where != "":
				a.out.paragraph("  ", "2", where)
			}
		}
	}
}
