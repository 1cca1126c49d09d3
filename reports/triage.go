package reports

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/verify"
	"github.com/irrefute/irrefute/reports/internal/cause"
	"github.com/irrefute/irrefute/reports/internal/reduce"
)

// Triager reduces and bisects findings.
type Triager struct {
	Subject check.Subject
	// Options are those of the oracle, when it tries its hardest.
	Options check.Options
	// Releases are the subjects that a reduced case is also tried on.
	Releases []check.Subject
	// Known are the issues that a finding is compared with.
	Known Issues
	// Log, unless nil, is told of each stage.
	Log func(message string)
}

// ErrGone is the error for a finding whose fault does not show.
var ErrGone = errors.New("the fault does not show")

// Attempts at a case that has once failed to show a fault which it had shown before.
const flakyTries = 4

// session is the triage of one finding.
type session struct {
	*Triager
	*oracle
	best   reduce.Case
	record *Triage
	// original and first are the finding's own module and experiment.
	original *ir.Module
	first    check.Experiment
	// changed names the functions of a whole program that the guilty run of a pass changed, if those are known.
	changed []string
	// shrunk is nil until the case has been reduced.
	shrunk *shrinking
	// foundAfresh is set once a check that was not given the known input has shown the fault of the reduced case.
	foundAfresh bool
}

// shrinking is a case before and after the reduction of one experiment.
type shrinking struct {
	from, to   reduce.Case
	experiment check.Experiment
}

func (t *Triager) log(message string) {
	if t.Log != nil {
		t.Log(message)
	}
}

// Triage finds the pass at fault, reduces the finding, and tries the other
// releases. If ctx ends on the way, the finding has the best result so far.
func (t *Triager) Triage(ctx context.Context, f *Finding) error {
	// A fault that needs no undef must not be reduced to one that does.
	own := *t
	own.Options.Undef = f.needsUndef()
	err := own.triage(ctx, f)
	if errors.Is(err, ErrGone) && t.Options.Undef && !own.Options.Undef {
		return t.triage(ctx, f)
	}
	return err
}

func (f *Finding) needsUndef() bool { return f.Counterexample != nil && f.Counterexample.Undef }

func (t *Triager) triage(ctx context.Context, f *Finding) error {
	f.load()
	if f.Passes+f.Target == "" {
		return t.triagePair(ctx, f)
	}
	m, err := verify.Read(string(originalFile), f.files[originalFile])
	if err != nil {
		return err
	}
	s, err := t.confirm(ctx, f, m)
	if err != nil {
		return err
	}
	// Another subject may have been named than the one that the finding came from.
	if f.record(t.Subject); f.Clang != nil {
		delete(f.files, f.Program)
		f.Program, f.Clang, f.Whole = "", nil, false
	}
	if err := s.finish(ctx, f); err != nil {
		return err
	}
	s.lookAgain(ctx, f)
	f.improveReproducer(ctx)
	if err := t.writeInC(ctx, f); err != nil {
		t.log("it has no C program: " + firstLine(err.Error()))
	}
	f.Gravity = f.Severity()
	return nil
}

// finish does the work on a case that has been confirmed, and records the result in f.
func (s *session) finish(ctx context.Context, f *Finding) (err error) {
	if !s.last.Batched {
		err = s.work(ctx)
	}
	s.record.RareInput = s.last.Verdict == check.Wrong && !s.isWhole() && !s.foundAfresh
	if s.record.Interrupted = ctx.Err() != nil; s.record.Interrupted {
		err = nil
	}
	if err != nil {
		return err
	}
	s.record.Experiment, s.record.Function, s.record.After = s.experiment, s.last.Function, s.best.Size()
	f.conclude(s.record, place(s.experiment, s.record.Pass), s.last)
	s.tryKnown(ctx, f)
	return nil
}

// confirm sees the fault again with the full oracle, then in the form, and
// with the quick oracle, that reduction prefers.
func (t *Triager) confirm(ctx context.Context, f *Finding, m *ir.Module) (*session, error) {
	if m.Function(f.Function) == nil {
		return nil, fmt.Errorf("%s does not define @%s", originalFile, f.Function)
	}
	o := &oracle{subject: t.Subject, experiment: f.Experiment, options: t.Options}
	if f.Counterexample != nil && f.Counterexample.Difference != nil {
		o.last = check.Result{Function: f.Function, Stage: f.Stage, Source: m, Counterexample: f.Counterexample}
	}
	s := &session{Triager: t, oracle: o, best: reduce.Case{Module: m, Function: f.Function}, original: m, first: f.Experiment}
	s.record = &Triage{Before: s.best.Size()}
	for try := 0; !o.last.Verdict.IsFinding(); try++ {
		if try == flakyTries {
			return nil, ErrGone
		}
		results, err := o.run(ctx, m, "", o.experiment)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(results, func(r check.Result) bool { return r.Function == f.Function && r.Verdict.IsFinding() }); i >= 0 {
			o.last, s.record.Flaky = results[i], try > 0
		}
	}
	// A new fault must not be reduced to one that the baseline has. An old one may be reduced to any.
	if f.Baseline = cmp.Or(o.last.Baseline, f.Baseline); t.Options.Baseline != nil && o.last.Baseline == "" {
		f.Baseline = ""
	} else {
		alone := *t
		alone.Options.Baseline, o.options.Baseline, o.last.Baseline = nil, nil, ""
		s.Triager = &alone
	}
	if o.last.Batched = f.Batched; f.Batched {
		return s, nil
	}
	return s, s.adopt(ctx, s.best)
}

// adopt makes a case that shows the fault the best, ready to be reduced.
func (s *session) adopt(ctx context.Context, c reduce.Case) error {
	forms := []reduce.Case{reduce.Label(c)}
	if modern, err := check.Convert(forms[0].Module, ir.Usual); err == nil && c.Module.Release < ir.Usual {
		forms = slices.Insert(forms, 0, reduce.Label(reduce.Case{Module: modern, Function: c.Function}))
	}
	for _, s.tries = range []int{1, flakyTries} {
		for _, form := range forms {
			s.options = s.Options
			ok, err := s.Confirm(ctx, form)
			if err != nil {
				return err
			}
			if ok {
				s.best, s.record.Flaky = form, s.record.Flaky || s.tries > 1
				return s.calibrate(ctx)
			}
		}
	}
	// It needs something that the function does not reach.
	s.best, s.last.Batched = c, true
	return nil
}

// calibrate finds out whether the subject is flaky, and whether the quick
// oracle, led by the counterexample, is enough to see the fault.
func (s *session) calibrate(ctx context.Context) error {
	if s.isWhole() {
		return nil // It has one input, and no quicker way to be run.
	}
	s.options.Quick, s.tries = true, 1
	const runs = 2
	seen := 0
	for range runs {
		ok, err := s.Confirm(ctx, s.best)
		if err != nil {
			return err
		}
		if ok {
			seen++
		}
	}
	s.record.Flaky = s.record.Flaky || seen > 0 && seen < runs
	if s.record.Flaky {
		s.tries = flakyTries
	} else if seen == 0 {
		s.options.Quick, s.options.Timeout = false, s.shortTimeout()
	}
	return nil
}

// shortTimeout is the budget of the full oracle on one of many cases.
func (s *session) shortTimeout() time.Duration {
	return min(cmp.Or(s.Options.Timeout, time.Second), time.Second)
}

func (s *session) work(ctx context.Context) error {
	isolated, err := s.isolate(ctx)
	if err != nil {
		return err
	}
	if s.isWhole() {
		if err := s.shrinkProgram(ctx); err != nil {
			return err
		}
		isolated = isolated && s.record.Pass != ""
	}
	if !s.isWhole() {
		if err := s.reduce(ctx); err != nil {
			return err
		}
	}
	// A pass that needs its neighbours on a large case may not on a small one.
	if !isolated && !s.isWhole() {
		if isolated, err = s.isolate(ctx); err == nil && isolated {
			err = s.reduce(ctx)
		}
		if err != nil {
			return err
		}
	}
	if err := s.dropArgs(ctx); err != nil {
		return err
	}
	if s.experiment.Target != "" {
		if _, _, err := s.bisect(ctx); err != nil {
			return err
		}
	}
	if s.isWhole() {
		return nil
	}
	if err := s.polish(ctx); err != nil {
		return err
	}
	return s.tryReleases(ctx)
}

func (s *session) reduce(ctx context.Context) (err error) {
	s.shrunk = &shrinking{from: s.best, experiment: s.experiment}
	s.best, err = reduce.Reduce(ctx, s.best, s.oracle, asPlainAs(s.best, s.experiment))
	s.shrunk.to = s.best
	s.log(fmt.Sprintf("reduced from %d to %d instructions", s.shrunk.from.Size(), s.best.Size()))
	return err
}

// polish names everything plainly, and looks afresh for the simplest counterexample.
func (s *session) polish(ctx context.Context) error {
	fresh := &oracle{subject: s.subject, experiment: s.experiment, options: s.Options, tries: s.tries, last: s.last}
	fresh.options.Timeout = s.shortTimeout()
	if example := s.last.Counterexample; example != nil {
		fresh.last.Counterexample = &check.Counterexample{Check: example.Check, Detail: example.Detail, Inputs: example.Inputs}
	}
	// The input that is known may need the old names.
	renamed, named := reduce.Rename(s.best, cause.IsLibrary), reduce.Tidy(s.best)
	for i, c := range []reduce.Case{renamed, renamed, named} {
		o := []*oracle{fresh, s.oracle, s.oracle}[i]
		if ok, err := o.Confirm(ctx, c); ok || err != nil {
			if ok {
				s.best, s.last, s.foundAfresh = c, o.last, o == fresh
			}
			return err
		}
	}
	return nil
}

// tryReleases says which releases have the fault. One that cannot read or
// compile the case, or that fails in another way, is in neither list.
func (s *session) tryReleases(ctx context.Context) error {
	if check.TraitsOf(s.subject).Tools == nil {
		return nil
	}
	s.record.WrongIn = []ir.Release{s.subject.Release()}
	for _, subject := range s.Releases {
		own := subject.Release() == s.subject.Release()
		if own && subject != s.stock() {
			continue
		}
		o := *s.oracle
		o.subject, o.options.Baseline = subject, nil
		results, err := o.run(ctx, s.best.Module, s.best.Function, s.experiment)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil || len(results) != 1: // it lacks the pass or an option
		case own:
			s.record.StockIsRight = results[0].Checked() && !results[0].Verdict.IsFinding()
		case results[0].Verdict == s.last.Verdict:
			s.record.WrongIn = append(s.record.WrongIn, subject.Release())
		case results[0].Checked() && !results[0].Verdict.IsFinding():
			s.record.RightIn = append(s.record.RightIn, subject.Release())
		}
	}
	slices.Sort(s.record.WrongIn)
	slices.Sort(s.record.RightIn)
	return nil
}
