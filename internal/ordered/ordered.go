// Package ordered runs work in parallel and delivers it in order.
package ordered

import "iter"

// Map yields f of each item, in order, working on at most jobs items beyond
// the one that was last delivered. With one job it starts no goroutine.
func Map[In, Out any](items []In, jobs int, f func(In) Out) iter.Seq[Out] {
	return func(yield func(Out) bool) {
		var running []chan Out
		defer func() {
			for _, done := range running {
				<-done
			}
		}()
		for next := 0; next < len(items) || len(running) > 0; {
			if next < len(items) && len(running) < max(jobs, 1) {
				done, item := make(chan Out, 1), items[next]
				if jobs > 1 {
					go func() { done <- f(item) }()
				} else {
					done <- f(item)
				}
				running, next = append(running, done), next+1
				continue
			}
			out := <-running[0]
			running = running[1:]
			if !yield(out) {
				return
			}
		}
	}
}
