package transcript

import (
	"errors"
	"io"
	"math"
)

// detect reads up to the first record that a format knows.
func detect(s *scanner, _ []Mapping, out *output) (format, value, error) {
	s.lastOffset = maxUnknownBytes
	for range maxUnknownRecords {
		record, err := nextRecord(s, out)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return format{}, value{}, err
		}
		for _, f := range formats() {
			if f.matches(record) {
				s.lastOffset = math.MaxInt64
				return f, record, nil
			}
		}
	}
	if !s.sawRecord && out.damage == nil {
		return format{}, value{}, nil
	}
	return format{}, value{}, ErrUnknownFormat
}
