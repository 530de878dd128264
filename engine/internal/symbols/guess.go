package symbols

import (
	"strings"
)

// maxGuessedLine leaves out minified code.
const maxGuessedLine = 1000

// Guess finds definitions without a grammar: a line defines what follows a
// keyword such as "def", or what stands before the parameters of a block, and
// the definition lasts as long as the lines below it are indented further.
func Guess(file, source string) []Definition {
	family := Family(file)
	if family == "" && !strings.HasPrefix(source, "#!") {
		return nil
	}
	lines := strings.Split(source, "\n")
	var definitions, scopes []Definition
	for i, line := range lines {
		code := strings.TrimSpace(line)
		if code == "" || len(code) > maxGuessedLine || IsComment(code) {
			continue
		}
		for len(scopes) > 0 && scopes[len(scopes)-1].End < i {
			scopes = scopes[:len(scopes)-1]
		}
		var outer Definition
		if len(scopes) > 0 {
			outer = scopes[len(scopes)-1]
		}
		// Go declares nothing that is worth a name inside a function.
		if outer.Kind == Function && family == "go" {
			continue
		}
		d := guessLine(family, code, outer, indentOf(line) > 0)
		if d.Kind == 0 {
			continue
		}
		d.Start, d.Line, d.End = i, i, blockEnd(lines, i)
		if d.Container == "" {
			d.Container = outer.Name
		}
		scopes = append(scopes, d)
		if d.Name != "" && !strings.HasPrefix(code, "impl") {
			definitions = append(definitions, d)
		}
	}
	return withPreambles(definitions, lines)
}

// guessLine returns what a line defines. A group such as Go's "const (" has a kind and no name.
func guessLine(family, code string, outer Definition, indented bool) Definition {
	d := afterKeyword(code)
	member := outer.Kind == Type
	switch {
	case d.Kind != 0:
	case code == "const (" || code == "var (" || code == "type (":
		return Definition{Kind: Type}
	case outer.Kind == Function:
	case family == "go" && member:
		d = named(Value, code)
	default:
		if d = beforeParameters(code, member); d.Kind == 0 && (member || !indented) {
			d = assigned(code)
		}
	}
	if d.Kind == Value && (outer.Kind == Function || indented && !member) {
		return Definition{}
	}
	return d
}

func afterKeyword(code string) Definition {
	for {
		word, rest, _ := strings.Cut(code, " ")
		switch word {
		case "export", "default", "pub", "pub(crate)", "pub(super)", "public", "private", "protected", "internal", "static",
			"abstract", "final", "sealed", "open", "async", "local", "override", "suspend", "inline", "unsafe", "data",
			"partial", "declare", "readonly", "extern":
			code = rest
		case "func", "function", "function*", "function!", "fn", "fun", "def", "defp", "defmacro", "defmacrop", "defguard",
			"defdelegate", "sub", "proc", "macro", "macro_rules!", "rpc", "(defn", "(defn-", "(defun":
			if receiver, method, found := strings.Cut(rest, ") "); found && strings.HasPrefix(rest, "(") {
				d := named(Function, method)
				d.Container = receiverType(receiver)
				return d
			}
			return named(Function, strings.TrimPrefix(rest, "self."))
		case "class", "struct", "interface", "enum", "trait", "type", "module", "defmodule", "defprotocol", "object",
			"protocol", "record", "union", "message", "service", "contract", "impl":
			if _, target, found := strings.Cut(rest, " for "); found && word == "impl" {
				rest = target
			}
			// In C, "struct stat info;" declares a variable.
			if word == "struct" && strings.HasSuffix(rest, ";") && strings.Contains(rest, " ") {
				return Definition{}
			}
			return named(Type, rest)
		case "const", "let", "var", "val", "#define":
			_, value, _ := strings.Cut(rest, "= ")
			if strings.HasPrefix(value, "require(") {
				return Definition{}
			}
			if value = strings.TrimPrefix(value, "async "); strings.HasPrefix(value, "function") ||
				strings.HasPrefix(value, "(") && (strings.Contains(value, "=>") || len(value) <= len("({")) {
				return named(Function, rest)
			}
			return named(Value, rest)
		default:
			return Definition{}
		}
	}
}

// beforeParameters reads "int open(char *path) {" and "async open(path) {".
func beforeParameters(code string, member bool) Definition {
	head, _, found := strings.Cut(code, "(")
	words := strings.Fields(head)
	if !found || len(words) == 0 || strings.ContainsAny(head, "=.\"'{}@") || strings.Contains(code, "=>") {
		return Definition{}
	}
	switch words[0] {
	case "if", "else", "elif", "for", "foreach", "while", "switch", "catch", "return", "new", "await", "throw", "with",
		"using", "lock", "case", "when", "assert", "raise", "yield", "import", "from", "func", "function":
		return Definition{}
	}
	opens := strings.HasSuffix(code, "{") || member && strings.HasSuffix(code, "(")
	if !opens && (len(words) == 1 || strings.HasSuffix(code, ";")) {
		return Definition{}
	}
	return named(Function, strings.TrimLeft(words[len(words)-1], "*&"))
}

// assigned reads "LIMIT = 3", "limit: int" and "private int limit = 3;".
func assigned(code string) Definition {
	end := strings.IndexAny(code, "=:")
	if end <= 0 || strings.ContainsAny(code[:end], "(.\"'{[") || code[end:] == ":" {
		return Definition{}
	}
	words := strings.Fields(code[:end])
	if len(words) == 0 || len(words) > 1 && !strings.HasSuffix(code, ";") {
		return Definition{}
	}
	return named(Value, words[len(words)-1])
}

// named makes a definition of the possibly qualified name that code starts with.
func named(kind Kind, code string) Definition {
	if end := strings.IndexFunc(code, func(r rune) bool { return !isWordRune(r) && !strings.ContainsRune(".:-$", r) }); end >= 0 {
		code = code[:end]
	}
	container, name := Split(code)
	if name == "" {
		return Definition{}
	}
	return Definition{Kind: kind, Container: container, Name: name}
}

// blockEnd returns the last line of the block that starts at a line.
func blockEnd(lines []string, start int) int {
	indent, end := indentOf(lines[start]), start
	quoted := opensQuote(lines[start])
	for i := start + 1; i < len(lines); i++ {
		code := strings.TrimSpace(lines[i])
		inQuote := quoted
		quoted = quoted != opensQuote(code)
		switch depth := indentOf(lines[i]); {
		case code == "":
		case depth > indent || inQuote:
			end = i
		case depth < indent:
			return end
		case code == "end" || code[0] == '}' && !strings.HasSuffix(code, "{"):
			return i
		case strings.ContainsRune("{})]", rune(code[0])) || code == "rescue" || code == "ensure" || code == "where":
			end = i
		default:
			return end
		}
	}
	return end
}

// opensQuote reports whether a line opens or closes a string that spans lines,
// inside which indentation means nothing.
func opensQuote(line string) bool {
	marks := strings.Count(line, "`") + strings.Count(line, `"""`)
	return marks%2 == 1 && !IsComment(line) && !strings.Contains(line, "'`'") && !strings.Contains(line, "\"`\"")
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
