package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/irrefute/irrefute/check/internal/standin"
	"github.com/irrefute/irrefute/internal/interp/compare"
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
	pair.CleanMemory = w.cleanMemory
	return w.prover.Refines(ctx, pair, budget)
}

// solve is the fourth tier. Any verdict but Proved, Bounded, Vacuous and Wrong
// only passes its reason on.
func (t *trial) solve(ctx context.Context, budget time.Duration) Result {
	start := time.Now()
	r := t.prove(ctx, smt.Pair{Source: t.source, Target: t.target, Defined: t.agreed > 0}, budget)
	switch t.slow = r.Status == smt.Undecided && time.Since(start) >= budget; r.Status {
	case smt.Proved:
		return Result{Verdict: Proved, Method: SMT, Reason: r.Reason}
	case smt.Bounded:
		return Result{Verdict: Bounded, Method: SMT, Reason: r.Reason}
	case smt.Vacuous:
		return Result{Verdict: Vacuous, Method: SMT, Reason: r.Reason}
	case smt.Refuted:
		shown := t.confirm(ctx, r.Counterexample, budget)
		if r.Reason == "" || shown.isFinal() {
			return shown
		}
		return Result{Verdict: Bounded, Method: SMT, Reason: r.Reason + "; with undef, " + shown.Reason}
	case smt.Unsupported:
		r.Reason = "not encoded for the solver: " + r.Reason
	}
	return Result{Verdict: Unknown, Reason: r.Reason}
}

// confirm has the interpreter show the difference that the solver has found.
// A run reads each value once, so a difference between two readings of one that
// comes from undef takes a copy of the target with a value for each.
func (t *trial) confirm(ctx context.Context, c *smt.Counterexample, budget time.Duration) Result {
	r := t.replay(c)
	if r.Verdict == Wrong || !c.Rereads {
		return r
	}
	target := standin.Unshare(t.target)
	if target == t.target {
		return r
	}
	copied, err := t.newTrial(t.source, target)
	if err != nil {
		return r
	}
	if again := copied.prove(ctx, smt.Pair{Source: t.source, Target: target}, budget); again.Status == smt.Refuted {
		if shown := copied.replay(again.Counterexample); shown.Verdict == Wrong {
			return shown
		}
	}
	return r
}

// replay runs a model in the interpreter, without whose word it is no finding.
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
	if got.Verdict == compare.Inconclusive || got.Verdict == compare.AgreesOnTried {
		defer func(usual int) { in.pair.Budget, in.pair.Insistent = usual, false }(in.pair.Budget)
		in.pair.Budget, in.pair.Insistent = replayBudget, true
		got = in.pair.Compare(c.Input, c.Choices...)
	}
	found := fmt.Sprintf("the solver found an input that fails the check of %v", c.Check)
	switch {
	case got.Verdict == compare.Differs || got.Verdict == compare.Unmatched && c.Certain:
		return in.report(got.Difference, got.Verdict, SMT)
	case got.Verdict == compare.Suspect:
		t.noteSuspect(in, got, SMT)
	case got.Verdict == compare.Unmatched && t.suspect == nil:
		r := in.report(got.Difference, got.Verdict, SMT)
		r.Verdict, r.Reason = Suspect, "the source has too many choices to try, and only the solver says that none matches"
		t.suspect = func() Result { return r }
	case c.Exact && (got.Verdict == compare.Agrees || got.Verdict == compare.SourceUndefined):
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
