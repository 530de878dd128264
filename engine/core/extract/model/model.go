// Package model evaluates the extractor's learned weights. They are read where
// they lie in the binary, and summed as integers, so there is nothing to load
// and every platform gets the same scores. cmd/train writes them.
package model

import _ "embed"

// Model is a full set of weights.
type Model struct {
	// Words scores a statement by its own wording, with the heads of Verdict.
	Words Table
	// Statements scores a statement in its chat, with the heads of Verdict.
	Statements Forest
	// Kinds has a head for each of memory.Kinds.
	Kinds Table
	// Anchors scores a file or a symbol as the place of a memory, with one head.
	Anchors Forest
}

// The heads of the models that score statements.
const (
	// Fact is whether the statement carries the core of something that it would be a loss to forget.
	Fact = iota
	// Keep is whether it is true at the end, lasting, and harmless to keep.
	Keep
	// Trap is whether it looks worth keeping but was withdrawn, rejected or only mused about.
	Trap
	// Heads is the number of heads.
	Heads
)

// Verdict holds a probability for each head.
type Verdict [Heads]float64

// LogitUnit is the integer that stands for a logit of 1.
const LogitUnit = 256

var (
	//go:embed weights/words.bin
	words string
	//go:embed weights/statements.bin
	statements string
	//go:embed weights/kinds.bin
	kinds string
	//go:embed weights/anchors.bin
	anchors string
)

// Embedded returns the weights that ship with the program.
func Embedded() *Model {
	return &Model{Words: Table(words), Statements: Forest(statements), Kinds: Table(kinds), Anchors: Forest(anchors)}
}

// Probability is the logistic function. It takes the exponential by squaring,
// because math.Exp rounds differently from one processor to another.
func Probability(logit int32) float64 {
	const squarings, limit = 8, 16 * LogitUnit
	odds := float64(LogitUnit<<squarings-min(max(logit, -limit), limit)) / (LogitUnit << squarings)
	for range squarings {
		odds = float64(odds * odds)
	}
	return 1 / (1 + odds)
}

// Judge turns a logit for each head into a verdict.
func Judge(logits [Heads]int32) (v Verdict) {
	for head, logit := range logits {
		v[head] = Probability(logit)
	}
	return v
}
