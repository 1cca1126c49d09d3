package standin

import (
	"slices"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// Unshare returns a function that means what f does, in which integer arithmetic
// is repeated for each of its uses, as far as a limit of size allows. It is f
// itself if there is nothing to repeat. The copy is added to a copy of the module.
func Unshare(f *ir.Function) *ir.Function {
	const mostCopies = 500
	out := f.Module().Clone().Function(f.Name)
	copies := 0
	for _, in := range slices.Backward(slices.Collect(out.Instrs())) {
		if len(in.Uses()) < 2 || !isRepeatable(in) {
			continue
		}
		for _, use := range slices.Clone(in.Uses()[1:]) {
			if copies++; copies > mostCopies {
				return out
			}
			again := ir.NewMapping().Instr(in)
			in.Parent().Insert(again, in)
			use.User.SetArg(use.Index, again)
		}
	}
	if copies == 0 {
		return f
	}
	return out
}

// isRepeatable reports whether in makes no choice of its own, which a copy could make differently.
func isRepeatable(in *ir.Instr) bool {
	isFloat := func(v ir.Value) bool { return v.Type().Contains((*ir.Type).IsFloat) }
	return meaning.ReadsOnce(in) && in.Op != ir.Freeze && !isFloat(in) && (in.Op == ir.FCmp || !slices.ContainsFunc(in.Args(), isFloat))
}
