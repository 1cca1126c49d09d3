package facts

import (
	"math/bits"

	"github.com/irrefute/irrefute/combine/internal/fold"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

const (
	positive = ir.PosZero | ir.PosSubnormal | ir.PosNormal | ir.PosInf
	negative = ir.NegZero | ir.NegSubnormal | ir.NegNormal | ir.NegInf
)

func transferFloat(op fold.Op, args []Fact) Fact {
	f := Unknown(op.To.Bits)
	_, fromKnown := op.From.Format()
	format, toKnown := op.To.Format()
	if fromKnown != op.From.IsFloat() || toKnown != op.To.IsFloat() {
		return f
	}
	x, y := &args[0], &args[len(args)-1]
	in, may := x.classes(), ir.AnyClass
	switch {
	case op.Intrinsic == ir.IsFPClass:
		tested := ir.FPClass(y.one.Uint64())
		return verdict(in&^tested == 0, in&tested == 0)
	case op.Code == ir.FCmp:
		possible := orders(in, y.classes())
		return verdict(possible&^num.Order(op.Pred) == 0, possible&num.Order(op.Pred) == 0)
	case op.Code.IsBinary() && (in&^ir.AnyNaN == 0 || y.classes()&^ir.AnyNaN == 0):
		may = ir.AnyNaN
	case op.Code == ir.FPToUI || op.Code == ir.FPToSI:
		format, _ := op.From.Format()
		if bits := format.Bias() + 1; bits < f.width()-1 {
			f.keepSignBits(f.width() - bits)
		}
	case op.Code == ir.FNeg:
		sign := Exactly(op.To, num.MinSigned(f.width()))
		f.logic(ir.Xor, x, &sign)
		may = negated(in)
	case op.Intrinsic == ir.FAbs:
		f.zero, may = num.MinSigned(f.width()), (in|negated(in))&^negative
	case op.Intrinsic == ir.CopySign:
		sign := num.MinSigned(f.width())
		f.zero, f.one, may = y.zero.And(sign), y.one.And(sign), in|negated(in)
	case op.Code == ir.UIToFP || op.Code == ir.SIToFP:
		may = converted(format, x, op.Code == ir.SIToFP)
	case op.Code == ir.FPExt:
		may = resized(in, ir.PosSubnormal, ir.PosNormal)
	case op.Code == ir.FPTrunc:
		// bfloat has the exponents of float, so a subnormal can round up to a normal.
		may = resized(in, ir.PosSubnormal, ir.PosZero|ir.PosNormal) | resized(in, ir.PosNormal, positive)
	case op.Code == ir.FMul && (in&^(ir.AnyZero|ir.AnyNaN) == 0 || y.classes()&^(ir.AnyZero|ir.AnyNaN) == 0):
		may = ir.AnyZero | ir.AnyNaN
	}
	f.never = ir.AnyClass &^ may
	return f
}

// orders returns the ways in which floats of two sets of classes can compare.
func orders(x, y ir.FPClass) (possible num.Order) {
	if (x|y)&ir.AnyNaN != 0 {
		possible = num.Unordered
	}
	// The other classes lie in order, and the two zeros count as one.
	ordered := func(c ir.FPClass) uint16 {
		if c&ir.NegZero != 0 {
			c = c&^ir.NegZero | ir.PosZero
		}
		return uint16(c &^ ir.AnyNaN)
	}
	left, right := ordered(x), ordered(y)
	if left == 0 || right == 0 {
		return possible
	}
	spread := left&right&uint16(ir.AnyNormal|ir.AnySubnormal) != 0
	for order, can := range map[num.Order]bool{
		num.Equal:   left&right != 0,
		num.Less:    spread || bits.TrailingZeros16(left) < bits.Len16(right)-1,
		num.Greater: spread || bits.TrailingZeros16(right) < bits.Len16(left)-1,
	} {
		if can {
			possible |= order
		}
	}
	return possible
}

// negated relies on the classes with a sign lying in mirror image.
func negated(c ir.FPClass) ir.FPClass {
	return c&ir.AnyNaN | ir.FPClass(bits.Reverse16(uint16(c&^ir.AnyNaN))>>4)
}

// resized adds what a change of format can make of the positive class from and
// of its negative twin. Any NaN may become any other.
func resized(c, from, to ir.FPClass) ir.FPClass {
	result := c
	for _, step := range [...][2]ir.FPClass{{from, to}, {negated(from), negated(to)}, {ir.AnyNaN, ir.AnyNaN}} {
		if c&step[0] != 0 {
			result |= step[1]
		}
	}
	return result
}

func converted(format num.Format, x *Fact, signed bool) ir.FPClass {
	lo, hi := x.umin, x.umax
	if signed {
		lo, hi = x.smin, x.smax
	}
	// Rounding is monotonic, so the classes lie between those of the two ends.
	first, last := format.Class(format.FromInt(lo, signed)), format.Class(format.FromInt(hi, signed))
	return (last<<1 - first) &^ (ir.AnySubnormal | ir.NegZero)
}

// MayBeNaN reports whether a set of floats holds a NaN.
func (f *Fact) MayBeNaN() bool { return f.classes()&ir.AnyNaN != 0 }
