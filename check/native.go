package check

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/internal/interp/compare"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/ir"
)

// Native says how a whole program is built to be run on the host. An experiment that
// has it compares two builds: one with the stage that is under test, and one with neither stage optimizing.
type Native struct {
	llvm.Linking
	// Because says why the interpreter cannot tell whether the program is defined. If it is empty, the interpreter is asked.
	Because string `json:"because,omitempty"`
}

// IsZero reports whether the experiment is not one of native runs.
func (n Native) IsZero() bool { return n.Language == "" }

const nativeTarget = "x86-64"

// host builds and runs programs in a scratch folder.
type host struct {
	tools  *llvm.Toolchain
	dir    string
	target backends.Target
	llvm.Linking
}

func withHost(tools *llvm.Toolchain, m *ir.Module, l llvm.Linking, use func(host) error) (err error) {
	h := host{tools: tools, Linking: l}
	if h.target, err = backends.Host(m.Triple); err != nil {
		return &Failure{Verdict: Unsupported, Reason: err.Error()}
	}
	if h.dir, err = os.MkdirTemp("", "irrefute-program-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(h.dir)) }()
	return use(h)
}

// run links an object and runs it.
func (h host) run(ctx context.Context, object []byte, independent bool, limit time.Duration) (backends.ProgramEnd, error) {
	path, err := h.tools.Link(ctx, h.dir, object, independent, h.Linking)
	if _, isLink := errors.AsType[*llvm.LinkError](err); isLink || isMissing(err) {
		return backends.ProgramEnd{}, &Failure{Verdict: Unsupported, Reason: err.Error()}
	} else if err != nil {
		return backends.ProgramEnd{}, err
	}
	return backends.RunProgram(ctx, path, limit)
}

// build is one way to make machine code of a program.
type build struct {
	module *ir.Module
	args   []string
	object []byte
}

func (b *build) run(ctx context.Context, c *Checker, h host, limit time.Duration) (end backends.ProgramEnd, err error) {
	if b.module.Partial {
		return end, &Failure{Verdict: Unsupported, Reason: "a part of the program could not be read"}
	}
	if b.object == nil {
		if b.object, err = c.subject.Compile(ctx, b.module, Codegen{h.target, b.args}, c.options.subjectLimit(b.module)); err != nil {
			return end, err
		}
	}
	return h.run(ctx, b.object, slices.Contains(b.args, independentCode), limit)
}

const independentCode = "-relocation-model=pic"

// runNatively does an experiment of one stage on a whole program, which is in the subject's form.
func (w *worker) runNatively(ctx context.Context, c *Checker, m *ir.Module, e Experiment) (r Result, err error) {
	tools := TraitsOf(c.subject).Tools
	if tools == nil || !IsProgram(m.Function("main")) {
		return Result{Verdict: Unsupported, Reason: "a native run takes LLVM and a main function"}, nil
	}
	plain := &build{module: m, args: []string{"-O0"}}
	if slices.Contains(e.LLCArgs, independentCode) || e.Passes != "" && hasFlag(m, "PIC Level") {
		plain.args = append(plain.args, independentCode)
	}
	tested, stage := &build{module: m, args: e.LLCArgs}, Backend
	err = withHost(tools, m, e.Native.Linking, func(h host) (err error) {
		if e.Passes != "" {
			tested.args, stage = plain.args, Optimizer
			if tested.module, err = c.optimize(ctx, batch{module: m}, e.Pipeline()); err != nil {
				return err
			}
		}
		r, err = w.compareBuilds(ctx, c, h, plain, tested, e.Native)
		return err
	})
	if failure, ok := errors.AsType[*Failure](err); ok {
		r, err = Result{Verdict: failure.Verdict, Reason: failure.Reason, Log: failure.Log}, nil
		if r.Verdict == Crash && (plain.object == nil || stage == Optimizer) {
			r = Result{Verdict: Unsupported, Reason: "in a build that is not under test, " + failure.Reason}
		}
	}
	if r.Function, r.Source, r.Experiment = "main", m, e; stage == Optimizer {
		r.Output = tested.module
		return c.blameOptimizer(r, e.Pipeline()), err
	}
	g, _ := e.Codegen() // one without a target is not blamed
	return (&backend{Checker: c, codegen: g}).blame(r), err
}

func hasFlag(m *ir.Module, wanted string) bool {
	for name := range m.Flags() {
		if name == wanted {
			return true
		}
	}
	return false
}

func (w *worker) compareBuilds(ctx context.Context, c *Checker, h host, plain, tested *build, n Native) (Result, error) {
	want, err := plain.run(ctx, c, h, w.Timeout)
	if err != nil || !want.Finished {
		return Result{Verdict: Unknown, Reason: "the program " + want.How + " without optimization"}, err
	}
	limit := time.Second + slowestTarget*want.CPU
	got, err := tested.run(ctx, c, h, limit)
	if err != nil {
		return Result{}, err
	}
	if compareEnds(want, got).Verdict == Wrong {
		// What differs between two runs of one build, such as the number of a thread in a message, shows nothing.
		again, err := plain.run(ctx, c, h, w.Timeout)
		if again.Stderr != want.Stderr {
			got.Stderr = want.Stderr
		}
		if err != nil || again.Stdout != want.Stdout || again.How != want.How {
			return Result{Verdict: Unknown, Reason: "the program does not do the same in each run"}, err
		}
	}
	r := compareEnds(want, got)
	if n.Because != "" {
		r.Reason += "; both builds were run natively, since " + n.Because
		return r, nil
	}
	return w.confirmByInterpreter(ctx, plain.module, want, got, r), nil
}

func compareEnds(want, got backends.ProgramEnd) Result {
	end := func(e backends.ProgramEnd) Run {
		return Run{Outcome: fmt.Sprintf("printed %d bytes, and %s", len(e.Stdout)+len(e.Stderr), e.How)}
	}
	example := &Counterexample{Check: Check(compare.CheckCalls.String()), Inputs: []string{}, Source: end(want), Target: end(got), Whole: true}
	switch {
	case want.How != got.How:
		example.Check, example.Detail = Check(compare.CheckValue.String()), fmt.Sprintf("the source %s, and the target %s", want.How, got.How)
	case want.Stdout != got.Stdout:
		_, example.Detail = parting(0, []byte(want.Stdout), []byte(got.Stdout))
	case want.Stderr != got.Stderr:
		_, example.Detail = parting(1, []byte(want.Stderr), []byte(got.Stderr))
	default:
		return Result{Verdict: Tested, Method: Executed, Inputs: 1, Informative: true, Reason: "the whole program was run"}
	}
	return Result{Verdict: Wrong, Method: Executed, Reason: example.Detail, Counterexample: example}
}

// confirmByInterpreter keeps a difference between two builds only if the program is defined, and the plain build does what it means.
func (w *worker) confirmByInterpreter(ctx context.Context, m *ir.Module, plain, tested backends.ProgramEnd, r Result) Result {
	_, run := w.interpret(ctx, m.Function("main"), 0)
	agrees := func(e backends.ProgramEnd) bool {
		// A shell shows the signal that ended a program as a status above 128. Output that was not flushed is then lost.
		if run.Status > 128 && !strings.HasPrefix(e.How, "exited") {
			return e.Finished && bytes.HasPrefix(run.Streams[0].Text, []byte(e.Stdout))
		}
		return e.Stdout == string(run.Streams[0].Text) && e.How == fmt.Sprintf("exited with status %d", run.Status)
	}
	if r.Verdict == Wrong || !agrees(tested) {
		w.settle(ctx, run)
	}
	library, _ := libraryFor(ctx, m.Function("main"))
	switch {
	case (run.Ending != runs.Returned || run.Doubt != "") && r.Verdict == Wrong:
		return Result{Verdict: Unknown, Reason: cmp.Or(run.Doubt, run.Reason), Counterexample: r.Counterexample}
	case run.Ending != runs.Returned || run.Doubt != "":
	case r.Verdict == Wrong && agrees(plain) && (!agrees(tested) || plain.Stderr == string(run.Streams[1].Text)):
	case agrees(tested):
		return compareEnds(tested, tested)
	case r.Verdict == Wrong:
		r.Verdict, r.Reason = Suspect, "neither build does what the interpreter does"
	case library == nil: // With one, the order of a hash table may differ.
		r = compareEnds(backends.ProgramEnd{Stdout: string(run.Streams[0].Text), How: fmt.Sprintf("exited with status %d", run.Status)}, tested)
		r.Verdict, r.Reason = Suspect, "the build without optimization does the same, so the interpreter's model of the C library may be at fault"
	}
	return r
}

// checkNatively runs a program in C or C++ with Clang's own checks of undefined behaviour.
func (w *worker) checkNatively(ctx context.Context, s *Source) (fault *Fault, err error) {
	if s.File.Language == llvm.Rust {
		return nil, nil
	}
	checked := s.Linking
	checked.Checked = true
	err = withHost(s.Tools, s.Module, checked, func(h host) error {
		var ends []backends.ProgramEnd
		for _, zeros := range []bool{true, false} {
			object, err := s.Tools.Checked(ctx, s.File, zeros)
			if err != nil {
				return err
			}
			end, err := h.run(ctx, object, true, w.Timeout)
			if cause, at := llvm.FailedCheck(end.Stderr); cause != "" && zeros {
				fault = newFault(cause, []llvm.Place{at}, s.File.Dir)
			}
			if ends = append(ends, end); err != nil || fault != nil || !end.Finished {
				return err
			}
		}
		if ends[0].Stdout != ends[1].Stdout || ends[0].How != ends[1].How {
			fault = &Fault{Cause: "what it does depends on a local variable that is not initialised"}
		}
		return nil
	})
	// An older Clang lacks some of the checks.
	_, refused := errors.AsType[*llvm.FrontEndError](err)
	if _, failed := errors.AsType[*Failure](err); refused || failed {
		return nil, nil
	}
	return fault, err
}
