package check

import (
	"context"
	"time"
)

// solve is the fourth tier. Any verdict but Proved, Bounded, Vacuous and Wrong
// only passes its reason on.
func (t *trial) solve(_ context.Context, _ time.Duration) Result {
	return Result{Verdict: Unknown, Reason: "no solver"}
}
