package engine

import (
	"iter"
	"runtime"
	"sync"
)

// inOrder works on inputs on all cores and yields the outputs in the inputs'
// order, so that results do not depend on scheduling. Work runs a bounded
// distance ahead of the consumer, and should stop when emit returns false.
func inOrder[In, Out any](inputs []In, work func(input In, emit func(Out) bool)) iter.Seq[Out] {
	const inputsAhead, outputsAhead = 20, 16
	return func(yield func(Out) bool) {
		if len(inputs) == 0 {
			return
		}
		type job struct {
			input   In
			outputs chan Out
		}
		jobs, order, stop := make(chan job), make(chan chan Out, inputsAhead), make(chan struct{})
		var workers sync.WaitGroup
		defer workers.Wait()
		defer close(stop)
		workers.Go(func() {
			defer close(jobs)
			defer close(order)
			for _, input := range inputs {
				j := job{input, make(chan Out, outputsAhead)}
				if !send(order, j.outputs, stop) || !send(jobs, j, stop) {
					return
				}
			}
		})
		for range min(runtime.GOMAXPROCS(0), len(inputs)) {
			workers.Go(func() {
				for j := range jobs {
					work(j.input, func(out Out) bool { return send(j.outputs, out, stop) })
					close(j.outputs)
				}
			})
		}
		for outputs := range order {
			for out := range outputs {
				if !yield(out) {
					return
				}
			}
		}
	}
}

func send[T any](to chan<- T, value T, stop <-chan struct{}) bool {
	select {
	case to <- value:
		return true
	case <-stop:
		return false
	}
}
