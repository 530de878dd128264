package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/model"
)

// Refinement says what the chat model made of the memories.
type Refinement struct {
	// Judged counts the verdicts. Of those, Archived dropped a memory, and Reclassified changed its kind.
	Judged       int `json:"judged"`
	Archived     int `json:"archived"`
	Reclassified int `json:"reclassified"`
	// Unsupported counts the answers that were dropped, and Left the memories that have no verdict.
	Unsupported int `json:"unsupported"`
	Left        int `json:"left"`
	Tokens      int `json:"tokens"`
	MaxTokens   int `json:"max_tokens"`
}

// String sums the refinement up in one line.
func (r Refinement) String() string {
	line := fmt.Sprintf("The model judged %s for %d of at most %d tokens: archived %d, reclassified %d",
		Count(r.Judged, "memory"), r.Tokens, r.MaxTokens, r.Archived, r.Reclassified)
	if r.Unsupported > 0 {
		line += fmt.Sprintf("; dropped %s that the text does not support", Count(r.Unsupported, "answer"))
	}
	return line + "."
}

func (d *digest) checkRefine() error {
	if d.options.Refine && d.Config.Refine.URL == "" {
		return errors.New("--refine needs a chat model: run `claude-mem config set refine.url URL` and `claude-mem config set refine.model NAME`")
	}
	return nil
}

// askModels ends a digest with the endpoints that are set up. The offline result is
// stored by then, so an endpoint that fails costs only a warning.
func (d *digest) askModels(ctx context.Context) error {
	embeds := d.EmbeddingModel() != "" && !d.options.DryRun
	if d.options.Automatic || !embeds && !d.options.Refine {
		return nil
	}
	projects, err := d.Projects(d.project)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(projects, func(p Project) bool { return p.Name == d.project.Name }) {
		projects = append(projects, d.project)
	}
	projects = slices.DeleteFunc(projects, func(p Project) bool {
		_, digested := d.result.Projects[p.Name]
		return !p.mayLeave() || !digested && !d.options.All && !d.project.view().Sees(p.Name, "")
	})
	if d.options.Refine {
		if err := d.refine(ctx, projects); err != nil {
			return err
		}
	}
	if embeds {
		if d.result.Embedded, err = d.EmbedMemories(ctx, projects...); err != nil && ctx.Err() == nil {
			d.warn(err.Error() + "; the memories are stored, and are found by their words until a digest embeds them")
		}
	}
	return ctx.Err()
}

// refine has the chat model judge, newest first, what digest kept and the user has left alone.
func (d *digest) refine(ctx context.Context, projects []Project) error {
	var view index.View
	for _, p := range projects {
		view = append(view, index.Scope{Project: p.Name})
	}
	candidates, err := d.unjudged(view)
	if err != nil {
		return err
	}
	judge := model.Judge{Client: *clientFor(d.Config.Refine), MaxTokens: d.Config.RefineTokens}
	verdicts, failure := judge.Verdicts(ctx, candidates)
	r := &Refinement{Judged: len(verdicts), Left: len(candidates) - len(verdicts), Unsupported: judge.Unsupported, Tokens: judge.Spent, MaxTokens: judge.MaxTokens}
	for _, m := range candidates {
		if v, judged := verdicts[m.ID]; judged && !v.Keep {
			r.Archived++
		} else if judged && v.Kind != m.Kind {
			r.Reclassified++
		}
	}
	d.result.Refined = r
	if errors.Is(failure, model.ErrBudget) {
		d.warn(fmt.Sprintf("the cap on tokens left %s unjudged: run `claude-mem digest --refine` again, or raise refine.max_tokens", Count(r.Left, "memory")))
	} else if failure != nil && ctx.Err() == nil {
		d.warn(fmt.Sprintf("the refine endpoint failed (%v): check the server and the refine settings; the offline result stands for %s", failure, Count(r.Left, "memory")))
	}
	if d.options.DryRun {
		d.result.Memories = slices.DeleteFunc(d.result.Memories, func(m *Memory) bool {
			v, judged := verdicts[m.ID]
			m.Kind = cmp.Or(v.Kind, m.Kind)
			return judged && !v.Keep
		})
		return nil
	}
	return d.applyVerdicts(view, candidates, verdicts)
}

func (d *digest) judgeName() string { return cmp.Or(d.Config.Refine.Model, "model") }

func (d *digest) unjudged(view index.View) (memories []*Memory, err error) {
	if memories = slices.Clone(d.result.Memories); !d.options.DryRun {
		err = d.read(scope{view: view}, func(ix *index.Index) error {
			memories = d.loadCurrent(ix, view, ix.All(view, ""))
			return nil
		})
	}
	return slices.DeleteFunc(memories, func(m *Memory) bool {
		return m.Origin != memory.FromDigest || !isDigests(m) || !view.Sees(m.Project, "") || m.JudgedBy == d.judgeName()
	}), err
}

func (d *digest) applyVerdicts(view index.View, candidates []*Memory, verdicts map[string]model.Verdict) error {
	if len(verdicts) == 0 {
		return nil
	}
	return d.write(func(w *writer) error {
		w.see(scope{view: view})
		for _, m := range candidates {
			v, judged := verdicts[m.ID]
			if !judged {
				continue
			}
			// The user may have changed a memory while the model was asked.
			files := slices.DeleteFunc(w.groupFiles(view, m), func(s index.Stored) bool {
				return s.Memory.Origin != memory.FromDigest || !isDigests(s.Memory)
			})
			err := w.reviseAll(files, func(m *Memory) { m.Kind, m.JudgedBy = cmp.Or(v.Kind, m.Kind), d.judgeName() })
			if err == nil && !v.Keep {
				err = w.archive(files)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// keepVerdict carries a verdict over to the same statement extracted again, and reports whether there was one.
func keepVerdict(old, extracted *Memory) bool {
	if old.JudgedBy == "" || old.Text != extracted.Text {
		return false
	}
	extracted.Kind, extracted.JudgedBy = old.Kind, old.JudgedBy
	return true
}
