package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// partialSum adds the parts of a long vector to a short one. The intrinsic may share the sum among
// the lanes in any way, so the lanes are only a guess unless nothing but their total is used.
func (c *compiler) partialSum(in *ir.Instr, dst, sum, long Value) {
	add, flags := ir.Add, ir.Flags(0)
	if in.Intrinsic() == ir.PartialReduceFAdd {
		add, flags = ir.FAdd, in.Flags|ir.Reassoc|ir.Contract
	}
	if len(long.Lanes)%len(dst.Lanes) != 0 {
		refuse("a partial reduction of lanes that do not divide evenly")
	}
	for at := 0; at < len(long.Lanes); at += len(dst.Lanes) {
		sum = c.compute(scalar.OfOpcode(add), flags, dst.Ty, sum, c.slice(long, long.Lanes[at].Cell, dst.Ty))
	}
	if c.move(dst, sum); len(dst.Lanes) > 1 && !isOnlySummed(in, map[*ir.Instr]bool{}) {
		c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
			m.guessed(dst.in(r), dst.Shape, meaning.Caveat{What: "how a partial reduction shares its sum among the lanes", Opaque: true})
		})
	}
}

// isOnlySummed reports whether nothing can tell the lanes of v from others with the same total.
func isOnlySummed(v *ir.Instr, seen map[*ir.Instr]bool) bool {
	if seen[v] {
		return true
	}
	seen[v] = true
	return (v.Call == nil || len(v.Call.RetAttrs) == 0 && v.Metadata.Find(ir.MetaRange) == nil) && !slices.ContainsFunc(v.Uses(), func(u ir.Use) bool {
		in, id := u.User, u.User.Intrinsic()
		if in.Call != nil && len(in.Call.Arg(u.Index)) > 0 {
			return true
		}
		return id != ir.ReduceAdd && id != ir.ReduceFAdd && (!keepsTotal(in) || !isOnlySummed(in, seen))
	})
}

// keepsTotal reports whether the total of the lanes of in follows from those of its vector operands.
func keepsTotal(in *ir.Instr) bool {
	switch in.Op {
	case ir.Phi, ir.FAdd, ir.FSub:
		return true
	case ir.Add, ir.Sub:
		return in.Flags == 0
	case ir.Select:
		return !in.Arg(0).Type().IsVector()
	default:
		return in.Intrinsic() == ir.PartialReduceAdd || in.Intrinsic() == ir.PartialReduceFAdd
	}
}
