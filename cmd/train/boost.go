package main

import (
	"math/rand/v2"

	"claude-mem/engine/core/extract/model"
)

// dataset holds rows by column. Targets has, for each row, a bit for each head that should say yes.
type dataset struct {
	columns [][]uint8
	targets []uint8
}

func (d *dataset) add(row *model.Row, targets uint8) {
	if d.columns == nil {
		d.columns = make([][]uint8, row.Width)
	}
	for c := range d.columns {
		d.columns[c] = append(d.columns[c], row.Columns[c])
	}
	d.targets = append(d.targets, targets)
}

// residual is what the forest still gets wrong about some rows, for each head, and how many they are.
type residual struct {
	errors [model.Heads]float32
	rows   float32
}

func (r *residual) add(other *residual) {
	r.errors[0], r.errors[1], r.errors[2] = r.errors[0]+other.errors[0], r.errors[1]+other.errors[1], r.errors[2]+other.errors[2]
	r.rows += other.rows
}

// gain is how much a leaf of these rows would explain.
func (r *residual) gain() float32 {
	const smoothing = 20
	e := r.errors
	return (float32(e[0]*e[0]) + float32(e[1]*e[1]) + float32(e[2]*e[2])) / (r.rows + smoothing)
}

// booster grows a forest by gradient boosting on the logistic loss.
type booster struct {
	*dataset
	heads     int
	random    *rand.Rand
	logits    [][model.Heads]int32
	residuals []residual
	leaves    []uint8
}

func fitForest(d *dataset, heads, trees int, rate float64) model.Forest {
	n := len(d.targets)
	if n == 0 {
		return ""
	}
	b := booster{d, heads, rand.New(rand.NewPCG(3, 4)), make([][model.Heads]int32, n), make([]residual, n), make([]uint8, n)}
	var forest []byte
	for range trees {
		var drawn []int32
		for i := range n {
			b.residuals[i].rows = 1
			for head := range heads {
				b.residuals[i].errors[head] = float32(float64(d.targets[i]>>head&1) - model.Probability(b.logits[i][head]))
			}
			if b.random.IntN(2) == 0 {
				drawn = append(drawn, int32(i))
			}
		}
		clear(b.leaves)
		for level := range model.Depth {
			column, threshold := b.bestSplit(drawn, level)
			forest = append(forest, uint8(column), threshold)
			for i, value := range d.columns[column] {
				b.leaves[i] |= bit(value > threshold, level)
			}
		}
		forest = append(forest, b.step(rate)...)
	}
	return model.Forest(forest)
}

// bestSplit returns the question that explains most, among a random tenth of the columns.
func (b *booster) bestSplit(rows []int32, level int) (column int, threshold uint8) {
	var best float32
	bins := make([][model.Levels]residual, 1<<level)
	for _, c := range b.random.Perm(len(b.columns))[:len(b.columns)/10+1] {
		clear(bins)
		values := b.columns[c]
		for _, i := range rows {
			bins[b.leaves[i]][values[i]%model.Levels].add(&b.residuals[i])
		}
		var gains [model.Levels]float32
		for leaf := range bins {
			var below, above residual
			for t := range model.Levels - 1 {
				below.add(&bins[leaf][t])
				above.add(&bins[leaf][model.Levels-1-t])
				gains[t] += below.gain()
				gains[model.Levels-2-t] += above.gain()
			}
		}
		for t, gain := range gains {
			if gain > best {
				best, column, threshold = gain, c, uint8(t)
			}
		}
	}
	return column, threshold
}

// step takes a damped Newton step in each leaf, and returns the leaves' values.
func (b *booster) step(rate float64) []byte {
	smoothing := 10.0
	var errors, curves [1 << model.Depth][model.Heads]float64
	for i, leaf := range b.leaves {
		for head := range b.heads {
			e := float64(b.residuals[i].errors[head])
			errors[leaf][head] += e
			curves[leaf][head] += float64(max(e, -e) * (1 - max(e, -e)))
		}
	}
	var values []byte
	for leaf := range errors {
		for head := range b.heads {
			values = append(values, byte(toByte(model.LogitUnit*rate*errors[leaf][head]/(curves[leaf][head]+smoothing))))
		}
	}
	for i, leaf := range b.leaves {
		for head := range b.heads {
			b.logits[i][head] += int32(int8(values[int(leaf)*b.heads+head]))
		}
	}
	return values
}
