package main

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"claude-mem/engine/core/extract/model"
)

const (
	// minProjects keeps a word that is particular to a project out of the weights.
	minProjects = 3
	minUses     = 5
)

// sample is one statement for a linear model. Targets has a bit for each head that should say yes.
type sample struct {
	project string
	keys    []uint32
	targets uint8
}

// fitTable fits a logistic regression for each head by AdaGrad, on all projects but one.
func fitTable(all []sample, heads int, without string) model.Table {
	var samples []sample
	for _, s := range all {
		if s.project != without {
			samples = append(samples, s)
		}
	}
	keys, features := generalKeys(samples)
	weights, squares := make([]float64, len(keys)*heads), make([]float64, len(keys)*heads)
	errors, random := make([]float64, heads), rand.New(rand.NewPCG(1, 2))
	rate, warm := 0.06, 1.0
	for range 2 {
		for _, n := range random.Perm(len(samples)) {
			damping := model.Damping(len(samples[n].keys))
			clear(errors)
			for _, f := range features[n] {
				for head := range errors {
					errors[head] += weights[int(f)*heads+head]
				}
			}
			for head, sum := range errors {
				errors[head] = damping * (float64(samples[n].targets>>head&1) - model.Probability(int32(sum*damping*model.LogitUnit)))
			}
			for _, f := range features[n] {
				for head, step := range errors {
					at := int(f)*heads + head
					squares[at] += float64(step * step)
					weights[at] += rate * step / math.Sqrt(squares[at]+warm)
				}
			}
		}
	}
	table := map[uint32][]int8{}
	for f, key := range keys {
		rounded, telling := make([]int8, heads), false
		for head := range rounded {
			rounded[head] = toByte(weights[f*heads+head] * model.WeightUnit)
			telling = telling || rounded[head] > 1 || rounded[head] < -1
		}
		if telling {
			table[key] = rounded
		}
	}
	return model.NewTable(table, heads)
}

// generalKeys returns the keys that several projects use, and each sample's features as indexes into them.
func generalKeys(samples []sample) (keys []uint32, features [][]int32) {
	type use struct {
		count, index int32
		projects     uint64
	}
	uses, places, numbers := []use{}, map[uint32]int32{}, map[string]int{}
	features = make([][]int32, len(samples))
	for n, s := range samples {
		if _, known := numbers[s.project]; !known {
			numbers[s.project] = len(numbers)
		}
		project := uint64(1) << (numbers[s.project] % 64)
		features[n] = make([]int32, len(s.keys))
		for i, key := range s.keys {
			at, known := places[key]
			if !known {
				at, uses = int32(len(uses)), append(uses, use{index: -1})
				places[key] = at
			}
			u := &uses[at]
			u.count, u.projects, features[n][i] = u.count+1, u.projects|project, at
			if key != 0 && u.index < 0 && u.count >= minUses && bits.OnesCount64(u.projects) >= minProjects {
				u.index, keys = int32(len(keys)), append(keys, key)
			}
		}
	}
	for n, all := range features {
		features[n] = all[:0]
		for _, at := range all {
			if index := uses[at].index; index >= 0 {
				features[n] = append(features[n], index)
			}
		}
	}
	return keys, features
}

func toByte(value float64) int8 { return int8(min(max(math.Round(value), math.MinInt8), math.MaxInt8)) }
