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

// step is what is known of a case once some of the passes have run.
type step uint8

const (
	right step = iota
	unjudged
	faulty
)

// bisect finds the pass after which the fault first shows, and records its name. It returns its number in the
// plan, or 0 if no optional pass is to blame. If the step before that cannot be judged, it records a range instead.
func (s *session) bisect(ctx context.Context) (*check.Plan, int, error) {
	plan, err := s.subject.Plan(ctx, s.last.Source, s.experiment, proc.DefaultTime)
	if err != nil {
		return nil, 0, err
	}
	steps := map[int]step{-1: right, len(plan.Passes): faulty}
	// first returns the earliest step that is at least so bad, or some such step if they come and go.
	first := func(least step, good, bad int) int {
		for bad-good > 1 && err == nil {
			middle := (good + bad) / 2
			if s.last.Verdict == check.Crash && bad == len(plan.Passes) {
				middle = bad - 1 // the plan ends where the subject died
			}
			if _, known := steps[middle]; !known {
				steps[middle], err = s.judge(ctx, plan.UpTo(middle))
			}
			if steps[middle] >= least {
				bad = middle
			} else {
				good = middle
			}
		}
		return bad
	}
	last := first(faulty, -1, len(plan.Passes))
	good := last - 1
	for seen, judged := steps[good]; !judged || seen != right; seen, judged = steps[good] {
		good--
	}
	from := max(first(unjudged, good, last), 1)
	s.record.Pass, s.record.Range = "", nil
	switch {
	case err != nil || last == 0:
		return plan, 0, err
	case from < last:
		s.record.Range = slices.Clone(plan.Passes[from-1 : last])
		s.log(fmt.Sprintf("the fault comes in between pass %d (%s) and pass %d (%s) of %d; the steps between cannot be judged", from, plan.Passes[from-1], last, plan.Passes[last-1], len(plan.Passes)))
		return plan, 0, nil
	}
	s.record.Pass = plan.Passes[last-1]
	s.log(fmt.Sprintf("pass %d of %d is at fault: %s", last, len(plan.Passes), s.record.Pass))
	return plan, last, nil
}

func (s *session) judge(ctx context.Context, e check.Experiment) (judged step, err error) {
	o := *s.oracle
	o.options.Baseline = nil // whose passes have other numbers
	for range max(o.tries, 1) {
		results, err := o.run(ctx, s.best.Module, s.best.Function, e)
		switch {
		case err != nil:
			return unjudged, err
		case len(results) != 1:
			judged = unjudged
		// Any such fault will do here: poison that is let in early becomes a wrong
		// value later, and invalid IR becomes other invalid IR.
		case results[0].Verdict == s.last.Verdict:
			return faulty, nil
		case s.last.Verdict == check.Wrong && !slices.Contains([]check.Verdict{check.Proved, check.Bounded, check.Tested}, results[0].Verdict):
			judged = unjudged
		}
	}
	return judged, nil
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
