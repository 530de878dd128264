package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"claude-mem/engine/internal/config"
	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/model"
)

const (
	// modelTimeout bounds one request that nobody waits for. A local server may have to load its model first.
	modelTimeout = 2 * time.Minute
	// queryTimeout is how long a search waits for the endpoint, retries included.
	queryTimeout = 3 * time.Second
	// embedStep is how many memories are embedded between two writes of the index.
	embedStep = 8 * model.BatchSize
)

var errOtherModel = errors.New("the embeddings endpoint now gives vectors of another length: set embeddings.model to the name of the model that it serves")

func clientFor(endpoint config.Endpoint) *model.Client {
	return &model.Client{URL: endpoint.URL, Model: endpoint.Model, Key: endpoint.Key, Timeout: modelTimeout}
}

// mayLeave reports whether a project's text may go to an endpoint.
func (p Project) mayLeave() bool { return !p.Off && p.Name != WebProject }

// EmbeddingModel names the model behind Embed, or is "" while embeddings are off.
func (e *Engine) EmbeddingModel() string {
	switch c := e.Config.Embeddings; {
	case c.URL == "" || e.options.Hurry:
		return ""
	case c.Model == "":
		// A server such as llama.cpp has one model, and needs no name for it.
		return "the model at " + sumOf([]byte(c.URL))
	default:
		return c.Model
	}
}

// EmbeddingText is the text of a memory to pass to Embed.
func EmbeddingText(m *Memory) string { return index.EmbeddingText(m) }

// Embed returns a vector of length 1 for each text, which it redacts before sending.
func (e *Engine) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	if e.EmbeddingModel() == "" {
		return nil, errors.New("embeddings are off: run `claude-mem config set embeddings.url URL`")
	}
	vectors, err := clientFor(e.Config.Embeddings).Embed(ctx, texts)
	if err != nil {
		return nil, fmt.Errorf("the embeddings endpoint failed (%w): check the server and the embeddings settings", err)
	}
	return vectors, nil
}

// EmbedMemories makes the vectors that the projects' memories lack, and counts
// them. It does nothing while embeddings are off, and keeps what it has done if it fails.
func (e *Engine) EmbedMemories(ctx context.Context, projects ...Project) (count int, err error) {
	for _, p := range projects {
		for more := e.EmbeddingModel() != "" && p.mayLeave(); more; {
			var n int
			if n, more, err = e.embedSome(ctx, p.scope(), embedStep); err != nil {
				return count, err
			}
			count += n
		}
	}
	return count, nil
}

// embedSome embeds up to limit memories, and reports whether more are waiting. It holds no lock while the endpoint works.
func (e *Engine) embedSome(ctx context.Context, at index.Scope, limit int) (count int, more bool, err error) {
	var pending []index.Unembedded
	err = e.read(scope{view: index.View{at}}, func(ix *index.Index) error {
		// Vectors in an index that is not kept would be paid for again at every call.
		if !ix.InMemory() {
			pending = ix.Unembedded(at.Project, e.EmbeddingModel(), limit+1)
		}
		return nil
	})
	if err != nil || len(pending) == 0 {
		return 0, false, err
	}
	more, pending = len(pending) > limit, pending[:min(len(pending), limit)]
	var texts []string
	for _, u := range pending {
		if u.Vector == nil {
			texts = append(texts, EmbeddingText(u.Memory))
		}
	}
	vectors, err := e.Embed(ctx, texts)
	if err != nil {
		return 0, false, err
	}
	for i := range pending {
		if pending[i].Vector == nil {
			pending[i].Vector, vectors = vectors[0], vectors[1:]
		}
	}
	err = e.write(func(w *writer) error {
		if slices.ContainsFunc(pending, func(u index.Unembedded) bool { return !w.ix.Fits(e.EmbeddingModel(), u.Vector) }) {
			return errOtherModel
		}
		w.ix.PutVectors(at.Project, e.EmbeddingModel(), pending)
		return nil
	})
	return len(texts), more, err
}

// meaningOf embeds a query, and the few memories that came since the last digest.
// It returns nil when the search has to go by the words alone.
func (e *Engine) meaningOf(ctx context.Context, p Project, query string) []float32 {
	if e.EmbeddingModel() == "" || !p.mayLeave() || strings.TrimSpace(query) == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	vectors, err := e.Embed(ctx, []string{query})
	if err != nil {
		e.warn(err.Error() + "; searching by words alone")
		return nil
	}
	for _, at := range p.view() {
		if _, more, err := e.embedSome(ctx, at, model.BatchSize); more || err != nil {
			e.warn("some memories have no embedding yet, and are found by their words alone: `claude-mem digest` embeds them")
		}
	}
	return vectors[0]
}
