package model

// Forest is a sum of oblivious decision trees, which ask the same question all
// across a level and so need no branches. Each tree is Depth pairs of a column
// and a threshold, followed by a signed byte for each head of each leaf.
type Forest string

const (
	// Depth is the number of questions that a tree asks.
	Depth = 5
	// Levels is the number of values that a column can take.
	Levels = 32
)

// Row holds the features of one example.
type Row struct {
	Columns [256]uint8
	// Width is the number of columns in use.
	Width int
}

// Add appends columns, clamped to the levels that a tree can tell apart.
func (r *Row) Add(values ...int) {
	for _, value := range values {
		r.Columns[uint8(r.Width)] = uint8(min(max(value, 0), Levels-1))
		r.Width++
	}
}

// Flag appends columns that are either 0 or 1.
func (r *Row) Flag(flags ...bool) {
	for _, set := range flags {
		var value uint8
		if set {
			value = 1
		}
		r.Columns[uint8(r.Width)] = value
		r.Width++
	}
}

// Count appends columns on a scale that is exact up to 8 and coarser beyond.
func (r *Row) Count(counts ...int) {
	for _, count := range counts {
		level := 0
		for ; count > 8; count -= count / 3 {
			level += 2
		}
		r.Add(level + count)
	}
}

// Logit appends columns that tell logits from -5 to 3 apart.
func (r *Row) Logit(logits ...int32) {
	for _, logit := range logits {
		r.Add(int(logit+5*LogitUnit) * Levels / (8 * LogitUnit))
	}
}

// Share appends a column for the share that a part has in a whole.
func (r *Row) Share(part, whole int) { r.Add(part * (Levels - 1) / max(whole, 1)) }

// Score sets the logit of each head for a row.
func (f Forest) Score(row *Row, logits []int32) {
	clear(logits)
	heads := len(logits)
	for size := 2*Depth + heads<<Depth; len(f) >= size; f = f[size:] {
		leaf := f[2*Depth+heads*f.Leaf(row):][:heads]
		for head := range logits {
			logits[head] += int32(int8(leaf[head]))
		}
	}
}

// Leaf returns the leaf that a row reaches in the first tree.
func (f Forest) Leaf(row *Row) int {
	q, c := f[:2*Depth], &row.Columns
	// A difference wraps around, and so has its top bit set, when the column is above the threshold.
	return int((q[1]-c[q[0]])>>7 | (q[3]-c[q[2]])>>7<<1 | (q[5]-c[q[4]])>>7<<2 | (q[7]-c[q[6]])>>7<<3 | (q[9]-c[q[8]])>>7<<4)
}
