package reduce

import (
	"context"
	"slices"

	"github.com/irrefute/irrefute/internal/edit"
	"github.com/irrefute/irrefute/ir"
)

// Pair reduces two versions of a function when there is no compiler to run
// again. A change to one side alone would make a difference of its own, so all
// that it does is to turn what both compute alike into parameters.
func Pair(ctx context.Context, before, after Case, fails func(before, after Case) bool) (Case, Case) {
	left, right := twins(before.Module.Function(before.Function), after.Module.Function(after.Function))
	for size := len(left); size > 0 && ctx.Err() == nil; size /= 2 {
		// The last values go first, and take with them all that they are computed from.
		for end := len(left); end > 0 && ctx.Err() == nil; end -= size {
			start := max(end-size, 0)
			b, bOK := apply(before, []step{liftAll(left[start:end], left[start:end])})
			a, aOK := apply(after, []step{liftAll(right[start:end], left[start:end])})
			if aOK && bOK && b.Size() < before.Size() && fails(b, a) {
				before, after = b, a
			}
		}
	}
	b, a := Case{before.Module.Clone(), before.Function}, Case{after.Module.Clone(), after.Function}
	bParams, aParams := b.Module.Function(b.Function).Params, a.Module.Function(a.Function).Params
	for i := len(bParams) - 1; i >= 0 && len(aParams) == len(bParams); i-- {
		if len(bParams[i].Uses())+len(aParams[i].Uses()) == 0 {
			edit.RemoveParam(bParams[i])
			edit.RemoveParam(aParams[i])
		}
	}
	if fails(b, a) {
		return b, a
	}
	return before, after
}

// liftAll adds a parameter for each value even if it is gone, to keep the two signatures equal.
func liftAll(values, names []*ir.Instr) step {
	return func(p *program) {
		for i, value := range values {
			param := edit.AddParam(p.root(), names[i].Name+".in", value.Type())
			at(value, func(_ *program, in *ir.Instr) { edit.Replace(in, param) })(p)
		}
	}
}

// twins returns the values that both functions compute from their parameters in the same way.
func twins(a, b *ir.Function) (left, right []*ir.Instr) {
	same := map[ir.Value]ir.Value{}
	for i := range min(len(a.Params), len(b.Params)) {
		same[a.Params[i]] = b.Params[i]
	}
	sameOperand := func(x, y ir.Value) bool {
		xBits, xOK := ir.BitsOf(x)
		yBits, yOK := ir.BitsOf(y)
		return same[x] == y || xOK && yOK && x.Type() == y.Type() && xBits.Eq(yBits)
	}
	for x := range a.Instrs() {
		known := slices.IndexFunc(x.Args(), func(v ir.Value) bool { return same[v] != nil })
		if known < 0 || x.Op < ir.FNeg || x.Op > ir.InsertValue || x.Op == ir.Phi {
			continue
		}
		for _, use := range same[x.Arg(known)].(ir.Local).Uses() {
			if y := use.User; y.Op == x.Op && y.Pred == x.Pred && y.Flags == x.Flags && y.Type() == x.Type() &&
				slices.Equal(x.Indices, y.Indices) && slices.EqualFunc(x.Args(), y.Args(), sameOperand) {
				same[x], left, right = y, append(left, x), append(right, y)
				break
			}
		}
	}
	return left, right
}
