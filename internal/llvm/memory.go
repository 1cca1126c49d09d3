package llvm

import (
	"context"
	"time"
)

// leastMemory is what any run of a tool may use. A batch of 200 functions takes some 20 MB.
const leastMemory = 384 << 20

type frugalKey struct{}

// Frugally returns a context in which a tool may use the least memory, whatever its time limit. It is for
// work on small inputs that goes on for hours, and so meets tools that loop and take memory as they go.
func Frugally(ctx context.Context) context.Context {
	return context.WithValue(ctx, frugalKey{}, true)
}

// toolMemory is what a tool may use, given its time limit, which grows with its
// input. One that runs out has crashed; one that loops should do so soon.
func toolMemory(ctx context.Context, limit time.Duration) uint64 {
	const perSecond, most = 64 << 20, 4 << 30
	if ctx.Value(frugalKey{}) != nil {
		return leastMemory
	}
	return uint64(min(leastMemory+perSecond*limit.Seconds(), most))
}
