package transcript

import (
	"bytes"
	"iter"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// value is a JSON value inside a record, valid until the next record is read.
// The zero value is an absent one, and every method is safe on any type, so a
// field of a surprising shape reads as empty.
type value struct {
	tape  *tape
	index int32
}

// parseValue indexes JSON that stood inside a string, or returns an absent value.
func parseValue(data []byte) value {
	t := &tape{}
	if _, err := t.parse(data[skipSpace(data, 0):]); err != nil {
		return value{}
	}
	return value{tape: t}
}

// raw returns the value as it stands in the file.
func (v value) raw() []byte {
	if v.tape == nil {
		return nil
	}
	n := v.tape.nodes[v.index]
	return v.tape.data[n.start:n.end]
}

func (v value) first() byte {
	if v.tape == nil {
		return 0
	}
	return v.tape.data[v.tape.nodes[v.index].start]
}

func (v value) exists() bool   { return v.tape != nil && v.first() != 'n' }
func (v value) isTrue() bool   { return v.first() == 't' }
func (v value) isString() bool { return v.first() == '"' }
func (v value) isArray() bool  { return v.first() == '[' }
func (v value) isObject() bool { return v.first() == '{' }

// escaped returns a string's bytes without decoding or copying them.
func (v value) escaped() []byte {
	if !v.isString() {
		return nil
	}
	raw := v.raw()
	return raw[1 : len(raw)-1]
}

func (v value) is(word string) bool { return string(v.escaped()) == word }

// holds reports whether a plain word occurs anywhere in the value.
func (v value) holds(word string) bool { return bytes.Contains(v.raw(), []byte(word)) }

// get follows a path of object keys.
func (v value) get(keys ...string) value {
	for _, key := range keys {
		v = v.field(key)
	}
	return v
}

func (v value) field(key string) value {
	if !v.isObject() {
		return value{}
	}
	nodes := v.tape.nodes
	for i := v.index + 1; i < nodes[v.index].next; i = nodes[i+1].next {
		if string(v.tape.data[nodes[i].start+1:nodes[i].end-1]) == key {
			return value{v.tape, i + 1}
		}
	}
	return value{}
}

// either returns the first of the fields that is there and not an empty string.
func (v value) either(keys ...string) value {
	for _, key := range keys {
		if field := v.field(key); field.exists() && string(field.raw()) != `""` {
			return field
		}
	}
	return value{}
}

// items yields the elements of an array.
func (v value) items() iter.Seq[value] {
	return func(yield func(value) bool) {
		if !v.isArray() {
			return
		}
		nodes := v.tape.nodes
		for i := v.index + 1; i < nodes[v.index].next && yield(value{v.tape, i}); {
			i = nodes[i].next
		}
	}
}

// fields yields the keys and values of an object.
func (v value) fields() iter.Seq2[value, value] {
	return func(yield func(key, field value) bool) {
		if !v.isObject() {
			return
		}
		nodes := v.tape.nodes
		for i := v.index + 1; i < nodes[v.index].next && yield(value{v.tape, i}, value{v.tape, i + 1}); {
			i = nodes[i+1].next
		}
	}
}

// descendants yields the value and everything inside it.
func (v value) descendants() iter.Seq[value] {
	return func(yield func(value) bool) {
		if v.tape == nil {
			return
		}
		for i := v.index; i < v.tape.nodes[v.index].next && yield(value{v.tape, i}); {
			i++
		}
	}
}

// scalar spells a string or a number, as ids and times may be either.
func (v value) scalar() string {
	if c := v.first(); c == '-' || isDigit(c) {
		return string(v.raw())
	}
	return v.text()
}

func (v value) integer() int {
	n, _ := strconv.Atoi(v.scalar()) // What is no integer counts as zero.
	return n
}

// text decodes a string, up to maxStringBytes of it.
func (v value) text() string {
	escaped := v.escaped()
	if len(escaped) > maxStringBytes {
		escaped = escaped[:maxStringBytes]
		v.tape.clipped = true
	} else if !utf8.Valid(escaped) {
		v.tape.garbled = true
	}
	return unescape(escaped)
}

// unescape never fails, because clients do write half surrogate pairs and
// control characters, and the words around them are still wanted.
func unescape(escaped []byte) string {
	var out strings.Builder
	out.Grow(len(escaped))
	for {
		i := bytes.IndexByte(escaped, '\\')
		if i < 0 || i == len(escaped)-1 {
			out.Write(escaped)
			break
		}
		out.Write(escaped[:i])
		r, size := escapedRune(escaped[i:])
		out.WriteRune(r)
		escaped = escaped[i+size:]
	}
	if utf8.ValidString(out.String()) {
		return out.String()
	}
	return strings.ToValidUTF8(out.String(), "\uFFFD")
}

func escapedRune(escape []byte) (r rune, size int) {
	if i := strings.IndexByte(`n"t\r/bf`, escape[1]); i >= 0 {
		return rune("\n\"\t\\\r/\b\f"[i]), 2
	}
	high, ok := utf16Unit(escape)
	if !ok {
		return '\\', 1
	}
	if low, ok := utf16Unit(escape[6:]); ok && utf16.IsSurrogate(high) {
		if pair := utf16.DecodeRune(high, low); pair != utf8.RuneError {
			return pair, 12
		}
	}
	return high, 6
}

func utf16Unit(escape []byte) (rune, bool) {
	if len(escape) < 6 || escape[0] != '\\' || escape[1] != 'u' {
		return 0, false
	}
	unit, err := strconv.ParseUint(string(escape[2:6]), 16, 16)
	return rune(uint16(unit)), err == nil
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func stringsOf(array value) []string {
	var all []string
	for item := range array.items() {
		all = append(all, item.text())
	}
	return all
}
