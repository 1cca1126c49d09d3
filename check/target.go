package check

import (
	"context"
	"errors"
	"iter"
	"maps"
	"slices"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/internal/ordered"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/convert"
)

// objectUnits is the most functions that go into one object file: enough to
// make up for starting the tools, and few enough to share among jobs.
const objectUnits = 500

// Target compiles m, executes each function on chosen inputs, and judges it by
// the interpreter. The module is given the target's triple and layout first.
func (c *Checker) Target(ctx context.Context, m *ir.Module, g Codegen) (iter.Seq[Result], error) {
	backend, err := c.backend(ctx, g)
	if err != nil {
		return nil, err
	}
	b, results := backend.prepare(m)
	b.units = visible(b.units)
	judged, err := backend.judge(ctx, b)
	maps.Copy(results, judged)
	return c.inOrder(m, results), err
}

// Chain optimizes m and then compiles it, and judges each stage against its
// own input, so that a finding says which of them went wrong.
func (c *Checker) Chain(ctx context.Context, m *ir.Module, p Pipeline, g Codegen) (iter.Seq[Result], error) {
	backend, err := c.backend(ctx, g)
	if err != nil {
		return nil, err
	}
	b, results := backend.prepare(m)
	var outputs []batch
	optimized, err := c.passes(ctx, b.module, p, func(part batch, out *ir.Module) {
		outputs = append(outputs, batch{module: out, units: slices.DeleteFunc(visible(c.Units(out)), func(f *ir.Function) bool { return part.module.Function(f.Name) == nil })})
	})
	if err != nil {
		return nil, err
	}
	for r := range optimized {
		results[r.Function] = r
	}
	for _, out := range outputs {
		out.units = slices.DeleteFunc(out.units, func(f *ir.Function) bool { return results[f.Name].Verdict.IsFinding() })
		compiled, err := backend.judge(ctx, out)
		if err != nil {
			return nil, err
		}
		for name, r := range compiled {
			results[name] = chained(results[name], r)
		}
	}
	return c.inOrder(m, results), ctx.Err()
}

// chained gives the verdict of the weaker stage, unless the backend is to blame.
func chained(optimized, compiled Result) Result {
	r := compiled
	blamed := compiled.Verdict.IsFinding() || compiled.Verdict == Suspect && optimized.Verdict != Suspect
	if !blamed && !slices.Contains([]Verdict{Proved, Bounded, Tested}, optimized.Verdict) {
		r = optimized
	}
	r.Changed, r.Seconds = optimized.Changed, optimized.Seconds+compiled.Seconds
	return r
}

func (c *Checker) inOrder(m *ir.Module, results map[string]Result) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		for _, f := range c.Units(m) {
			if r, ok := results[f.Name]; ok && !yield(r) {
				return
			}
		}
	}
}

// backend is the subject's code generator with one target and list of arguments.
type backend struct {
	*Checker
	codegen  Codegen
	layout   *ir.Layout
	executor *backends.Executor
}

func (c *Checker) backend(ctx context.Context, g Codegen) (*backend, error) {
	layout, err := c.subject.Layout(ctx, g)
	if err != nil {
		return nil, err
	}
	executor, err := backends.NewExecutor(g.Target, c.subject.Release(), g.Args, layout)
	if err != nil {
		return nil, err
	}
	if TraitsOf(c.subject).Plain {
		executor.Plain()
	}
	return &backend{Checker: c, codegen: g, layout: layout, executor: executor}, nil
}

// prepare is Checker.prepare, for the target.
func (k *backend) prepare(m *ir.Module) (batch, map[string]Result) {
	m = m.Clone()
	m.Triple, m.Layout = k.codegen.Target.Triple, k.layout
	return k.adopt(m)
}

// judge gives a result for each unit of b.
func (k *backend) judge(ctx context.Context, b batch) (map[string]Result, error) {
	type judged struct {
		results map[string]Result
		err     error
	}
	results := map[string]Result{}
	for part := range ordered.Map(slices.Collect(slices.Chunk(b.units, objectUnits)), k.options.Jobs, func(units []*ir.Function) (j judged) {
		j.results, j.err = k.judgeUnits(ctx, batch{module: b.module, units: units})
		return j
	}) {
		if part.err != nil {
			return nil, part.err
		}
		maps.Copy(results, part.results)
	}
	return results, nil
}

func (k *backend) judgeUnits(ctx context.Context, b batch) (map[string]Result, error) {
	results := map[string]Result{}
	programs := map[*ir.Function]*reference{}
	b.units = slices.DeleteFunc(slices.Clone(b.units), func(f *ir.Function) bool {
		r := k.perform(ctx, k.acquire(), task{f.Name, func(ctx context.Context, _ *worker) (r Result) {
			var err error
			if programs[f], err = k.reference(ctx, f); err != nil {
				r = Result{Verdict: Unsupported, Reason: unsupportedReason(err)}
			}
			return r
		}})
		if r.Verdict != "" {
			results[f.Name] = r
		}
		return r.Verdict != ""
	})
	if len(b.units) == 0 {
		return results, nil
	}
	failed, err := k.options.isolate(ctx, b, func(part batch) error { return k.try(ctx, part, programs, results) })
	for name, r := range failed {
		results[name] = k.blame(r)
	}
	return results, err
}

// try compiles a batch, and puts the results of its units in results.
// programs has those that are at hand.
func (k *backend) try(ctx context.Context, b batch, programs map[*ir.Function]*reference, results map[string]Result) (err error) {
	executable, err := k.build(ctx, b)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, executable.Close()) }()
	for _, f := range b.units {
		program := programs[f]
		if program == nil {
			if program, err = k.reference(ctx, f); err != nil {
				return err
			}
		}
		r := k.perform(ctx, k.acquire(), task{f.Name, func(ctx context.Context, w *worker) (r Result) {
			r, err = program.judge(ctx, w, executable, b)
			return r
		}})
		if err = errors.Join(ctx.Err(), err); err != nil {
			return err
		}
		switch r.Verdict {
		case Wrong:
			r = k.confirm(ctx, b, f, r)
		case Suspect:
			r.Source = b.module
			r = k.blame(r)
		}
		results[f.Name] = r
	}
	return nil
}

// confirm looks for a miscompile again, with the function alone in its module.
func (k *backend) confirm(ctx context.Context, b batch, f *ir.Function, r Result) Result {
	if k.options.Unconfirmed && len(b.units) > 1 {
		r.Source = b.module
		return k.blame(r)
	}
	alone := b.only(f)
	r.Source = alone.module
	if len(b.units) > 1 {
		again := map[string]Result{}
		if err := k.try(ctx, alone, nil, again); err == nil && again[f.Name].Verdict == Wrong {
			return again[f.Name]
		}
		r.Source, r.Batched = b.only(b.units...).module, true
	}
	return k.blame(r)
}

func (k *backend) blame(r Result) Result {
	if r.Verdict.IsFinding() || r.Verdict == Suspect {
		r.Stage, r.Command = Backend, k.subject.CompileCommand(k.codegen)
	}
	return r
}

// build compiles and links the units of b.
func (k *backend) build(ctx context.Context, b batch) (*backends.Executable, error) {
	defer k.release(k.acquire())
	return k.link(ctx, b)
}

// link is build, for a caller that has a job.
func (k *backend) link(ctx context.Context, b batch) (*backends.Executable, error) {
	harness := k.executor.Harness(b.module, b.units)
	m := harness.Module
	if release := k.subject.Release(); release.TypedPointers() {
		var lost map[string]string
		if m, lost = convert.To(m, release); len(lost) > 0 {
			return nil, &Failure{Verdict: Unsupported, Reason: "the code that calls it cannot be written with typed pointers"}
		}
	}
	object, err := k.compile(ctx, m)
	if failure, ok := errors.AsType[*Failure](err); ok {
		for i, name := range failure.Suspects {
			failure.Suspects[i] = harness.Blamed(name)
		}
		// A finding must be reproducible from the function alone.
		if failure.Verdict == Crash && len(b.units) == 1 {
			if _, err := k.compile(ctx, b.only(b.units...).module); err == nil {
				return nil, &Failure{Verdict: Unsupported, Reason: "on the code that calls it, " + failure.Reason}
			}
		}
	}
	var executable *backends.Executable
	if err == nil {
		executable, err = harness.Load(ctx, object)
	}
	if invalid, ok := errors.AsType[*backends.ObjectError](err); ok {
		return nil, &Failure{Verdict: Crash, Reason: "the compiler's output is " + invalid.Error()}
	}
	if unable, ok := errors.AsType[*backends.NotExecutableError](err); ok {
		return nil, &Failure{Verdict: Unsupported, Reason: unable.Reason}
	}
	return executable, err
}

func (k *backend) compile(ctx context.Context, m *ir.Module) ([]byte, error) {
	return k.subject.Compile(ctx, m, k.codegen, k.options.subjectLimit(m))
}
