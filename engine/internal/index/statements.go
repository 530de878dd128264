package index

import (
	"fmt"
	"iter"
	"strings"

	"github.com/ncruces/go-sqlite3"
)

// rows runs a statement, which is prepared once, and yields it at each row. The
// same statement must not be run again inside the loop.
func (ix *Index) rows(sql string, args ...any) iter.Seq[*sqlite3.Stmt] {
	return func(yield func(*sqlite3.Stmt) bool) {
		s := ix.statements[sql]
		if s == nil && ix.err == nil {
			if s, _, ix.err = ix.conn.PrepareFlags(sql, sqlite3.PREPARE_PERSISTENT); ix.err == nil {
				ix.statements[sql] = s
			}
		}
		if ix.err != nil {
			return
		}
		defer func() { ix.fail(s.Reset()) }()
		for i, arg := range args {
			ix.fail(bind(s, i+1, arg))
		}
		for ix.err == nil && s.Step() {
			if !yield(s) {
				break
			}
		}
	}
}

func bind(s *sqlite3.Stmt, param int, arg any) error {
	switch v := arg.(type) {
	case string:
		return s.BindText(param, v)
	case int64:
		return s.BindInt64(param, v)
	case int:
		return s.BindInt(param, v)
	case bool:
		return s.BindBool(param, v)
	case float64:
		return s.BindFloat(param, v)
	case []byte:
		return s.BindBlob(param, v)
	}
	return fmt.Errorf("cannot bind a %T in %s", arg, strings.TrimSpace(s.SQL()))
}

func (ix *Index) exec(sql string, args ...any) {
	ix.rows(sql, args...)(func(*sqlite3.Stmt) bool { return true })
}

// number returns the first column of the first row, or 0.
func (ix *Index) number(sql string, args ...any) int64 {
	for row := range ix.rows(sql, args...) {
		return row.ColumnInt64(0)
	}
	return 0
}

// numbers returns the first column of every row.
func (ix *Index) numbers(sql string, args ...any) (column []int64) {
	for row := range ix.rows(sql, args...) {
		column = append(column, row.ColumnInt64(0))
	}
	return column
}
