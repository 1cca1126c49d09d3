package reports

import (
	"context"
	"slices"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/reports/internal/reduce"
)

// A step of the reducer may lead from one fault to another, and a case may hold two. So reduction brings in
// nothing unusual, and a finding that has come down to a known issue is known only if nothing else is wrong with its original.

// asPlainAs returns the test that a case has no condition which the first lacks.
func asPlainAs(first reduce.Case, e check.Experiment) func(reduce.Case) bool {
	conditions := func(c reduce.Case) []string { return conditionsOf(c.Module.Function(c.Function), e) }
	had := conditions(first)
	return func(c reduce.Case) bool {
		return !slices.ContainsFunc(conditions(c), func(condition string) bool { return !slices.Contains(had, condition) })
	}
}

// secondLooks is the most known faults that are cut out of one original.
const secondLooks = 3

// lookAgain makes f a finding of a fault that no known issue explains, if its original shows one.
func (s *session) lookAgain(ctx context.Context, f *Finding) {
	if stock := s.stock(); stock != nil && s.Options.Baseline == nil && s.shrunk != nil && s.Known.Explaining(f) != nil {
		s.pursue(ctx, f, s.shrunk.from, stock)
	}
	for range secondLooks {
		if s == nil || s.shrunk == nil || s.Known.Explaining(f) == nil {
			return
		}
		// Without the instructions that the known fault needs, only another can show.
		rest, cut := reduce.Without(s.shrunk.from, s.shrunk.to)
		if !cut {
			return
		}
		s = s.pursue(ctx, f, rest, s.Options.Baseline)
	}
}

// pursue reduces a fault of c that the baseline, which may be nil, lacks. If that is no known issue, it becomes f's.
// It returns nil if it sees none, or runs out of time or into an error: the finding then stands as it is.
func (s *session) pursue(ctx context.Context, f *Finding, c reduce.Case, baseline check.Subject) *session {
	t := *s.Triager
	t.Options.Baseline = baseline
	next := &session{Triager: &t, original: s.original, first: s.first, record: &Triage{Before: s.record.Before}}
	next.oracle = &oracle{subject: t.Subject, experiment: s.shrunk.experiment, options: t.Options, last: check.Result{Verdict: f.Verdict}, lenient: true}
	next.options.Quick = true
	if ok, _ := next.Confirm(ctx, c); !ok {
		return nil
	}
	other := f.Copy()
	if next.lenient = false; next.adopt(ctx, c) != nil || next.last.Batched || next.finish(ctx, other) != nil || !other.IsReduced() {
		return nil
	}
	if t.Known.Explaining(other) == nil {
		t.log("the case shows a known issue, and another fault too")
		*f = *other
	}
	return next
}

// stock returns the installed build of the subject's release, unless that is the subject.
func (s *session) stock() check.Subject {
	for _, other := range s.Releases {
		if other.Release() == s.subject.Release() && !check.SameBuild(other, s.subject) {
			return other
		}
	}
	return nil
}
