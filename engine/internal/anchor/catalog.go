package anchor

import (
	"slices"
	"strings"
	"unique"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/internal/symbols"
)

// catalog is a compact summary of all anchors. It tells which memories to ask
// the store for when a file holds their code under another name.
type catalog struct {
	files, names map[string]bool
	// unprinted holds each file's symbols whose anchor has no fingerprint of the definition.
	unprinted map[string][]string
	prints    []cataloguedPrint
	// lines is sorted. Each entry is a hash in the upper half and an index into prints in the lower.
	lines []uint64
	// answers holds what the store last gave for each file, since typing seldom changes the question.
	answers map[string]answer
}

type cataloguedPrint struct {
	file, name unique.Handle[string]
	lineCount  int
}

type answer struct {
	question string
	memories []*memory.Memory
}

// maxAnswers bounds the files whose memories are held.
const maxAnswers = 256

func (r *Resolver) loadCatalog() error {
	if r.catalog != nil {
		return nil
	}
	c := &catalog{files: map[string]bool{}, names: map[string]bool{}, unprinted: map[string][]string{}, answers: map[string]answer{}}
	if err := r.options.Store.Anchors(c.add); err != nil {
		return err
	}
	slices.Sort(c.lines)
	r.catalog = c
	return nil
}

func (c *catalog) add(a memory.Anchor) {
	_, name := symbols.Split(a.Symbol)
	c.files[a.File], c.names[name] = true, true
	f := readFingerprint(a.Fingerprint)
	if !f.whole() && a.File != "" && name != "" && !slices.Contains(c.unprinted[a.File], name) {
		c.unprinted[a.File] = append(c.unprinted[a.File], name)
	}
	if a.Fingerprint == "" {
		return
	}
	index := uint64(len(c.prints))
	c.prints = append(c.prints, cataloguedPrint{unique.Make(a.File), unique.Make(name), len(f.lines)})
	if f.whole() {
		c.lines = append(c.lines, uint64(f.shape)<<32|index)
	}
	for _, hash := range f.lines {
		c.lines = append(c.lines, uint64(hash)<<32|index)
	}
}

// printedIn returns the files and names of the anchors whose lines a file may hold.
func (c *catalog) printedIn(keys []uint32) (files, names []string) {
	counts := map[uint32]int{}
	for _, key := range keys {
		i, _ := slices.BinarySearch(c.lines, uint64(key)<<32)
		for ; i < len(c.lines) && uint32(c.lines[i]>>32) == key; i++ {
			counts[uint32(c.lines[i])]++
		}
	}
	for index, count := range counts {
		switch p := c.prints[index]; {
		case 2*(count+1) < p.lineCount:
		case p.name.Value() != "":
			names = append(names, p.name.Value())
		default:
			files = append(files, p.file.Value())
		}
	}
	return files, names
}

// memories asks the store, unless it was asked the same for this subject before.
func (r *Resolver) memories(subject string, files, names []string) ([]*memory.Memory, error) {
	if len(files)+len(names) == 0 {
		return nil, nil
	}
	slices.Sort(files)
	slices.Sort(names)
	files, names = slices.Compact(files), slices.Compact(names)
	question := strings.Join(files, "\x00") + "\x01" + strings.Join(names, "\x00")
	if known := r.catalog.answers[subject]; known.question == question {
		return known.memories, nil
	}
	memories, err := r.options.Store.Anchored(files, names)
	if err != nil {
		return nil, err
	}
	if len(r.catalog.answers) >= maxAnswers {
		clear(r.catalog.answers)
	}
	r.catalog.answers[subject] = answer{question, memories}
	return memories, nil
}
