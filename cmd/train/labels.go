package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"claude-mem/engine/core/transcript"
)

// readLabelled reads every file of labels, with the transcript that it belongs to.
func readLabelled(corpus, labels string) ([]*example, error) {
	var examples []*example
	err := fs.WalkDir(os.DirFS(labels), ".", func(name string, _ fs.DirEntry, err error) error {
		project, _, nested := strings.Cut(name, "/")
		if err != nil || !nested || filepath.Ext(name) != ".json" {
			return err
		}
		e := &example{project: project, name: name}
		if err := e.read(filepath.Join(corpus, name+"l"), filepath.Join(labels, name)); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		examples = append(examples, e)
		return nil
	})
	if err == nil && len(examples) == 0 {
		err = fmt.Errorf("%s holds no PROJECT/NAME.json", labels)
	}
	return examples, err
}

func (e *example) read(transcriptFile, labelFile string) error {
	var labels struct {
		Facts    []fact
		OK, Trap numbers
	}
	data, err := os.ReadFile(labelFile)
	if err != nil {
		return err
	}
	if err = json.Unmarshal(data, &labels); err != nil {
		return err
	}
	if data, err = os.ReadFile(transcriptFile); err != nil {
		return err
	}
	chat := &transcript.Chat{}
	if _, err = transcript.Read(bytes.NewReader(data), transcript.Options{Name: transcriptFile}, func(c *transcript.Chat) error {
		if len(c.Messages) > len(chat.Messages) {
			chat = c
		}
		return nil
	}); err != nil {
		return err
	}
	units, used := readUnits(data), slices.Concat(labels.OK, labels.Trap)
	for _, f := range labels.Facts {
		used = append(used, f.Units...)
	}
	if i := slices.IndexFunc(used, func(n int) bool { return n < 0 || n >= len(units) }); i >= 0 {
		return fmt.Errorf("unit %d is labelled, but the transcript has %d", used[i], len(units))
	}
	text, wide := []rune(strings.Join(units, "")), 0
	for _, r := range text {
		if isIdeograph(r) {
			wide++
		}
	}
	e.facts, e.chinese = labels.Facts, 20*wide > len(text)
	e.label(chat, units, labels.OK, labels.Trap)
	return nil
}

// numbers reads a list such as [3, "7-9"].
type numbers []int

// UnmarshalJSON expands the ranges.
func (n *numbers) UnmarshalJSON(data []byte) error {
	var spans []any
	if err := json.Unmarshal(data, &spans); err != nil {
		return err
	}
	for _, span := range spans {
		ends := strings.Split(fmt.Sprint(span), "-")
		first, err := strconv.Atoi(ends[0])
		if err != nil {
			return err
		}
		last, err := strconv.Atoi(ends[len(ends)-1])
		if err != nil {
			return err
		}
		for ; first <= last; first++ {
			*n = append(*n, first)
		}
	}
	return nil
}
