// Package anchor finds the files and symbols that a memory is about, from the
// names around its statements and from the edits made beside them.
package anchor

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"claude-mem/engine/core/extract/prose"
	"claude-mem/engine/core/extract/signal"
	"claude-mem/engine/core/transcript"
)

// Finder knows the files and symbols of one chat.
type Finder struct {
	r     *signal.Reading
	root  string
	edits []edit
	// files is keyed by the name without folders, and symbols by the name without owners.
	files   map[string][]*place
	symbols map[string]*place
	// busiest are the files that were edited most.
	busiest []*place
	// named holds what each statement's names stand for.
	named [][]*place
}

// place is a file or a symbol.
type place struct {
	name string
	file bool
	// outside marks a file that was edited outside the repository.
	outside bool
	// test marks an edited file of tests.
	test bool
	// edits indexes the edits that touched it, in order.
	edits []int
	// How the chat's prose wrote it.
	mentions                      int
	quoted, called, plain, dotted bool
	// terms and others are what Vocabulary.Find says of the name, once it was asked.
	terms  []signal.Term
	others int
	cut    bool
	// candidate is its place, counted from 1, among the candidates being gathered.
	candidate int
}

type edit struct {
	*transcript.Change
	message, turn int
	file          *place
	symbols       []*place
}

// NewFinder gathers the edits and the names of a chat. Root is the repository's root.
func NewFinder(r *signal.Reading, root string) *Finder {
	f := &Finder{
		r: r, root: root, files: map[string][]*place{}, symbols: map[string]*place{},
		named: make([][]*place, len(r.Statements)),
	}
	passage, turn := 0, 0
	for i, m := range r.Messages {
		if passage < len(r.Passages) && r.Passages[passage].Message == i {
			turn = r.Passages[passage].Turn
			passage++
		}
		if m.Edit != nil {
			f.addEdit(edit{Change: m.Edit, message: i, turn: turn})
		}
	}
	slices.SortStableFunc(f.busiest, func(a, b *place) int { return cmp.Compare(len(b.edits), len(a.edits)) })
	f.busiest = f.busiest[:min(len(f.busiest), 3)]
	var all []*place
	for i := range r.Statements {
		start := len(all)
		for _, name := range r.Statements[i].Names {
			if p := f.mention(name); p != nil && !p.outside {
				all = append(all, p)
			}
		}
		f.named[i] = all[start:]
	}
	return f
}

func (f *Finder) addEdit(e edit) {
	file, inside := Relative(e.File, f.root)
	if !inside {
		file = slashed(e.File)
	}
	base := path.Base(file)
	at := slices.IndexFunc(f.files[base], func(p *place) bool { return p.name == file })
	if at < 0 {
		at, f.files[base] = len(f.files[base]), append(f.files[base], &place{name: file, file: true, outside: !inside, test: IsTest(file)})
	}
	if e.file = f.files[base][at]; !inside {
		return
	}
	if len(e.file.edits) == 0 {
		f.busiest = append(f.busiest, e.file)
	}
	e.file.edits = append(e.file.edits, len(f.edits))
	for _, name := range e.Names {
		symbol := f.symbol(prose.Name{Text: name})
		symbol.edits, e.symbols = append(symbol.edits, len(f.edits)), append(e.symbols, symbol)
	}
	f.edits = append(f.edits, e)
}

func (f *Finder) symbol(name prose.Name) *place {
	p := f.symbols[name.Last()]
	if p == nil {
		p = &place{name: name.Text, plain: name.Plain, dotted: name.Last() != name.Text}
		f.symbols[name.Last()] = p
	}
	return p
}

// mention returns what a name in the prose stands for, or nil if it is nothing in the repository.
func (f *Finder) mention(name prose.Name) *place {
	var p *place
	if !name.File {
		p = f.symbol(name)
	} else if p = f.file(name.Text); p == nil {
		return nil
	}
	p.mentions++
	p.quoted, p.called = p.quoted || name.Quoted, p.called || name.Called
	return p
}

// file resolves a path, which prose often shortens, to the most edited file that it can mean.
func (f *Finder) file(written string) *place {
	file, inside := Relative(written, f.root)
	if !inside {
		return nil
	}
	base := path.Base(file)
	var best *place
	for _, p := range f.files[base] {
		if len(p.edits) == 0 && !p.outside && endsIn(file, p.name) {
			p.name = file
		}
		if endsIn(p.name, file) && (best == nil || len(p.edits) > len(best.edits)) {
			best = p
		}
	}
	if best == nil {
		best = &place{name: file, file: true}
		f.files[base] = append(f.files[base], best)
	}
	return best
}

func endsIn(file, tail string) bool {
	head, found := strings.CutSuffix(file, tail)
	return found && (head == "" || head[len(head)-1] == '/')
}

// editAfter returns the index of the first edit after statement i.
func (f *Finder) editAfter(i int) int {
	at, _ := slices.BinarySearchFunc(f.edits, f.r.Of(i).Message, func(e edit, message int) int { return e.message - message })
	return at
}
