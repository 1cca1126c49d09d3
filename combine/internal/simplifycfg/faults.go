package simplifycfg

import (
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/internal/fault"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// speculatable is instr.Speculatable.
func (s *simplifier) speculatable(in *ir.Instr) bool {
	return instr.Speculatable(in) || in.Op.IsBinary() && s.Faults.Has(fault.SpeculateDivision)
}

// leakPoison returns cond, the condition of two merged branches.
func (s *simplifier) leakPoison(cond ir.Value) ir.Value {
	sel, ok := cond.(*ir.Instr)
	switch {
	case !s.Faults.Has(fault.MergedBranchLeaksPoison) || !ok || sel.Op != ir.Select:
	case ir.SameValue(sel.Arg(2), ir.ConstBool(false)):
		return ir.Before(sel).Binary(ir.And, sel.Arg(0), sel.Arg(1))
	case ir.SameValue(sel.Arg(1), ir.ConstBool(true)):
		return ir.Before(sel).Binary(ir.Or, sel.Arg(0), sel.Arg(2))
	}
	return cond
}

// ignoreConflict precedes the comparison of a phi's input from pred with another.
func (s *simplifier) ignoreConflict(phi *ir.Instr, pred *ir.Block, other func(*ir.Block) ir.Value) {
	if !s.Faults.Has(fault.ForwardIgnoresConflict) {
		return
	}
	for i, from := range phi.Incoming() {
		if from == pred {
			phi.SetArg(i, other(pred))
		}
	}
}

// rangeBound returns span, the distance from a switch's first case to its last.
func (s *simplifier) rangeBound(span num.Int) num.Int {
	if s.Faults.Has(fault.SwitchRangeOffByOne) {
		return span.Add(num.One(span.Width()))
	}
	return span
}
