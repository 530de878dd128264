package anchor

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"claude-mem/engine/internal/symbols"
)

// cleanFile returns an anchor's file as a path below the root, or "" if it is none.
func cleanFile(spelling string) string {
	file := path.Clean(strings.ReplaceAll(spelling, `\`, "/"))
	if !fs.ValidPath(file) || file == "." {
		return ""
	}
	return file
}

// homesOf returns the files that an anchor's file may be today: itself, the
// file that it was renamed to, or those whose path ends like it.
func (r *Resolver) homesOf(spelling string) []string {
	homes, known := r.homes[spelling]
	if file := cleanFile(spelling); !known && file != "" {
		homes = r.findHomes(file)
		r.homes[spelling] = homes
	}
	return homes
}

func (r *Resolver) findHomes(file string) []string {
	if r.tree.exists(file) {
		return []string{file}
	}
	if len(r.history.changesOf(file)) > 0 {
		// Git knows this very path, so a namesake in another folder is another file.
		return r.renamed(file)
	}
	var homes []string
	for _, other := range r.tree.files() {
		// A path from another machine may have more folders in front, but then
		// more than a bare name such as "main.go" has to match.
		if (endsWith(other, file) || endsWith(file, other) && strings.Contains(other, "/")) &&
			!isFixture(other[:max(len(other)-len(file), 0)]) && r.tree.exists(other) {
			homes = append(homes, other)
		}
	}
	return homes
}

// isFixture reports whether a folder holds samples, whose files only look like the project's own.
func isFixture(folder string) bool {
	return strings.Contains(folder, "fixtures/") || strings.Contains(folder, "testdata/")
}

func endsWith(file, suffix string) bool {
	start := len(file) - len(suffix)
	return start >= 0 && (start == 0 || file[start-1] == '/') && strings.EqualFold(file[start:], suffix)
}

// renamed follows a file through the commits, and then to an uncommitted new name.
func (r *Resolver) renamed(file string) []string {
	names := r.history.names(file)
	last := names[len(names)-1]
	if r.tree.exists(last) {
		return []string{last}
	}
	if !r.history.isCommitted(last) {
		return nil
	}
	for _, v := range r.history.read(version{file: last, revision: "HEAD"}) {
		f := readFingerprint(fingerprintOfFile(newSource(last, v.text, nil)))
		if found := r.fileWith(f, last); found != nil {
			return []string{found.file}
		}
	}
	return nil
}

// formerNames returns the names that a file may have had.
func (r *Resolver) formerNames(file string) (names []string) {
	isNew := !r.history.isCommitted(file)
	for other, changes := range r.history.changes {
		if changes[0].renamedTo != "" && slices.Contains(r.history.names(other)[1:], file) ||
			isNew && !changes[0].deleted && slices.Contains(r.homesOf(other), file) {
			names = append(names, other)
		}
	}
	return names
}

// fileWith returns the one file that holds most of the lines which a lost file had.
func (r *Resolver) fileWith(f fingerprint, lost string) *source {
	var best string
	var most, second int
	isPending := r.history.isCommitted(lost)
	for _, file := range r.tree.files() {
		// While the loss is not committed, neither can the new file be.
		if isPending && r.history.isCommitted(file) {
			continue
		}
		if path.Ext(file) != path.Ext(lost) && (symbols.Family(lost) == "" || symbols.Family(file) != symbols.Family(lost)) {
			continue
		}
		if count := f.inKeys(r.tree.keys(file)); count > most {
			best, most, second = file, count, most
		} else {
			second = max(second, count)
		}
	}
	if most == second || 3*most < 2*len(f.lines) || most < 2 && f.mark != markFile {
		return nil
	}
	return r.tree.source(best)
}

// home picks the file of an anchor. Among namesakes, its symbol or its lines decide.
func (r *Resolver) home(spelling, name string, f fingerprint) *source {
	homes := r.homesOf(spelling)
	if len(homes) > 1 {
		homes = slices.DeleteFunc(slices.Clone(homes), func(file string) bool {
			keys := r.tree.keys(file)
			return !hasKey(keys, nameKey(name)) && 2*f.inKeys(keys) <= len(f.lines)
		})
	}
	if len(homes) != 1 {
		return nil
	}
	return r.tree.source(homes[0])
}

// spellingsOf returns each way in which the project's anchors may spell a file.
func (r *Resolver) spellingsOf(file string) []string {
	if r.spellings == nil {
		r.spellings = map[string][]string{}
		for spelling := range r.catalog.files {
			for _, home := range r.homesOf(spelling) {
				if home != spelling {
					r.spellings[home] = append(r.spellings[home], spelling)
				}
			}
		}
	}
	if r.catalog.files[file] {
		return append(slices.Clone(r.spellings[file]), file)
	}
	return slices.Clone(r.spellings[file])
}
