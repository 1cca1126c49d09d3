package reports

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/reports/internal/reduce"
)

// bisect finds the pass after which the fault first shows, and records its
// name. It returns its number in the plan, or 0 if no optional pass is to blame.
func (s *session) bisect(ctx context.Context) (*check.Plan, int, error) {
	plan, err := s.subject.Plan(ctx, s.last.Source, s.experiment, proc.DefaultTime)
	if err != nil {
		return nil, 0, err
	}
	// Any such fault will do here: poison that is let in early becomes a wrong
	// value later, and invalid IR becomes other invalid IR.
	lenient := *s.oracle
	lenient.lenient, lenient.options.Baseline = true, nil // whose passes have other numbers
	good, bad := -1, len(plan.Passes)
	for bad-good > 1 {
		middle := (good + bad) / 2
		if s.last.Verdict == check.Crash && bad == len(plan.Passes) {
			middle = bad - 1 // the plan ends where the subject died
		}
		_, shows, err := lenient.shows(ctx, s.best, plan.UpTo(middle))
		if err != nil {
			return nil, 0, err
		}
		if shows {
			bad = middle
		} else {
			good = middle
		}
	}
	if bad > 0 {
		s.record.Pass = plan.Passes[bad-1]
		s.log(fmt.Sprintf("pass %d of %d is at fault: %s", bad, len(plan.Passes), s.record.Pass))
	}
	return plan, bad, nil
}

// isolate turns a pipeline into the one pass at fault and the IR just before
// it. It reports false if the pass does not go wrong by itself.
func (s *session) isolate(ctx context.Context) (bool, error) {
	passes := s.experiment.Passes
	if !strings.ContainsAny(passes, ",(") && !strings.Contains(passes, "<O") {
		s.record.Pass, _, _ = strings.Cut(passes, "<")
		return true, nil
	}
	plan, n, err := s.bisect(ctx)
	if err != nil || n == 0 {
		return false, err
	}
	before, err := s.subject.Optimize(ctx, s.last.Source, plan.UpTo(n-1).Pipeline(), proc.DefaultTime)
	if err != nil || before.Function(s.best.Function) == nil {
		return false, ctx.Err()
	}
	if s.isWhole() {
		after, err := s.subject.Optimize(ctx, s.last.Source, plan.UpTo(n).Pipeline(), proc.DefaultTime)
		if err == nil {
			s.changed = changedBetween(before, after)
		}
	}
	alone, err := plan.Alone(ctx, s.record.Pass)
	if err != nil {
		return false, err
	}
	c := reduce.Case{Module: before, Function: s.best.Function}
	lenient := *s.oracle
	lenient.lenient, lenient.options = true, s.Options
	for _, e := range alone {
		// An error here is a spelling that the subject does not take.
		if r, ok, _ := lenient.shows(ctx, c, e); ok {
			s.experiment, s.last = e, r
			return true, s.adopt(ctx, c)
		}
	}
	// A program that is part optimized may compare addresses, say, and so be no witness. One of its functions still can.
	if pipeline := s.experiment; s.isWhole() && s.changed != nil {
		s.experiment = alone[min(1, len(alone)-1)]
		if outcome, err := s.narrow(ctx, before, s.changed, cmp.Or(s.Options.Timeout, check.DefaultTimeout)); err != nil || outcome == narrowed {
			return true, err
		}
		s.experiment = pipeline
	}
	return false, ctx.Err()
}

// dropArgs leaves out each argument, and each feature of an -mattr, that the fault does not need.
func (s *session) dropArgs(ctx context.Context) error {
	args := func(e *check.Experiment) *[]string {
		if e.Target != "" {
			return &e.LLCArgs
		}
		return &e.OptArgs
	}
	for again := true; again; {
		again = false
		for _, fewer := range fewerArgs(*args(&s.experiment)) {
			e := s.experiment
			*args(&e) = fewer
			// An error here is arguments that make no sense without the others.
			if r, ok, _ := s.shows(ctx, s.best, e); ok {
				s.experiment, s.last, again = e, r, true
				break
			}
		}
	}
	return ctx.Err()
}

func fewerArgs(args []string) [][]string {
	var lists [][]string
	for i, arg := range args {
		lists = append(lists, slices.Delete(slices.Clone(args), i, i+1))
		option, list, _ := strings.Cut(arg, "=")
		features := strings.Split(list, ",")
		for j := 0; strings.HasSuffix(option, "-mattr") && len(features) > 1 && j < len(features); j++ {
			shorter := slices.Clone(args)
			shorter[i] = option + "=" + strings.Join(slices.Delete(slices.Clone(features), j, j+1), ",")
			lists = append(lists, shorter)
		}
	}
	return lists
}
