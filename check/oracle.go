package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/irrefute/irrefute/check/internal/identical"
	"github.com/irrefute/irrefute/check/internal/standin"
	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/compare"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/smt"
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
func (w *worker) refines(ctx context.Context, written, target *ir.Function) (r Result) {
	if why := cmp.Or(meaning.Unread(written), meaning.Unread(target)); why != "" {
		return Result{Verdict: Unsupported, Reason: why}
	}
	// A pair that only the latest release reads is held to its rules, whichever the subject is.
	if release := max(written.Module().Release, target.Module().Release); release > max(w.release, ir.Usual) {
		later := &worker{Options: w.Options, checker: w.checker, release: release}
		defer later.close()
		return later.refines(ctx, written, target)
	}
	source := standin.Construct(written, target, w.release)
	// The constructors are part of a program, although main does not reach them.
	if identical.Functions(source, target) && (!interp.IsMain(source) || len(meaning.WithStartup(source)) == 1) {
		return Result{Verdict: Proved, Method: Identical}.despite(meaning.Objection(w.release, source, target, true))
	}
	defer func() { r.Changed = true }()
	if !interp.IsMain(source) || !interp.IsMain(target) {
		return w.refinesAsUnit(ctx, source, target)
	}
	_, run := w.interpret(ctx, written, 0)
	whole := w.compareProgram(ctx, run, target)
	if whole.Verdict == Wrong || !isBrief(run) {
		return whole
	}
	r = w.refinesAsUnit(ctx, source, target)
	r.Undefined = cmp.Or(r.Undefined, whole.Undefined)
	if r.Verdict != Wrong && whole.Verdict == Suspect || (r.Verdict == Unknown || r.Verdict == Unsupported) && whole.Verdict == Tested {
		return whole
	}
	return r
}

// refinesAsUnit judges a function that anything may call, with any arguments and memory.
func (w *worker) refinesAsUnit(parent context.Context, source, target *ir.Function) Result {
	r := w.refinesWithStandIns(parent, source, target)
	if r.Counterexample == nil || !r.Counterexample.StartsWithPoison() || !isFromFrontEnd(source.Module()) {
		return r
	}
	w.cleanMemory = true
	defer func() { w.cleanMemory = false }()
	// This has a budget of its own, so that a difference which was found late costs no verdict.
	if r = w.refinesWithStandIns(parent, source, target); r.Verdict == Wrong || r.Verdict == Suspect {
		return r
	}
	return r.despite(withoutPoisonInMemory)
}

// A correct program in C, C++ or Rust leaves undef in padding and in what it has not initialised, but never poison.
// LLVM counts on that when it copies such memory as one integer, as it does for a struct or for Rust's mem::swap.
const withoutPoisonInMemory = "no memory holds poison, which a front end's programs never leave there, and with which the two differ"

func isFromFrontEnd(m *ir.Module) bool {
	return slices.ContainsFunc(m.NamedMetadata, func(named *ir.NamedMetadata) bool { return named.Name == "llvm.ident" })
}

func (w *worker) refinesWithStandIns(parent context.Context, source, target *ir.Function) Result {
	ctx, cancel := context.WithTimeout(parent, w.Timeout)
	defer cancel()
	r := Result{Verdict: Unsupported}
	pair := standin.Replace(source, target)
	if t, err := w.newTrial(pair.Source, pair.Target); err != nil {
		r.Reason = unsupportedReason(err)
	} else {
		r = t.judge(ctx).despiteOpaque(pair.Opaque)
		if r.Verdict == Unsupported && pair.Opaque != "" {
			r = w.refinesByExecution(parent, pair.Source, pair.Target, r.Reason)
		}
	}
	if r.Verdict == Proved || r.Verdict == Vacuous || r.Verdict == Bounded {
		r = r.despite(meaning.Objection(w.release, source, target, false)).despite(pair.Trusted)
	}
	return r
}

// despite weakens an agreement by something that it leaves out, which may be "".
func (r Result) despite(omission string) Result {
	if omission == "" || strings.Contains(r.Reason, omission) {
		return r
	}
	if r.Verdict == Proved || r.Verdict == Vacuous {
		r.Verdict = Bounded
	}
	r.Reason = strings.TrimSuffix(omission+"; "+r.Reason, "; ")
	return r
}

// despiteOpaque weakens a result that took the named intrinsic, if any, for unknown code.
func (r Result) despiteOpaque(intrinsic string) Result {
	switch {
	case intrinsic == "" || r.Verdict == Wrong || r.Verdict == Suspect || r.Verdict == Unsupported || strings.HasPrefix(r.Reason, InternalError):
		return r
	case r.Verdict == Proved || r.Verdict == Bounded || r.Verdict == Tested:
		return r.despite(intrinsic + " is taken for an unknown function")
	}
	return Result{Verdict: Unsupported, Reason: intrinsic}
}

// trial is the evidence so far about one pair of functions.
type trial struct {
	*worker
	source, target *ir.Function
	// instances has the pair compiled at each vscale that is tried; usually there is one.
	instances []*instance
	allScales bool // no other vscale is possible

	// limits are those of a run, and setup is how long it takes to prepare the pair for running.
	limits interp.Options
	setup  time.Duration

	sampled     bool // each instance has had an input, which it gets however late it is
	starved     bool // some run met a limit
	agreed      uint64
	informative bool
	doubt       string // why some input showed nothing
	undefined   string // where the source was first undefined
	slow        bool   // the solver ran out of time
	// suspect reports the first difference that a caveat could have caused.
	suspect func() Result
	// opaque names an intrinsic on whose unknown meaning a difference hung.
	opaque string
}

func (t *trial) judge(ctx context.Context) Result {
	r := t.decide(ctx)
	switch {
	case r.Verdict == Wrong || r.Verdict == Suspect || strings.HasPrefix(r.Reason, InternalError):
	case r.Verdict == Proved && t.instances[0].pair.Mismatch() == "":
	case t.suspect != nil:
		r = t.suspect()
	case t.opaque != "":
		r = Result{Verdict: Unsupported, Reason: t.opaque}
	case r.Verdict == Proved || r.Verdict == Bounded:
		r = r.despite(t.instances[0].pair.Mismatch())
	}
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
	var swept Result
	if sweepable && cost <= cheap {
		if swept = t.sweep(ctx); swept.isFinal() {
			return swept
		}
		sweepable = false
	}
	if t.Quick {
		return stronger(swept, t.unproved(swept.Reason))
	}

	deadline, _ := ctx.Deadline()
	if r, ok := t.search(ctx, briefSearch, time.Until(deadline)/3); ok {
		return r
	}
	if r, ok := t.sampleAtLength(ctx, time.Until(deadline)/2); ok {
		return r
	}
	left := time.Until(deadline)
	budget := left - left/10
	if run, all := t.blocks(); run < all {
		budget = left * 3 / 5
	}
	// Where a long sweep fits in the budget, it is sure to end and the solver
	// is not: the solver gets only as long as the sweep would take.
	if sweepable = sweepable && cost < left/2; sweepable {
		budget = min(cost, left/4)
	}
	if sweepable && t.hasUndef() {
		budget = left * 2 / 5 // the sweep leaves undef out
	}
	solved := t.solve(ctx, budget)
	if solved.isFinal() {
		return solved
	}
	if sweepable {
		if swept = t.sweep(ctx); swept.isFinal() {
			return swept
		}
	}
	return t.persist(ctx, solved, swept)
}

// persist spends what is left of the budget on a function that has no full proof.
func (t *trial) persist(ctx context.Context, solved, swept Result) Result {
	deadline, _ := ctx.Deadline()
	best := stronger(solved, swept)
	if best.Verdict != Bounded && t.slow {
		if r, ok := t.solveForBlocks(ctx, time.Until(deadline)/3); ok {
			return r
		}
	}
	// Code may lie past a proof's bound, and a difference that a caveat covers may hide one that none does.
	settled := best.Verdict == Bounded && t.suspect == nil
	if run, all := t.blocks(); !settled || run < all {
		if r, ok := t.search(ctx, longSearch, time.Until(deadline)*4/5); ok {
			return r
		}
	}
	if settled {
		return best
	}
	if r, ok := t.sample(ctx, longSample*t.Inputs); ok {
		return r
	}
	return stronger(best, t.unproved(solved.Reason))
}

// isFinal reports whether no later tier can add to the result.
func (r Result) isFinal() bool {
	return r.Verdict == Proved || r.Verdict == Wrong || r.Verdict == Vacuous || strings.HasPrefix(r.Reason, InternalError)
}

// stronger returns the first result if it is a bounded proof, and else the second.
func stronger(first, second Result) Result {
	if first.Verdict == Bounded {
		return first
	}
	return second
}

// hasUndef reports whether inputs with undef could show what the others do not.
func (t *trial) hasUndef() bool { return t.Undef && !meaning.UndefIsImmaterial(t.source, t.target) }

// unproved is the result when no tier has decided; why is what kept the solver from a proof.
func (t *trial) unproved(why string) Result {
	if t.agreed > 0 {
		r := Result{Verdict: Tested, Method: Sampled, Reason: why}
		r.BlocksRun, r.Blocks = t.blocks()
		return r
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

// sweep is the third tier: it compares the functions on every input that has
// no undef. The result has no verdict if that shows nothing.
func (t *trial) sweep(ctx context.Context) Result {
	var defined uint64
	for _, in := range t.instances {
		unlimit := t.limitSteps(in)
		swept := in.pair.Exhaust(ctx)
		unlimit()
		defined += swept.Defined
		t.agreed, t.informative = max(t.agreed, defined), t.informative || swept.Informative
		switch swept.Verdict {
		case compare.Differs:
			return in.report(swept.Difference, compare.Differs, Exhaustive)
		case compare.Suspect:
			t.noteSuspect(in, swept.Result, Exhaustive)
			return Result{}
		case compare.Inconclusive, compare.AgreesOnTried:
			return Result{}
		}
	}
	r := Result{Verdict: Proved, Method: Exhaustive}
	switch {
	case defined == 0 && t.allScales:
		return Result{Verdict: Vacuous, Method: Exhaustive, Reason: "the source is undefined on every input"}
	case defined == 0:
		return Result{}
	case !t.allScales:
		r = r.despite(fmt.Sprintf("vscale up to %d", t.instances[len(t.instances)-1].vscale))
	}
	if t.hasUndef() {
		r = r.despite(smt.WithoutUndef)
	}
	return r
}
