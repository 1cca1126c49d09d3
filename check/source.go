package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/verify"
)

// Source is what a front end made of a file.
type Source struct {
	*llvm.Translation
	File   llvm.Source
	Module *ir.Module

	// Tools are those of the front end's release.
	Tools *llvm.Toolchain
}

// Translate runs the subject's front end on a file. If it has none, that of another release stands in.
func (c *Checker) Translate(ctx context.Context, file llvm.Source) (s *Source, err error) {
	err = &proc.MissingError{Tool: "LLVM, which source files need,", Package: fmt.Sprintf("llvm-%d", ir.Usual)}
	if own := TraitsOf(c.subject).Tools; own != nil {
		if s, err = translate(ctx, own, file, false); !isMissing(err) {
			return s, err
		}
	}
	for _, tools := range llvm.Installed(ctx) {
		if s, other := translate(ctx, tools, file, false); other == nil {
			s.Note = fmt.Sprintf("%s has no front end here, so %s stands in", c.subject.Name(), s.Command[0])
			return s, nil
		} else if !isMissing(other) {
			return nil, other
		}
	}
	return nil, err
}

func isMissing(err error) bool {
	_, missing := errors.AsType[*proc.MissingError](err)
	return missing
}

func translate(ctx context.Context, tools *llvm.Toolchain, file llvm.Source, lines bool) (*Source, error) {
	t, err := tools.Translate(ctx, file, lines)
	if err != nil {
		return nil, err
	}
	m, _, err := verify.ReadPartly("the IR of "+file.Path, t.IR)
	t.IR = nil
	return &Source{t, file, m, tools}, err
}

// Experiment fills in the optimizer's work as the front end would have it done, unless e names other work.
func (s *Source) Experiment(e Experiment) Experiment {
	if e.Passes == "" {
		e.Passes, e.OptArgs = s.Passes, slices.Concat(s.OptArgs, e.OptArgs)
	}
	return e
}

// RunSource is Run. Where that does not decide main, or finds it undefined, the result is that of Program, without the backend.
func (c *Checker) RunSource(ctx context.Context, s *Source, e Experiment) (iter.Seq[Result], error) {
	results, err := c.Run(ctx, s.Module, e)
	return func(yield func(Result) bool) {
		for r := range results {
			undecided := r.Verdict == Unknown || r.Verdict == Unsupported || r.Verdict == Suspect
			if (undecided || r.Undefined != "" && !r.Verdict.IsFinding()) && e.Target == "" && IsProgram(s.Module.Function(r.Function)) {
				whole, err := c.program(ctx, s, e, false)
				if err == nil && (whole.Fault != nil || undecided && (r.Verdict != Suspect || whole.Verdict == Wrong)) {
					whole.Seconds, r = whole.Seconds+r.Seconds, c.WithBaseline(ctx, whole.Experiment, whole)
				}
			}
			if !yield(r) {
				return
			}
		}
	}, err
}

// Program follows a whole program through the optimizer and then the backend.
// The result has a Fault of the program's own; or a finding, with the Experiment that shows it; or neither.
// If a finding takes other arguments for the front end, s is replaced.
func (c *Checker) Program(ctx context.Context, s *Source, e Experiment) (r Result, err error) {
	defer func() { r = c.WithBaseline(ctx, r.Experiment, r) }()
	r, err = c.program(ctx, s, e, true)
	args := exactFloatArgs(s.Module)
	if err != nil || r.Verdict != Suspect || args == nil || s.File.Language == llvm.Rust {
		return r, err
	}
	// A fault that has nothing to do with the freedoms of floats also shows without them.
	exact, err := translate(ctx, s.Tools, s.File.With(args...), false)
	if err != nil {
		return r, err
	}
	again, err := c.program(ctx, exact, e, true)
	if again.Verdict.IsFinding() || again.Fault != nil {
		r, *s = again, *exact
	}
	return r, err
}

func (c *Checker) program(ctx context.Context, s *Source, e Experiment, backend bool) (r Result, err error) {
	start := time.Now()
	w := c.acquire()
	defer c.release(w)
	defer func() { r.Function, r.Seconds = cmp.Or(r.Function, "main"), r.timed(start).Seconds }()
	b, failed := c.prepare(s.Module)
	if r, ok := failed["main"]; ok {
		return r, nil
	}
	_, run := w.interpret(ctx, b.module.Function("main"), 0)
	if fault, err := w.findFault(ctx, s, run); fault != nil || err != nil {
		return fault.result(), err
	}
	out, err := c.optimize(ctx, b, e.Pipeline())
	if _, isFailure := errors.AsType[*Failure](err); isFailure {
		return c.firstFailure(ctx, b, e)
	} else if err != nil {
		return r, err
	}
	r = w.compareProgram(ctx, run, out.Function("main"))
	r.Source, r.Output, r.Experiment = b.module, out, e
	if r = c.blameOptimizer(r, e.Pipeline()); r.Verdict == Wrong || r.Verdict == Tested && !backend {
		return r, nil
	}
	stage := Experiment{Passes: e.Passes, OptArgs: e.OptArgs, Native: Native{Linking: s.Linking}}
	if stage.Native.Because = run.Doubt; r.Verdict != Tested {
		stage.Native.Because = strings.TrimSuffix(r.Reason, " in the source")
		ran, err := w.runNatively(ctx, c, b.module, stage)
		if r = r.overruledBy(ran); err != nil || r.Verdict != Tested || !backend {
			return w.vet(ctx, c, s, run, r, err)
		}
	}
	stage.Passes, stage.OptArgs, stage.Target, stage.LLCArgs = "", nil, nativeTarget, slices.Concat(s.LLCArgs, e.LLCArgs)
	ran, err := w.runNatively(ctx, c, out, stage)
	if ran.Verdict == Unknown && ran.Counterexample != nil && err == nil {
		// The builds differ, and the interpreter vouches for the program only as it was written.
		stage.Native.Because = "in the optimized program " + ran.Reason
		ran, err = w.runNatively(ctx, c, out, stage)
	}
	if ran.Verdict == Unsupported || ran.Verdict == Unknown {
		r.Reason += "; the backend was not checked: " + ran.Reason
		return r, err
	}
	ran.Blocks, ran.BlocksRun = r.Blocks, r.BlocksRun
	return w.vet(ctx, c, s, run, ran, err)
}

// firstFailure returns the result of a function that the optimizer fails on.
func (c *Checker) firstFailure(ctx context.Context, b batch, e Experiment) (Result, error) {
	failed, err := c.options.isolate(ctx, b, func(part batch) error {
		_, err := c.optimize(ctx, part, e.Pipeline())
		return err
	})
	for _, f := range b.units {
		if r, ok := failed[f.Name]; ok {
			r.Experiment = e
			return c.blameOptimizer(r, e.Pipeline()), err
		}
	}
	return Result{Verdict: Unknown, Reason: "the optimizer failed once, and not again"}, err
}

// overruledBy returns the result of a native run where that decides, and else the interpreter's, with both reasons.
func (r Result) overruledBy(ran Result) Result {
	switch {
	case ran.Verdict.IsFinding() || ran.Verdict == Suspect || ran.Verdict == Tested && r.Verdict != Suspect:
		return ran
	case ran.Verdict == Tested:
		r.Reason += "; run natively, the two builds do the same"
	default:
		r.Reason += "; natively, " + ran.Reason
	}
	return r
}

// vet looks for the undefined behaviour that could explain a difference which only native runs have shown.
func (w *worker) vet(ctx context.Context, c *Checker, s *Source, run *interp.Execution, r Result, err error) (Result, error) {
	if err != nil || r.Verdict != Wrong || r.Experiment.Native.Because == "" {
		return r, err
	}
	if fault, err := w.checkNatively(ctx, s); fault != nil || err != nil {
		return fault.result(), err
	}
	doubt := ""
	switch e := r.Experiment; {
	case run.Ending == runs.Undefined:
		doubt = "the program may be undefined: " + undefinedAt(&runs.Outcome{Ending: run.Ending, Reason: run.Reason, At: run.At}, run.Reason)
	case exactFloatArgs(s.Module) != nil:
		doubt = "a compiler may round the program's floats in another way"
	case e.Passes != "":
		e.OptArgs = append(slices.Clone(e.OptArgs), "-enable-tbaa=false")
		if again, err := w.runNatively(ctx, c, r.Source, e); err == nil && again.Verdict == Tested {
			doubt = "the difference goes away without type-based alias analysis, so the program may break the rules of aliasing"
		}
	}
	if doubt != "" {
		r.Verdict, r.Reason = Suspect, doubt
	}
	return r, ctx.Err()
}

// exactFloatArgs returns the arguments with which Clang would give each operation on floats in m just one result.
func exactFloatArgs(m *ir.Module) (args []string) {
	for _, f := range m.Functions {
		for in := range f.Instrs() {
			arg, callee := "", in.CalledFunction()
			switch {
			case in.Flags.Has(ir.Fast &^ (ir.Contract | ir.NSZ)):
				arg = "-fno-fast-math"
			case in.Flags.Has(ir.Contract) || in.Intrinsic() == ir.FMulAdd:
				arg = "-ffp-contract=off"
			case callee != nil && callee.IsDeclaration() && in.Type().IsFloat():
				if _, builtin := meaning.Builtin(in, callee); builtin {
					arg = "-fno-builtin-" + callee.Name
				}
			}
			if arg != "" && !slices.Contains(args, arg) {
				args = append(args, arg)
			}
		}
	}
	// -fno-fast-math turns contraction on again, so it must come first.
	slices.Sort(args)
	slices.Reverse(args)
	return args
}
