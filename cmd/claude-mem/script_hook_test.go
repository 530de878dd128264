package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"claude-mem/cmd/bench/history"
)

// sendHook is `hook EVENT FIELD=VALUE...`, which runs the hook in the current folder. A field may be OBJECT.FIELD.
func sendHook(ts *testscript.TestScript, _ bool, args []string) {
	event := map[string]any{"hook_event_name": args[0]}
	for _, arg := range args[1:] {
		name, value, _ := strings.Cut(arg, "=")
		if outer, inner, nested := strings.Cut(name, "."); nested {
			event[outer] = map[string]string{inner: value}
		} else {
			event[name] = value
		}
	}
	input, err := json.Marshal(event)
	ts.Check(err)
	ts.Check(ts.Exec("sh", "-c", `printf %s "$0" | claude-mem hook`, string(input)))
}

// saveContext is `context FILE`, which writes what the last hook gave the model.
func saveContext(ts *testscript.TestScript, _ bool, args []string) {
	text := gjson.Get(ts.ReadFile("stdout"), "hookSpecificOutput.additionalContext").Str
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text+"\n"), 0o600))
}

// notes DIR COUNT writes so many unrelated memories to import.
func notes(ts *testscript.TestScript, _ bool, args []string) {
	var count uint64
	_, err := fmt.Sscan(args[1], &count)
	ts.Check(err)
	ts.Check(os.MkdirAll(ts.MkAbs(args[0]), 0o700))
	for i := range count {
		text := fmt.Sprintf("---\nkind: %s\n---\nThe %s %s takes %s %s for good.\n", []string{"decision", "convention", "todo"}[i%3],
			history.Word(4*i), history.Word(4*i+1), history.Word(4*i+2), history.Word(4*i+3))
		ts.Check(os.WriteFile(filepath.Join(ts.MkAbs(args[0]), fmt.Sprint(i, ".md")), []byte(text), 0o600))
	}
}
