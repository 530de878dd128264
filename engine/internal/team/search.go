package team

import (
	"context"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/rank"
	"claude-mem/engine/core/reconcile"
)

type source struct {
	ctx     context.Context
	server  *Server
	linking reconcile.Options
}

// Source returns, for the ranker, the memories of all the projects that this role may read.
func (s *Server) Source(ctx context.Context, linking reconcile.Options) rank.Source {
	return source{ctx, s, linking}
}

// Size implements rank.Postings.
func (s source) Size() (int, error) {
	size, err := one[struct{ Sum int }](s.ctx, s.server, "SELECT coalesce(sum(size), 0)::bigint FROM claude_mem.list_projects()")
	return size.Sum, err
}

// Holders implements rank.Postings.
func (s source) Holders(lookups []rank.Lookup, limit int) ([][]int64, error) {
	queries := make([]string, len(lookups))
	for i, l := range lookups {
		// A term holds no quotation mark or backslash, so quoting it keeps it from being read as an operator.
		if queries[i] = "'#" + strings.Join(l.Terms, "' & '#") + "'"; l.Prefix {
			queries[i] += ":*"
		}
	}
	return all(s.ctx, s.server, pgx.RowTo[[]int64], "SELECT claude_mem.holders($1, $2)", queries, limit)
}

// Memories implements rank.Source. It finds restatements only among the memories asked for.
func (s source) Memories(keys []int64) (memories []*memory.Memory, err error) {
	rows, err := s.server.rows(s.ctx, "by_key($1)", keys)
	byProject := map[string][]*memory.Memory{}
	for _, row := range rows {
		// Sync reports a row that cannot be read.
		if m, _ := row.Memory(); m != nil {
			memories, byProject[m.Project] = append(memories, m), append(byProject[m.Project], m)
		}
	}
	for _, ofProject := range byProject {
		reconcile.All(ofProject, s.linking)
	}
	return memories, err
}

// maxDimensions is the most that HNSW takes. Of a longer vector, the start serves.
const maxDimensions = 4000

func spell(v []float32) string {
	text := []byte{'['}
	for _, x := range v[:min(len(v), maxDimensions)] {
		text = append(strconv.AppendFloat(text, float64(x), 'g', 5, 32), ',')
	}
	return strings.TrimSuffix(string(text), ",") + "]"
}

// Takes reports whether the server holds, or could hold, the embeddings of a model.
func (a About) Takes(model string) bool {
	return a.Vectors && model != "" && (a.Dimensions == 0 || a.Model == model)
}

// PutEmbeddings stores a vector for each of a project's revisions, and records that all up to through have theirs.
func (s *Server) PutEmbeddings(ctx context.Context, project, model string, through int64, revisions []int64, vectors [][]float32) error {
	spelled, length := make([]string, len(vectors)), 0
	for i, v := range vectors {
		spelled[i], length = spell(v), min(len(v), maxDimensions)
	}
	return s.exec(ctx, "SELECT claude_mem.put_embeddings($1, $2, $3, $4, $5, $6)", project, through, model, length, revisions, spelled)
}

// Near is a memory whose embedding lies near another.
type Near struct {
	Key int64
	ID  string
	// Baseline is the mean cosine of a sample of all memories.
	Cosine, Baseline float64
}

// Nearest returns the memories whose embeddings are nearest to v.
func (s *Server) Nearest(ctx context.Context, v []float32, most int) ([]Near, error) {
	return all(ctx, s, pgx.RowToStructByPos[Near], "SELECT * FROM claude_mem.nearest($1, $2)", spell(v), most)
}
