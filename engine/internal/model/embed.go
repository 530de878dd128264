package model

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

const (
	// BatchSize is how many texts go in one request. OpenAI takes 2,048, but a
	// local server on a CPU must also finish them within the time-out.
	BatchSize = 32
	// inputBytes is about the 512 tokens that small embedding models take.
	inputBytes    = 1600
	minInputBytes = 100
)

// Embed returns a vector of length 1 for each text, in order.
func (c *Client) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	var vectors [][]float32
	for batch := range slices.Chunk(texts, BatchSize) {
		more, err := c.embed(ctx, batch, inputBytes)
		if err != nil {
			return nil, err
		}
		vectors = append(vectors, more...)
	}
	if slices.ContainsFunc(vectors, func(v []float32) bool { return len(v) != len(vectors[0]) }) {
		return nil, errors.New("the endpoint gave vectors of different lengths")
	}
	return vectors, nil
}

// embed halves a batch to find an input that is too long, and then halves that input.
func (c *Client) embed(ctx context.Context, texts []string, limitBytes int) ([][]float32, error) {
	vectors, err := c.embedOnce(ctx, texts, limitBytes)
	switch {
	case !errors.Is(err, errTooLong) || limitBytes <= minInputBytes:
		return vectors, err
	case len(texts) == 1:
		return c.embed(ctx, texts, limitBytes/2)
	}
	if vectors, err = c.embed(ctx, texts[:len(texts)/2], limitBytes); err != nil {
		return nil, err
	}
	rest, err := c.embed(ctx, texts[len(texts)/2:], limitBytes)
	return append(vectors, rest...), err
}

func (c *Client) embedOnce(ctx context.Context, texts []string, limitBytes int) ([][]float32, error) {
	inputs := make([]string, len(texts))
	for i, s := range texts {
		if inputs[i] = outgoing(s, limitBytes); strings.TrimSpace(inputs[i]) == "" {
			// The API refuses an empty input, and the whole batch with it.
			inputs[i] = "-"
		}
	}
	var reply struct {
		Data []struct {
			Index     int       `json:"index"`
			Embedding []float32 `json:"embedding"`
		} `json:"data"`
	}
	request := map[string]any{"model": c.Model, "input": inputs, "encoding_format": "float"}
	if err := c.post(ctx, "/embeddings", request, &reply, nil); err != nil {
		return nil, err
	}
	vectors := make([][]float32, len(texts))
	for _, d := range reply.Data {
		if d.Index >= 0 && d.Index < len(vectors) && normalise(d.Embedding) {
			vectors[d.Index] = d.Embedding
		}
	}
	if i := slices.IndexFunc(vectors, func(v []float32) bool { return v == nil }); i >= 0 {
		return nil, fmt.Errorf("the endpoint gave no usable vector for input %d of %d", i+1, len(texts))
	}
	return vectors, nil
}

// normalise scales v to length 1, and reports whether it has a direction at all.
func normalise(v []float32) bool {
	var sum float64
	for _, x := range v {
		sum += float64(x) * float64(x)
	}
	length := math.Sqrt(sum)
	for i, x := range v {
		v[i] = float32(float64(x) / length)
	}
	return sum > 0
}
