package signal

import (
	"claude-mem/engine/core/extract/model"
	"claude-mem/engine/core/extract/prose"
	"claude-mem/engine/core/transcript"
)

// Turn is a prompt and all that the model did about it.
type Turn struct {
	// Prompt is the passage that opens the turn, or prose.None.
	Prompt int
	// Asked holds the cues of the prompt, Opening those of its first words, and Said the model's.
	Asked, Opening, Said prose.Cue
	Edits, Commits       int

	promptBytes int
	question    bool
}

// scene says where a passage stands in the course of the chat.
type scene struct {
	// The counts before and after are within the turn, and the later ones within the chat.
	editsBefore, editsAfter, passagesAfter int
	laterEdits, laterCommits, laterPlans   int
	// The distances, in messages, to the next edit and the next commit.
	toEdit, toCommit int
	// after holds the cues of the rest of the turn.
	after prose.Cue
	// The sums of the word model's logits over the passage, and its best statement.
	keep, trap, best int32
	// The numbers of statements with certain cues.
	proposals, findings, options, reports int
}

// follow works out the turns of the chat and the scene of each passage.
func (r *Reading) follow() {
	if len(r.Passages) == 0 {
		return
	}
	// Two empty turns at the end spare their readers a check.
	r.Turns = make([]Turn, r.Passages[len(r.Passages)-1].Turn+3)
	for i := range r.Turns {
		r.Turns[i].Prompt = prose.None
	}
	r.scenes = make([]scene, len(r.Passages))
	const far = 1000
	next, end := scene{toEdit: far, toCommit: far}, len(r.Messages)
	for i := len(r.Passages) - 1; i >= 0; i-- {
		p := &r.Passages[i]
		turn := &r.Turns[p.Turn]
		if i+1 < len(r.Passages) && r.Passages[i+1].Turn != p.Turn {
			next.passagesAfter, next.after = 0, 0
		}
		for m := end - 1; m > p.Message; m-- {
			next.toEdit++
			if r.Messages[m].Role == transcript.Edit {
				turn.Edits++
				next.laterEdits++
				next.toEdit = 0
			}
		}
		next.editsAfter, end = turn.Edits, p.Message
		r.scenes[i] = r.summarise(p, next)
		r.pass(i, &next)
	}
	for i, p := range r.Passages {
		r.scenes[i].editsBefore = r.Turns[p.Turn].Edits - r.scenes[i].editsAfter
	}
}

// pass adds passage i to its turn, and to what follows the passage before it.
func (r *Reading) pass(i int, next *scene) {
	p := &r.Passages[i]
	turn := &r.Turns[p.Turn]
	next.passagesAfter++
	next.toEdit++
	next.toCommit++
	next.after |= p.Cues
	switch p.Channel {
	case prose.Committed:
		turn.Commits++
		next.laterCommits++
		next.toCommit = 0
	case prose.Planned:
		next.laterPlans++
	}
	if m := r.Messages[p.Message]; m.Role == transcript.User {
		turn.Prompt, turn.Opening, turn.promptBytes = i, r.Statements[p.Start].Opening, len(m.Text)
		turn.question = r.Statements[p.End-1].Asks()
		if p.Channel == prose.Typed {
			turn.Asked = p.Cues
		}
	} else {
		turn.Said |= p.Cues
	}
}

// summarise adds what a passage itself says to the scene that follows it.
func (r *Reading) summarise(p *prose.Passage, s scene) scene {
	s.best = 2 * hopeless
	for i := p.Start; i < p.End; i++ {
		logits, cues := r.Logits[i], r.Statements[i].Cues
		s.keep, s.trap, s.best = s.keep+logits[model.Keep], s.trap+logits[model.Trap], max(s.best, logits[model.Fact])
		s.proposals += count(cues.Has(prose.Recommend | prose.Muse | prose.Need | prose.Hedge))
		s.findings += count(cues.Has(prose.Finding))
		s.options += count(cues.Has(prose.Option))
		s.reports += count(cues.Has(prose.Now | prose.Status))
	}
	return s
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
