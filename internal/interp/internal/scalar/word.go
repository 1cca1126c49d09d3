package scalar

import (
	"math/bits"

	"github.com/irrefute/irrefute/ir"
)

// The commonest integer operations have kernels on words, which a property
// test holds to those of integer.go.

// wraps says whether an overflow that has happened breaks a flag's promise.
func (o *Op) wraps(unsigned, signed bool) Status {
	return poisonIf(unsigned && o.Flags.Has(ir.NUW) || signed && o.Flags.Has(ir.NSW))
}

func addWord(o *Op, x, y, _ uint64) (uint64, Status) {
	r := (x + y) & o.mask
	if o.Flags == 0 {
		return r, OK
	}
	return r, o.wraps(r < x, (r^x)&(r^y)&o.sign != 0)
}

func subWord(o *Op, x, y, _ uint64) (uint64, Status) {
	r := (x - y) & o.mask
	if o.Flags == 0 {
		return r, OK
	}
	return r, o.wraps(x < y, (x^y)&(r^x)&o.sign != 0)
}

func mulWord(o *Op, x, y, _ uint64) (uint64, Status) {
	high, low := bits.Mul64(x, y)
	r := low & o.mask
	if o.Flags == 0 {
		return r, OK
	}
	sx, sy, sr := o.signed(x), o.signed(y), o.signed(r)
	signedHigh, signedLow := bits.Mul64(uint64(sx), uint64(sy))
	signedHigh -= uint64(sx>>63&sy) + uint64(sy>>63&sx)
	return r, o.wraps(high != 0 || low != r, signedLow != uint64(sr) || signedHigh != uint64(sr>>63))
}

func udivWord(o *Op, x, y, _ uint64) (uint64, Status) {
	if y == 0 {
		return 0, Undefined
	}
	return x / y, poisonIf(o.Flags.Has(ir.Exact) && x%y != 0)
}

func uremWord(_ *Op, x, y, _ uint64) (uint64, Status) {
	if y == 0 {
		return 0, Undefined
	}
	return x % y, OK
}

func (o *Op) traps(x, y uint64) bool { return y == 0 || x == o.sign && y == o.mask }

func sdivWord(o *Op, x, y, _ uint64) (uint64, Status) {
	if o.traps(x, y) {
		return 0, Undefined
	}
	sx, sy := o.signed(x), o.signed(y)
	return uint64(sx/sy) & o.mask, poisonIf(o.Flags.Has(ir.Exact) && sx%sy != 0)
}

func sremWord(o *Op, x, y, _ uint64) (uint64, Status) {
	if o.traps(x, y) {
		return 0, Undefined
	}
	return uint64(o.signed(x)%o.signed(y)) & o.mask, OK
}

func shlWord(o *Op, x, y, _ uint64) (uint64, Status) {
	if y >= uint64(o.Out) {
		return 0, Poison
	}
	r := x << y & o.mask
	return r, o.wraps(r>>y != x, o.signed(r)>>y != o.signed(x))
}

func (o *Op) shiftsOut(x, y uint64) Status {
	return poisonIf(y >= uint64(o.Out) || o.Flags.Has(ir.Exact) && x>>y<<y != x)
}

func lshrWord(o *Op, x, y, _ uint64) (uint64, Status) { return x >> y, o.shiftsOut(x, y) }

func ashrWord(o *Op, x, y, _ uint64) (uint64, Status) {
	return uint64(o.signed(x)>>y) & o.mask, o.shiftsOut(x, y)
}

func andWord(_ *Op, x, y, _ uint64) (uint64, Status) { return x & y, OK }

func orWord(o *Op, x, y, _ uint64) (uint64, Status) {
	return x | y, poisonIf(o.Flags.Has(ir.Disjoint) && x&y != 0)
}

func xorWord(_ *Op, x, y, _ uint64) (uint64, Status) { return x ^ y, OK }

// truth has bit 0, 1 or 2 set if the predicate holds for less, equal or greater.
func truth(p ir.Predicate) uint64 {
	const less, equal, greater = 1, 2, 4
	switch p {
	case ir.EQ:
		return equal
	case ir.NE:
		return less | greater
	case ir.UGT, ir.SGT:
		return greater
	case ir.UGE, ir.SGE:
		return greater | equal
	case ir.ULT, ir.SLT:
		return less
	default:
		return less | equal
	}
}

// bias turns the order of the predicate into the unsigned one.
func (o *Op) bias() uint64 {
	if o.Pred.IsSigned() {
		return o.sign
	}
	return 0
}

func order(x, y uint64) uint64 { return bit(x >= y) + bit(x > y) }

func icmpWord(o *Op, x, y, _ uint64) (uint64, Status) {
	bias := o.bias()
	return truth(o.Pred) >> order(x^bias, y^bias) & 1, poisonIf(o.Flags.Has(ir.SameSign) && (x^y)&o.sign != 0)
}

func truncWord(o *Op, x, _, _ uint64) (uint64, Status) {
	r := x & o.outMask
	return r, o.wraps(r != x, extend(r, o.Out) != o.signed(x))
}

func extend(x uint64, width int) int64 { return int64(x<<(64-width)) >> (64 - width) }

func (o *Op) negative(x uint64) Status { return poisonIf(o.Flags.Has(ir.NNeg) && x&o.sign != 0) }

func zextWord(o *Op, x, _, _ uint64) (uint64, Status) { return x, o.negative(x) }

func sextWord(o *Op, x, _, _ uint64) (uint64, Status) { return uint64(o.signed(x)) & o.outMask, OK }
