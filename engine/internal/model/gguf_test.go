//go:build e2e

package model

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
)

// tinyWidth is the length of the tiny model's vectors.
const tinyWidth = 64

// ggufWriter writes the parts of llama.cpp's model file, version 3.
type ggufWriter struct {
	bytes.Buffer
	entries uint64
}

// The types of a GGUF value.
const (
	ggufUint32 uint32 = 4
	ggufInt32  uint32 = 5
	ggufFloat  uint32 = 6
	ggufString uint32 = 8
	ggufArray  uint32 = 9
)

func (w *ggufWriter) put(values ...any) {
	for _, value := range values {
		if s, ok := value.(string); ok {
			w.put(uint64(len(s)), []byte(s))
		} else if err := binary.Write(w, binary.LittleEndian, value); err != nil {
			panic(err)
		}
	}
}

func (w *ggufWriter) entry(values ...any) {
	w.entries++
	w.put(values...)
}

func (w *ggufWriter) align() { w.Write(make([]byte, -w.Len()&31)) }

// tinyModel returns a one-layer Llama with random weights and a token for each byte.
// It speaks the protocol as any model does, and understands nothing.
func tinyModel() []byte {
	const normal, unknown, control, rawByte = 1, 2, 3, 6
	tokens, types := []any{"<unk>", "<s>", "</s>", "▁"}, []int32{unknown, control, control, normal}
	for b := range 256 {
		tokens, types = append(tokens, fmt.Sprintf("<0x%02X>", b)), append(types, rawByte)
	}
	vocabulary := uint64(len(tokens))

	var settings, tensors, weights, file ggufWriter
	settings.entry("general.architecture", ggufString, "llama")
	settings.entry("llama.context_length", ggufUint32, uint32(8192))
	settings.entry("llama.embedding_length", ggufUint32, uint32(tinyWidth))
	settings.entry("llama.feed_forward_length", ggufUint32, uint32(tinyWidth))
	settings.entry("llama.block_count", ggufUint32, uint32(1))
	settings.entry("llama.attention.head_count", ggufUint32, uint32(2))
	settings.entry("llama.attention.layer_norm_rms_epsilon", ggufFloat, float32(1e-5))
	settings.entry("tokenizer.ggml.model", ggufString, "llama")
	settings.entry("tokenizer.ggml.token_type", ggufArray, ggufInt32, vocabulary, types)
	settings.entry("tokenizer.ggml.tokens", ggufArray, ggufString, vocabulary)
	settings.put(tokens...)

	random := rand.New(rand.NewPCG(1, 2))
	tensor := func(name string, rows uint64, scale float64) {
		tensors.entry(name+".weight", uint32(2), uint64(tinyWidth), rows, uint32(0), uint64(weights.Len()))
		for range tinyWidth * rows {
			weights.put(float32(random.NormFloat64() * scale))
		}
	}
	tensor("token_embd", vocabulary, 1)
	// The server refuses to send broken UTF-8, so only "~" and the bytes below it can win.
	const printable = 4 + '~'
	tensor("output", vocabulary, 1)
	clear(weights.Bytes()[weights.Len()-(len(tokens)-printable)*tinyWidth*4:])
	for _, name := range []string{"output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"} {
		tensor(name, 1, 1)
	}
	for _, name := range []string{"attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"} {
		tensor("blk.0."+name, tinyWidth, 0.02)
	}
	file.put([]byte("GGUF"), uint32(3), tensors.entries, settings.entries, settings.Bytes(), tensors.Bytes())
	file.align()
	file.put(weights.Bytes())
	return file.Bytes()
}
