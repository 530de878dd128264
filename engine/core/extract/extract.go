// Package extract reads a chat as a whole and keeps the statements that will
// still matter months later, each with the code that it is about.
//
// A chat is cut into statements (prose), which are measured (signal) and scored
// by learned weights (model) and a few rules. The best are grown into passages
// that stand alone, restatements fold into them, and each is tied to code (anchor).
package extract

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"claude-mem/engine/core/extract/anchor"
	"claude-mem/engine/core/extract/model"
	"claude-mem/engine/core/extract/prose"
	"claude-mem/engine/core/extract/signal"
	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/transcript"
)

// DefaultMinScore is the score from which a statement is kept.
const DefaultMinScore = 0.5

// Options steers extraction.
type Options struct {
	// Root is the repository's root as the chat spells it. Anchors are relative
	// to it. When it is empty, the chat's folder is taken for the root.
	Root string
	// MinScore, from 0 to 1, trades recall for precision.
	MinScore float64
	// PreserveReasoning keeps the weighing of a choice though it names no code.
	PreserveReasoning bool
	// Model replaces the embedded weights, so that the trainer can measure others.
	Model *model.Model
}

// extraction is the work on one chat.
type extraction struct {
	*signal.Reading
	Options
	// verdicts holds what the model makes of each statement, and rulings where a rule overrules it.
	verdicts []model.Verdict
	rulings  []ruling
	// owners holds the draft that each statement became part of, or was folded into.
	owners []*draft
}

// Memories returns what is worth keeping from a chat, in the order in which it was said.
func Memories(c *transcript.Chat, o Options) []memory.Memory {
	if o.Model == nil {
		o.Model = model.Embedded()
	}
	x := &extraction{Reading: signal.Read(prose.Parse(c), o.Model.Words), Options: o}
	if x.Web && !x.aboutWork() {
		return nil
	}
	x.judge()
	drafts := x.selectDrafts()
	if len(drafts) == 0 {
		return nil
	}
	finder := anchor.NewFinder(x.Reading, cmp.Or(o.Root, c.Dir))
	memories := make([]memory.Memory, len(drafts))
	for i, d := range drafts {
		memories[i] = x.memory(d)
		memories[i].Anchors = finder.Search(d.statements()).Anchors(o.Model.Anchors, x.general(d))
	}
	return memories
}

// judge gives each statement its verdict.
func (x *extraction) judge() {
	x.verdicts, x.rulings = make([]model.Verdict, len(x.Statements)), make([]ruling, len(x.Statements))
	var row model.Row
	for i := range x.Statements {
		logits := x.Logits[i]
		if x.Promising(i) {
			x.Describe(i, &row)
			x.Model.Statements.Score(&row, logits[:])
		}
		x.verdicts[i] = model.Judge(logits)
	}
	x.applyRules()
	x.applyChoices()
	x.applyWithdrawals()
	x.silenceEchoes()
}

// general reports whether a draft was said about the project at large, and not about the code that was being edited.
func (x *extraction) general(d *draft) bool {
	return d.kind == memory.Todo || x.declared(d.seed) && (d.kind == memory.Convention || d.kind == memory.Preference)
}

// memory writes a draft out. Its confidence is coarse, or each further turn would rewrite its file.
func (x *extraction) memory(d *draft) memory.Memory {
	m := memory.Memory{
		Kind: d.kind, Status: memory.Active, Origin: memory.FromDigest, Confidence: math.Round(d.score*10) / 10,
		Text: x.render(d.text), Reason: x.render(d.reason), Action: x.render(d.action), Context: x.render(d.context),
		Question: x.question(d.seed),
	}
	// The id comes from the first time that the fact was stated, so that it
	// stays the same when the chat grows and words it better.
	stated := append([]int{d.seed}, d.restatements...)
	slices.Sort(stated)
	first := x.Of(stated[0])
	m.ID = memory.NewID(x.Messages[first.Message].ID, strconv.Itoa(stated[0]-first.Start))
	if len(stated) > maxEvidence {
		stated = slices.Delete(stated, maxEvidence-1, len(stated)-1)
	}
	for _, i := range stated {
		message := &x.Messages[x.Of(i).Message]
		if quote := shorten(plain(x.Statements[i].Text), quoteBytes); !slices.Contains(m.Evidence, quote) {
			m.Evidence = append(m.Evidence, quote)
		}
		if source := (memory.Source{Chat: x.ID, Message: message.ID, Time: message.Time, Role: string(message.Role)}); !slices.Contains(m.Sources, source) {
			m.Sources = append(m.Sources, source)
		}
	}
	said := &x.Messages[x.Of(d.seed).Message]
	m.Time, m.Branch = said.Time, said.Branch
	return m
}

// question returns the prompt that led to statement i, passing over a bare "yes".
func (x *extraction) question(i int) string {
	const turnsBack, minTerms = 3, 3
	turn := x.Of(i).Turn
	for t := turn; t >= max(0, turn-turnsBack); t-- {
		prompt := x.Turns[t].Prompt
		if prompt == x.Statements[i].Passage {
			return ""
		}
		if prompt == prose.None {
			continue
		}
		p := x.Passages[prompt]
		var said []int
		for j := p.Start; j < min(p.End, p.Start+3); j++ {
			if s := &x.Statements[j]; s.Form != prose.Code && len(s.Text) <= longestBytes {
				said = append(said, j)
			}
		}
		if len(x.Union(said...)) >= minTerms {
			return shorten(x.render(said), questionBytes)
		}
	}
	return ""
}
