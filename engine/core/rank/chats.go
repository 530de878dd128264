package rank

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// chatShortlist chats are read for one query, each at its chatPassages likeliest places.
	chatShortlist = 20
	chatPassages  = 4
	excerptBytes  = 400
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
	ChatInfo
	// passages are those that hold a concept, the likeliest first.
	passages []int
}

// SearchChats returns the chats that answer a query, the best first, each with
// its best passage. Of the options' filter, only Since applies.
func SearchChats(src ChatSource, query string, o Options) ([]ChatResult, error) {
	q := parse(query, o.Now, false)
	matches, err := q.chatCandidates(src, o)
	if err != nil {
		return nil, err
	}
	var results []ChatResult
	for _, m := range matches {
		if chat := src.Read(m.ChatInfo); chat != nil {
			m.Title = chat.Title
			if r, found := q.readChat(m, Passages(chat), o); found {
				results = append(results, r)
			}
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
func (q *query) chatCandidates(src ChatSource, o Options) ([]*chatMatch, error) {
	size, err := src.Size()
	if err != nil {
		return nil, err
	}
	g, err := q.gather(src, true)
	if err != nil {
		return nil, err
	}
	q.weigh(g, size)
	estimates := q.estimates(g)
	for key := range g.dated {
		estimates[key] += dateWeight
	}
	var matches []*chatMatch
	byKey, wanted := map[int64]*chatMatch{}, max(chatShortlist, o.top())
	for _, key := range estimates.best() {
		m, seen := byKey[key>>passageBits]
		if !seen && len(matches) < wanted {
			m = &chatMatch{}
			if m.ChatInfo, err = src.Chat(key >> passageBits); err != nil {
				return nil, err
			}
			if byKey[key>>passageBits] = m; m.ID != "" && !m.End.Before(o.Since) {
				matches = append(matches, m)
			}
		}
		if m != nil && len(m.passages) < chatPassages {
			m.passages = append(m.passages, int(key&(1<<passageBits-1)))
		}
	}
	return matches, nil
}

// withNeighbours returns, in order, the passages and those before and after each, out of count.
func withNeighbours(passages []int, count int) (all []int) {
	for _, i := range passages {
		all = append(all, max(i-1, 0), i, min(i+1, count-1))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// readChat scores a chat by the text around its likeliest passages.
func (q *query) readChat(m *chatMatch, passages []Passage, o Options) (r ChatResult, found bool) {
	if slices.Max(m.passages) >= len(passages) {
		return r, false // The chat has changed since it was indexed.
	}
	var (
		prose strings.Builder
		hits  []hit
		fit   float64
	)
	for _, i := range m.passages {
		fit = max(fit, q.dateFit(passages[i].Time))
		found = found || q.during(passages[i].Time)
	}
	position, last := 0, 0
	for _, i := range withNeighbours(m.passages, len(passages)) {
		if i != last+1 {
			position += int(2 * wideTerms)
		}
		more, length := q.match(nil, passages[i].Text)
		for _, h := range more {
			hits = append(hits, hit{h.variant, position + h.position, prose.Len() + h.offset})
		}
		prose.WriteString(passages[i].Text)
		position, last = position+length, i
	}
	r.ChatInfo = m.ChatInfo
	r.add("date", chatDateWeight*fit)
	if len(q.concepts) == 0 {
		r.Text = excerpt(passages[m.passages[0]].Text, 0)
		return r, found
	}
	narrow, offset := q.bestWindow(hits, narrowTerms)
	wide, _ := q.bestWindow(hits, wideTerms)
	near := make([]float64, len(q.pairs))
	q.closeness(near, hits, 1)
	r.add("passage", narrowWeight*narrow)
	r.add("surroundings", wideWeight*wide)
	r.add("closeness", chatClosenessWeight*q.closenessScore(near))
	r.add("recency", r.Score*recencyWeight*recency(passages[m.passages[0]].Time, o.Now))
	r.Text = excerpt(prose.String(), offset)
	return r, wide >= chatFloor || fit > nearDateFit/2 && wide > 0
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
