//go:build e2e && linux

package trials

import (
	"path/filepath"
	"strings"
	"testing"

	"claude-mem/engine/core/memory"
)

// savers are the ways in which editors save a file.
var savers = map[string]func(string) string{
	"plain":        func(s string) string { return s },
	"BOM and CRLF": func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") },
	"blank lines":  func(s string) string { return "\n" + strings.ReplaceAll(s, "\n", "\n\n") },
	"no last end":  func(s string) string { return strings.TrimSpace(s) },
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	for name, save := range savers {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			folder := filepath.Dir(w.remember("Prices are kept in cents.").Path)
			typed, config, standing := filepath.Join(folder, "mine.md"), filepath.Join(w.store, "config.toml"), filepath.Join(w.store, "memory.md")
			w.write(typed, save("---\n# Ask finance first.\nID: mine\nKind: Pitfall\nDate: 19 March 2026\nowner: payments # for now\n---\n"+kept+"\n"))
			w.write(filepath.Join(folder, "踩坑-缓存.md"), save("缓存过期时间改为九十秒。\n"))
			w.write(filepath.Join(folder, "broken.md"), "---\nkind: decision\ndate: 01/02/2026\n---\nAn unclear date.\n")
			w.write(config, save("# My settings.\n[recall]\nbudget = 900 # enough\n"))
			w.write(standing, save("Answer in British English.\n"))

			m := decode[memory.Memory](w, "show", "mine")
			if m.Text != kept || m.Kind != memory.Pitfall || m.Time.Format("2006-01-02") != "2026-03-19" || m.Fields["owner"] != "payments" {
				t.Errorf("read %+v", m)
			}
			if found := decode[[]memory.Memory](w, "search", "缓存", "--kind", "pitfall"); len(found) != 1 {
				t.Errorf("a file without front matter gives %+v", found)
			}
			if out, ok := w.try("list"); !ok || !strings.Contains(out, "broken.md:3: ") || !strings.Contains(out, "YYYY-MM-DD") || !strings.Contains(out, kept) {
				t.Errorf("beside a broken file, list says:\n%s", out)
			}
			if budget := strings.TrimSpace(w.run("config", "get", "recall.budget")); budget != "900" {
				t.Errorf("the budget is %s", budget)
			}

			w.run("pin", "mine")
			w.run("config", "set", "auto-digest", "true")
			w.remember("Tests come before code.", "--global")
			if briefing := w.run("recall"); !strings.Contains(briefing, "Answer in British English.\n") || strings.ContainsAny(briefing, "\r\uFEFF") {
				t.Errorf("the briefing is %q", briefing)
			}
			for path, parts := range map[string][]string{
				typed:    {"# Ask finance first.", "Date: 19 March 2026", "owner: payments # for now", "pinned: true"},
				config:   {"# My settings.", "budget = 900 # enough", "auto-digest = true"},
				standing: {save("Answer in British English.\n"), "Tests come before code."},
			} {
				text := w.read(path)
				for _, part := range parts {
					if !strings.Contains(text, part) {
						t.Errorf("%s lacks %q: %q", path, part, text)
					}
				}
				if wasCRLF := strings.Contains(save("\n"), "\r"); wasCRLF && strings.Count(text, "\n") != strings.Count(text, "\r\n") {
					t.Errorf("%s lost its line ends: %q", path, text)
				}
			}
		})
	}
}
