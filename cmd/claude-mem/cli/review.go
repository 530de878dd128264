package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"claude-mem/engine"
)

func (a *app) review() *cobra.Command {
	return &cobra.Command{
		Use:     "review",
		Short:   "Step through conflicting, doubtful and new memories",
		Long:    "Steps through conflicting memories, then those that digest found, the most doubtful first.\nWith --json it only lists them.",
		Example: "  claude-mem review",
		Args:    cobra.NoArgs,
		RunE: a.run(func(s session) error {
			queue, err := s.ToReview(s.project)
			if err != nil || a.asJSON {
				return errors.Join(err, a.print(queue, func() {}))
			}
			if len(queue) == 0 {
				a.out.line("Nothing waits for review.")
			}
			for i, queued := range queue {
				// An earlier answer may have settled this one.
				m, err := s.Show(s.project, queued.ID)
				if err != nil || !m.Current() || m.Reviewed && len(m.Conflicts) == 0 {
					continue
				}
				a.out.line("\n%s", dim(engine.Count(len(queue)-i, "memory")+" to go"))
				if more, err := a.reviewOne(s, m); err != nil || !more {
					return err
				}
			}
			return nil
		}),
	}
}

// choice is an answer in a review. Its first letter selects it.
type choice struct {
	word string
	do   func(p engine.Project, id string) (*engine.Memory, error)
}

func (a *app) choices(s session, m *engine.Memory) []choice {
	choices := []choice{
		{"keep", s.Keep},
		{"edit", func(_ engine.Project, id string) (*engine.Memory, error) { return a.editInEditor(s, id) }},
		{"pin", func(p engine.Project, id string) (*engine.Memory, error) { return s.Pin(p, id, true) }},
		{"archive", s.Archive},
		{"forget", func(p engine.Project, id string) (*engine.Memory, error) {
			f, err := s.Forget(p, id)
			if err == nil {
				a.printForgotten(f)
			}
			return nil, err
		}},
	}
	if !m.Shared && m.Project == s.project.Name && s.Sharing(s.project) != engine.NotShared {
		choices = append(choices, choice{"share", func(p engine.Project, id string) (*engine.Memory, error) {
			_, err := s.Share(p, id)
			return nil, err
		}})
	}
	if len(m.Conflicts) > 0 {
		choices = append(choices, choice{"replace the other", s.Supersede})
	}
	return choices
}

// reviewOne reports whether the user wants to go on.
func (a *app) reviewOne(s session, m *engine.Memory) (bool, error) {
	a.card(m, s.project)
	for _, line := range refs(m.Conflicts) {
		a.out.paragraph("  ", "33", "Conflicts with "+line)
	}
	choices, prompt := a.choices(s, m), ""
	for _, c := range choices {
		prompt += "[" + c.word[:1] + "]" + c.word[1:] + ", "
	}
	for {
		answer, answered := a.ask(prompt + "[n]ext, [q]uit?")
		switch {
		case !answered || answer == "q" || answer == "quit":
			return false, nil
		case strings.HasPrefix("next", answer):
			return true, nil
		}
		for _, c := range choices {
			if strings.HasPrefix(c.word, answer) {
				_, err := c.do(s.project, m.ID)
				return true, err
			}
		}
	}
}
