package rank

import "slices"

// Relevant returns the memories that clearly bear on a prompt, the best first.
// Nobody asked for them, so it would rather miss one than bring a stray one.
func Relevant(src Source, prompt string, o Options) ([]Result, error) {
	q := parse(prompt, o.Now, false)
	if len(q.concepts) == 0 {
		return []Result{}, nil
	}
	results, err := q.search(src, o)
	results = slices.DeleteFunc(results, func(r Result) bool { return q.share(r.reading.held) < 0.6 || len(q.concepts) < 3 })
	return Merge(results, o), err
}
