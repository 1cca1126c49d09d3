package library

import (
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"
)

// A child ends when it has waited longestIdle, or when mostIdle younger ones of its pool wait too.
const longestIdle, mostIdle = 20 * time.Second, 8

// idle has the children of all pools that wait for a request.
var idle waiting

type waiting struct {
	mu       sync.Mutex
	children []*child // the one that has waited longest first
}

// take returns the child that suits and has waited least, or nil.
func (w *waiting) take(suits func(*child) bool) *child {
	w.mu.Lock()
	defer w.mu.Unlock()
	for i, ch := range slices.Backward(w.children) {
		if suits(ch) {
			ch.timer.Stop()
			w.children = slices.Delete(w.children, i, i+1)
			return ch
		}
	}
	return nil
}

func (w *waiting) keep(ch *child) {
	w.mu.Lock()
	defer w.mu.Unlock()
	ch.timer = time.AfterFunc(longestIdle, func() { w.end(func(other *child) bool { return other == ch }) })
	w.children = append(w.children, ch)
	room := mostIdle + runtime.GOMAXPROCS(0)
	for _, other := range slices.Backward(w.children) {
		if other.pool != ch.pool {
			continue
		}
		if room--; room < 0 {
			other.timer.Reset(0)
		}
	}
}

// end closes the children that suit.
func (w *waiting) end(suits func(*child) bool) {
	for ch := w.take(suits); ch != nil; ch = w.take(suits) {
		ch.close()
	}
}

// makeRoom watches a busy child until stop is called. If that takes a good part of the memory that it may, it will
// most likely take all, so the children that wait are ended, and what this process can spare is given back.
func makeRoom(busy *child, limit uint64) (stop func()) {
	const interval, part = 50 * time.Millisecond, 4
	done := make(chan struct{})
	first := time.AfterFunc(interval, func() {
		for busy.Resident() < limit/part {
			select {
			case <-done:
				return
			case <-time.After(interval):
			}
		}
		idle.end(func(*child) bool { return true })
		debug.FreeOSMemory()
	})
	return func() {
		first.Stop()
		close(done)
	}
}
