package check

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/irrefute/irrefute/check/internal/identical"
	"github.com/irrefute/irrefute/check/internal/standin"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/interp"
)

// A sweep of every input that is expected to take less than this runs before
// the solver is asked; in a quick check, less than quickSweep.
const (
	cheapSweep = 20 * time.Millisecond
	quickSweep = 100 * time.Microsecond
)

// longSample is how many times the usual number of inputs are tried on a
// function that no tier could decide.
const longSample = 100

// refines is the oracle: it tries each tier in turn until one decides.
func (w *worker) refines(ctx context.Context, source, target *ir.Function) Result {
	if identical.Functions(source, target) {
		return Result{Verdict: Proved, Method: Identical}
	}
	ctx, cancel := context.WithTimeout(ctx, w.Timeout)
	defer cancel()
	r := Result{Verdict: Unsupported}
	pair := standin.Replace(source, target)
	if t, err := w.newTrial(pair.Source, pair.Target); err != nil {
		r.Reason = unsupportedReason(err)
	} else {
		r = despite(pair.Opaque, t.judge(ctx))
	}
	r.Changed = true
	return r
}

// despite weakens a result that took the named intrinsic, if any, for unknown code.
func despite(intrinsic string, r Result) Result {
	if intrinsic == "" {
		return r
	}
	if r.Verdict == Proved {
		r.Verdict = Bounded
	}
	if r.Verdict != Bounded && r.Verdict != Tested {
		return Result{Verdict: Unsupported, Reason: intrinsic}
	}
	r.Reason = strings.TrimSuffix(intrinsic+" is taken for an unknown function; "+r.Reason, "; ")
	return r
}

// trial is the evidence so far about one pair of functions.
type trial struct {
	*worker
	source, target *ir.Function
	// instances has the pair compiled at each vscale that is tried; usually there is one.
	instances []*instance
	allScales bool // no other vscale is possible

	agreed      uint64
	informative bool
	doubt       string // why some input showed nothing
	undefined   string // where the source was first undefined
}

func (t *trial) judge(ctx context.Context) Result {
	r := t.decide(ctx)
	r.Informative, r.Undefined = t.informative, t.undefined
	if r.Verdict == Vacuous && t.undefined != "" {
		r.Reason += ", as in: " + t.undefined
	}
	if r.Verdict != Wrong {
		r.Inputs = max(r.Inputs, t.agreed)
	}
	return r
}

func (t *trial) decide(ctx context.Context) Result {
	if r, ok := t.sample(ctx, t.Inputs); ok {
		return r
	}
	cheap := cheapSweep
	if t.Quick {
		cheap = quickSweep
	}
	cheap = cmp.Or(t.Sweep, cheap)
	cost, sweepable := t.sweepCost()
	if sweepable && cost <= cheap {
		if r, ok := t.sweep(ctx); ok {
			return r
		}
		sweepable = false
	}
	if t.Quick {
		return t.unproved("")
	}

	// Where a long sweep fits in the budget, it is sure to end and the solver
	// is not: the solver gets only as long as the sweep would take.
	deadline, _ := ctx.Deadline()
	left := time.Until(deadline)
	budget := left - left/10
	if sweepable = sweepable && cost < left/2; sweepable {
		budget = min(cost, left/4)
	}
	solved := t.solve(ctx, budget)
	if solved.Verdict == Proved || solved.Verdict == Wrong || solved.Verdict == Vacuous {
		return solved
	}
	if sweepable {
		if r, ok := t.sweep(ctx); ok {
			return r
		}
	}
	if solved.Verdict == Bounded {
		return solved
	}
	if r, ok := t.sample(ctx, longSample*t.Inputs); ok {
		return r
	}
	return t.unproved(solved.Reason)
}

// unproved is the result when no tier has decided; why is what kept the solver from a proof.
func (t *trial) unproved(why string) Result {
	if t.agreed > 0 {
		return Result{Verdict: Tested, Method: Sampled, Reason: why}
	}
	reason := "no input gave a defined run"
	if doubt := cmp.Or(t.doubt, t.undefined); doubt != "" {
		reason += " (" + doubt + ")"
	}
	if why != "" {
		reason = why + "; " + reason
	}
	return Result{Verdict: Unknown, Reason: reason}
}

func (t *trial) sweepCost() (cost time.Duration, ok bool) {
	for _, in := range t.instances {
		_, nanoseconds, ok := in.pair.Space()
		if !ok || nanoseconds > uint64(t.Timeout) {
			return 0, false
		}
		cost += time.Duration(nanoseconds)
	}
	return cost, true
}

// sweep is the third tier: it compares the functions on every input.
func (t *trial) sweep(ctx context.Context) (Result, bool) {
	var defined uint64
	for _, in := range t.instances {
		swept := in.pair.Exhaust(ctx, t.Undef)
		defined += swept.Defined
		t.agreed, t.informative = max(t.agreed, defined), t.informative || swept.Informative
		switch swept.Verdict {
		case interp.Differs:
			return in.wrong(swept.Difference, Exhaustive), true
		case interp.Inconclusive, interp.AgreesOnTried:
			return Result{}, false
		}
	}
	switch {
	case defined == 0 && t.allScales:
		return Result{Verdict: Vacuous, Method: Exhaustive, Reason: "the source is undefined on every input"}, true
	case defined == 0:
		return Result{}, false
	case !t.allScales:
		return Result{Verdict: Bounded, Method: Exhaustive, Reason: fmt.Sprintf("vscale up to %d", t.instances[len(t.instances)-1].vscale)}, true
	}
	return Result{Verdict: Proved, Method: Exhaustive}, true
}
