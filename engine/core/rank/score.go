package rank

import (
	"fmt"
	"math"
	"strings"
	"time"

	"claude-mem/engine/core/memory"
)

// Part is one named summand of a score.
type Part struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
}

// Scoring is a result's score and, when asked for, the parts that add up to it.
type Scoring struct {
	Score float64 `json:"score"`
	Parts []Part  `json:"explain,omitempty"`
}

// add rounds each part, so that no processor's last bit can change an order.
func (s *Scoring) add(name string, value float64) {
	if value = math.Round(value*1e4) / 1e4; value != 0 {
		s.Parts = append(s.Parts, Part{name, value})
		s.Score = math.Round((s.Score+value)*1e4) / 1e4
	}
}

// Explain spells the score as the sum of its parts.
func (s Scoring) Explain() string {
	parts := make([]string, len(s.Parts))
	for i, p := range s.Parts {
		parts[i] = fmt.Sprintf("%s %.3f", p.Name, p.Value)
	}
	return fmt.Sprintf("%.3f = %s", s.Score, strings.Join(parts, " + "))
}

type field int

const (
	statementField field = iota
	reasonField
	contextField
	restatementField
	anchorField
	questionField
	fieldCount
)

// fieldBytes bounds what one memory costs to index and to score, for each of its fields.
const fieldBytes = 4000

// traits returns a field's name, its weight, and its usual length in terms.
func (f field) traits() (name string, weight, usualLength float64) {
	switch f {
	case statementField:
		return "statement", 1, statementTerms
	case reasonField:
		return "reason", reasonWeight, statementTerms
	case contextField:
		return "context", contextWeight, statementTerms
	case restatementField:
		return "restatements", restatementWeight, 2 * statementTerms
	case anchorField:
		return "anchors", anchorWeight, statementTerms
	default:
		return "question", questionWeight, statementTerms
	}
}

type fieldText struct {
	field field
	text  string
}

// fieldsOf returns the searchable text of a memory, the statement first.
func fieldsOf(m *memory.Memory, restatements []memory.Ref) []fieldText {
	fields := []fieldText{{statementField, m.Text}}
	var used [fieldCount]int
	add := func(f field, s string) {
		if s != "" && used[f] < fieldBytes {
			used[f] += len(s)
			fields = append(fields, fieldText{f, s})
		}
	}
	add(reasonField, m.Reason)
	add(reasonField, m.Action)
	add(contextField, m.Context)
	for _, quote := range m.Evidence {
		if quote != m.Text {
			add(restatementField, quote)
		}
	}
	for _, r := range restatements {
		add(restatementField, r.Text)
	}
	for _, a := range m.Anchors {
		add(anchorField, a.File+" "+a.Symbol)
	}
	add(questionField, m.Question)
	return fields
}

// reading is what one memory's text has of a query.
type reading struct {
	Scoring
	// held says how surely the memory holds each concept, and stated how surely its statement or reason does.
	held, stated []float64
	closeness    float64
	// similarity is the cosine between the query and the statement.
	similarity float64
}

// read scores the text of a memory: BM25 over its fields, closeness, and TF-IDF similarity.
func (q *query) read(m *memory.Memory) reading {
	n := len(q.concepts)
	if n == 0 {
		return reading{}
	}
	var (
		r       = reading{held: make([]float64, n), stated: make([]float64, n)}
		counts  = make([][fieldCount]float64, n)
		near    = make([]float64, len(q.pairs))
		lengths [fieldCount]float64
		hits    []hit
	)
	for _, f := range fieldsOf(m, m.Restatements) {
		var length int
		hits, length = q.match(hits[:0], f.text)
		lengths[f.field] += float64(length)
		for _, h := range hits {
			counts[h.concept][f.field] += h.strength
			r.held[h.concept] = max(r.held[h.concept], h.strength)
			if f.field <= reasonField {
				r.stated[h.concept] = max(r.stated[h.concept], h.strength)
			}
		}
		_, weight, _ := f.field.traits()
		q.closeness(near, hits, weight)
	}
	var byField [fieldCount]float64
	for i, c := range q.concepts {
		var frequencies [fieldCount]float64
		total := 0.0
		for f := range fieldCount {
			_, weight, usual := f.traits()
			frequencies[f] = weight * counts[i][f] / (1 - lengthEffect + lengthEffect*lengths[f]/usual)
			total += frequencies[f]
		}
		for f, frequency := range frequencies {
			if frequency > 0 {
				byField[f] += c.weight / q.mass * r.held[i] * saturate(total/r.held[i], saturation) * frequency / total
			}
		}
	}
	for f := range fieldCount {
		name, _, _ := f.traits()
		r.add(name, byField[f])
	}
	r.closeness, r.similarity = q.closenessScore(near), q.cosine(counts, lengths[statementField])
	r.add("closeness", closenessWeight*r.closeness)
	r.add("similarity", similarityWeight*r.similarity)
	return r
}

// cosine compares the TF-IDF vectors of the query and a statement. The source was
// not asked about the statement's other terms, so each counts as the query's average.
func (q *query) cosine(counts [][fieldCount]float64, length float64) float64 {
	var product, query, statement float64
	for i, c := range q.concepts {
		held := min(counts[i][statementField], 1)
		product += held * c.weight * c.weight
		query += c.weight * c.weight
		statement += held * c.weight * c.weight
		length -= counts[i][statementField]
	}
	if product == 0 {
		return 0
	}
	statement += max(length, 0) * query / float64(len(q.concepts))
	return product / math.Sqrt(query*statement)
}

// addStanding adds what speaks for a memory apart from its terms, in proportion to its match.
func (q *query) addStanding(s *Scoring, m *memory.Memory, now time.Time) {
	match := s.Score
	s.add("recency", match*recencyWeight*recency(m.Time, now))
	// A memory that someone wrote on purpose counts as much as one that was said again and again.
	if times := max(len(m.Evidence), len(m.Sources)); m.Origin == memory.FromDigest {
		s.add("repeated", match*repeatWeight*math.Log(float64(min(max(times, 1), enoughRepeats))))
	} else {
		s.add("written down", match*repeatWeight*math.Log(float64(enoughRepeats)))
	}
	if q.asksWhy && (m.Reason != "" || containsAny(m.Text, reasonPhrases)) {
		s.add("gives a reason", match*reasonGivenWeight)
	}
	if m.Pinned {
		s.add("pinned", match*pinWeight)
	}
	if m.Status != memory.Active {
		s.add(string(m.Status), -match*pastPenalty)
	}
}

// recency falls from 1 towards 0 with age. It counts whole days, so a score holds all day.
func recency(t, now time.Time) float64 {
	return recencyDays / (recencyDays + max(0, float64(now.Truncate(day).Sub(t.Truncate(day))/day)))
}
