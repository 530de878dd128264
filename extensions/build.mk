# Builds and lints the editor extensions.

VSCODE := extensions/vscode
VSIX := $(VSCODE)/dist/claude-mem.vsix

ASSETS += $(VSIX)
TAGS += vsix
EMBEDDED_NPM += $(VSCODE)
LINTS += lint-vscode lint-nvim

$(VSCODE)/node_modules/.package-lock.json: $(VSCODE)/package-lock.json
	cd $(VSCODE) && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

# dist/package is the unpacked extension. make dist packs it again with each platform's binary.
$(VSIX): $(wildcard $(VSCODE)/src/*) $(VSCODE)/package.json $(VSCODE)/README.md $(VSCODE)/node_modules/.package-lock.json | tool-node tool-vsce
	@echo Packing the VS Code extension
	@rm -rf $(VSCODE)/dist
	@$(TOOLS)/esbuild $(VSCODE)/src/main.ts --bundle --minify --platform=node --target=node20 --external:vscode \
		--log-level=warning --outfile=$(VSCODE)/dist/package/main.js
	@cp $(VSCODE)/package.json $(VSCODE)/README.md LICENSE $(VSCODE)/dist/package
	@touch $(VSCODE)/dist/package/.vscodeignore
	@go run ./cmd/dist licences $(VSCODE) > $(VSCODE)/dist/package/THIRD-PARTY-LICENSES.txt
	@cd $(VSCODE)/dist/package && $(TOOLS)/vsce package --no-dependencies --allow-missing-repository --out ../claude-mem.vsix >/dev/null

.PHONY: lint-vscode lint-nvim

lint-vscode: $(VSCODE)/node_modules/.package-lock.json tool-node
	$(TOOLS)/tsc --project $(VSCODE)

lint-nvim: tool-lua tool-nvim
	cd extensions/nvim && $(TOOLS)/stylua --check . && $(TOOLS)/selene --quiet .
	VIMRUNTIME="$$(dirname "$$(readlink $(TOOLS)/nvim)")/../share/nvim/runtime" \
		"$$(readlink $(TOOLS)/lua-language-server)" --check extensions/nvim --checklevel=Warning \
		--logpath=$(TOOLS)/../luals --metapath=$(TOOLS)/../luals
