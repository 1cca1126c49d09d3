package check

import (
	"context"
	"slices"
	"time"

	"github.com/irrefute/irrefute/check/internal/inputs"
	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/compare"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/smt"
)

// How many inputs in a row may do nothing new before a search rests, as a multiple of Options.Inputs.
const (
	briefSearch = 1
	longSearch  = 30
)

// search compares the functions on inputs that are built to reach their code,
// until it finds a counterexample, stops making progress, or has used the budget.
func (t *trial) search(ctx context.Context, patience int, budget time.Duration) (Result, bool) {
	for _, in := range t.instances {
		if in.search == nil && (budget < 2*t.setup || !t.startSearch(in)) {
			continue
		}
		until := time.Now().Add(budget / time.Duration(len(t.instances)))
		start, _ := in.search.Progress()
		for ctx.Err() == nil && time.Now().Before(until) {
			idle := patience * t.Inputs
			if run, all := in.target.Coverage().Count(); run == all {
				idle /= 4
			}
			if tried, found := in.search.Progress(); tried-max(found, start) > idle+found {
				break
			}
			if input := in.search.Next(); input != nil {
				if compared := t.compare(ctx, in, input); compared.Verdict == compare.Differs {
					return in.report(compared.Difference, compare.Differs, Sampled), true
				}
			}
		}
	}
	return Result{}, false
}

// startSearch reports whether the functions have anything to search for, and if so prepares that.
func (t *trial) startSearch(in *instance) bool {
	branches := func(f *ir.Function) bool { return len(f.Blocks) > 1 }
	a, b := in.source.Needs(), in.target.Needs()
	if !a.LoadsPointers && !b.LoadsPointers && t.agreed > 0 && !slices.ContainsFunc(slices.Concat(a.Functions, b.Functions), branches) {
		return false
	}
	options := t.limits
	options.Release, options.VScale = t.release, in.vscale
	source, err := interp.NewTracer(t.source, options)
	if err != nil {
		return false
	}
	target, err := interp.NewTracer(t.target, options)
	if err != nil {
		return false
	}
	in.search = inputs.NewSearch(in.inputs, source, target)
	return true
}

// blocks returns how many of the target's have run on inputs on which the two agreed, and how many there are.
func (t *trial) blocks() (run, all int) {
	for _, in := range t.instances {
		if c := in.target.Coverage(); c != nil {
			var n int
			n, all = c.Count()
			run = max(run, n)
		}
	}
	return run, all
}

// solveForBlocks asks the solver for inputs that reach blocks which no run has,
// and searches on from each. That pays where a proof ran out of time: the way to
// a block is often easy when the arithmetic in it is not.
func (t *trial) solveForBlocks(ctx context.Context, budget time.Duration) (Result, bool) {
	in, until := t.instances[0], time.Now().Add(budget)
	for in.search != nil && len(t.instances) == 1 && time.Until(until) > 2*t.setup {
		before, _ := t.blocks()
		cut := cutAt(t.target, in.target.Coverage().Missed())
		if cut == nil {
			break
		}
		// The copy fails to refine the target just where a defined run of that gets to a cut.
		r := t.prove(ctx, smt.Pair{Source: t.target, Target: cut, Defined: true}, time.Until(until))
		if r.Status != smt.Refuted {
			break
		}
		in.search.Add(r.Counterexample.Input)
		if found, ok := t.search(ctx, briefSearch, budget/4); ok {
			return found, true
		}
		if now, _ := t.blocks(); now == before {
			break
		}
	}
	return Result{}, false
}

// cutAt returns a copy of f that is undefined once it enters one of the blocks, or nil if it reaches none of them.
func cutAt(f *ir.Function, blocks []*ir.Block) *ir.Function {
	m, cuts := f.Module().Extract(f), 0
	for _, b := range blocks {
		if owner := m.Function(b.Parent().Name); owner != nil {
			if first := owner.Blocks[slices.Index(b.Parent().Blocks, b)].FirstNonPhi(); first.Op != ir.LandingPad {
				ir.Before(first).Binary(ir.UDiv, ir.ConstInt(ir.I8, 1), ir.ConstInt(ir.I8, 0))
				cuts++
			}
		}
	}
	if cuts == 0 {
		return nil
	}
	return m.Function(f.Name)
}
