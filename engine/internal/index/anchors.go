package index

import (
	"bytes"

	"github.com/go-json-experiment/json"

	"claude-mem/engine/core/memory"
)

// Anchors visits the anchors of a scope's active memories, and decodes nothing else of them.
func (ix *Index) Anchors(scope Scope, visit func(memory.Anchor)) {
	for row := range ix.rows("SELECT body FROM memories WHERE project = ? AND status = ? AND root IN ('', ?)",
		scope.Project, string(memory.Active), scope.Root) {
		// A string cannot hold either mark, since its quotes are escaped. Only the user's fields can, and they come first.
		body := row.ColumnRawBlob(0)
		start, end := bytes.LastIndex(body, []byte(`,"anchors":[`)), bytes.LastIndex(body, []byte(`,"sources":[`))
		var anchors []memory.Anchor
		if start >= 0 && start < end && json.Unmarshal(body[start+len(`,"anchors":`):end], &anchors) == nil {
			for _, a := range anchors {
				visit(a)
			}
		}
	}
}
