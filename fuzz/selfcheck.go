package fuzz

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/compare"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/convert"
	"github.com/irrefute/irrefute/ir/verify"
	"github.com/irrefute/irrefute/smt"
)

// The targets in this file test irrefute itself, where no compiler takes part.

// reader holds that any text is either refused with a position, or gives a
// module that survives printing and stays valid through every conversion.
func (env environment) reader(_ context.Context, text []byte) (checked bool, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		if err != nil {
			err = ownFault(env.out, fmt.Sprintf("%v\non this text:\n%s", err, text), ir.NewModule(), nil)
		}
	}()
	m, err := verify.Read("fuzz.ll", text)
	if at, ok := errors.AsType[*asm.Error](err); ok && at.Line > 0 && at.Column > 0 {
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("an error has no position\n%w", err)
	}
	first := asm.Print(m.Clone())
	again, err := verify.Read("printed.ll", first)
	if err != nil {
		return false, fmt.Errorf("what was printed cannot be read\n%w\n%s", err, first)
	}
	if second := asm.Print(again); !bytes.Equal(first, second) {
		return false, fmt.Errorf("a module prints in two ways\n%s\n; ==>\n%s", first, second)
	}
	for _, release := range []ir.Release{ir.Oldest, 19, ir.Latest} {
		converted, _ := convert.To(m, release)
		if err := verify.Module(converted); err != nil {
			return false, fmt.Errorf("the module is invalid for release %d\n%w", release, err)
		}
	}
	return true, nil
}

// encoderBudget is the most that the solver spends on one input.
const encoderBudget = 500 * time.Millisecond

// encoder returns the target that asks both the interpreter and the solver
// whether a program refines to a copy with one change. Some such changes are
// sound and some are not; the two must never give opposite answers.
func (env environment) encoder() (_ tryFunc, done func(), _ error) {
	subject, err := check.Builtin(check.BuiltinOptions{})
	if err != nil {
		return nil, nil, err
	}
	prover, err := smt.New(smt.Options{})
	if err != nil {
		return nil, nil, fmt.Errorf("%w: %w", errCannotRun, err)
	}
	return func(ctx context.Context, data []byte) (bool, error) {
		k, choices := readKnobs(data)
		settings := gen.ForOptimizer(ir.Usual)
		settings.Steps, settings.MaxBits, settings.MaxLanes = 3, 64, 4 // what a solver decides quickly
		source := gen.FromBytes(k.narrow(settings), choices)
		target := altered(source, k.Experiment)
		if target == nil {
			return false, nil
		}
		sampler := check.New(subject, check.Options{Quick: true, Seed: k.Seed, Timeout: probeLimit})
		defer sampler.Close()
		sampled := sampler.Refines(ctx, source, target)
		solved := prover.Refines(ctx, smt.Pair{Source: source, Target: target, Defined: sampled.Inputs > 0}, encoderBudget)
		if problem := disagreement(source, target, sampled, solved); problem != "" {
			return false, ownFault(env.out, problem, source.Module(), target.Module())
		}
		return solved.Status == smt.Proved || solved.Status == smt.Refuted, nil
	}, prover.Close, nil
}

// altered returns a copy of f with one instruction changed, or nil if that is not valid.
func altered(f *ir.Function, choice uint64) *ir.Function {
	m := f.Module().Clone()
	f = m.Function(f.Name)
	var edits []func()
	for in := range f.Instrs() {
		for flag := range in.Flags.All() {
			edits = append(edits, func() { in.Flags &^= flag })
		}
		args := slices.Clone(in.Args())
		if len(args) >= 2 && args[0].Type() == args[1].Type() {
			edits = append(edits, func() { in.SetArg(0, args[1]); in.SetArg(1, args[0]) })
		}
		if t := in.Type(); len(in.Uses()) > 0 && (t.Scalar().IsInt() || t.Scalar().IsFloat()) {
			for _, with := range append(args, ir.Zero(t), ir.Poison(t)) {
				if with.Type() == t && with != in {
					edits = append(edits, func() { in.ReplaceUses(with) })
				}
			}
		}
	}
	if edits == nil {
		return nil
	}
	if edits[choice%uint64(len(edits))](); verify.Module(m) != nil {
		return nil
	}
	return f
}

// disagreement says how the answers of the interpreter and the solver contradict each other, if they do.
func disagreement(source, target *ir.Function, sampled check.Result, solved smt.Result) string {
	if sampled.Verdict == check.Wrong && (solved.Status == smt.Proved || solved.Status == smt.Vacuous) {
		return "the solver proves what the interpreter refutes\n" + sampled.Counterexample.String()
	}
	c := solved.Counterexample
	if solved.Status != smt.Refuted || !c.Exact {
		return ""
	}
	before, err := interp.Compile(source, interp.Options{VScale: c.VScale})
	if err != nil {
		return ""
	}
	after, err := interp.Compile(target, interp.Options{VScale: c.VScale})
	if err != nil {
		return ""
	}
	pair, err := compare.NewPair(before, after)
	if err != nil {
		return ""
	}
	if got := pair.Compare(c.Input, c.Choices...).Verdict; got == compare.Agrees || got == compare.SourceUndefined {
		return fmt.Sprintf("the solver refutes, by the check of %v, where the interpreter says %q\n%q", c.Check, got, before.Describe(c.Input))
	}
	return ""
}
