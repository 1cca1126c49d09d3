package scalar

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// overflows asks only the questions that the flags need answered.
func (o *Op) overflows(x, y num.Int, unsigned, signed func(x, y num.Int) bool) Status {
	return poisonIf(o.Flags.Has(ir.NUW) && unsigned(x, y) || o.Flags.Has(ir.NSW) && signed(x, y))
}

func add(o *Op, x, y, _ num.Int) (num.Int, Status) {
	return x.Add(y), o.overflows(x, y, num.Int.UAddOverflows, num.Int.SAddOverflows)
}

func sub(o *Op, x, y, _ num.Int) (num.Int, Status) {
	return x.Sub(y), o.overflows(x, y, num.Int.USubOverflows, num.Int.SSubOverflows)
}

func mul(o *Op, x, y, _ num.Int) (num.Int, Status) {
	return x.Mul(y), o.overflows(x, y, num.Int.UMulOverflows, num.Int.SMulOverflows)
}

func udiv(o *Op, x, y, _ num.Int) (num.Int, Status) {
	if y.IsZero() {
		return y, Undefined
	}
	return x.UDiv(y), poisonIf(o.Flags.Has(ir.Exact) && !x.URem(y).IsZero())
}

func urem(_ *Op, x, y, _ num.Int) (num.Int, Status) {
	if y.IsZero() {
		return y, Undefined
	}
	return x.URem(y), OK
}

func traps(x, y num.Int) bool { return y.IsZero() || x.IsMinSigned() && y.IsOnes() }

func sdiv(o *Op, x, y, _ num.Int) (num.Int, Status) {
	if traps(x, y) {
		return y, Undefined
	}
	return x.SDiv(y), poisonIf(o.Flags.Has(ir.Exact) && !x.SRem(y).IsZero())
}

func srem(_ *Op, x, y, _ num.Int) (num.Int, Status) {
	if traps(x, y) {
		return y, Undefined
	}
	return x.SRem(y), OK
}

// amount returns a shift's amount, or the width if it is more.
func amount(y num.Int) int { return int(y.Clamp(uint64(y.Width()))) }

func shl(o *Op, x, y, _ num.Int) (num.Int, Status) {
	n := amount(y)
	if n == x.Width() {
		return x, Poison
	}
	return x.Shl(n), o.wraps(x.LeadingZeros() < n, x.SignBits() <= n)
}

func (o *Op) drops(x num.Int, n int) Status {
	return poisonIf(n == x.Width() || o.Flags.Has(ir.Exact) && x.TrailingZeros() < n)
}

func lshr(o *Op, x, y, _ num.Int) (num.Int, Status) { return x.LShr(amount(y)), o.drops(x, amount(y)) }

func ashr(o *Op, x, y, _ num.Int) (num.Int, Status) { return x.AShr(amount(y)), o.drops(x, amount(y)) }

func and(_ *Op, x, y, _ num.Int) (num.Int, Status) { return x.And(y), OK }

func or(o *Op, x, y, _ num.Int) (num.Int, Status) {
	return x.Or(y), poisonIf(o.Flags.Has(ir.Disjoint) && !x.And(y).IsZero())
}

func xor(_ *Op, x, y, _ num.Int) (num.Int, Status) { return x.Xor(y), OK }

func icmp(o *Op, x, y, _ num.Int) (num.Int, Status) {
	side := x.UCmp(y)
	if o.Pred.IsSigned() {
		side = x.SCmp(y)
	}
	return num.FromUint(1, truth(o.Pred)>>(side+1)), poisonIf(o.Flags.Has(ir.SameSign) && x.Negative() != y.Negative())
}

func trunc(o *Op, x, _, _ num.Int) (num.Int, Status) {
	lost := x.Width() - o.Out
	return x.Trunc(o.Out), o.wraps(x.LeadingZeros() < lost, x.SignBits() <= lost)
}

func zext(o *Op, x, _, _ num.Int) (num.Int, Status) {
	return x.ZExt(o.Out), poisonIf(o.Flags.Has(ir.NNeg) && x.Negative())
}

func sext(o *Op, x, _, _ num.Int) (num.Int, Status) { return x.SExt(o.Out), OK }

func abs(o *Op, x, _, _ num.Int) (num.Int, Status) {
	return x.Abs(), poisonIf(o.Imm != 0 && x.IsMinSigned())
}

func funnelAmount(z num.Int) int {
	if z.Width() == 1 {
		return 0
	}
	return amount(z.URem(num.FromUint(z.Width(), uint64(z.Width()))))
}

func fshl(_ *Op, x, y, z num.Int) (num.Int, Status) {
	n := funnelAmount(z)
	return x.Shl(n).Or(y.LShr(x.Width() - n)), OK
}

func fshr(_ *Op, x, y, z num.Int) (num.Int, Status) {
	n := funnelAmount(z)
	return x.Shl(x.Width() - n).Or(y.LShr(n)), OK
}

func inRange(o *Op, x, _, _ num.Int) (num.Int, Status) {
	switch {
	case slices.ContainsFunc(o.Ranges, func(r num.Range) bool { return r.Contains(x) }):
		return x, OK
	case o.Fatal:
		return x, Undefined
	}
	return x, Poison
}

func extreme(compare func(x, y num.Int) int, side int) *Meaning {
	return &Meaning{Arity: 2, wide: func(_ *Op, x, y, _ num.Int) (num.Int, Status) {
		if compare(x, y) == side {
			return x, OK
		}
		return y, OK
	}}
}

func threeWay(compare func(x, y num.Int) int) *Meaning {
	return &Meaning{Arity: 2, wide: func(o *Op, x, y, _ num.Int) (num.Int, Status) {
		return num.FromInt(o.Out, int64(compare(x, y))), OK
	}}
}

func count(of func(num.Int) int) *Meaning {
	return &Meaning{Arity: 1, wide: func(o *Op, x, _, _ num.Int) (num.Int, Status) {
		return num.FromUint(o.Out, uint64(of(x))), poisonIf(o.Imm != 0 && x.IsZero())
	}}
}

func permutation(permute func(num.Int) num.Int) *Meaning {
	return &Meaning{Arity: 1, Traits: Bitwise, spread: spreadMoved, wide: func(_ *Op, x, _, _ num.Int) (num.Int, Status) {
		return permute(x), OK
	}}
}

func overflow(overflows func(x, y num.Int) bool) *Meaning {
	return &Meaning{Arity: 2, wide: func(_ *Op, x, y, _ num.Int) (num.Int, Status) {
		return num.FromBool(overflows(x, y)), OK
	}}
}

func signedLimit(x num.Int) num.Int {
	if x.Negative() {
		return num.MinSigned(x.Width())
	}
	return num.MaxSigned(x.Width())
}

func unsignedLimit(x num.Int) num.Int { return num.Ones(x.Width()) }

// saturating gives the limit where the operation with that flag gives poison.
func saturating(exact wideKernel, flag ir.Flags, limit func(x num.Int) num.Int) *Meaning {
	flagged := &Op{Flags: flag}
	return &Meaning{Arity: 2, wide: func(_ *Op, x, y, z num.Int) (num.Int, Status) {
		if r, status := exact(flagged, x, y, z); status == OK {
			return r, OK
		}
		return limit(x), OK
	}}
}

func saturatingShift(flag ir.Flags, limit func(x num.Int) num.Int) *Meaning {
	shift := saturating(shl, flag, limit).wide
	return &Meaning{Arity: 2, Traits: Partial, wide: func(o *Op, x, y, z num.Int) (num.Int, Status) {
		r, _ := shift(o, x, y, z)
		return r, poisonIf(amount(y) == x.Width())
	}}
}
