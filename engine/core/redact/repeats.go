package redact

import (
	"slices"
	"strings"
)

const (
	// headLength is the shortest secret whose repeats are looked for.
	headLength = 4
	// safeLength is the shortest secret that is unlikely to be an ordinary word or number too.
	safeLength = 6
	// uniqueLength is the shortest secret that cannot be part of a longer word by chance.
	uniqueLength = 16
)

// secrets finds the repeats of values that were recognised elsewhere.
type secrets struct {
	values map[string]bool
	// lengths lists the lengths of the values by their first bytes, so that a
	// search costs the same however many values there are.
	lengths map[string][]int
	first   [256]bool
}

func (k *secrets) learn(text string, spans []span) {
	for _, s := range spans {
		value := strings.TrimSpace(withoutPrivateTags(text[s.start:s.end]))
		k.add(value)
		// A private span or a key block may come back a word or a line at a time.
		for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return r <= ' ' || r > '~' }) {
			if word = strings.Trim(word, `.,;:"'()`+"`"); len(word) >= safeLength && isPasswordLike(word) {
				k.add(word)
			}
		}
	}
}

func (k *secrets) add(value string) {
	if len(value) < headLength || len(value) < safeLength && !isPasswordLike(value) ||
		isDefaultPassword(value) || isOrdinary(value) || strings.Contains(Placeholder, value) || strings.Contains(value, Placeholder) {
		return
	}
	if k.values == nil {
		k.values, k.lengths = map[string]bool{}, map[string][]int{}
	}
	k.values[value] = true
	k.first[value[0]] = true
	if head := value[:headLength]; !slices.Contains(k.lengths[head], len(value)) {
		k.lengths[head] = append(k.lengths[head], len(value))
	}
}

func (k *secrets) find(text string) (spans []span) {
	if k.values == nil {
		return nil
	}
	for i := 0; i+headLength <= len(text); i++ {
		if !k.first[text[i]] {
			continue
		}
		longest := i
		for _, length := range k.lengths[text[i:i+headLength]] {
			end := i + length
			if end <= len(text) && k.values[text[i:end]] && (length >= uniqueLength || isEdge(text, i) && isEdge(text, end)) {
				longest = max(longest, end)
			}
		}
		if longest > i {
			spans = append(spans, span{i, longest})
			i = longest - 1
		}
	}
	return spans
}

// isEdge reports whether a word can begin or end at i.
func isEdge(text string, i int) bool { return !isAlnum(at(text, i-1)) || !isAlnum(at(text, i)) }

// isDefaultPassword reports whether a password is a word that a chat also uses
// in its everyday sense. It goes where it is a password, and stays elsewhere.
func isDefaultPassword(value string) bool {
	return listed(" password passwd secret postgres postgresql mysql mariadb redis mongo mongodb rabbitmq minio "+
		"admin root guest default example testing development production staging docker localhost "+
		"database username token oracle elastic grafana ubuntu vagrant ", value)
}
