package prose

import "strings"

// Name is a file or a symbol that a text mentions.
type Name struct {
	// Text is the name as written, without line numbers or brackets.
	Text string
	File bool
	// Quoted marks a name in a span of code, and Called one followed by a bracket.
	Quoted, Called bool
	// Plain marks an ordinary word that only its quoting makes a name.
	Plain bool
}

// Last returns a file's name without its folders, or a symbol without its owners.
func (n Name) Last() string {
	for i := len(n.Text) - 1; i >= 0; i-- {
		if c := n.Text[i]; c == '/' || c == '\\' || !n.File && (c == '.' || c == ':') {
			return n.Text[i+1:]
		}
	}
	return n.Text
}

// readName reports whether text[start:end] is a file or a symbol.
func readName(text string, start, end int, quoted bool) (Name, bool) {
	chunk := text[start:end]
	name := Name{Text: chunk, Quoted: quoted, Called: strings.HasPrefix(text[end:], "(") && !strings.HasPrefix(text[end:], "(s)")}
	if isFile(chunk) {
		// What opens the path tells a dot folder and an absolute path from a relative one.
		for start > 0 && strings.IndexByte(`./\~`, text[start-1]) >= 0 {
			start--
		}
		name.Text, name.File = text[start:end], true
		return name, true
	}
	var humps, joints, lower int
	for i := range len(chunk) {
		switch c := chunk[i]; {
		case isLower(c):
			lower++
		case isUpper(c) && i > 0 && (isLower(chunk[i-1]) || lower == 0 && i+2 < len(chunk) && isLower(chunk[i+1]) && i > 1):
			humps++
		case c == '_' || c == ':' || c == '.' && i > 1 && !isDigit(chunk[i+1]):
			joints++
		case c == '/' || c == '\\' || c == '-' || c == '\'' || c > '~':
			return name, false
		}
	}
	if isDigit(chunk[0]) || len(chunk) < 3 || IsCommitHash(chunk) {
		return name, false
	}
	if start == 0 && end < CommitType(text) {
		return name, false
	}
	if humps+joints > 0 || name.Called {
		return name, quoted || !isBrand(chunk)
	}
	name.Plain = true
	return name, quoted && len(chunk) >= len(text)-1 && text[0] != '-' && text[0] != '.' && text[0] != '/' && !isLiteral(chunk)
}

// CommitType returns the length of the label, such as "fix(api): ", that opens a commit's subject, or 0.
func CommitType(text string) int {
	end := strings.IndexAny(text[:min(len(text), len("refactor:"))], "(:!")
	switch text[:max(end, 0)] {
	case "feat", "fix", "perf", "refactor", "chore", "docs", "test", "build", "ci", "style":
		if label, _, found := strings.Cut(text, ": "); found && !strings.Contains(label, " ") {
			return len(label) + len(": ")
		}
	}
	return 0
}

func isFile(chunk string) bool {
	base := Name{Text: chunk, File: true}.Last()
	dot := strings.LastIndexByte(base, '.')
	if dot < 0 {
		switch base {
		case "Makefile", "Dockerfile", "Gemfile", "Justfile", "Jenkinsfile":
			return true
		}
		return false
	}
	switch base[dot+1:] {
	case "go", "ts", "tsx", "js", "jsx", "mjs", "cjs", "py", "pyi", "rs", "rb", "java", "kt", "kts", "swift", "c", "h",
		"cc", "cpp", "hpp", "cs", "php", "ex", "exs", "heex", "erl", "lua", "sh", "bash", "zsh", "ps1", "bat", "sql", "md",
		"mdx", "mdc", "rst", "txt", "json", "jsonl", "jsonc", "yaml", "yml", "toml", "ini", "cfg", "conf", "xml", "html",
		"css", "scss", "less", "vue", "svelte", "astro", "proto", "graphql", "prisma", "tf", "gradle", "scala", "dart", "zig",
		"hs", "ml", "clj", "nix", "mod", "lock", "csv", "tmpl", "erb", "ipynb", "vim", "mts", "properties", "csproj":
		return !isBrand(chunk)
	}
	return false
}

// isBrand knows the products whose names are spelled like code.
func isBrand(chunk string) bool {
	switch chunk {
	case "Node.js", "node.js", "Next.js", "Vue.js", "Nuxt.js", "Three.js", "Express.js", "Chart.js", "D3.js", "React.js",
		"GitHub", "GitLab", "JavaScript", "TypeScript", "PostgreSQL", "MySQL", "SQLite", "MongoDB", "DynamoDB", "GraphQL",
		"macOS", "iOS", "OAuth", "OpenAI", "ChatGPT", "OpenAPI", "WebSocket", "WebSockets", "PowerShell", "ESLint", "FastAPI",
		"RabbitMQ", "gRPC", "PyPI", "YouTube", "WeChat", "DevOps", "VSCode", "OpenTelemetry", "ClickHouse", "PyTorch",
		"NumPy", "LaTeX", "KiB", "MiB", "GiB", "camelCase", "snake_case", "PascalCase", "github.com":
		return true
	}
	return false
}

func isLiteral(word string) bool {
	switch word {
	case "true", "false", "nil", "null", "None", "undefined", "True", "False", "string", "int", "bool", "any", "error",
		"return", "main", "master", "HEAD", "git", "npm", "pnpm", "yarn", "origin", "defer", "async", "await", "const":
		return true
	}
	return false
}
