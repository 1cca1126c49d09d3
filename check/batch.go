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
// hung: some hundred times what it usually does.
func (o Options) subjectLimit(m *ir.Module) time.Duration {
	limit, each := max(o.Timeout, 5*time.Second), 2*time.Millisecond
	if o.Quick {
		limit, each = 3*time.Second, time.Millisecond
	}
	for _, f := range m.Functions {
		limit += time.Duration(f.Size()) * each
	}
	return limit
}

// isolation finds the units that a subject fails on.
type isolation struct {
	try    func(batch) error
	failed map[string]Result
	// hurried is set to give up on the rest of a batch once one unit has
	// hung: there are usually more, and each takes many seconds to find.
	hurried, hung bool
}

// isolate calls try on the batch. While that gives a *Failure, it calls it on
// ever smaller parts, until each unit has been in a part that passed, or has
// failed alone. It returns the results of the units that failed; where the
// subject crashes only on several units together, the first gets the verdict.
func (o Options) isolate(ctx context.Context, b batch, try func(batch) error) (map[string]Result, error) {
	s := &isolation{try: try, failed: map[string]Result{}, hurried: o.Quick}
	return s.failed, s.search(ctx, b)
}

// slowFailure is how long a failure takes that is as dear as a hang, such as running out of memory.
const slowFailure = 2500 * time.Millisecond

func (s *isolation) search(ctx context.Context, b batch) error {
	if s.hung && s.hurried {
		for _, f := range b.units {
			s.failed[f.Name] = Result{Function: f.Name, Verdict: Unknown, Reason: "left out, after the subject hung on another function of its batch"}
		}
		return nil
	}
	start := time.Now()
	err := s.try(b)
	failure, ok := errors.AsType[*Failure](err)
	if !ok || ctx.Err() != nil {
		return errors.Join(ctx.Err(), err)
	}
	slow := failure.Slow || failure.Verdict == Crash && time.Since(start) > slowFailure
	r := Result{Function: b.units[0].Name, Verdict: failure.Verdict, Reason: failure.Reason}
	if r.Verdict == Crash {
		r.Source, r.Log = b.module, failure.Log
	}
	if !b.isAlone() {
		before := len(s.failed)
		for _, units := range split(b.units, failure.Suspects, slow) {
			if err := s.search(ctx, b.only(units...)); err != nil {
				return err
			}
		}
		// A slow batch whose parts all finish was only slow.
		if len(s.failed) > before || r.Verdict != Crash || failure.Slow {
			return nil
		}
		r.Batched = true
	}
	s.failed[r.Function], s.hung = r, s.hung || slow
	return nil
}

// split puts each suspect in a part of its own. With no suspects it halves,
// or after a hang, when each try is dear, makes eight parts.
func split(units []*ir.Function, suspects []string, slow bool) [][]*ir.Function {
	var parts [][]*ir.Function
	var rest []*ir.Function
	for _, f := range units {
		if slices.Contains(suspects, f.Name) {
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
	case slow:
		ways = 8
	}
	return slices.AppendSeq(parts, slices.Chunk(rest, (len(rest)+ways-1)/ways))
}
