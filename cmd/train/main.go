// Train reproduces the extractor's weights from labelled conversations, and
// measures the extractor on projects that it was not trained on.
//
//	go run ./cmd/train -corpus DIR -labels DIR [-out DIR] [-measure] [-score N] [-verbose]
//
// LABELS/PROJECT/NAME.json labels the Claude Code transcript CORPUS/PROJECT/NAME.jsonl.
// The conversations in chats/ are always trained on and never measured.
// docs/extraction.md describes the labels and the figures.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"claude-mem/engine/core/extract"
	"claude-mem/engine/core/extract/model"
)

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "train:", err)
		os.Exit(1)
	}
}

func run(args []string, out io.Writer) error {
	flags := flag.NewFlagSet("train", flag.ContinueOnError)
	corpus := flags.String("corpus", "", "the `folder` of transcripts, with a subfolder for each project")
	labels := flags.String("labels", "", "the `folder` of labels, laid out like the corpus")
	weights := flags.String("out", "", "write the weights to this `folder` (engine/core/extract/model/weights)")
	measure := flags.Bool("measure", false, "leave each project out in turn, and print the figures on it")
	minScore := flags.Float64("score", extract.DefaultMinScore, "with -measure, the least `score` that is kept")
	verbose := flags.Bool("verbose", false, "with -measure, list each memory with its verdict, and each missed fact")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if *corpus == "" || *labels == "" || *weights == "" && !*measure {
		return errors.New("give -corpus and -labels, and then -out or -measure; -help explains them")
	}
	recorded, err := readLabelled(*corpus, *labels)
	if err != nil {
		return err
	}
	written, err := readWritten()
	if err != nil {
		return err
	}
	if *measure {
		report(out, recorded, leaveOut(recorded, written), *minScore, *verbose)
	}
	if *weights == "" {
		return nil
	}
	return save(*weights, train(slices.Concat(recorded, written)))
}

// leaveOut trains a model for each project on all the others.
func leaveOut(recorded, written []*example) map[string]*model.Model {
	models := map[string]*model.Model{}
	for _, project := range projects(recorded) {
		others := slices.DeleteFunc(slices.Clone(recorded), func(e *example) bool { return e.project == project })
		models[project] = train(append(others, written...))
	}
	return models
}

func projects(examples []*example) []string {
	var names []string
	for _, e := range examples {
		if !slices.Contains(names, e.project) {
			names = append(names, e.project)
		}
	}
	return names
}

func save(dir string, m *model.Model) error {
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "words.bin"), []byte(m.Words), 0o644),
		os.WriteFile(filepath.Join(dir, "statements.bin"), []byte(m.Statements), 0o644),
		os.WriteFile(filepath.Join(dir, "kinds.bin"), []byte(m.Kinds), 0o644),
		os.WriteFile(filepath.Join(dir, "anchors.bin"), []byte(m.Anchors), 0o644),
	)
}
