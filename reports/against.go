package reports

import (
	"context"
	"errors"
	"fmt"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/verify"
	"github.com/irrefute/irrefute/reports/internal/reduce"
)

// readPair returns the two sides of a finding that compares files.
func (f *Finding) readPair() (before, after *ir.Function, err error) {
	var sides [2]*ir.Function
	for i, name := range []fileName{originalFile, afterFile} {
		m, err := verify.Read(string(name), f.file(name))
		if err != nil {
			return nil, nil, err
		}
		if sides[i] = m.Function(f.Function); sides[i] == nil || sides[i].IsDeclaration() {
			return nil, nil, fmt.Errorf("%s does not define @%s", name, f.Function)
		}
	}
	return sides[0], sides[1], nil
}

// triagePair reduces a finding that compares two files, and has no compiler to run.
func (t *Triager) triagePair(ctx context.Context, f *Finding) error {
	source, target, err := f.readPair()
	if err != nil {
		return err
	}
	c := check.New(t.Subject, t.Options)
	defer c.Close()
	var last check.Result
	fails := func(before, after reduce.Case) bool {
		r := c.Refines(ctx, before.Module.Function(f.Function), after.Module.Function(f.Function))
		if r.Verdict != check.Wrong || last.Counterexample != nil && isTangible(last.Counterexample) && !isTangible(r.Counterexample) {
			return false
		}
		last, last.Source, last.Output = r, before.Module, after.Module
		return true
	}
	original := reduce.Case{Module: source.Module(), Function: f.Function}
	before, after := reduce.Label(original), reduce.Label(reduce.Case{Module: target.Module(), Function: f.Function})
	if !fails(before, after) {
		return errors.Join(ErrGone, ctx.Err())
	}
	before, _ = reduce.Pair(ctx, before, after, fails)
	f.conclude(&Triage{Function: f.Function, Before: original.Size(), After: before.Size(), Interrupted: ctx.Err() != nil}, "against", last)
	return nil
}
