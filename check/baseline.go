package check

import (
	"bytes"
	"context"
	"slices"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/check/internal/identical"
	"github.com/irrefute/irrefute/check/internal/standin"
	"github.com/irrefute/irrefute/internal/interp/compare"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// askBaseline sets Baseline in each finding and suspect of an experiment that Options.Baseline has too.
// What that cannot read, run or decide, it does not have.
func (c *Checker) askBaseline(ctx context.Context, e Experiment, results []Result) {
	if c.options.Baseline == nil {
		return
	}
	type run struct {
		source *ir.Module
		stage  Stage
	}
	asked := map[run][]*Result{}
	for i := range results {
		if r := &results[i]; r.Stage != "" && r.Source != nil && r.Baseline == "" {
			asked[run{r.Source, r.Stage}] = append(asked[run{r.Source, r.Stage}], r)
		}
	}
	options := c.options
	options.Baseline, options.Function, options.Unconfirmed = nil, "", true
	other := New(c.options.Baseline, options)
	defer other.Close()
	for run, own := range asked {
		var roots []ir.Symbol
		for _, r := range own {
			roots = append(roots, meaning.Roots(run.source.Function(r.Function))...)
		}
		m := run.source
		if !slices.ContainsFunc(own, func(r *Result) bool { return r.Batched }) && e.Native.IsZero() {
			m = m.Extract(roots...)
		}
		theirs, err := other.start(ctx, m, e.Only(run.stage))
		if err != nil {
			continue
		}
		for _, base := range slices.Collect(theirs) {
			for _, r := range own {
				if r.Function == base.Function && other.failsAlike(ctx, *r, base) {
					r.Baseline = c.options.Baseline.Name()
				}
			}
		}
	}
}

// WithBaseline returns a result with its Baseline set, as Run does that.
func (c *Checker) WithBaseline(ctx context.Context, e Experiment, r Result) Result {
	results := []Result{r}
	c.askBaseline(ctx, e, results)
	return results[0]
}

// failsAlike reports whether the baseline, whose result is base, has all that is wrong with r.
func (c *Checker) failsAlike(ctx context.Context, r, base Result) bool {
	switch {
	case r.Verdict == Crash || base.Verdict == Crash:
		return r.Verdict == base.Verdict && r.Slow == base.Slow && (r.Slow || CrashSite(r) == CrashSite(base))
	case r.Counterexample == nil:
		return r.Verdict == base.Verdict
	case r.Counterexample.Whole:
		return base.Counterexample != nil && base.Counterexample.Detail == r.Counterexample.Detail
	case r.Stage == Backend || r.Output == nil || base.Output == nil:
		return r.Verdict == base.Verdict && base.Counterexample != nil && base.Counterexample.Check == r.Counterexample.Check
	}
	source, own, theirs := r.Source.Function(r.Function), r.Output.Function(r.Function), base.Output.Function(r.Function)
	if base.Output.Function(r.Function) == nil || theirs.IsDeclaration() {
		return false
	}
	between := c.Refines(ctx, theirs, own)
	if between.Method == Identical {
		return true
	}
	w := c.acquire()
	defer c.release(w)
	// A function that an old bug miscompiles may show a new one too, on another input.
	for _, example := range []*Counterexample{r.Counterexample, between.Counterexample} {
		if example != nil && w.differsOn(source, own, example) && (!w.differsOn(source, theirs, example) || w.differsOn(theirs, own, example)) {
			return false
		}
	}
	return base.Verdict == r.Verdict || w.differsOn(source, theirs, r.Counterexample)
}

// differsOn reports whether target fails to refine source on the input of a counterexample.
func (w *worker) differsOn(source, target *ir.Function, example *Counterexample) bool {
	pair := standin.Replace(source, target)
	in, err := (&trial{worker: w, source: pair.Source, target: pair.Target}).instantiate(example.VScale)
	if err != nil || example.Difference == nil {
		return false
	}
	verdict := in.pair.Compare(example.Difference.Input).Verdict
	return verdict == compare.Differs || verdict == compare.Suspect || verdict == compare.Unmatched
}

// Differing returns the units of m for which the subject and Options.Baseline write other code.
// If one of them fails on the module, any may differ, and sure is false.
func (c *Checker) Differing(ctx context.Context, m *ir.Module, e Experiment) (names []string, sure bool) {
	other := New(c.options.Baseline, c.options)
	defer other.Close()
	own, err := c.output(ctx, m, e)
	var theirs output
	if err == nil {
		theirs, err = other.output(ctx, m, e)
	}
	for _, f := range c.Units(m) {
		if err != nil || own.differs(theirs, f.Name) {
			names = append(names, f.Name)
		}
	}
	return names, err == nil
}

// output is what an experiment makes of a module.
type output struct {
	module *ir.Module
	code   map[string][]byte // nil without a target
}

func (c *Checker) output(ctx context.Context, m *ir.Module, e Experiment) (out output, err error) {
	defer c.release(c.acquire())
	g, noTarget := e.Codegen()
	if out.module = m.Clone(); noTarget == nil {
		if out.module.Layout, err = c.subject.Layout(ctx, g); err != nil {
			return out, err
		}
		out.module.Triple = g.Target.Triple
	}
	b, _ := c.adopt(out.module)
	if e.Passes != "" {
		if out.module, err = c.optimize(ctx, b, e.Pipeline()); err != nil {
			return out, err
		}
	}
	if noTarget == nil {
		var object []byte
		object, err = c.subject.Compile(ctx, out.module, g, c.options.subjectLimit(out.module))
		out.code = backends.FunctionCode(object)
	}
	return out, err
}

func (o output) differs(other output, name string) bool {
	own, theirs := o.module.Function(name), other.module.Function(name)
	if own == nil || theirs == nil {
		return own != theirs
	}
	return !identical.Functions(theirs, own) || slices.ContainsFunc(ir.Reach(own), func(s ir.Symbol) bool {
		return !bytes.Equal(o.code[s.Info().Name], other.code[s.Info().Name])
	})
}
