package symbols

import (
	"strings"
)

// scope is a node that a rule matched and whose end has not been reached.
type scope struct {
	name string
	end  uint32
	// local is set inside a function, where values are not worth a name.
	local bool
}

// outline walks the nodes that the rules name. It uses no tree-sitter query,
// because compiling one takes longer than parsing most files.
func outline(t *tree, rules []rule) []Definition {
	var types []string
	ruleOf := map[string]rule{}
	for _, r := range rules {
		for nodeType := range strings.FieldsSeq(r.types) {
			types = append(types, nodeType)
			ruleOf[nodeType] = r
		}
	}
	var definitions []Definition
	scopes := []scope{{end: ^uint32(0)}}
	for _, n := range t.descendants(types) {
		for n.start() >= scopes[len(scopes)-1].end {
			scopes = scopes[:len(scopes)-1]
		}
		outer := scopes[len(scopes)-1]
		r := ruleOf[t.typeOf(n)]
		if r.field == "" {
			scopes = append(scopes, scope{name: outer.name, end: t.end(n), local: true})
			continue
		}
		d := define(t, n, r)
		if d.Name == "" || outer.local && (d.Kind == Value || d.Kind == 0) {
			continue
		}
		if d.Container == "" {
			d.Container = outer.name
		}
		scopes = append(scopes, scope{name: d.Name, end: t.end(n), local: outer.local || d.Kind == Function})
		if d.Kind != 0 {
			definitions = append(definitions, d)
		}
	}
	return definitions
}

// define returns what a node defines, with no name if it defines nothing.
func define(t *tree, n node, r rule) Definition {
	name := nameOf(t, n, r)
	if name.missing() || r.needs != "" && t.field(n, r.needs).missing() {
		return Definition{}
	}
	d := Definition{Kind: r.kind, Start: n.line(), Line: name.line(), End: t.lastLine(n)}
	d.Container, d.Name = Split(t.text(name))
	if d.Kind == Value || d.Kind == 0 {
		value := t.field(n, "value")
		if value.missing() {
			value = t.field(n, "right")
		}
		if isFunction(t, value) {
			d.Kind = Function
		} else if d.Container != "" || isImport(t, value) {
			return Definition{}
		}
	}
	switch d.Container {
	case "exports", "this", "prototype":
		d.Container = ""
	}
	if receiver := t.field(n, "receiver"); !receiver.missing() {
		d.Container = receiverType(t.text(receiver))
	}
	return d
}

func nameOf(t *tree, n node, r rule) node {
	if r.field == firstChild {
		for i := range 4 {
			if child := t.namedChild(n, i); child.missing() || strings.HasSuffix(t.typeOf(child), "name") {
				return child
			}
		}
		return node{}
	}
	name := t.field(n, r.field)
	// C wraps a name in its pointers, brackets and parameters.
	for r.field == "declarator" && !name.missing() && strings.HasSuffix(t.typeOf(name), "_declarator") {
		if r.kind == Value && t.typeOf(name) == "function_declarator" {
			return node{}
		}
		if inner := t.field(name, "declarator"); inner.missing() {
			name = t.namedChild(name, 0)
		} else {
			name = inner
		}
	}
	return name
}

// isFunction also sees through a wrapper such as memo(() => ...).
func isFunction(t *tree, value node) bool {
	if value.missing() {
		return false
	}
	switch t.typeOf(value) {
	case "arrow_function", "function_expression", "generator_function", "lambda":
		return true
	case "call_expression":
		callee, arguments := t.field(value, "function"), t.field(value, "arguments")
		return !callee.missing() && !arguments.missing() && t.typeOf(callee) == "identifier" &&
			isFunction(t, t.namedChild(arguments, 0))
	}
	return false
}

func isImport(t *tree, value node) bool {
	return !value.missing() && strings.HasPrefix(t.text(value), "require(")
}

// receiverType reads "Pool" from Go's "(p *Pool[T])".
func receiverType(receiver string) string {
	receiver, _, _ = strings.Cut(receiver, "[")
	receiver = strings.TrimRight(receiver, ") ")
	return receiver[strings.LastIndexAny(receiver, "(* ")+1:]
}
