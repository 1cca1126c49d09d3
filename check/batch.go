package check

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/irrefute/irrefute/ir"
)

// batch is a module that a subject is given, and the functions in it that are checked.
type batch struct {
	module *ir.Module
	units  []*ir.Function
}

// only returns a copy of the batch with just some of its units.
func (b batch) only(units ...*ir.Function) batch {
	roots := make([]ir.Symbol, len(units))
	for i, f := range units {
		roots[i] = f
	}
	part := batch{module: b.module.Extract(roots...)}
	for _, f := range units {
		part.units = append(part.units, part.module.Function(f.Name))
	}
	return part
}

// isAlone reports whether the batch is one unit and nothing that it does not reach.
func (b batch) isAlone() bool {
	m := b.module
	return len(b.units) == 1 && len(ir.Reach(b.units[0])) == len(m.Functions)+len(m.Globals)+len(m.Aliases)
}

// subjectLimit is how long a subject may take over a module before it has
// hung. It is generous, since a busy machine must not raise a finding.
func (o Options) subjectLimit(m *ir.Module) time.Duration {
	limit := max(o.Timeout, 5*time.Second)
	for _, f := range m.Functions {
		limit += time.Duration(f.Size()) * 2 * time.Millisecond
	}
	return limit
}

// isolate calls try on the batch. While that gives a *Failure, it calls it on
// ever smaller parts, until each unit has been in a part that passed, or has
// failed alone. It returns the results of the units that failed; where the
// subject crashes only on several units together, the first gets the verdict.
func isolate(ctx context.Context, b batch, try func(batch) error) (map[string]Result, error) {
	err := try(b)
	failure, ok := errors.AsType[*Failure](err)
	if !ok || ctx.Err() != nil {
		return nil, errors.Join(ctx.Err(), err)
	}
	failed := map[string]Result{}
	r := Result{Function: b.units[0].Name, Verdict: failure.Verdict, Reason: failure.Reason}
	if r.Verdict == Crash {
		r.Source, r.Log = b.module, failure.Log
	}
	if !b.isAlone() {
		for _, units := range split(b.units, failure) {
			more, err := isolate(ctx, b.only(units...), try)
			if err != nil {
				return nil, err
			}
			for name, r := range more {
				failed[name] = r
			}
		}
		// A slow batch whose parts all finish was only slow.
		if len(failed) > 0 || r.Verdict != Crash || failure.Slow {
			return failed, nil
		}
		r.Batched = true
	}
	failed[r.Function] = r
	return failed, nil
}

// split puts each suspect in a part of its own. With no suspects it halves,
// or after a hang, when each try is dear, makes eight parts.
func split(units []*ir.Function, failure *Failure) [][]*ir.Function {
	var parts [][]*ir.Function
	var rest []*ir.Function
	for _, f := range units {
		if slices.Contains(failure.Suspects, f.Name) {
			parts = append(parts, []*ir.Function{f})
		} else {
			rest = append(rest, f)
		}
	}
	ways := 2
	switch {
	case len(rest) == 0:
		return parts
	case parts != nil:
		ways = 1
	case failure.Slow:
		ways = 8
	}
	return slices.AppendSeq(parts, slices.Chunk(rest, (len(rest)+ways-1)/ways))
}
