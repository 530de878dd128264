package transcript

import "strings"

// definedBy returns the name that a line defines, or "". Variables count only
// where they are known not to be local.
func definedBy(line string, outsideFunctions bool) (name string, container bool) {
	word, rest := cutWord(line)
	modified := false
	for isModifier(word) && (strings.HasPrefix(rest, " ") || word == "pub") {
		if word == "pub" && strings.HasPrefix(rest, "(") {
			_, rest, _ = strings.Cut(rest, ")")
		}
		word, rest = cutWord(rest)
		modified = true
	}
	if !strings.HasPrefix(rest, " ") && !strings.HasPrefix(rest, "*") && !strings.HasPrefix(rest, "<") {
		return callable(word, rest, modified, outsideFunctions), false
	}
	switch word {
	case "func", "function", "def", "defp", "defmacro", "defmacrop", "fn", "fun", "sub", "proc":
		return functionName(rest), false
	case "class", "module", "defmodule", "namespace", "trait", "impl", "object", "mod", "extension", "defimpl":
		return typeName(rest), true
	case "type", "struct", "enum", "interface", "union", "record", "protocol", "message", "service":
		if !strings.Contains(rest, "(") || word == "type" || word == "record" {
			return typeName(rest), false
		}
	case "const", "let", "var", "val":
		name, rest = cutWord(rest)
		if outsideFunctions && !strings.Contains(rest, "require(") {
			return name, false
		}
		return "", false
	}
	return callable(word, rest, modified, outsideFunctions), false
}

// functionName reads what follows a keyword such as func, past Go's receiver.
func functionName(rest string) string {
	rest = strings.TrimLeft(rest, " *")
	hasReceiver := strings.HasPrefix(rest, "(")
	if hasReceiver {
		_, rest, _ = strings.Cut(rest, ")")
	}
	name, rest := cutQualified(rest)
	if hasReceiver && !strings.HasPrefix(rest, "(") {
		return ""
	}
	if strings.HasPrefix(rest, "?") || strings.HasPrefix(rest, "!") {
		return name + rest[:1]
	}
	return name
}

func typeName(rest string) string {
	if _, target, found := strings.Cut(rest, " for "); found && strings.HasSuffix(rest, "{") {
		rest = target
	} else if strings.HasPrefix(rest, "<") {
		_, rest, _ = strings.Cut(rest, "> ")
	}
	name, rest := cutQualified(rest)
	if name == "extends" || strings.HasPrefix(rest, ",") {
		return ""
	}
	return name
}

// callable reads definitions that have no keyword: `int main(void) {`,
// `render() {`, `load = async () => {` and `MAX_TRIES = 3`.
func callable(word, rest string, modified, outsideFunctions bool) string {
	if isControl(word) || word == "" {
		return ""
	}
	line := word + rest
	if value, assigned := strings.CutPrefix(rest, " = "); assigned {
		isConstant := len(word) > 2 && word == strings.ToUpper(word)
		if outsideFunctions && (isConstant || strings.HasSuffix(value, "=> {") || strings.HasPrefix(value, "function")) {
			return word
		}
		return ""
	}
	head, parameters, found := strings.Cut(line, "(")
	if !found || strings.ContainsAny(head, `="'.{}+-!|`) || strings.Contains(head, ": ") || strings.HasSuffix(head, " ") {
		return ""
	}
	if strings.ContainsAny(parameters, "\"'`") || strings.Contains(parameters, "func(") || strings.Contains(parameters, "function") || strings.HasSuffix(line, "=> {") {
		return ""
	}
	typed := strings.Contains(head, " ")
	opensBody := strings.HasSuffix(line, "{") && strings.Count(line, "(") == strings.Count(line, ")")
	continues := !strings.HasSuffix(line, ";") && (modified || typed && outsideFunctions)
	if !opensBody && !continues {
		return ""
	}
	if strings.HasSuffix(head, ">") {
		head, _, _ = strings.Cut(head, "<")
	}
	name, _ := cutQualified(head[strings.LastIndexAny(head, " *&")+1:])
	if name == "constructor" || name == "func" || name == "function" {
		return ""
	}
	return name
}

func cutWord(text string) (word, rest string) {
	text = text[leadingSpace(text):]
	i := 0
	for i < len(text) && (isWordByte(text[i]) || text[i] == '$') {
		i++
	}
	if i > 0 && isDigit(text[0]) {
		return "", text
	}
	return text[:i], text[i:]
}

// cutQualified returns the last part of a name such as M.setup or Pool::open.
func cutQualified(text string) (name, rest string) {
	name, rest = cutWord(text)
	for {
		tail := strings.TrimLeft(rest, ".:")
		if len(tail) == len(rest) || tail == "" || !isWordByte(tail[0]) {
			return name, rest
		}
		name, rest = cutWord(tail)
	}
}

func isModifier(word string) bool {
	switch word {
	case "export", "default", "async", "pub", "public", "private", "protected", "internal", "static", "final",
		"abstract", "override", "virtual", "inline", "extern", "unsafe", "local", "declare", "sealed", "open",
		"data", "suspend", "readonly", "partial":
		return true
	}
	return false
}

func isControl(word string) bool {
	switch word {
	case "if", "else", "elif", "elseif", "for", "foreach", "while", "do", "switch", "case", "when", "match", "select",
		"try", "catch", "except", "with", "using", "lock", "return", "await", "yield", "throw", "raise", "new", "go",
		"defer", "assert", "import", "from", "use", "not", "and", "or", "echo", "delete", "synchronized":
		return true
	}
	return false
}
