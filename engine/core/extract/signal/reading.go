// Package signal measures what speaks for and against each statement of a chat:
// its wording, its place, where else it is said, and what follows it.
package signal

import (
	"math"
	"slices"

	"claude-mem/engine/core/extract/model"
	"claude-mem/engine/core/extract/prose"
)

const (
	// hopeless is the word model's logit below which a statement is not looked
	// at again. It spares half of the work and loses few facts.
	hopeless = -9 * model.LogitUnit / 4
	// reach is how many of a term's uses, on each side, are searched for
	// restatements. It keeps the time linear in the length of the chat.
	reach = 12
	// maxEchoes is how many restatements of a statement are remembered.
	maxEchoes = 6
	// faintEcho is the similarity below which two statements have nothing in common.
	faintEcho = 18
)

// Reading is a chat with everything that was measured in it.
type Reading struct {
	*prose.Chat
	*Vocabulary
	// Logits holds the word model's scores for each statement.
	Logits [][model.Heads]int32
	// Turns says what happened in each turn.
	Turns []Turn

	weights []int32
	echoes  [][]Echo
	scenes  []scene
	// shared and touched are the working space of Echoes.
	shared, touched []int32
	arena           []Echo
}

// Echo is another statement that says much the same.
type Echo struct {
	Statement int
	// Similarity is a percentage.
	Similarity int
}

// Read scores the wording of each statement, and follows the course of the chat.
func Read(c *prose.Chat, words model.Table) *Reading {
	n := len(c.Statements)
	r := &Reading{
		Chat: c, Vocabulary: newVocabulary(c), Logits: make([][model.Heads]int32, n),
		weights: make([]int32, n), echoes: make([][]Echo, n), shared: make([]int32, n),
	}
	var keys []uint32
	for i := range c.Statements {
		r.weights[i] = int32(r.Weight(r.Terms(i)))
		if c.Statements[i].Form == prose.Code {
			r.Logits[i] = [model.Heads]int32{2 * hopeless, 2 * hopeless, 2 * hopeless}
			continue
		}
		keys = Keys(keys[:0], c, i)
		words.Score(keys, r.Logits[i][:])
	}
	r.follow()
	return r
}

// Promising reports whether statement i is worth a second look.
func (r *Reading) Promising(i int) bool { return r.Logits[i][model.Keep] > hopeless }

// Echoes returns the statements of other paragraphs that are most like statement i, the closest first.
func (r *Reading) Echoes(i int) []Echo {
	if r.echoes[i] != nil {
		return r.echoes[i]
	}
	r.touched = r.touched[:0]
	for _, term := range r.Terms(i) {
		users, weight := r.Users(term), r.terms[term].weight
		if len(users) > 2*reach {
			at, _ := slices.BinarySearch(users, int32(i))
			users = users[max(0, at-reach):min(len(users), at+reach)]
		}
		for _, j := range users {
			if r.shared[j] == 0 {
				r.touched = append(r.touched, j)
			}
			r.shared[j] += weight
		}
	}
	if cap(r.arena)-len(r.arena) <= maxEchoes {
		r.arena = make([]Echo, 0, 64*maxEchoes)
	}
	best := r.arena[len(r.arena):]
	for _, j := range r.touched {
		// The padding keeps two short statements from being alike by one word.
		const padding = 12
		shared, product := 100*int(r.shared[j]), int(r.weights[i]+padding)*int(r.weights[j]+padding)
		r.shared[j] = 0
		if shared*shared < faintEcho*faintEcho*product || r.Statements[j].Block == r.Statements[i].Block {
			continue
		}
		echo := Echo{int(j), int(float64(shared) / math.Sqrt(float64(product)))}
		at := len(best)
		for at > 0 && best[at-1].Similarity < echo.Similarity {
			at--
		}
		best = slices.Insert(best, at, echo)
		best = best[:min(len(best), maxEchoes)]
	}
	r.arena, r.echoes[i] = r.arena[:len(r.arena)+len(best)], slices.Clip(best)
	return r.echoes[i]
}
