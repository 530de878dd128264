package model

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// Table is a linear model: a hash table whose slots each hold the key of a
// feature and a signed byte for each head. It holds no words, only their hashes.
type Table string

const keyBytes = 4

// WeightUnit is the byte that stands for a weight of 1.
const WeightUnit = 48

// NewTable lays out the weights of each key. A key of 0 marks an empty slot, and is left out.
func NewTable(weights map[uint32][]int8, heads int) Table {
	slots, width := 1<<bits.Len(uint(len(weights)*4/3)), keyBytes+heads
	table := make([]byte, slots*width)
	keys := make([]uint32, 0, len(weights))
	for key := range weights {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	for _, key := range keys {
		slot := home(key) & (slots - 1)
		for binary.LittleEndian.Uint32(table[slot*width:]) != 0 {
			slot = (slot + 1) & (slots - 1)
		}
		binary.LittleEndian.PutUint32(table[slot*width:], key)
		for head, weight := range weights[key] {
			table[slot*width+keyBytes+head] = byte(weight)
		}
	}
	return Table(table)
}

func home(key uint32) int { return int(key * 2654435761 >> 12) }

// Damping is what each of so many features counts for, so that length alone decides nothing.
func Damping(features int) float64 { return 6 / math.Sqrt(float64(features+8)) }

// Score sets the logit of each head for a statement with the given features.
func (t Table) Score(keys []uint32, logits []int32) {
	clear(logits)
	width := keyBytes + len(logits)
	mask := len(t)/width - 1
	for _, key := range keys {
		for slot := home(key) & mask; ; slot = (slot + 1) & mask {
			entry := t[slot*width:][:width]
			found := uint32(entry[0]) | uint32(entry[1])<<8 | uint32(entry[2])<<16 | uint32(entry[3])<<24
			if found == 0 {
				break
			}
			if found == key {
				for head := range logits {
					logits[head] += int32(int8(entry[keyBytes+head]))
				}
				break
			}
		}
	}
	for head, sum := range logits {
		logits[head] = int32(float64(sum*LogitUnit) * Damping(len(keys)) / WeightUnit)
	}
}
