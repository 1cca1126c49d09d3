package reports

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/reports/internal/reduce"
)

// scriptLimit is the least time that a user's predicate gets for one case.
const scriptLimit = time.Minute

// ByScript reduces m for as long as the program at path, given a file of IR,
// exits with 0. The experiment, if there is one, then only describes the result.
func (t *Triager) ByScript(ctx context.Context, m *ir.Module, e check.Experiment, path string) (*Finding, error) {
	test := script{path: path, release: min(t.Subject.Release(), m.Release), limit: max(t.Options.Timeout, scriptLimit)}
	start, err := test.startingCase(ctx, m)
	if err != nil {
		return nil, err
	}
	r := check.Result{Function: start.Function, Verdict: check.Wrong, Reason: "the test script accepts it", Source: m}
	f := NewFinding(t.Subject, e, r)
	best, err := reduce.Reduce(ctx, start, test, nil)
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	if r.Source, err = check.Convert(best.Module, test.release); err != nil {
		return nil, err
	}
	r.Function = best.Function
	if e.String() != "" {
		o := oracle{subject: t.Subject, options: t.Options}
		if results, _ := o.run(ctx, best.Module, best.Function, e); len(results) == 1 && results[0].Verdict.IsFinding() {
			r = results[0]
		}
	}
	f.Verdict, f.Test = r.Verdict, path
	f.conclude(&Triage{
		Experiment: e, Function: r.Function, Before: reduce.Case{Module: m}.Size(), After: best.Size(), Interrupted: ctx.Err() != nil,
	}, "script", r)
	return f, nil
}

// startingCase returns one function that the script accepts by itself, or else
// the whole module, under a new function that mentions all the others.
func (s script) startingCase(ctx context.Context, m *ir.Module) (reduce.Case, error) {
	whole, err := check.Convert(m, max(m.Release, ir.Usual))
	if err != nil {
		return reduce.Case{}, err
	}
	symbols := slices.Collect(whole.Symbols())
	const keeperName = "irrefute.keep"
	b := ir.AtEnd(whole.AddFunction(keeperName, ir.Func(ir.Void, ir.Ptr)).AddBlock(""))
	var roots []string
	for _, symbol := range symbols {
		f, isFunction := symbol.(*ir.Function)
		if isFunction && !f.IsDeclaration() && !f.Linkage.IsLocal() && f.Name != "" {
			roots = append(roots, f.Name)
		}
		if !isFunction || !f.IsIntrinsic() {
			b.Store(symbol, b.Block.Parent().Params[0], 1).Flags = ir.Volatile
		}
	}
	b.Ret(nil)
	const mostAlone = 8
	if len(roots) > mostAlone {
		roots = nil
	}
	for _, root := range append(roots, keeperName) {
		c := reduce.Label(reduce.Case{Module: whole, Function: root})
		if ok, err := s.Confirm(ctx, c); ok || err != nil {
			return c, err
		}
	}
	return reduce.Case{}, fmt.Errorf("%s must exit with 0 on the input, and does not: %w", s.path, ErrGone)
}

// script is a user's predicate: a program that is given the path of a file of
// IR, and exits with 0 if that shows the fault, as for llvm-reduce.
type script struct {
	path    string
	release ir.Release
	limit   time.Duration
}

func (s script) Values() map[string][]runs.Lane { return nil }

func (s script) Screen(ctx context.Context, cases []reduce.Case) ([]bool, error) {
	return screenEach(cases, func(c reduce.Case) (bool, error) { return s.Confirm(ctx, c) })
}

func (s script) Confirm(ctx context.Context, c reduce.Case) (ok bool, err error) {
	m, err := check.Convert(c.Module, s.release)
	if err != nil {
		return false, nil //nolint:nilerr // a case that the release cannot read shows nothing
	}
	dir, err := os.MkdirTemp("", "irrefute-test-")
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	file := filepath.Join(dir, "case.ll")
	if err := os.WriteFile(file, asm.Print(m), 0o666); err != nil {
		return false, err
	}
	const scriptMemory = 8 << 30
	r, err := proc.Run(ctx, proc.Command{Path: s.path, Args: []string{file}, Time: s.limit, Memory: scriptMemory})
	if err != nil {
		return false, fmt.Errorf("--test: %w", err)
	}
	return r.OK(), nil
}
