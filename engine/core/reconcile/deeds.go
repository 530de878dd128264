package reconcile

import (
	"encoding/binary"
	"iter"
	"slices"
	"strings"
	"time"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/transcript"
)

// Deeds are what a chat says was done, in commit messages and in sentences such
// as "I added the retries". They are not worth a memory, but they close to-dos.
type Deeds []*Statement

// DeedWindow is how long after a to-do a deed can close it. It bounds the work
// of comparing, and being a span of time it does so in any order of digesting.
const DeedWindow = 180 * 24 * time.Hour

const (
	// maxDeedBytes leaves out long sentences, which hold a task's words by chance.
	maxDeedBytes = 240
	// minDeedTask is the fewest words of a task that a deed closes, unless it has a name in it.
	minDeedTask  = 3
	deedHeadSize = 8 + 1
	tokenSize    = 4 + 2
)

// EncodeDeeds returns a chat's deeds for DecodeDeeds, as hashes without any text.
func EncodeDeeds(c *transcript.Chat) (data []byte) {
	add := func(at time.Time, sentence string) {
		if len(sentence) > maxDeedBytes {
			return
		}
		tokens := append(tokenize(sentence), token{cue: stop}, token{cue: did})
		tokens = tokens[:min(len(tokens), maxDeedBytes)]
		data = append(binary.LittleEndian.AppendUint64(data, uint64(at.UnixMilli())), byte(len(tokens)))
		for _, t := range tokens {
			data = append(binary.LittleEndian.AppendUint32(data, uint32(t.term)), byte(t.class), byte(t.cue))
		}
	}
	for _, m := range c.Messages {
		switch {
		case m.Time.IsZero():
		case m.Role == transcript.Commit:
			subject, _, _ := strings.Cut(strings.TrimSpace(m.Text), "\n")
			add(m.Time, subject)
		case m.Role == transcript.Assistant || m.Role == transcript.User:
			for sentence := range sentences(m.Text) {
				if reportsWork(sentence, m.Role) {
					add(m.Time, sentence)
				}
			}
		}
	}
	return data
}

// sentences yields the sentences of a text, line by line.
func sentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(text) {
			end := ". "
			if strings.Contains(line, "。") {
				end = "。"
			}
			for sentence := range strings.SplitSeq(line, end) {
				if !yield(sentence) {
					return
				}
			}
		}
	}
}

// reportsWork reports whether a sentence tells of work that is done, not of work to come.
func reportsWork(sentence string, role transcript.Role) bool {
	holds := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(sentence, part) })
	}
	done := opensWithPastWork(sentence) || role == transcript.Assistant && holds(" now ") || holds("已") ||
		holds("了") && holds("加上了", "加了", "实现了", "實現了", "實作了", "补上了", "補上了", "完成了", "好了")
	return done && !holds("'ll ", "’ll ", "et me ", "et's ", "going to", "I'm ", "I can ", "should", "让我", "讓我", "我来", "我來", "接下来", "接下來")
}

func opensWithPastWork(sentence string) bool {
	for word := range strings.FieldsFuncSeq(sentence, func(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' }) {
		switch strings.ToLower(word) {
		case "done", "i", "we", "ve", "have", "just", "also":
		case "added", "implemented", "wrote", "written", "fixed", "removed", "deleted", "migrated", "moved", "replaced", "finished":
			return true
		default:
			return false
		}
	}
	return false
}

// DecodeDeeds reads what EncodeDeeds wrote. It stops at any damage.
func DecodeDeeds(data []byte) (deeds Deeds) {
	for len(data) >= deedHeadSize && len(data) >= deedHeadSize+tokenSize*int(data[8]) {
		at, tokens := time.UnixMilli(int64(binary.LittleEndian.Uint64(data))), make([]token, data[8])
		data = data[deedHeadSize:]
		for i := range tokens {
			tokens[i] = token{term: term(binary.LittleEndian.Uint32(data)), class: class(data[4]), cue: cue(data[5])}
			data = data[tokenSize:]
		}
		deeds = append(deeds, newStatement(&memory.Memory{Time: at}, tokens))
	}
	return deeds
}

// Doing returns when the deeds did what a to-do asks for, whenever it was asked.
func (deeds Deeds) Doing(open *Statement) (times []time.Time) {
	if open.wanted.words() < minDeedTask && open.wanted.shared(open.exact) == 0 {
		return nil
	}
	for _, deed := range deeds {
		if !deed.says(back) && closes(open, deed) {
			times = append(times, deed.memory.Time)
		}
	}
	return times
}

// InTime reports whether any of the times that Doing returned closes a to-do of a certain time.
func InTime(asked time.Time, doing []time.Time) bool {
	return slices.ContainsFunc(doing, func(at time.Time) bool { return at.After(asked) && at.Sub(asked) <= DeedWindow })
}

// Close reports whether one of the deeds does what a to-do left open.
func (deeds Deeds) Close(open *Statement) bool { return InTime(open.memory.Time, deeds.Doing(open)) }
