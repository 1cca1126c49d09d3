package check

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// batch is a module that a subject is given, and the functions in it that are checked.
type batch struct {
	module *ir.Module
	units  []*ir.Function
	// chain, which may be nil, is set once the batch has been optimized.
	chain chain
}

// only returns a copy of the batch with just some of its units.
func (b batch) only(units ...*ir.Function) batch {
	var roots []ir.Symbol
	for _, f := range units {
		roots = append(roots, meaning.Roots(f)...)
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
	return len(b.units) == 1 && len(ir.Reach(meaning.Roots(b.units[0])...)) == len(m.Functions)+len(m.Globals)+len(m.Aliases)
}

// subjectLimit is how long a subject may take over a module before it has
// hung: at least ten times what it usually does.
func (o Options) subjectLimit(m *ir.Module) time.Duration {
	limit, each := max(o.Timeout, 5*time.Second), 2*time.Millisecond
	if o.Quick {
		limit, each = 2*time.Second, time.Millisecond/3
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
	// hurried is set where other functions are as good as these. It takes a
	// subject's word for what it refuses, and gives up on the rest of a batch
	// after two hangs or several crashes: there are usually many more of the same.
	hurried bool
	crashes int
}

// mostCrashes are isolated in a hurry. One hang counts as half that many.
const mostCrashes = 6

// isolate calls try on the batch. While that gives a *Failure, it calls it on
// ever smaller parts, until each unit has been in a part that passed, or has
// failed alone. It returns the results of the units that failed; where the
// subject crashes only on several units together, the first gets the verdict.
func (o Options) isolate(ctx context.Context, b batch, try func(batch) error) (map[string]Result, error) {
	s := &isolation{try: try, failed: map[string]Result{}, hurried: o.Quick}
	return s.failed, s.search(ctx, b)
}

func (s *isolation) search(ctx context.Context, b batch) error {
	err := s.try(b)
	failure, ok := errors.AsType[*Failure](err)
	if !ok || ctx.Err() != nil {
		return errors.Join(ctx.Err(), err)
	}
	r := Result{Function: b.units[0].Name, Verdict: failure.Verdict, Reason: failure.Reason, Slow: failure.Slow}
	if r.Verdict == Crash {
		r.Source, r.Log = b.module, failure.Log
	}
	if !b.isAlone() {
		before := len(s.failed)
		if err := s.searchParts(ctx, b, failure); err != nil {
			return err
		}
		// A slow batch whose parts all finish was only slow.
		if len(s.failed) > before || r.Verdict != Crash || failure.Slow {
			return nil
		}
		// If it does not crash again, something else had killed the subject.
		if err := s.try(b); err == nil {
			return nil
		}
		r.Batched = true
	}
	s.failed[r.Function] = r
	if failure.Slow {
		s.crashes += mostCrashes / 2
	} else if r.Verdict == Crash {
		s.crashes++
	}
	return nil
}

func (s *isolation) searchParts(ctx context.Context, b batch, failure *Failure) error {
	suspects, others := split(b.units, failure)
	var parts [][]*ir.Function
	for _, f := range suspects {
		if reason, ok := failure.refusal(f); ok && s.hurried {
			s.failed[f.Name] = Result{Function: f.Name, Verdict: Unsupported, Reason: reason}
		} else {
			parts = append(parts, []*ir.Function{f})
		}
	}
	for _, units := range append(parts, others...) {
		if s.hurried && s.crashes >= mostCrashes {
			for _, f := range units {
				s.failed[f.Name] = Result{Function: f.Name, Verdict: Unknown, Reason: "left out, after the subject hung or kept crashing on other functions of its batch"}
			}
		} else if err := s.search(ctx, b.only(units...)); err != nil {
			return err
		}
	}
	return nil
}

// refusal returns why the subject said that it cannot compile f, or something that f reaches.
func (f *Failure) refusal(unit *ir.Function) (reason string, ok bool) {
	for _, s := range ir.Reach(unit) {
		if reason, ok = f.Refusals[s.Info().Name]; ok {
			break
		}
	}
	return reason, ok
}

// split returns the units that reach a function which a failure blames, and
// the others in parts. With no suspects it halves, or after a hang, when each
// try is dear, makes eight parts.
func split(units []*ir.Function, failure *Failure) (suspects []*ir.Function, others [][]*ir.Function) {
	blamed := func(s ir.Symbol) bool { return slices.Contains(failure.Suspects, s.Info().Name) }
	others = [][]*ir.Function{nil}
	for _, f := range units {
		if len(failure.Suspects) == 0 || !slices.ContainsFunc(ir.Reach(f), blamed) {
			others[len(others)-1] = append(others[len(others)-1], f)
		} else if suspects = append(suspects, f); len(suspects) == 1 && failure.Verdict == Crash {
			// The subject got past those so far, and another crash should not cost them again.
			others = append(others, nil)
		}
	}
	if suspects != nil {
		return suspects, slices.DeleteFunc(others, func(part []*ir.Function) bool { return part == nil })
	}
	ways := 2
	if failure.Slow {
		ways = 8
	}
	return nil, slices.Collect(slices.Chunk(units, (len(units)+ways-1)/ways))
}
