package foreign

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/tidwall/gjson"

	"claude-mem/engine/core/memory"
)

// DatabaseName is the other claude-mem's database, which shares our default home.
const DatabaseName = "claude-mem.db"

// readObservations reads that database. Its columns differ between versions, so they are taken by name.
func readObservations(path string) (items []Item, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot read %s as the other claude-mem's database (%w): check that it is its %s", path, err, DatabaseName)
		}
	}()
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// Even a read-only connection would leave a log behind, so without one the file is read as it lies.
	uri := url.URL{Scheme: "file", OmitHost: true, Path: filepath.ToSlash(absolute), RawQuery: "immutable=1"}
	if _, err := os.Stat(path + "-wal"); err == nil {
		uri.RawQuery = "_pragma=busy_timeout(5000)"
	}
	db, err := sqlite3.OpenFlags(uri.String(), sqlite3.OPEN_READONLY|sqlite3.OPEN_URI)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	rows, _, err := db.Prepare("SELECT * FROM observations")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Step() {
		row := map[string]string{}
		for i := range rows.ColumnCount() {
			row[rows.ColumnName(i)] = strings.TrimSpace(rows.ColumnText(i))
		}
		if m := observation(row); m.Text != "" && row["type"] != "sensitive" {
			items = append(items, Item{Memory: m, Project: row["project"]})
		}
	}
	return items, rows.Err()
}

func observation(row map[string]string) *memory.Memory {
	m := &memory.Memory{
		ID: memory.NewID("observation", row["id"], row["created_at"]), Status: memory.Active, Origin: memory.FromImport,
		Text: cmp.Or(row["title"], row["text"], row["narrative"]), Time: time.UnixMilli(gjson.Parse(row["created_at_epoch"]).Int()),
	}
	if said, err := memory.ParseDate(row["created_at"]); err == nil {
		m.Time = said
	}
	if row["subtitle"] != "" && m.Text != "" {
		m.Text = strings.TrimRight(m.Text, ".") + ". " + row["subtitle"]
	}
	context := []string{cmp.Or(row["narrative"], row["text"])}
	if strings.HasPrefix(m.Text, context[0]) {
		context = nil
	}
	for _, fact := range gjson.Parse(row["facts"]).Array() {
		context = append(context, "- "+fact.String())
	}
	m.Context = strings.Join(context, "\n")
	for _, file := range gjson.Parse(row["files_modified"]).Array() {
		m.Anchors = append(m.Anchors, memory.Anchor{File: file.String()})
	}
	switch row["type"] {
	case "decision":
		m.Kind = memory.Decision
	case "bugfix":
		m.Kind = memory.Pitfall
	case "security_alert", "security_note":
		m.Kind = memory.Risk
	case "discovery":
		m.Kind = memory.Architecture
	default:
		// Features, refactorings and changes are a log of work, which is kept but not recalled.
		m.Kind, m.Status = memory.Architecture, memory.Archived
	}
	return m
}
