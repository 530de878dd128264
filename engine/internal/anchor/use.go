package anchor

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"claude-mem/engine/internal/symbols"
)

// use is a name where it stands in a file. Which definition it means is told
// from its qualifier, the imports and the folder, without any type checking.
type use struct {
	source          *source
	line            int
	qualifier, name string
	// member is set behind a dot, even where no word stands before that.
	member bool
	// prose is set in a comment, a string, or a file that is not code.
	prose bool
}

func readUse(s *source, line, start, end int) use {
	text := s.lines[line]
	before, after := text[:start], text[end:]
	u := use{source: s, line: line, name: text[start:end]}
	for _, separator := range []string{"?.", ".", "::", "->"} {
		if rest, found := strings.CutSuffix(before, separator); found && !strings.HasSuffix(rest, ".") {
			from, _ := symbols.WordAt(s.file, rest, len(rest))
			u.qualifier, u.member = rest[from:], true
			break
		}
	}
	family := symbols.Family(s.file)
	// The key of a Go composite literal is a field.
	u.member = u.member || family == "go" && strings.HasPrefix(after, ":") && !strings.HasPrefix(after, ":=") &&
		!strings.Contains(before, "case ")
	u.prose = family == "" && len(s.definitions()) == 0 || symbols.IsComment(strings.TrimSpace(text)) ||
		strings.Contains(before, " // ") || strings.Contains(before, " # ") ||
		strings.Count(before, `"`)%2 == 1 || strings.Count(before, "'")%2 == 1 && strings.Contains(after, "'") ||
		isSentence(before, after)
	return u
}

// isSentence catches the lines of a long string or comment: code seldom has four bare words in a row.
func isSentence(before, after string) bool {
	bare := func(r rune) bool { return r == ' ' || unicode.IsLetter(r) }
	run := before[len(strings.TrimRightFunc(before, bare)):] + "x" + after[:len(after)-len(strings.TrimLeftFunc(after, bare))]
	return len(strings.Fields(run)) >= 4 && !strings.ContainsAny(before+after, "(){}=;:")
}

// definition returns the definition whose own name this is.
func (u use) definition() (site, bool) {
	return narrow(only(u.source.named("", u.name), func(at site) bool {
		return at.definition.Line == u.line && (u.qualifier == "" || !u.source.usesOnLine(u.line, at.definition) ||
			u.qualifier == at.definition.Container)
	}))
}

// usesOnLine reports whether a one-line definition holds its own name twice, as a wrapper does.
func (s *source) usesOnLine(line int, d *symbols.Definition) bool {
	first := symbols.IndexWord(s.lines[line], d.Name)
	return first >= 0 && symbols.HasWord(s.lines[line][first+len(d.Name):], d.Name)
}

// shadowed reports whether the name is a parameter or a variable of the function around it.
func (u use) shadowed() bool {
	enclosing := u.source.enclosing(u.line, u.line)
	if u.member || len(enclosing) == 0 || enclosing[0].Kind != symbols.Function {
		return false
	}
	d := enclosing[0]
	for line := d.Line; line <= u.line; line++ {
		text := u.source.lines[line]
		start := symbols.IndexWord(text, u.name)
		if start < 0 || symbols.IsComment(strings.TrimSpace(text)) {
			continue
		}
		before, after := strings.TrimSpace(text[:start]), text[start+len(u.name):]
		first, _ := utf8.DecodeRuneInString(u.name)
		isParameter := line == d.Line && !unicode.IsUpper(first) && (strings.HasSuffix(before, "(") || strings.HasSuffix(before, ","))
		declares := slices.Contains([]string{"var", "let", "const", "for", "let mut"}, before) ||
			!strings.Contains(before, "=") && !strings.Contains(before, "(") && strings.Contains(after, ":=") ||
			before == "" && strings.HasPrefix(after, " = ") && symbols.Family(u.source.file) == "python"
		return isParameter || declares
	}
	return false
}

// firstUse returns what a file means by a symbol that it uses.
func (r *Resolver) firstUse(s *source, qualifier, name string) (site, bool) {
	const maxTries = 4
	tries := 0
	for line, text := range s.lines {
		start := symbols.IndexWord(text, name)
		if start < 0 || tries == maxTries {
			continue
		}
		if u := readUse(s, line, start, start+len(name)); !u.prose && (qualifier == "" || u.member) {
			if at, found := r.meaning(u); found && slices.Contains(at.source.named(qualifier, name), at) {
				return at, true
			}
			tries++
		}
	}
	return site{}, false
}

// meaning returns the definition that a use refers to, if that is beyond doubt.
func (r *Resolver) meaning(u use) (site, bool) {
	if u.prose && u.qualifier == "" && !symbols.Distinctive(u.name) {
		return site{}, false
	}
	if local := only(u.source.named("", u.name), u.seesLocally); len(local) > 0 {
		return narrow(only(local, func(site) bool { return !u.shadowed() || local[0].definition.Container != "" }), u.sharesContainer)
	}
	if u.shadowed() {
		return site{}, false
	}
	sites, complete := r.reachable(u)
	if seen := only(sites, u.sees); len(seen) > 0 {
		return narrow(seen, u.importsFolder, u.isBeside)
	}
	// A name of several words that the repository defines once needs no further
	// evidence, unless it is taken from a module that is somebody else's.
	if complete && len(sites) == 1 && symbols.Distinctive(u.name) && !u.isImported(u.qualifier) {
		isMember := sites[0].definition.Container != ""
		return sites[0], u.prose || isMember == u.member && (u.member || symbols.Family(u.source.file) != "go")
	}
	return site{}, false
}

// reachable returns the definitions of the name in the use's language, and
// whether those are all. Of a common name, it returns those in files that are near or imported.
func (r *Resolver) reachable(u use) (sites []site, complete bool) {
	family := symbols.Family(u.source.file)
	files := slices.DeleteFunc(r.filesDefining(u.name), func(file string) bool {
		return file == u.source.file || family != "" && symbols.Family(file) != family
	})
	if complete = len(files) <= maxSearchedFiles; !complete {
		files = slices.DeleteFunc(files, func(file string) bool {
			return path.Dir(file) != path.Dir(u.source.file) && u.importOf(file) == ""
		})
	}
	sites = u.source.named("", u.name)
	for _, file := range files {
		if s := r.tree.source(file); s != nil && len(files) <= maxSearchedFiles {
			sites = append(sites, s.named("", u.name)...)
		}
	}
	return sites, complete
}

// seesLocally reports whether a definition of the use's own file is in scope.
func (u use) seesLocally(at site) bool {
	if u.member {
		return slices.Contains([]string{"self", "this", "cls", "Self"}, u.qualifier) && u.sharesContainer(at)
	}
	if at.definition.Container == "" {
		return true
	}
	// In these languages a member needs its receiver, so only a nested function can be meant.
	explicit := slices.Contains([]string{"go", "python", "javascript", "rust", "php"}, symbols.Family(u.source.file))
	return slices.ContainsFunc(u.source.enclosing(u.line, u.line), func(d *symbols.Definition) bool {
		return d.Name == at.definition.Container && (d.Kind == symbols.Function || !explicit)
	})
}

func (u use) sharesContainer(at site) bool {
	return at.definition.Container != "" && slices.ContainsFunc(u.source.enclosing(u.line, u.line), func(d *symbols.Definition) bool {
		return d.Name == at.definition.Container || d.Container == at.definition.Container
	})
}

// sees reports whether the file gives evidence that the use means a definition.
func (u use) sees(at site) bool {
	family, container := symbols.Family(u.source.file), at.definition.Container
	switch {
	case container != "" && at.definition.Kind != symbols.Type || container != "" && u.member:
		return u.qualifier != "" && (u.qualifier == container || u.hasType(container))
	case u.member && u.prose:
		return isModule(at.source.file, u.qualifier)
	case u.member:
		line := u.importOf(at.source.file)
		return u.qualifier != "" && symbols.HasWord(line, u.qualifier)
	case slices.Contains([]string{"go", "java", "c-sharp", "c", "shell", "swift"}, family) && u.isBeside(at):
		return true
	}
	return family != "go" && symbols.HasWord(u.importOf(at.source.file), u.name)
}

// hasType reports whether the nearest line that declares the qualifier names the type.
func (u use) hasType(container string) bool {
	for line := u.line; line >= 0; line-- {
		text := u.source.lines[line]
		start := symbols.IndexWord(text, u.qualifier)
		if start < 0 {
			continue
		}
		if after := text[start+len(u.qualifier):]; strings.HasPrefix(after, " ") || strings.HasPrefix(after, ":") ||
			strings.HasPrefix(after, ",") && strings.Contains(after, "=") {
			if symbols.HasWord(text, container) || symbols.HasWord(text, "New"+container) {
				return true
			}
			if strings.Contains(after, ":=") || strings.HasSuffix(text[:start], "(") && strings.HasPrefix(text, "func") {
				return false
			}
		}
	}
	return false
}

func (u use) isBeside(at site) bool { return path.Dir(at.source.file) == path.Dir(u.source.file) }

// importsFolder tells apart two modules of one name by the folder that the import names.
func (u use) importsFolder(at site) bool {
	return symbols.HasWord(u.importOf(at.source.file), path.Base(path.Dir(at.source.file)))
}
