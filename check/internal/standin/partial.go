package standin

import (
	"slices"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

func isPartialSum(f *ir.Function) bool {
	return f != nil && f.IsIntrinsic() && strings.Contains(f.Name, ".vector.partial.reduce.add.")
}

// partialSumModel adds the parts of a long vector to a short one. The intrinsic may share the
// sum among the lanes in any way, so this is exact only where nothing but their total is used.
func partialSumModel(f *ir.Function) (model, bool) {
	if !isPartialSum(f) || len(f.Params) != 2 || !f.Result().IsVector() || f.Params[0].Type() != f.Result() || f.Params[1].Type().Elem != f.Result().Elem {
		return model{}, false
	}
	for _, g := range f.Module().Functions {
		for in := range g.Instrs() {
			if in.CalledFunction() == f && !isOnlySummed(in, map[*ir.Instr]bool{}) {
				return model{}, false
			}
		}
	}
	return model{build: func(b body) ir.Value {
		sum := b.args[0]
		for at := 0; at < b.args[1].Type().Len; at += b.result.Len {
			sum = b.Binary(ir.Add, sum, b.Intrinsic(ir.VectorExtract, b.result, b.args[1], ir.ConstInt(ir.I64, int64(at))))
		}
		return sum
	}}, true
}

func isOnlySummed(v *ir.Instr, seen map[*ir.Instr]bool) bool {
	if seen[v] {
		return true
	}
	seen[v] = true
	return !slices.ContainsFunc(v.Uses(), func(u ir.Use) bool {
		in := u.User
		passesOn := in.Op == ir.Phi || in.Op == ir.Add && in.Flags == 0 || isPartialSum(in.CalledFunction())
		return in.Intrinsic() != ir.ReduceAdd && (!passesOn || !isOnlySummed(in, seen))
	})
}
