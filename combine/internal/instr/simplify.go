package instr

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Identity returns the value that in's operation leaves others unchanged with,
// if that is an associative and commutative operation on integers.
func Identity(in *ir.Instr) (bits num.Int, ok bool) {
	if !in.Type().Scalar().IsInt() || !IsArithmetic(in) {
		return bits, false
	}
	switch width, id := in.Type().Scalar().Bits, in.Intrinsic(); {
	case in.Op == ir.Add || in.Op == ir.Or || in.Op == ir.Xor || id == ir.UMax:
		return num.Zero(width), true
	case in.Op == ir.Mul:
		return num.One(width), true
	case in.Op == ir.And || id == ir.UMin:
		return num.Ones(width), true
	case id == ir.SMin:
		return num.MaxSigned(width), true
	case id == ir.SMax:
		return num.MinSigned(width), true
	}
	return bits, false
}

// PassedOn returns the operand that in merely passes on, or nil. Folds that take
// more thought than this are rules of instcombine.
func PassedOn(in *ir.Instr) ir.Value {
	switch in.Op {
	case ir.Phi:
		return SoleInput(in)
	case ir.GetElementPtr, ir.BitCast, ir.Sub, ir.Shl, ir.LShr, ir.AShr:
		if in.Type() == in.Arg(0).Type() && !slices.ContainsFunc(in.Args()[1:], mayBeNonzero) {
			return in.Arg(0)
		}
	case ir.Select:
		if cond, known := ir.BitsOf(in.Arg(0)); known && cond.IsZero() {
			return in.Arg(2)
		} else if known || ir.SameValue(in.Arg(1), in.Arg(2)) {
			return in.Arg(1)
		}
	}
	if identity, ok := Identity(in); ok {
		for side, arg := range in.Args()[:2] {
			if bits, known := ir.BitsOf(arg); known && bits.Eq(identity) {
				return in.Arg(1 - side)
			}
		}
	}
	return nil
}

func mayBeNonzero(v ir.Value) bool {
	bits, known := ir.BitsOf(v)
	return !known || !bits.IsZero()
}

// SoleInput returns the one value other than itself that a phi merges, or nil.
func SoleInput(phi *ir.Instr) ir.Value {
	var sole ir.Value
	for _, v := range phi.Args() {
		switch {
		case v == phi:
		case sole == nil:
			sole = v
		case !ir.SameValue(sole, v):
			return nil
		}
	}
	return sole
}

// Implied returns the result of the integer comparison in, if it follows from
// that of another one on the same operands.
func Implied(in, other *ir.Instr, otherHolds bool) (holds, known bool) {
	if in.Op != ir.ICmp || other.Op != ir.ICmp {
		return false, false
	}
	fact := other.Pred
	if !otherHolds {
		fact = fact.Inverse()
	}
	x, y := other.Arg(0), other.Arg(1)
	if !ir.SameValue(in.Arg(0), x) {
		x, y, fact = y, x, fact.Swapped()
	}
	if !ir.SameValue(in.Arg(0), x) || !ir.SameValue(in.Arg(1), y) {
		return false, false
	}
	possible, wanted := orders(fact), orders(in.Pred)
	return possible&^wanted == 0, possible&^wanted == 0 || possible&wanted == 0
}

// orders returns the set of ways that two integers can stand if p holds of them.
func orders(p ir.Predicate) uint8 {
	// The first word says how they stand when unsigned, the second when signed.
	const equal, belowLess, belowGreater, aboveLess, aboveGreater = 1, 2, 4, 8, 16
	const all = 31
	switch p {
	case ir.EQ:
		return equal
	case ir.ULT:
		return belowLess | belowGreater
	case ir.UGT:
		return aboveLess | aboveGreater
	case ir.SLT:
		return belowLess | aboveLess
	case ir.SGT:
		return belowGreater | aboveGreater
	}
	return all &^ orders(p.Inverse())
}
