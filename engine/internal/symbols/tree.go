package symbols

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"unicode/utf16"
)

// tree is a syntax tree in the runtime's memory.
type tree struct {
	ctx     context.Context
	runtime *runtime
	grammar *grammar
	address uint32
	units   []uint16
}

// node is a node as the runtime marshals it: id, offset, row, column and alias.
type node [5]uint32

func (n node) missing() bool { return n[0] == 0 }
func (n node) start() uint32 { return n[1] }
func (n node) line() int     { return int(n[2]) }

func (r *runtime) parse(ctx context.Context, g *grammar, source string) *tree {
	t := &tree{ctx: ctx, runtime: r, grammar: g, units: utf16.Encode([]rune(source))}
	r.input, r.err = binary.Append(nil, binary.LittleEndian, t.units)
	r.call(ctx, "ts_parser_set_language", r.parser, g.address)
	t.address = r.call(ctx, "ts_parser_parse_wasm", r.parser, r.inputBuffer, 0, 0, 0)
	r.input = nil
	if t.address == 0 && r.err == nil {
		r.err = errors.New("the parse was cut short")
	}
	return t
}

func (t *tree) delete() { t.runtime.call(t.ctx, "ts_tree_delete", t.address) }

// descendants returns all nodes of the given types, each before those inside it.
func (t *tree) descendants(types []string) []node {
	r := t.runtime
	var ids []uint32
	for id, name := range t.grammar.types {
		if slices.Contains(types, name) {
			ids = append(ids, uint32(id))
		}
	}
	list := r.call(t.ctx, "calloc", uint32(len(ids)), 4)
	r.setWords(list, ids)
	r.call(t.ctx, "ts_tree_root_node_wasm", t.address)
	r.call(t.ctx, "ts_node_descendants_of_type_wasm", t.address, list, uint32(len(ids)), 0, 0, 0, 0)
	if r.err != nil {
		return nil
	}
	nodes, array := make([]node, r.word(r.transfer, 0)), r.word(r.transfer, 1)
	for i := range nodes {
		nodes[i] = t.read(array, i)
	}
	r.call(t.ctx, "free", array)
	r.call(t.ctx, "free", list)
	return nodes
}

func (t *tree) typeOf(n node) string {
	if id := t.call("ts_node_symbol_wasm", n, 0); int(id) < len(t.grammar.types) {
		return t.grammar.types[id]
	}
	return ""
}

func (t *tree) field(n node, name string) node {
	id, known := t.grammar.fields[name]
	if !known {
		return node{}
	}
	return t.step("ts_node_child_by_field_id_wasm", n, id)
}

func (t *tree) namedChild(n node, index int) node {
	return t.step("ts_node_named_child_wasm", n, uint32(index))
}

func (t *tree) end(n node) uint32 { return t.call("ts_node_end_index_wasm", n, 0) }

// lastLine does not count a line that the node reaches only by its final line break.
func (t *tree) lastLine(n node) int {
	t.call("ts_node_end_point_wasm", n, 0)
	row, column := int(t.runtime.word(t.runtime.transfer, 0)), t.runtime.word(t.runtime.transfer, 1)
	if column == 0 {
		row--
	}
	return max(row, n.line())
}

// text returns as much of a node's text as a name can take.
func (t *tree) text(n node) string {
	const longest = 300
	end := min(t.end(n), n.start()+longest, uint32(len(t.units)))
	return string(utf16.Decode(t.units[min(n.start(), end):end]))
}

func (t *tree) step(function string, n node, argument uint32) node {
	if t.call(function, n, argument); t.runtime.err != nil {
		return node{}
	}
	return t.read(t.runtime.transfer, 0)
}

func (t *tree) call(function string, n node, argument uint32) uint32 {
	t.runtime.setWords(t.runtime.transfer, n[:])
	return t.runtime.call(t.ctx, function, t.address, argument)
}

func (t *tree) read(array uint32, index int) (n node) {
	for i := range n {
		n[i] = t.runtime.word(array, index*len(n)+i)
	}
	return n
}
