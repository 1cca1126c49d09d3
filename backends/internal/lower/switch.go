package lower

import (
	"github.com/irrefute/irrefute/backends/internal/legal"
	"github.com/irrefute/irrefute/backends/internal/object"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// switchTo lowers a switch whose successors, the default first, are at targets.
func (l *Module) switchTo(in *ir.Instr, targets []object.Label) {
	cases := make([]legal.Case, len(targets)-1)
	for i := range cases {
		cases[i] = legal.Case{Value: in.Arg(i + 1).(*ir.Const).Bits, Target: targets[i+1]}
	}
	x := l.scalar(in.Arg(0))
	if mask, masked := l.maskOf(in.Arg(0)); masked && len(x.Words) > 1 {
		otherwise := legal.Default{Target: targets[0], Unreachable: in.Succs()[0].FirstNonPhi().Op == ir.Unreachable}
		l.MaskedSwitch(x, mask, cases, otherwise, l.file)
		return
	}
	l.Switch(x, cases, targets[0], l.file)
}

// maskOf returns the constant operand of v, if v is an and that has one.
func (l *Module) maskOf(v ir.Value) (num.Int, bool) {
	in, ok := v.(*ir.Instr)
	if !ok || in.Op != ir.And {
		return num.Int{}, false
	}
	if mask, known := l.scalar(in.Arg(1)).Constant(); known {
		return mask, true
	}
	return l.scalar(in.Arg(0)).Constant()
}
