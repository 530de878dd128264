//go:build wasip1

// Module is the WebAssembly module. Build it with GOOS=wasip1, GOARCH=wasm and
// -buildmode=c-shared. docs/browser.md specifies its exports.
package main

import (
	"slices"
	"unsafe"

	"claude-mem/wasm"
)

var session wasm.Session

// The host reads and writes these between calls, so globals keep them alive.
var request, reply []byte

//go:wasmexport version
func version() uint32 { return wasm.Version }

//go:wasmexport request
func reserveRequest(size uint32) unsafe.Pointer {
	request, reply = slices.Grow(request[:0], int(size))[:size], nil
	return unsafe.Pointer(unsafe.SliceData(request))
}

//go:wasmexport call
func call() (size uint32) {
	reply = session.Call(request)
	return uint32(len(reply))
}

//go:wasmexport reply
func replyAddress() unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(reply)) }

func main() {}
