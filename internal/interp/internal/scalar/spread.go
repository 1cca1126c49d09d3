package scalar

import (
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// fewBits is how many loose bits Spread tries every setting of.
const fewBits = 3

// Reach says what may change about a result when the loose bits of the operands do.
type Reach struct {
	// Loose has every bit that may change.
	Loose num.Int
	// Poison and Undefined are set if whether the result is so may change.
	Poison, Undefined bool
}

// Spread works out what can change. It may say that more can than really does.
func (o *Op) Spread(bits, loose *[3]num.Int) Reach {
	n := 0
	for _, l := range loose[:o.Arity] {
		n += l.OnesCount()
	}
	if n <= fewBits && o.Word != nil {
		return o.tryAll(bits, loose)
	}
	r := Reach{Loose: num.Ones(o.Out), Poison: o.MayPoison(), Undefined: o.Fatal}
	if o.spread != nil {
		r.Loose = o.spread(o, bits, loose)
	}
	if o.isShift() && loose[1].IsZero() && o.Flags == 0 {
		r.Poison = false
	}
	if o.Is(Divides) {
		r.Undefined = o.MayTrap(bits[1], loose[1])
	}
	return r
}

func (o *Op) isShift() bool { return o.Is(Partial) && o.Arity == 2 && o.spread != nil }

// MayTrap reports whether a division by such a divisor is undefined for some dividend.
func (o *Op) MayTrap(divisor, loose num.Int) bool {
	_, status := o.Eval(&[3]num.Int{num.MinSigned(o.Out), divisor.Or(loose)})
	return status == Undefined || divisor.And(loose.Not()).IsZero()
}

func (o *Op) tryAll(bits, loose *[3]num.Int) Reach {
	x, y, z := bits[0].Uint64(), bits[1].Uint64(), bits[2].Uint64()
	var free [3]uint64
	for i, l := range loose[:o.Arity] {
		free[i] = l.Uint64()
	}
	first, firstStatus := o.Word(o, x, y, z)
	var r Reach
	var changed uint64
	for flip, more := [3]uint64{}, true; more; more = nextSubset(&flip, &free) {
		v, status := o.Word(o, x^flip[0], y^flip[1], z^flip[2])
		changed |= v ^ first
		if status != firstStatus {
			changed = o.outMask
			r.Poison = r.Poison || status == Poison || firstStatus == Poison
			r.Undefined = r.Undefined || status == Undefined
		}
	}
	r.Loose = num.FromUint(o.Out, changed)
	return r
}

// nextSubset steps through the subsets of free, and reports false when it is back at the empty one.
func nextSubset(subset, free *[3]uint64) bool {
	for i := range subset {
		if subset[i] = (subset[i] - free[i]) & free[i]; subset[i] != 0 {
			return true
		}
	}
	return false
}

// KeepsUndef reports whether, when the loose bits of the operands are undef,
// those of the result are too: each free, and independent of the others.
func (o *Op) KeepsUndef(loose *[3]num.Int) bool {
	switch {
	case o.Flags != 0:
		return false
	case o.Is(Onto) || o.Pred == ir.EQ || o.Pred == ir.NE:
		return loose[0].IsOnes() || o.Arity > 1 && loose[1].IsOnes()
	}
	return o.Is(Bitwise) && (!o.isShift() || loose[1].IsZero())
}

func spreadSame(_ *Op, _, loose *[3]num.Int) num.Int { return loose[0] }

func spreadXor(_ *Op, _, loose *[3]num.Int) num.Int { return loose[0].Or(loose[1]) }

func spreadAnd(_ *Op, bits, loose *[3]num.Int) num.Int {
	return loose[0].Or(loose[1]).And(bits[0].Or(loose[0])).And(bits[1].Or(loose[1]))
}

func spreadOr(o *Op, bits, loose *[3]num.Int) num.Int {
	return spreadAnd(o, &[3]num.Int{bits[0].Not(), bits[1].Not()}, loose)
}

// spreadMul is spreadUp, but for the low bits that the factors' zeros clear.
func spreadMul(o *Op, bits, loose *[3]num.Int) num.Int {
	zeros := bits[0].Or(loose[0]).TrailingZeros() + bits[1].Or(loose[1]).TrailingZeros()
	return spreadUp(o, bits, loose).And(num.Ones(o.Out).Shl(min(zeros, o.Out)))
}

// spreadUp is for arithmetic in which a bit affects only those above it.
func spreadUp(o *Op, _, loose *[3]num.Int) num.Int {
	return num.Ones(o.Out).Shl(loose[0].Or(loose[1]).TrailingZeros())
}

// spreadMoved is for operations that only move the bits of their first operand.
func spreadMoved(o *Op, bits, loose *[3]num.Int) num.Int {
	if o.Arity > 1 && !loose[1].IsZero() {
		return num.Ones(o.Out)
	}
	moved, _ := o.Eval(&[3]num.Int{loose[0], bits[1]})
	return moved
}

func spreadSign(o *Op, _, loose *[3]num.Int) num.Int {
	return o.Reads.WithSign(loose[0], o.Arity > 1 && loose[1].Negative())
}

func spreadCompare(o *Op, bits, loose *[3]num.Int) num.Int {
	either := loose[0].Or(loose[1])
	differ := bits[0].Xor(bits[1]).And(either.Not())
	if o.Pred == ir.EQ || o.Pred == ir.NE {
		return num.FromBool(differ.IsZero())
	}
	// The order is settled by a difference above every loose bit.
	return num.FromBool(differ.BitLen() <= either.BitLen())
}
