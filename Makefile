# The targets are described in docs/contributing.md.

PREFIX ?= $(HOME)/.local
VERSION := $(shell sed -n 's/^  "version": "\(.*\)",$$/\1/p' extensions/vscode/package.json)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
PACKAGES ?= ./...
RELEASE_FLAGS ?= -trimpath

export CGO_ENABLED := 0
TOOLS := '$(CURDIR)'/.tools/bin
BINARY := bin/claude-mem$(shell go env GOEXE)
BUILD_FLAGS = -tags '$(TAGS)' -ldflags '-s -w -X claude-mem/engine.Version=$(VERSION)'

# Each part with a build step of its own adds to these lists.
# ASSETS: files that the full binary embeds. TAGS: build tags that it needs.
# LINTS: targets of make lint. DISTS: targets of make dist, which write to dist/.
# EMBEDDED_NPM: folders whose npm dependencies end up in the binary, for their licences.
ASSETS :=
TAGS :=
LINTS := lint-go lint-js
DISTS :=
EMBEDDED_NPM :=

.DEFAULT_GOAL := build
.DELETE_ON_ERROR:
-include engine/internal/symbols/build.mk wasm/build.mk extensions/build.mk

.PHONY: build run install dist test trials fuzz bench lint lint-go lint-js tools

build: $(ASSETS)
	go build $(BUILD_FLAGS) -o $(BINARY) ./cmd/claude-mem

run: build
	@.ci/isolated docs/example/run '$(CURDIR)/$(BINARY)'

install: build
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install $(BINARY) '$(DESTDIR)$(PREFIX)/bin'
	@command -v claude-mem >/dev/null || echo 'Add $(PREFIX)/bin to your PATH.'

dist: $(ASSETS) $(DISTS) tool-vsce
	mkdir -p dist
	go run ./cmd/dist release -version $(VERSION) -platforms '$(PLATFORMS)' -npm '$(EMBEDDED_NPM)' -- $(RELEASE_FLAGS) $(BUILD_FLAGS)

test: build tools
	.ci/isolated go test -count=1 -timeout 30m -tags 'e2e $(TAGS)' $(ARGS) $(PACKAGES)

trials: build tools
	.ci/isolated CLAUDE_MEM_TRIALS=full go test -count=1 -timeout 0 -tags 'e2e $(TAGS)' $(ARGS) ./cmd/claude-mem/trials

fuzz: $(ASSETS)
	go mod download
	.ci/fuzz $(PACKAGES)

bench: build
	go run ./cmd/bench $(ARGS)

lint: $(LINTS)

lint-go: $(ASSETS) tool-golangci-lint
	$(TOOLS)/golangci-lint run $(PACKAGES)

lint-js: $(ASSETS) tool-node
	$(TOOLS)/eslint --config .ci/eslint.config.mjs --max-warnings 0 .

# Modules are fetched here because the tests' cleared environment knows no proxy.
tools: tool-node tool-vsce tool-claude tool-inspector tool-nvim tool-code-server tool-chromium tool-postgres tool-llama
	go mod download

tool-%:
	@.ci/tools $*
