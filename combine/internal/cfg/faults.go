package cfg

import (
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/internal/fault"
	"github.com/irrefute/irrefute/ir"
)

// losePhiInput follows the rewriting of a phi whose edges were split.
func (g *Graph) losePhiInput(phi *ir.Instr) {
	if g.Faults.Has(fault.SplitLosesPhiInput) && len(phi.Args()) > 2 {
		phi.RemoveIncoming(len(phi.Args()) - 1)
	}
}

// soleInput is instr.SoleInput.
func (g *Graph) soleInput(phi *ir.Instr) ir.Value {
	if g.Faults.Has(fault.SplitAssumesEqualInputs) {
		for _, v := range phi.Args() {
			if _, isInstr := v.(*ir.Instr); !isInstr {
				return v
			}
		}
	}
	return instr.SoleInput(phi)
}
