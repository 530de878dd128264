package config

import (
	"strings"
	"testing"
)

func TestEverySettingCanBeSetInTheTemplate(t *testing.T) {
	text := Template()
	for _, s := range Defaults() {
		typed := "1"
		if s.choices != nil {
			typed = s.choices[0]
		}
		var err error
		if text, err = Edit(text, s.Key, typed); err != nil {
			t.Fatal(err)
		}
	}
	c := defaults("")
	if c.readFile(text); len(c.Warnings) > 0 || len(c.origins) != len(Defaults()) {
		t.Errorf("%d settings were read, with the warnings %q, from\n%s", len(c.origins), c.Warnings, text)
	}
}

func TestEditKeepsLineEnds(t *testing.T) {
	got, err := Edit("# mine\r\n[index]\r\ndeduplicate = true", "index.similarity_threshold", "0.5")
	if want := "# mine\r\n[index]\r\nsimilarity_threshold = 0.5\r\ndeduplicate = true\r\n"; err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzEdit(f *testing.F) {
	f.Add("auto-digest = true # a\n[index]\ndeduplicate = [\n1]\n")
	f.Add("index.deduplicate = 'no'\n[[mapping]]\nname = 'a'\n[broken\n")
	f.Fuzz(func(t *testing.T, text string) {
		edited, err := Edit(text, "index.similarity_threshold", "0.25")
		if err == nil && !strings.Contains(edited, "0.25") {
			t.Fatalf("got %q", edited)
		}
	})
}
