package cfg

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/ir"
)

// Decided returns the constant that v is in b, if one of the last few branches
// or switches on the only way there showed that; else nil.
func Decided(v ir.Value, b *ir.Block) ir.Value {
	const lookBack = 4
	for range lookBack {
		pred := SolePred(b)
		if pred == nil {
			break
		}
		if k := decidedBy(pred.Last(), b, v); k != nil {
			return k
		}
		b = pred
	}
	return nil
}

func decidedBy(test *ir.Instr, taken *ir.Block, v ir.Value) ir.Value {
	if test.Op == ir.Switch && test.Arg(0) == v && test.Succs()[0] != taken {
		return test.Arg(slices.Index(test.Succs(), taken))
	}
	if !IsCondBr(test) {
		return nil
	}
	holds := test.Succs()[0] == taken
	if test.Arg(0) == v {
		return ir.ConstBool(holds)
	}
	asked, isInstr := v.(*ir.Instr)
	if tested, ok := test.Arg(0).(*ir.Instr); ok && isInstr {
		if result, known := instr.Implied(asked, tested, holds); known {
			return ir.ConstBool(result)
		}
	}
	return nil
}
