package symbols

import (
	"path"
	"strings"
)

type language struct {
	// family is shared by the languages whose files can use each other's names.
	family  string
	grammar string
}

// Family names the group of languages that a file can take names from. It is
// empty for a file that is not source code.
func Family(file string) string { return languageOf(file).family }

func languageOf(file string) language {
	switch extension := strings.ToLower(strings.TrimPrefix(path.Ext(file), ".")); extension {
	case "go":
		return language{"go", "go"}
	case "js", "jsx", "mjs", "cjs":
		return language{"javascript", "javascript"}
	case "ts", "mts", "cts":
		return language{"javascript", "typescript"}
	case "tsx":
		return language{"javascript", "tsx"}
	case "vue", "svelte", "astro":
		return language{family: "javascript"}
	case "py", "pyi", "pyw":
		return language{"python", "python"}
	case "rs":
		return language{"rust", "rust"}
	case "rb", "rake":
		return language{"ruby", "ruby"}
	case "java":
		return language{"java", "java"}
	case "kt", "kts", "scala", "groovy":
		return language{family: "java"}
	case "cs":
		return language{"c-sharp", "c-sharp"}
	case "c", "h", "cc", "cpp", "cxx", "hh", "hpp", "hxx", "cu":
		return language{"c", "cpp"}
	case "m", "mm":
		return language{family: "c"}
	case "php":
		return language{"php", "php"}
	case "sh", "bash", "zsh":
		return language{"shell", "bash"}
	case "ps1", "psm1":
		return language{"shell", "powershell"}
	case "ex", "exs":
		return language{family: "elixir"}
	case "swift", "dart", "lua", "zig", "nim", "jl", "pl", "pm", "r", "ml", "fs", "hs", "erl", "clj", "el", "cr",
		"d", "v", "sol", "gd", "tcl", "vim", "proto", "graphql", "sql", "gleam":
		return language{family: extension}
	}
	return language{}
}

// rule says what the nodes of some types define.
type rule struct {
	// types holds node types, separated by spaces.
	types string
	// kind is 0 for a node that only names the container of what is inside it.
	kind Kind
	// field leads to the name. Without one, a function is anonymous.
	field string
	// needs is a field without which the node only mentions the name.
	needs string
}

// firstChild stands for a field in the grammars that give the name none.
const firstChild = "first child"

func rulesOf(grammar string) []rule {
	switch grammar {
	case "go":
		return []rule{
			{types: "function_declaration method_declaration method_elem", kind: Function, field: "name"},
			{types: "type_spec type_alias", kind: Type, field: "name"},
			{types: "const_spec var_spec field_declaration", kind: Value, field: "name"},
			{types: "func_literal", kind: Function},
		}
	case "python":
		return []rule{
			{types: "function_definition", kind: Function, field: "name"},
			{types: "class_definition", kind: Type, field: "name"},
			{types: "type_alias_statement", kind: Type, field: "left"},
			{types: "assignment", kind: Value, field: "left"},
		}
	case "rust":
		return []rule{
			{types: "function_item function_signature_item macro_definition", kind: Function, field: "name"},
			{types: "struct_item enum_item union_item trait_item type_item", kind: Type, field: "name"},
			{types: "mod_item", kind: Type, field: "name", needs: "body"},
			{types: "const_item static_item field_declaration enum_variant", kind: Value, field: "name"},
			{types: "impl_item", field: "type"},
		}
	case "ruby":
		return []rule{
			{types: "method singleton_method", kind: Function, field: "name"},
			{types: "class module", kind: Type, field: "name"},
			{types: "assignment", kind: Value, field: "left"},
			{types: "block do_block", kind: Function},
		}
	case "java", "c-sharp":
		return []rule{
			{types: "method_declaration local_function_statement", kind: Function, field: "name"},
			{types: "constructor_declaration", kind: Function, field: "name"},
			{types: "class_declaration interface_declaration enum_declaration record_declaration " +
				"struct_declaration delegate_declaration annotation_type_declaration", kind: Type, field: "name"},
			{types: "variable_declarator property_declaration enum_constant enum_member_declaration", kind: Value, field: "name"},
			{types: "lambda_expression accessor_declaration static_initializer", kind: Function},
		}
	case "cpp":
		return []rule{
			{types: "function_definition", kind: Function, field: "declarator"},
			{types: "preproc_function_def", kind: Function, field: "name"},
			{types: "class_specifier struct_specifier union_specifier enum_specifier", kind: Type, field: "name", needs: "body"},
			{types: "type_definition", kind: Type, field: "declarator"},
			{types: "alias_declaration", kind: Type, field: "name"},
			{types: "declaration field_declaration", kind: Value, field: "declarator"},
			{types: "preproc_def enumerator", kind: Value, field: "name"},
		}
	case "php":
		return []rule{
			{types: "function_definition method_declaration", kind: Function, field: "name"},
			{types: "class_declaration interface_declaration trait_declaration enum_declaration", kind: Type, field: "name"},
			{types: "const_element property_element enum_case", kind: Value, field: firstChild},
		}
	case "bash":
		return []rule{
			{types: "function_definition", kind: Function, field: "name"},
			{types: "variable_assignment", kind: Value, field: "name"},
		}
	case "powershell":
		return []rule{
			{types: "function_statement class_method_definition", kind: Function, field: firstChild},
			{types: "class_statement enum_statement", kind: Type, field: firstChild},
		}
	}
	return []rule{
		{types: "function_declaration generator_function_declaration method_definition " +
			"method_signature abstract_method_signature", kind: Function, field: "name"},
		{types: "class_declaration abstract_class_declaration interface_declaration " +
			"type_alias_declaration enum_declaration internal_module", kind: Type, field: "name"},
		{types: "variable_declarator public_field_definition property_signature enum_assignment", kind: Value, field: "name"},
		{types: "field_definition", kind: Value, field: "property"},
		{types: "pair", field: "key"},
		{types: "assignment_expression", field: "left"},
		{types: "arrow_function function_expression generator_function formal_parameters", kind: Function},
	}
}
