package reports

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/combine"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/edit"
	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/testenv/cases"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/num"
)

// bury returns the case with generated code inlined all through @f, until the
// module has that many lines. The code takes new parameters, and stores its results.
func bury(tb testing.TB, c cases.Case, subject check.Subject, seed uint64, lines int) *ir.Module {
	tb.Helper()
	m, err := check.Convert(c.Module, ir.Usual)
	if err != nil {
		tb.Fatal(err)
	}
	settings := gen.ForOptimizer(subject.Release())
	if g, err := c.Experiment.Codegen(); err == nil {
		settings = gen.ForTarget(g.Target.Name, subject.Release())
		settings.Features &^= gen.Vectors // old backends crash on too many
	}
	// Without these the filler is defined on every input, so that much of it does not hide the case.
	settings.Features &= gen.OddWidths | gen.Vectors | gen.Intrinsics | gen.Branches | gen.Switches | gen.Loops | gen.Globals | gen.Aggregates
	settings.Always &= settings.Features
	rng := rand.New(rand.NewPCG(seed, 7))
	f := m.Function("f")
	places := slices.DeleteFunc(slices.Collect(f.Instrs()), func(in *ir.Instr) bool {
		// Code in the middle of a loop or a pattern can keep a pass from touching
		// it, so odd seeds put it all at the two ends, or all at the start.
		ends := in.Parent() == f.Entry() || in.Parent().Last().Op == ir.Ret
		return in.Op == ir.Phi || in.Op == ir.Alloca || seed%4 == 1 && !ends
	})
	if seed%4 == 3 {
		places = places[:1]
	}
	recursive := edit.Callers(f)
	pool := edit.AddParam(f, "pool", ir.Ptr)
	pool.Attrs = ir.Attrs{{Kind: ir.AttrNoAlias}}
	for _, call := range recursive {
		call.SetArgs(append(slices.Clone(call.CallArgs()), pool, f)...)
		call.Call.Sig = f.Sig
	}
	for n, count := 0, 0; count < lines; n++ {
		filler := gen.Function(settings, rng.Uint64())
		if !alwaysDefined(filler, rng) {
			continue
		}
		suffix := fmt.Sprint(".", n)
		m.Include(filler.Module(), suffix, func(_, _ ir.Symbol) bool { return false })
		callee := m.Function(filler.Name + suffix)
		callee.Linkage, callee.Attrs = ir.Internal, ir.Attrs{{Kind: ir.AttrAlwaysInline}}
		b := ir.Before(places[rng.IntN(len(places))])
		var args []ir.Value
		for _, p := range callee.Params {
			args = append(args, b.Unary(ir.Freeze, b.Load(p.Type(), pool, 1)))
		}
		if result := b.Call(callee, args...); !result.Type().IsVoid() {
			b.Store(result, m.AddGlobal("out"+suffix, result.Type(), ir.Zero(result.Type())), 1)
		}
		count += bytes.Count(asm.Print(filler.Module()), []byte("\n  ")) + 2*len(args)
	}
	return inlineFiller(tb, m)
}

func inlineFiller(tb testing.TB, m *ir.Module) *ir.Module {
	tb.Helper()
	var own []*ir.Function
	for _, f := range m.Functions {
		if !f.IsDeclaration() && !f.Attrs.Has(ir.AttrAlwaysInline) && !f.Attrs.Has(ir.AttrNoInline) {
			f.Attrs, own = f.Attrs.With(ir.Attr{Kind: ir.AttrNoInline}), append(own, f)
		}
	}
	if err := combine.Run(m, "inline", combine.Options{}); err != nil {
		tb.Fatal(err)
	}
	for _, f := range own {
		f.Attrs = f.Attrs.Without(ir.AttrNoInline)
	}
	return m
}

// alwaysDefined reports whether f seems to give one defined result on any
// input. A little code that does not would leave nothing to compare.
func alwaysDefined(f *ir.Function, rng *rand.Rand) bool {
	p, err := interp.Compile(f, interp.Options{Fuel: 60})
	if err != nil || len(f.Params) > 3 {
		return false
	}
	for range 100 {
		var input runs.Input
		for _, t := range slices.Concat(p.Needs().Params...) {
			input.Args = append(input.Args, runs.Lane{Bits: num.FromInt(max(t.Bits, 1), int64(rng.Uint64())>>rng.IntN(64))})
		}
		if o := p.Run(&input); o.Ending != runs.Returned || o.MayBeUndefined || len(o.Choices) > 0 {
			return false
		}
	}
	return true
}

// buried returns a finding of the case in generated code, on the newest release that gets it wrong.
func buried(tb testing.TB, c cases.Case, e check.Experiment, lines int) (*Finding, check.Subject) {
	tb.Helper()
	subject := cases.LLVM(tb, c.WrongIn[len(c.WrongIn)-1])
	const tries = 4
	for seed := range uint64(tries) {
		m := bury(tb, c, subject, seed, lines)
		r := cases.Run(tb, subject, check.Options{Function: "f", Timeout: time.Duration(lines+2500) * time.Millisecond}, m, e)["f"]
		if r.Verdict == check.Wrong {
			return NewFinding(subject, e, r), subject
		}
		tb.Logf("buried with seed %d, it is %s: %s", seed, r.Verdict, r.Reason)
	}
	return nil, subject
}
