package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const (
	// chatShortlist chats are read for one query, each at its chatPassages likeliest places.
	chatShortlist = 20
	chatPassages  = 4
	// chatCandidates bounds how many chats are looked up before that.
	chatCandidates = 200
	excerptBytes   = 400
)

// ChatResult is a chat that answers a query.
type ChatResult struct {
	ChatInfo
	// Text is the chat's best passage.
	Text string `json:"text"`
	Scoring
}

// chatMatch is what the postings say of one chat.
type chatMatch struct {
	key int64
	// passages are those that hold a concept, the likeliest first.
	passages []int64
	// counts says how many passages hold each concept.
	counts []float64
	// whole is the BM25 score of the chat as one document.
	whole, estimate float64
}

// SearchChats returns the chats that answer a query, the best first, each with
// its best passage. Of the options' filter, only Since applies.
func SearchChats(src ChatSource, query string, o Options) ([]ChatResult, error) {
	q := parse(query, o.Now, false)
	matches, infos, err := q.chatCandidates(src, o)
	if err != nil {
		return nil, err
	}
	var keys []int64
	for _, m := range matches {
		for _, key := range m.passages {
			keys = append(keys, key-1, key, key+1)
		}
	}
	slices.Sort(keys)
	passages, err := src.Passages(slices.Compact(keys))
	if err != nil {
		return nil, err
	}
	var results []ChatResult
	for _, m := range matches {
		if r, found := q.readChat(m, passages, o); found {
			r.ChatInfo = infos[m.key]
			results = append(results, r)
		}
	}
	return MergeChats(results, o), nil
}

// MergeChats orders results, also those of several searches, and keeps the best o.Top.
func MergeChats(results []ChatResult, o Options) []ChatResult {
	slices.SortFunc(results, func(a, b ChatResult) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), b.Time.Compare(a.Time), cmp.Compare(a.ID, b.ID))
	})
	results = append([]ChatResult{}, results[:min(len(results), o.top())]...)
	for i := range results {
		if !o.Explain {
			results[i].Parts = nil
		}
	}
	return results
}

// chatCandidates returns the chats that are worth reading, judged by postings alone.
func (q *query) chatCandidates(src ChatSource, o Options) ([]*chatMatch, map[int64]ChatInfo, error) {
	size, err := src.Size()
	if err != nil {
		return nil, nil, err
	}
	chats, err := src.ChatCount()
	if err != nil {
		return nil, nil, err
	}
	g, err := q.gather(src, inStatement)
	if err != nil {
		return nil, nil, err
	}
	q.weigh(g, size)
	matches, spread := q.groupByChat(g, max(chatCandidates, o.top()))
	keys := make([]int64, len(matches))
	for i, m := range matches {
		keys[i] = m.key
	}
	infos, err := src.Chats(keys)
	if err != nil {
		return nil, nil, err
	}
	usualLength := max(1, float64(min(size, SizeLimit))/float64(max(chats, 1)))
	for _, m := range matches {
		m.whole = q.wholeChat(m, spread, chats, float64(infos[m.key].Passages)/usualLength)
		m.estimate += wholeChatWeight * m.whole
	}
	slices.SortFunc(matches, func(a, b *chatMatch) int {
		return cmp.Or(cmp.Compare(b.estimate, a.estimate), cmp.Compare(infos[a.key].ID, infos[b.key].ID))
	})
	matches = slices.DeleteFunc(matches, func(m *chatMatch) bool { return infos[m.key].End.Before(o.Since) })
	return matches[:min(len(matches), max(chatShortlist, o.top()))], infos, nil
}

// groupByChat returns the chats with the likeliest passages, and how many chats hold each concept.
func (q *query) groupByChat(g *gathered, limit int) (matches []*chatMatch, spread []int) {
	estimates := q.estimates(g)
	for key := range g.dated {
		estimates[key] += dateWeight
	}
	byKey := map[int64]*chatMatch{}
	for _, key := range estimates.best() {
		m := byKey[key>>passageBits]
		if m == nil && len(matches) < limit {
			m = &chatMatch{key: key >> passageBits, counts: make([]float64, len(q.concepts)), estimate: estimates[key]}
			byKey[m.key], matches = m, append(matches, m)
		}
		if m != nil && len(m.passages) < chatPassages {
			m.passages = append(m.passages, key)
		}
	}
	for i, h := range g.all {
		holding := map[int64]bool{}
		for key, strength := range h {
			if strength == 1 {
				holding[key>>passageBits] = true
			}
			if m := byKey[key>>passageBits]; m != nil {
				// Sums of 64ths are exact, so the map's order cannot change them.
				m.counts[i] += math.Round(strength*64) / 64
			}
		}
		spread = append(spread, len(holding))
	}
	return matches, spread
}

// wholeChat is BM25 with the chat as the document. Its length is given as a multiple of the usual.
func (q *query) wholeChat(m *chatMatch, spread []int, chats int, length float64) float64 {
	var sum, mass float64
	for i, c := range q.concepts {
		weight := c.emphasis * rarity(spread[i], chats)
		sum += weight * saturate(m.counts[i]/(1-chatLengthEffect+chatLengthEffect*length), chatSaturation)
		mass += weight
	}
	if sum == 0 {
		return 0
	}
	return sum / mass
}

// readChat scores a chat by the text around its likeliest passages.
func (q *query) readChat(m *chatMatch, passages map[int64]Passage, o Options) (r ChatResult, found bool) {
	var (
		prose strings.Builder
		hits  []hit
		fit   float64
		keys  []int64
	)
	for _, key := range m.passages {
		fit = max(fit, q.dateFit(passages[key].Time))
		found = found || q.during(passages[key].Time)
		keys = append(keys, key-1, key, key+1)
	}
	slices.Sort(keys)
	position, last := 0, int64(0)
	for _, key := range slices.Compact(keys) {
		if key != last+1 {
			position += int(2 * wideTerms)
		}
		more, length := q.match(nil, passages[key].Text)
		for _, h := range more {
			hits = append(hits, hit{h.variant, position + h.position, prose.Len() + h.offset})
		}
		prose.WriteString(passages[key].Text)
		position, last = position+length, key
	}
	r.add("date", chatDateWeight*fit)
	if len(q.concepts) == 0 {
		r.Text = excerpt(prose.String(), 0)
		return r, found
	}
	narrow, offset := q.bestWindow(hits, narrowTerms)
	wide, _ := q.bestWindow(hits, wideTerms)
	near := make([]float64, len(q.pairs))
	q.closeness(near, hits, 1)
	r.add("passage", narrowWeight*narrow)
	r.add("surroundings", wideWeight*wide)
	r.add("whole chat", wholeChatWeight*m.whole)
	r.add("closeness", chatClosenessWeight*q.closenessScore(near))
	r.add("recency", r.Score*recencyWeight*recency(passages[m.passages[0]].Time, o.Now))
	r.Text = excerpt(prose.String(), offset)
	return r, wide >= chatFloor || fit > 0.5 && wide > 0
}

// bestWindow finds the place around which the most of the query stands. A
// concept counts for less the further off it is, and half at reach terms.
func (q *query) bestWindow(hits []hit, reach float64) (best float64, offset int) {
	held, sums := make([]float64, len(q.concepts)), make([]float64, len(q.concepts))
	first := 0
	for _, centre := range hits {
		clear(held)
		clear(sums)
		for float64(centre.position-hits[first].position) > 2*reach {
			first++
		}
		for _, h := range hits[first:] {
			distance := float64(h.position-centre.position) / reach
			if distance > 2 {
				break
			}
			value := h.strength / (1 + distance*distance)
			held[h.concept], sums[h.concept] = max(held[h.concept], value), sums[h.concept]+value
		}
		for i, nearest := range held {
			if nearest > 0 {
				held[i] *= saturate(sums[i]/nearest, windowSaturation)
			}
		}
		if score := q.share(held); score > best {
			best, offset = score, centre.offset
		}
	}
	return best, offset
}

// excerpt returns the lines around an offset, on one line.
func excerpt(prose string, offset int) string {
	start, lead, trail := runeStart(prose, offset-excerptBytes/2), "", ""
	if line := strings.LastIndexByte(prose[start:offset], '\n'); line >= 0 {
		start += line + 1
	} else if start > 0 {
		start, lead = start+strings.IndexByte(prose[start:offset], ' ')+1, "…"
	}
	end := runeStart(prose, start+excerptBytes)
	if line := strings.LastIndexByte(prose[offset:end], '\n'); line >= 0 {
		end = offset + line
	} else if trail = "…"; strings.Contains(prose[offset:end], " ") {
		end = offset + strings.LastIndexByte(prose[offset:end], ' ')
	}
	return lead + strings.Join(strings.Fields(prose[start:end]), " ") + trail
}
