package symbols

import (
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

// Names of the modules that are linked together.
const (
	runtimeName = "runtime"
	hostName    = "host"
	sharedName  = "shared"
)

// The layout of the shared memory and table.
const (
	pageBytes  = 1 << 16
	dataBase   = 1024
	stackLow   = pageBytes
	stackHigh  = 16 * pageBytes
	startPages = 32
	// maxPages allows 512 MB, several times what the largest parsed file takes.
	maxPages   = 8192
	tableSlots = 256
	// inputUnits is how many UTF-16 code units fit the parser's input buffer.
	inputUnits = 5*1024 - 1
)

// runtime is an instance of web-tree-sitter with the grammars loaded so far.
type runtime struct {
	wazero    wazero.Runtime
	cache     wazero.CompilationCache
	module    api.Module
	memory    api.Memory
	functions map[string]api.Function
	grammars  map[string]*grammar
	nextSlot  uint32
	// transfer is the buffer through which the *_wasm exports take and give structures.
	transfer, parser, inputBuffer uint32
	// input is the text being parsed, in UTF-16LE.
	input []byte
	// err is the first failed call. Every later call does nothing and gives 0.
	err error
}

type grammar struct {
	address uint32
	types   []string
	fields  map[string]uint32
}

func newRuntime(ctx context.Context, cacheDir string) (*runtime, error) {
	r := &runtime{functions: map[string]api.Function{}, grammars: map[string]*grammar{}, nextSlot: 1}
	config := wazero.NewRuntimeConfig().WithMemoryLimitPages(maxPages).WithDebugInfoEnabled(false)
	if cacheDir != "" {
		// Without a cache, starting only takes longer.
		if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil {
			r.cache, config = cache, config.WithCompilationCache(cache)
		}
	}
	r.wazero = wazero.NewRuntimeWithConfig(ctx, config)
	if err := r.start(ctx); err != nil {
		r.close()
		return nil, fmt.Errorf("start tree-sitter: %w", err)
	}
	return r, nil
}

func (r *runtime) start(ctx context.Context) error {
	shared, err := r.instantiate(ctx, sharedName, supplyModule(startPages, tableSlots,
		global{"__stack_pointer", stackHigh, true}, global{"__stack_low", stackLow, true},
		global{"__stack_high", stackHigh, true}, global{"__heap_base", stackHigh, true}))
	if err != nil {
		return err
	}
	r.memory = shared.Memory()
	if err := r.exportHost(ctx); err != nil {
		return err
	}
	if r.module, err = r.load(ctx, runtimeName, func(uint32) uint32 { return dataBase }); err != nil {
		return err
	}
	r.transfer = r.call(ctx, "ts_init")
	r.call(ctx, "ts_parser_new_wasm")
	r.parser, r.inputBuffer = r.word(r.transfer, 0), r.word(r.transfer, 1)
	return r.err
}

func (r *runtime) exportHost(ctx context.Context) error {
	host := r.wazero.NewHostModuleBuilder(hostName)
	export := func(name string, function any) { host.NewFunctionBuilder().WithFunc(function).Export(name) }
	const unsupported = 52 // This is WASI's ENOSYS.
	export("fd_write", func(_, _, _, _ uint32) uint32 { return unsupported })
	export("fd_seek", func(uint32, uint64, uint32, uint32) uint32 { return unsupported })
	export("fd_close", func(uint32) uint32 { return unsupported })
	// wazero turns a host function's panic into the error of the call.
	export("_abort_js", func() { panic("tree-sitter aborted") })
	export("__assert_fail", func(_, _, _, _ uint32) { panic("a grammar's assertion failed") })
	export("tree_sitter_log_callback", func(_, _ uint32) {})
	export("tree_sitter_query_progress_callback", func(uint32) uint32 { return 0 })
	export("tree_sitter_progress_callback", func(ctx context.Context, _, _ uint32) uint32 { return boolean(ctx.Err() != nil) })
	export("tree_sitter_parse_callback", func(buffer, index, _, _, lengthAddress uint32) {
		chunk := r.input[min(2*int(index), len(r.input)):]
		chunk = chunk[:min(len(chunk), 2*inputUnits)]
		r.memory.Write(buffer, chunk)
		r.memory.WriteUint32Le(lengthAddress, uint32(len(chunk)/2))
	})
	export("emscripten_resize_heap", func(wanted uint32) uint32 {
		_, grown := r.memory.Grow((max(wanted, r.memory.Size())-r.memory.Size())/pageBytes + startPages)
		return boolean(grown)
	})
	_, err := host.Instantiate(ctx)
	return err
}

func boolean(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// load instantiates an embedded module, with its data at the address that allocate gives.
func (r *runtime) load(ctx context.Context, name string, allocate func(size uint32) uint32) (api.Module, error) {
	code, err := readAsset(name)
	if err != nil {
		return nil, err
	}
	bases := name + " bases"
	side, err := relink(code, func(imported string, kind byte) string {
		switch {
		case imported == "__memory_base" || imported == "__table_base":
			return bases
		case kind != functionKind:
			return sharedName
		case name == runtimeName || imported == "__assert_fail":
			return hostName
		}
		return runtimeName
	})
	if err != nil {
		return nil, err
	}
	if _, err := r.instantiate(ctx, bases, supplyModule(0, 0,
		global{name: "__memory_base", value: allocate(side.dataBytes)},
		global{name: "__table_base", value: r.nextSlot})); err != nil {
		return nil, err
	}
	r.nextSlot += side.tableSlots
	return r.instantiate(ctx, name, side.code)
}

func (r *runtime) instantiate(ctx context.Context, name string, code []byte) (api.Module, error) {
	return r.wazero.InstantiateWithConfig(ctx, code,
		wazero.NewModuleConfig().WithName(name).WithStartFunctions("__wasm_apply_data_relocs", "__wasm_call_ctors"))
}

func (r *runtime) grammar(ctx context.Context, name string) (*grammar, error) {
	if g := r.grammars[name]; g != nil {
		return g, nil
	}
	module, err := r.load(ctx, name, func(size uint32) uint32 { return r.call(ctx, "calloc", size, 1) })
	if err != nil {
		return nil, fmt.Errorf("load the %s grammar: %w", name, err)
	}
	result, err := module.ExportedFunction("tree_sitter_" + strings.ReplaceAll(name, "-", "_")).Call(ctx)
	if err != nil {
		return nil, fmt.Errorf("load the %s grammar: %w", name, err)
	}
	g := &grammar{address: uint32(result[0]), fields: map[string]uint32{}}
	for id := range r.call(ctx, "ts_language_symbol_count", g.address) {
		name := ""
		// A keyword such as Ruby's "class" has the same name as the node that it starts.
		if r.call(ctx, "ts_language_type_is_named_wasm", g.address, id) != 0 {
			name = r.text(ctx, r.call(ctx, "ts_language_symbol_name", g.address, id))
		}
		g.types = append(g.types, name)
	}
	for id := range r.call(ctx, "ts_language_field_count", g.address) {
		g.fields[r.text(ctx, r.call(ctx, "ts_language_field_name_for_id", g.address, id+1))] = id + 1
	}
	r.grammars[name] = g
	return g, r.err
}

func (r *runtime) call(ctx context.Context, name string, arguments ...uint32) uint32 {
	if r.err != nil {
		return 0
	}
	function := r.functions[name]
	if function == nil {
		function = r.module.ExportedFunction(name)
		r.functions[name] = function
	}
	var stack [8]uint64
	for i, argument := range arguments {
		stack[i] = uint64(argument)
	}
	if r.err = function.CallWithStack(ctx, stack[:]); r.err != nil {
		return 0
	}
	return uint32(stack[0])
}

// word reads an element of an array of 32-bit words.
func (r *runtime) word(array uint32, index int) uint32 {
	value, _ := r.memory.ReadUint32Le(array + 4*uint32(index))
	return value
}

func (r *runtime) setWords(array uint32, values []uint32) {
	for i, value := range values {
		r.memory.WriteUint32Le(array+4*uint32(i), value)
	}
}

// text reads a C string.
func (r *runtime) text(ctx context.Context, address uint32) string {
	data, _ := r.memory.Read(address, r.call(ctx, "strlen", address))
	return string(data)
}

func (r *runtime) close() {
	// Closing only releases memory, so there is nothing to do about a failure.
	_ = r.wazero.Close(context.Background())
	if r.cache != nil {
		_ = r.cache.Close(context.Background())
	}
}

func assetPath(name string) string { return "grammars/" + name + ".wasm.gz" }

func readAsset(name string) ([]byte, error) {
	file, err := grammars.Open(assetPath(name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(unzipped)
}
