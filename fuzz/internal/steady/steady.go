// Package steady keeps the memory of a long run level.
//
// By default the heap grows to twice what is live. A campaign has little that lives longer than a batch, so the
// collector would run all the time, and yet each batch of large programs would leave the process twice that much larger.
package steady

import (
	"math"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// The collector is the whole process's, so only one caller at a time steers it.
var steering sync.Mutex

// Keep has the collector run when the process reaches room bytes, or half as much again as is live if that is more,
// until stop is called. It does nothing if the process has a memory limit already.
func Keep(room int64) (stop func()) {
	if !steering.TryLock() {
		return func() {}
	}
	if debug.SetMemoryLimit(-1) != math.MaxInt64 {
		return steering.Unlock
	}
	debug.SetMemoryLimit(limit(room))
	percent, done := debug.SetGCPercent(-1), make(chan struct{})
	var following sync.WaitGroup
	following.Go(func() {
		for ticks := time.Tick(100 * time.Millisecond); ; {
			select {
			case <-ticks:
				debug.SetMemoryLimit(limit(room))
			case <-done:
				return
			}
		}
	})
	return func() {
		close(done)
		following.Wait()
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
		steering.Unlock()
	}
}

func limit(room int64) int64 {
	const overhead = 64 << 20 // The limit also counts stacks, the collector's own tables and the gaps between objects.
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return max(room, int64(live[0].Value.Uint64())*3/2+overhead)
}
