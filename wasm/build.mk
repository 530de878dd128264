# Builds the WebAssembly module, its npm package and the page.

MODULE := wasm/dist/claude-mem.wasm
PAGE := wasm/web/dist/index.html
WASI_SHIM := wasm/node_modules/.package-lock.json

ASSETS += $(PAGE)
TAGS += page
EMBEDDED_NPM += wasm
LINTS += lint-wasm
DISTS += dist-wasm

$(WASI_SHIM): wasm/package-lock.json
	cd wasm && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

# Go knows best what the module is made of, so it is always asked. The file changes only if the module does.
$(MODULE): ask-go
	@GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -buildvcs=false -trimpath -ldflags '-s -w' -o $@.new ./wasm/module
	@cmp -s $@.new $@ || cp $@.new $@

# wasm/dist/package is the unpacked npm package.
$(PAGE): $(MODULE) $(WASI_SHIM) $(wildcard wasm/js/* wasm/web/src/*) wasm/build.mjs extensions/vscode/package.json | tool-node
	@echo Building the page
	@go run ./cmd/dist licences wasm wasm/module > wasm/dist/THIRD-PARTY-LICENSES.txt
	@cd wasm && node build.mjs $(VERSION)

.PHONY: ask-go dist-wasm lint-wasm

dist-wasm: $(PAGE)
	mkdir -p dist
	cd wasm/dist/package && npm pack --ignore-scripts --loglevel=error --pack-destination ../../../dist
	rm -rf dist/site && cp -R wasm/web/dist dist/site

lint-wasm: $(WASI_SHIM) tool-node
	$(TOOLS)/tsc --project wasm
