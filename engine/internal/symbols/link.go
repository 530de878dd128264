package symbols

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// The runtime and the grammars are Emscripten side modules: they import their
// memory, table, addresses and C library from one module named "env". A wazero
// host module can export only functions, so each import is pointed at the
// module that does supply it.

const wasmHeader = "\x00asm\x01\x00\x00\x00"

// Section ids and import kinds of the WebAssembly binary format.
const (
	importSection, tableSection, memorySection, globalSection, exportSection = 2, 4, 5, 6, 7
	functionKind, tableKind, memoryKind, globalKind                          = 0, 1, 2, 3
)

// sideModule is a module whose imports have been pointed at their suppliers.
type sideModule struct {
	code []byte
	// dataBytes and tableSlots are the room that the module needs for itself.
	dataBytes, tableSlots uint32
}

// relink rewrites the module name of each import to what supplier returns for it.
func relink(code []byte, supplier func(name string, kind byte) string) (sideModule, error) {
	rest, isWasm := bytes.CutPrefix(code, []byte(wasmHeader))
	r := &reader{rest: rest, failed: !isWasm}
	module := sideModule{code: []byte(wasmHeader)}
	for len(r.rest) > 0 && !r.failed {
		id, body := byte(r.number()), r.sized()
		section := &reader{rest: body}
		if id == importSection {
			body = relinkImports(section, supplier)
		} else if id == 0 && string(section.sized()) == "dylink.0" && section.number() == 1 {
			info := &reader{rest: section.sized()}
			module.dataBytes = info.number()
			info.number() // The alignment is never more than that of calloc's blocks.
			module.tableSlots = info.number()
		}
		r.failed = r.failed || section.failed
		module.code = appendSized(append(module.code, id), body)
	}
	if r.failed {
		return sideModule{}, errors.New("malformed WebAssembly module")
	}
	return module, nil
}

func relinkImports(r *reader, supplier func(name string, kind byte) string) []byte {
	count := r.number()
	out := binary.AppendUvarint(nil, uint64(count))
	for ; count > 0 && !r.failed; count-- {
		r.sized()
		name, kind := r.sized(), byte(r.number())
		out = append(appendSized(appendSized(out, []byte(supplier(string(name), kind))), name), kind)
		switch kind {
		case functionKind:
			out = binary.AppendUvarint(out, uint64(r.number()))
		case globalKind:
			out = append(out, byte(r.number()), byte(r.number()))
		case tableKind:
			out = append(out, byte(r.number()))
			fallthrough
		case memoryKind:
			// The limits are dropped, or the runtime would ask for 32 MB at once.
			hasMaximum := r.number() == 1
			if r.number(); hasMaximum {
				r.number()
			}
			out = append(out, 0, 0)
		}
	}
	return out
}

type global struct {
	name    string
	value   uint32
	mutable bool
}

// supplyModule assembles a module that exports globals and, unless pages is 0, a memory and a table.
func supplyModule(pages, tableSlots uint32, globals ...global) []byte {
	code := []byte(wasmHeader)
	values := []byte{byte(len(globals))}
	exports := []byte{byte(len(globals))}
	for i, g := range globals {
		const i32, i32Const, end = 0x7f, 0x41, 0x0b
		var mutable byte
		if g.mutable {
			mutable = 1
		}
		values = append(values, i32, mutable, i32Const)
		// Five groups of seven bits spell any positive 31-bit number in signed LEB128.
		for shift := 0; shift < 28; shift += 7 {
			values = append(values, byte(g.value>>shift)|0x80)
		}
		values = append(values, byte(g.value>>28), end)
		exports = append(appendSized(exports, []byte(g.name)), globalKind, byte(i))
	}
	if pages > 0 {
		const funcref = 0x70
		code = appendSized(append(code, tableSection), binary.AppendUvarint([]byte{1, funcref, 0}, uint64(tableSlots)))
		code = appendSized(append(code, memorySection), binary.AppendUvarint([]byte{1, 0}, uint64(pages)))
		exports[0] += 2
		exports = append(appendSized(exports, []byte("memory")), memoryKind, 0)
		exports = append(appendSized(exports, []byte("__indirect_function_table")), tableKind, 0)
	}
	code = appendSized(append(code, globalSection), values)
	return appendSized(append(code, exportSection), exports)
}

func appendSized(out, body []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(body))), body...)
}

type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) number() uint32 {
	value, size := binary.Uvarint(r.rest)
	if size <= 0 {
		r.failed = true
		return 0
	}
	r.rest = r.rest[size:]
	return uint32(value)
}

func (r *reader) sized() []byte {
	size := r.number()
	if uint64(size) > uint64(len(r.rest)) {
		r.failed = true
		return nil
	}
	body := r.rest[:size]
	r.rest = r.rest[size:]
	return body
}
