package reports

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/interp/compare"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/reports/internal/cause"
	"github.com/irrefute/irrefute/reports/internal/reduce"
)

// oracle decides whether a case shows the same fault as a result did. Since a
// miscompile needs a run on which the source is defined, reduction cannot
// slide into undefined behaviour.
type oracle struct {
	subject    check.Subject
	experiment check.Experiment
	options    check.Options
	// last is the latest result that showed the fault.
	last check.Result
	// tries is how often a case is run before it counts as passing: more than once for a flaky subject.
	tries int
	// lenient accepts any result with the same verdict.
	lenient bool
}

// crashBatch cases are screened at once for a crash, when each that fails costs several runs.
const crashBatch = 12

// same reports whether r shows the fault: a crash in the same place, or a
// miscompile that has not faded from a wrong value into poison.
func (o *oracle) same(r check.Result) bool {
	switch {
	case r.Verdict != o.last.Verdict || r.Batched || r.Baseline != "":
		return false
	case o.lenient || r.Counterexample == nil && r.Verdict == check.Wrong:
		return true
	case r.Verdict == check.Crash:
		return check.CrashSite(r) == check.CrashSite(o.last)
	}
	return isTangible(r.Counterexample) || !isTangible(o.last.Counterexample)
}

func isTangible(c *check.Counterexample) bool {
	return c != nil && !needsPoison(c) && c.Check != check.Check(compare.CheckUndefined.String())
}

// run returns the result for one function, or for each if that is empty.
func (o *oracle) run(ctx context.Context, m *ir.Module, function string, e check.Experiment) ([]check.Result, error) {
	options := o.options
	options.Function, options.Unconfirmed, options.Hint = function, true, o.hint()
	if options.Quick && options.Hint != nil {
		// A large case gets little but the input that is known to fail; more are tried as it shrinks.
		const instrsToRun, fewest = 30_000, 4
		size := max(reduce.Case{Module: o.last.Source}.Size(), 1)
		options.Inputs = min(max(instrsToRun/size, fewest), cmp.Or(options.Inputs, check.DefaultInputs))
	}
	c := check.New(o.subject, options)
	defer c.Close()
	results, err := c.Run(ctx, m, e)
	if err != nil {
		return nil, err
	}
	return slices.Collect(results), ctx.Err()
}

// shows reports whether an experiment on a case shows the fault, and if so with what result.
func (o *oracle) shows(ctx context.Context, c reduce.Case, e check.Experiment) (check.Result, bool, error) {
	for range max(o.tries, 1) {
		results, err := o.run(ctx, c.Module, c.Function, e)
		if err != nil {
			return check.Result{}, false, err
		}
		if len(results) == 1 && o.same(results[0]) {
			return results[0], true, nil
		}
	}
	return check.Result{}, false, nil
}

func (o *oracle) Confirm(ctx context.Context, c reduce.Case) (bool, error) {
	r, ok, err := o.shows(ctx, c, o.experiment)
	if ok {
		o.last = r
	}
	return ok, err
}

func (o *oracle) Screen(ctx context.Context, cases []reduce.Case) ([]bool, error) {
	if o.isWhole() {
		return screenEach(cases, func(c reduce.Case) (bool, error) {
			_, ok, err := o.shows(ctx, c, o.experiment)
			return ok, err
		})
	}
	size := len(cases)
	if o.last.Verdict == check.Crash {
		size = crashBatch
	}
	var fails []bool
	for len(fails) < len(cases) && (size == len(cases) || !slices.Contains(fails, true)) {
		rest := cases[len(fails):]
		n := 1
		for n < min(size, len(rest)) && canShare(rest[0].Module, rest[n].Module) && !takesLibraryName(rest[:n], rest[n].Module) {
			n++
		}
		more, err := o.screenTogether(ctx, rest[:n])
		if err != nil {
			return nil, err
		}
		fails = append(fails, more...)
	}
	return fails, nil
}

// screenEach tries one case at a time, until it has found a few that show the fault.
func screenEach(cases []reduce.Case, shows func(reduce.Case) (bool, error)) (fails []bool, err error) {
	const enough = 4
	for found := 0; len(fails) < len(cases) && found < enough; {
		ok, err := shows(cases[len(fails)])
		if err != nil {
			return nil, err
		}
		if fails = append(fails, ok); ok {
			found++
		}
	}
	return fails, nil
}

func canShare(a, b *ir.Module) bool {
	return a.Triple == b.Triple && a.Layout == b.Layout && len(a.Asm)+len(b.Asm)+len(a.NamedMetadata)+len(b.NamedMetadata) == 0
}

// takesLibraryName reports whether an earlier case declares a library function of m's in another way.
// In one module m's would get another name, by which the subject would not know it.
func takesLibraryName(earlier []reduce.Case, m *ir.Module) bool {
	return slices.ContainsFunc(m.Functions, func(f *ir.Function) bool {
		return f.IsDeclaration() && cause.IsLibrary(f) && slices.ContainsFunc(earlier, func(c reduce.Case) bool {
			other := c.Module.Lookup(f.Name)
			return other != nil && !sameDeclaration(other, f)
		})
	})
}

// screenTogether gives the subject all the cases in one module.
func (o *oracle) screenTogether(ctx context.Context, cases []reduce.Case) ([]bool, error) {
	m, index := cases[0].Module, map[string]int{cases[0].Function: 0}
	if len(cases) > 1 {
		first := m
		m, index = ir.NewModule(), map[string]int{}
		m.Release, m.Triple, m.Layout = first.Release, first.Triple, first.Layout
		for i, c := range cases {
			suffix := ".c" + strconv.Itoa(i)
			m.Include(c.Module, suffix, sameDeclaration)
			index[c.Function+suffix] = i
		}
	}
	fails := make([]bool, len(cases))
	for range max(o.tries, 1) {
		results, err := o.run(ctx, m, "", o.experiment)
		if err != nil {
			return nil, err
		}
		for _, r := range results {
			if i, ok := index[r.Function]; ok && o.same(r) {
				fails[i] = true
			}
		}
	}
	return fails, nil
}

// sameDeclaration lets cases share an external function, whose name may matter to the subject.
func sameDeclaration(own, other ir.Symbol) bool {
	a, aOK := own.(*ir.Function)
	b, bOK := other.(*ir.Function)
	attrs := func(f *ir.Function) int {
		n := len(f.Attrs) + len(f.RetAttrs)
		for _, p := range f.Params {
			n += len(p.Attrs)
		}
		return n
	}
	return aOK && bOK && a.IsDeclaration() && b.IsDeclaration() && a.Sig == b.Sig && attrs(a) == attrs(b)
}

func (o *oracle) hint() *check.Hint {
	c := o.last.Counterexample
	if c == nil || c.Difference == nil {
		return nil
	}
	return &check.Hint{Input: c.Difference.Input, Values: o.Values(), Executed: o.last.Stage == check.Backend}
}

func (o *oracle) Values() map[string][]runs.Lane {
	values := map[string][]runs.Lane{}
	c := o.last.Counterexample
	if c == nil || c.Difference == nil {
		return values
	}
	args := c.Difference.Input.Args
	for _, p := range o.last.Source.Function(o.last.Function).Params {
		n := min(meaning.LaneCount(p.Type(), max(c.VScale, 1)), len(args))
		values[p.Name], args = args[:n], args[n:]
	}
	for _, step := range c.Difference.Source.Trace {
		if step.Depth == 0 {
			values[step.At.Name] = step.Value
		}
	}
	return values
}
