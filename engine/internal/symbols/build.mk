# The tree-sitter runtime and grammars, taken from npm and compressed for embedding.
SYMBOLS := engine/internal/symbols
GRAMMARS := bash c-sharp cpp go java javascript php powershell python ruby rust tsx typescript
ASSETS += $(SYMBOLS)/grammars/runtime.wasm.gz $(GRAMMARS:%=$(SYMBOLS)/grammars/%.wasm.gz)
EMBEDDED_NPM += $(SYMBOLS)

$(SYMBOLS)/node_modules/.package-lock.json: $(SYMBOLS)/package-lock.json
	cd $(SYMBOLS) && npm ci --ignore-scripts --no-audit --no-fund --silent

$(SYMBOLS)/grammars/runtime.wasm.gz: $(SYMBOLS)/node_modules/.package-lock.json
	@gzip -9nc $(SYMBOLS)/node_modules/web-tree-sitter/web-tree-sitter.wasm > $@.tmp && mv $@.tmp $@

$(SYMBOLS)/grammars/%.wasm.gz: $(SYMBOLS)/node_modules/.package-lock.json
	@gzip -9nc $(SYMBOLS)/node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter-$*.wasm > $@.tmp && mv $@.tmp $@
