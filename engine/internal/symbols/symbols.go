// Package symbols finds the definitions in a source file.
//
// The full build parses with tree-sitter under wazero. A build without the
// grammars, and every language that has none, uses the heuristic of Guess.
package symbols

import (
	"context"
	"embed"
	"io/fs"
	"strings"
	"time"
)

// Kind says what a definition defines.
type Kind uint8

// The kinds of definition.
const (
	Function Kind = iota + 1
	Type
	// Value is a constant, a variable outside any function, or a field.
	Value
)

// Definition is a named piece of code. Lines count from 0.
type Definition struct {
	Name string
	// Container names the type, module or function that the definition belongs to.
	Container string
	Kind      Kind
	// Start is the first line of the comments and annotations above the
	// definition, Line holds its name, and End is its last line.
	Start, Line, End int
}

// Holds reports whether the line belongs to the definition.
func (d Definition) Holds(line int) bool { return d.Start <= line && line <= d.End }

// Qualified returns the name behind that of its container, if it has one.
func (d Definition) Qualified() string {
	if d.Container == "" {
		return d.Name
	}
	return d.Container + "." + d.Name
}

const (
	// maxParsedBytes keeps a parse to about a second. Larger files are guessed.
	maxParsedBytes = 1 << 20
	// parseTimeout ends error recovery that has run away.
	parseTimeout = 10 * time.Second
)

//go:embed all:grammars
var grammars embed.FS

// HasGrammars reports whether this build embeds tree-sitter.
func HasGrammars() bool {
	_, err := fs.Stat(grammars, assetPath(runtimeName))
	return err == nil
}

// Parser finds definitions. It loads nothing until a file needs it, and is
// not safe for concurrent use.
type Parser struct {
	// CacheDir keeps compiled modules between runs. It may be empty.
	CacheDir string

	runtime *runtime
}

// Definitions returns the definitions of a file, in the order in which they start.
func (p *Parser) Definitions(file, source string) []Definition {
	language := languageOf(file)
	if language.grammar == "" || len(source) > maxParsedBytes || !HasGrammars() {
		return Guess(file, source)
	}
	definitions, err := p.parse(language, source)
	if err != nil {
		// A module that has trapped may have left its heap in any state.
		p.Close()
		return Guess(file, source)
	}
	return withPreambles(definitions, strings.Split(source, "\n"))
}

func (p *Parser) parse(language language, source string) (definitions []Definition, err error) {
	ctx := context.Background()
	if p.runtime == nil {
		if p.runtime, err = newRuntime(ctx, p.CacheDir); err != nil {
			return nil, err
		}
	}
	grammar, err := p.runtime.grammar(ctx, language.grammar)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, parseTimeout)
	defer cancel()
	tree := p.runtime.parse(ctx, grammar, source)
	definitions = outline(tree, rulesOf(language.grammar))
	tree.delete()
	return definitions, p.runtime.err
}

// Close frees the parser's memory. The parser can be used again afterwards.
func (p *Parser) Close() {
	if p.runtime != nil {
		p.runtime.close()
		p.runtime = nil
	}
}

// withPreambles moves each start up over the comments and annotations.
func withPreambles(definitions []Definition, lines []string) []Definition {
	for i := range definitions {
		d := &definitions[i]
		for d.Start > 0 && isPreamble(lines[d.Start-1]) {
			d.Start--
		}
	}
	return definitions
}

func isPreamble(line string) bool {
	line = strings.TrimSpace(line)
	return IsComment(line) || strings.HasPrefix(line, "@") || strings.HasPrefix(line, "#[")
}
