package engine

import (
	"context"
	"strings"

	"claude-mem/engine/core/rank"
	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/team"
)

// SearchTeam is Search on the team's server, across all the projects that the
// user's role may read. It stores nothing, and its results have no Path.
func (e *Engine) SearchTeam(ctx context.Context, p Project, query string, o SearchOptions) ([]Result, error) {
	if p.Off {
		return nil, p.errOff()
	}
	server, err := e.connect(ctx)
	if err != nil {
		return nil, err
	}
	defer server.Close()
	options := e.ranking(o)
	if !o.Offline && server.Dimensions > 0 && server.Takes(e.EmbeddingModel()) && strings.TrimSpace(query) != "" {
		if options.Neighbours, err = e.teamNeighbours(ctx, server, query); err != nil {
			e.warn(err.Error() + "; searching by words alone")
		}
	}
	return rank.Search(server.Source(ctx, e.linking()), query, options)
}

func (e *Engine) teamNeighbours(ctx context.Context, server *team.Server, query string) (neighbours []rank.Neighbour, err error) {
	const most = 20
	limited, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	vectors, err := e.Embed(limited, []string{query})
	if err != nil {
		return nil, err
	}
	found, err := server.Nearest(ctx, vectors[0], most)
	for _, near := range found {
		neighbours = append(neighbours, rank.Neighbour{Key: near.Key, ID: near.ID, Nearness: index.Nearness(near.Cosine, near.Baseline)})
	}
	return neighbours, err
}
