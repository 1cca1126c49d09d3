package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/irrefute/irrefute/ir/interp"
	"github.com/irrefute/irrefute/smt"
)

// DefaultUnroll is the bound on loops and recursion where Options.Unroll is zero.
const DefaultUnroll = smt.DefaultUnroll

// replayBudget is how many choices a second attempt at replay may try.
const replayBudget = 1 << 8

// prove asks the job's prover, which is made on first use.
func (w *worker) prove(ctx context.Context, pair smt.Pair, budget time.Duration) smt.Result {
	if w.prover == nil {
		var err error
		w.prover, err = smt.New(smt.Options{Release: w.release, Unroll: w.Unroll, UndefInputs: w.Undef, DumpDir: w.DumpSMT})
		if err != nil {
			return smt.Result{Reason: err.Error()}
		}
	}
	return w.prover.Refines(ctx, pair, budget)
}

// solve is the fourth tier. Any verdict but Proved, Bounded, Vacuous and Wrong
// only passes its reason on.
func (t *trial) solve(ctx context.Context, budget time.Duration) Result {
	r := t.prove(ctx, smt.Pair{Source: t.source, Target: t.target, Defined: t.agreed > 0}, budget)
	switch r.Status {
	case smt.Proved:
		return Result{Verdict: Proved, Method: SMT, Reason: r.Reason}
	case smt.Bounded:
		return Result{Verdict: Bounded, Method: SMT, Reason: r.Reason}
	case smt.Vacuous:
		return Result{Verdict: Vacuous, Method: SMT, Reason: r.Reason}
	case smt.Refuted:
		return t.replay(r.Counterexample)
	case smt.Unsupported:
		r.Reason = "not encoded for the solver: " + r.Reason
	}
	return Result{Verdict: Unknown, Reason: r.Reason}
}

// replay runs a model in the interpreter, whose word alone makes it a verdict.
func (t *trial) replay(c *smt.Counterexample) Result {
	in := t.instances[0]
	if in.vscale != 0 {
		if i := slices.IndexFunc(t.instances, func(in *instance) bool { return in.vscale == c.VScale }); i >= 0 {
			in = t.instances[i]
		} else if other, err := t.instantiate(c.VScale); err == nil {
			in = other
		}
	}
	got := in.pair.Compare(c.Input, c.Choices...)
	if got.Verdict == interp.Inconclusive || got.Verdict == interp.AgreesOnTried {
		defer func(usual int) { in.pair.Budget = usual }(in.pair.Budget)
		in.pair.Budget = replayBudget
		got = in.pair.Compare(c.Input, c.Choices...)
	}
	found := fmt.Sprintf("the solver found an input that fails the check of %v", c.Check)
	switch {
	case got.Verdict == interp.Differs:
		return in.wrong(got.Difference, SMT)
	case c.Exact && (got.Verdict == interp.Agrees || got.Verdict == interp.SourceUndefined):
		return Result{Verdict: Unknown, Reason: fmt.Sprintf("%s%s, but the interpreter says %q on %q",
			InternalError, found, got.Verdict, in.source.Describe(c.Input))}
	}
	return Result{Verdict: Unknown, Reason: found + ", which replay did not confirm (" + cmp.Or(got.Reason, got.Verdict.String()) + ")"}
}

func solverTools() []Tool {
	var tools []Tool
	for i, s := range smt.Solvers() {
		t := Tool{Name: s.Name, Found: s.Path != "", Enables: "proofs beyond small inputs", Detail: s.Path}
		if i > 0 {
			t.Enables = "a second solver for hard proofs"
		}
		if !t.Found {
			t.Package = s.Name
		}
		tools = append(tools, t)
	}
	return tools
}
