package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	link := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	for _, page := range append(pages, "../../README.md", "../../CHANGELOG.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range link.FindAllStringSubmatch(string(text), -1) {
			target := text
			if found[1] != "" {
				target, err = os.ReadFile(filepath.Join(filepath.Dir(page), found[1]))
			}
			heading := regexp.MustCompile(`(?im)^#+ ` + strings.ReplaceAll(found[2], "-", `\W+`) + `\s*$`)
			if err != nil || found[2] != "" && !heading.MatchString(strings.ReplaceAll(string(target), ".", "")) {
				t.Errorf("%s: %s leads nowhere", page, found[0])
			}
		}
	}
}
