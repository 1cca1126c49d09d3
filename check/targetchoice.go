package check

import (
	"context"
	"slices"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/smt"
)

// mostQuestions is how many of a function's runs are put to the solver.
const mostQuestions = 6

// noChoiceGives asks the solver about a result that the interpreter could not find among
// too many ways of freezing. It reports whether it is certain that no way gives it.
func (e *execution) noChoiceGives(ctx context.Context, t *backends.Trial) bool {
	needs := e.program.Needs()
	f := needs.Functions[0]
	isPlain := func(t *ir.Type) bool { return t.IsInt() || t.IsFloat() }
	if e.questions >= mostQuestions || !e.alone && e.Quick || needs.Scalable || t.Seen.Ending != runs.Returned || !f.Result().IsInt() ||
		len(needs.Globals)+len(needs.Externals) > 0 || slices.ContainsFunc(f.Sig.Fields, func(t *ir.Type) bool { return !isPlain(t) }) ||
		slices.ContainsFunc(t.Expected.Choices, func(c runs.Choice) bool { return c.At.Op != ir.Freeze }) {
		return false
	}
	e.questions++
	m := f.Module().Extract(f)
	args := make([]ir.Value, len(f.Params))
	for i, p := range f.Params {
		args[i] = ir.ConstBits(p.Type(), t.Input.Args[i].Bits)
	}
	source, seen := m.AddFunction("irrefute.source", ir.Func(f.Result())), m.AddFunction("irrefute.seen", ir.Func(f.Result()))
	b := ir.AtEnd(source.AddBlock(""))
	b.Ret(b.Call(m.Function(f.Name), args...))
	ir.AtEnd(seen.AddBlock("")).Ret(ir.ConstBits(f.Result(), t.Seen.Result[0].Bits))
	r := e.prove(ctx, smt.Pair{Source: source, Target: seen}, e.Timeout/mostQuestions)
	return r.Status == smt.Refuted && r.Counterexample.Certain
}
