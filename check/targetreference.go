package check

import (
	"context"
	"errors"
	"hash/crc32"
	"strings"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/check/internal/standin"
	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/compare"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// reference is what the machine code of one function is held to.
type reference struct {
	*backend
	// function is the one that is compiled, and meant has stand-ins for its intrinsics.
	function, meant *ir.Function
	scales          []int
	// first is the program at the first of scales.
	first  *interp.Program
	probes *probes // nil unless some intrinsic has no model
}

// reference prepares f for the interpreter, or says why it cannot be checked.
func (k *backend) reference(ctx context.Context, f *ir.Function) (*reference, error) {
	if why := meaning.Unread(f); why != "" {
		return nil, errors.New(why)
	}
	r := &reference{backend: k, function: f, meant: standin.Intrinsics(f), scales: k.executor.Scales(f)}
	screened := k.executor.Screen(f)
	if screened != nil {
		r.scales = []int{0}
	}
	// What the interpreter lacks comes first, since that holds for every target.
	var err error
	if r.first, err = r.compile(ctx, r.scales[0]); err != nil {
		return nil, err
	}
	if row, found := meaning.First(k.subject.Release(), f, func(r meaning.Row) bool { return r.Inexecutable }); found {
		return nil, errors.New(row.String())
	}
	if screened != nil || r.meant == f {
		return r, screened
	}
	calls := opaqueCalls(r.meant)
	if calls == nil {
		return r, nil
	}
	if r.probes, err = k.probe(ctx, calls); err != nil {
		return nil, errors.New(whyNotExecuted("the intrinsic "+intrinsicOf(calls[0]), err))
	}
	r.first, err = r.compile(ctx, r.scales[0])
	return r, err
}

func (r *reference) compile(ctx context.Context, vscale int) (*interp.Program, error) {
	return interp.Compile(r.meant, interp.Options{
		Release: r.subject.Release(), Linked: true, VScale: vscale, QuietsResults: r.executor.QuietsResults(), ListBytes: r.executor.ListBytes(),
		Evaluate: r.probes.evaluators(ctx, vscale),
	})
}

// judge executes the function at each vscale. In a quick check a whole batch keeps to one, since each needs its own emulator.
func (r *reference) judge(ctx context.Context, w *worker, executable *backends.Executable, b batch) (total Result, err error) {
	defer r.probes.close()
	scales, alone := r.scales, len(b.units) == 1
	if w.Quick && !alone {
		i := int(crc32.ChecksumIEEE([]byte(b.units[0].Name))) % len(scales)
		scales = scales[i : i+1]
	}
	for _, scale := range scales {
		program := r.first
		if scale != r.scales[0] && (program.Needs().Scalable || r.probes != nil) {
			if program, err = r.compile(ctx, scale); err != nil {
				return Result{Verdict: Unsupported, Reason: unsupportedReason(err)}, nil
			}
		}
		code := executable.Function(r.function, program.Needs().Externals, backends.Setting{VScale: scale})
		e := execution{worker: w, program: program, observer: compare.NewObserver(program), code: code, alone: alone, parts: len(scales)}
		part, err := e.judge(ctx)
		if part.Counterexample != nil {
			part.Counterexample.VScale = scale
		}
		if total = joined(total, part); err != nil || part.Verdict == Wrong {
			return r.qualified(part), err
		}
	}
	return r.qualified(total), nil
}

// joined returns what two results of one function show together, where neither is wrong.
func joined(a, b Result) Result {
	switch {
	case a.Verdict == Tested && b.Verdict == Tested:
		a.Inputs, a.Informative = a.Inputs+b.Inputs, a.Informative || b.Informative
	case a.Verdict == "" || a.Verdict != Suspect && (b.Verdict == Suspect || b.Verdict == Tested):
		return b
	}
	return a
}

func (r *reference) qualified(result Result) Result {
	if r.probes != nil && result.Verdict != Unsupported {
		result.Reason = strings.TrimPrefix(result.Reason+"; "+r.probes.caveat(), "; ")
	}
	return result
}
