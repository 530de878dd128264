package engine

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"slices"

	"claude-mem/engine/core/text"
)

const sketchTerms = 32

// sketch lets the ledger recognise a statement without holding it: 16 bits for
// each of its terms, in no order, are too few to tell which words they were.
func sketch(statement string) string {
	var hashes []uint16
	for _, term := range text.Terms(statement) {
		hashes = append(hashes, uint16(crc32.ChecksumIEEE([]byte(term))))
	}
	slices.Sort(hashes)
	hashes = slices.Compact(hashes)
	var packed []byte
	for _, hash := range hashes[:min(len(hashes), sketchTerms)] {
		packed = binary.BigEndian.AppendUint16(packed, hash)
	}
	return base64.RawURLEncoding.EncodeToString(packed)
}

// alike reports whether two sketches share most of the shorter one's terms. A
// short statement must match almost whole.
func alike(a, b string) bool {
	const enough = 5
	x, _ := base64.RawURLEncoding.DecodeString(a) // A damaged sketch matches nothing.
	y, _ := base64.RawURLEncoding.DecodeString(b)
	shorter, longer, shared := min(len(x), len(y))/2, max(len(x), len(y))/2, 0
	for len(x) >= 2 && len(y) >= 2 {
		switch p, q := binary.BigEndian.Uint16(x), binary.BigEndian.Uint16(y); {
		case p < q:
			x = x[2:]
		case p > q:
			y = y[2:]
		default:
			x, y, shared = x[2:], y[2:], shared+1
		}
	}
	return shared >= enough && shared*10 >= shorter*6 || shared > 0 && shared*10 >= longer*8
}
