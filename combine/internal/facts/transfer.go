package facts

import (
	"github.com/irrefute/irrefute/combine/internal/fold"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Transfer returns a set that holds every result of the operation on operands
// from the given sets, other than poison. There are one to three operands.
func Transfer(op fold.Op, flags ir.Flags, args ...Fact) Fact {
	if isLoose(op.Code, flags) {
		return Unknown(op.To.Bits)
	}
	if f, ok := transferConstants(op, args); ok {
		return f
	}
	x, y := &args[0], &args[len(args)-1]
	f := Unknown(op.To.Bits)
	switch {
	case op.Code == ir.Select:
		f = selected(x, &args[1], y)
	case op.Code == ir.BitCast:
		f, f.never = *x, 0
	case op.From.IsFloat() || op.To.IsFloat():
		f = transferFloat(op, args)
	case op.Code == ir.ICmp:
		return compare(op.Pred, x, y)
	case op.Code == ir.And || op.Code == ir.Or || op.Code == ir.Xor:
		f.logic(op.Code, x, y)
	case op.Code == ir.Add || op.Code == ir.Sub:
		f.sum(op.Code, flags, x, y)
	case op.Code == ir.Mul:
		f.product(x, y)
	case op.Code == ir.Shl || op.Code == ir.LShr || op.Code == ir.AShr:
		f.shift(op.Code, x, y)
	case op.Code == ir.UDiv:
		f.boundUnsigned(f.umin, x.umax.UDiv(umax(y.umin, num.One(f.width()))))
	case op.Code == ir.URem:
		f.boundUnsigned(f.umin, umin(x.umax, y.umax.Sub(num.One(f.width()))))
	case op.Code == ir.SDiv || op.Code == ir.SRem:
		f.signedDivision(op.Code, x, y)
	case op.Code.IsCast():
		f.resize(op.Code, flags, *x)
	default:
		f.intrinsic(op.Intrinsic, x, y)
	}
	f.tighten()
	if flags.Has(ir.NNaN) {
		f.never |= ir.AnyNaN
	}
	if flags.Has(ir.NInf) {
		f.never |= ir.AnyInf
	}
	return f
}

// isLoose reports whether flags allow other results. A comparison cannot tell the zeros apart anyway.
func isLoose(code ir.Opcode, flags ir.Flags) bool {
	if code == ir.FCmp {
		flags &^= ir.NSZ
	}
	return flags.Has(ir.Fast &^ ir.PoisonFlags)
}

func transferConstants(op fold.Op, args []Fact) (Fact, bool) {
	var bits [3]num.Int
	for i := range args {
		var ok bool
		if bits[i], ok = args[i].Constant(); !ok {
			return Fact{}, false
		}
	}
	result, outcome := op.Lane(bits[:len(args)]...)
	if outcome != fold.Defined {
		return Fact{}, false
	}
	f := Exactly(op.To, result)
	// Which NaN arithmetic gives is a choice.
	computes := op.Code.IsBinary() || op.Code == ir.FPExt || op.Code == ir.FPTrunc
	return f, !op.To.IsFloat() || !computes || f.classes()&ir.AnyNaN == 0
}

func selected(cond, x, y *Fact) Fact {
	switch c, known := cond.Constant(); {
	case !known:
		return x.join(y)
	case c.IsOne():
		return *x
	}
	return *y
}

func verdict(always, never bool) Fact {
	if always == never {
		return Unknown(1)
	}
	return Exactly(ir.I1, num.FromBool(always))
}

func compare(p ir.Predicate, x, y *Fact) Fact {
	return verdict(certain(p, x, y), certain(p.Inverse(), x, y))
}

func certain(p ir.Predicate, x, y *Fact) bool {
	switch p {
	case ir.EQ:
		return certain(ir.ULE, x, y) && certain(ir.ULE, y, x)
	case ir.NE:
		return !x.zero.And(y.one).IsZero() || !x.one.And(y.zero).IsZero() ||
			certain(ir.ULT, x, y) || certain(ir.ULT, y, x) || certain(ir.SLT, x, y) || certain(ir.SLT, y, x)
	case ir.ULT:
		return x.umax.UCmp(y.umin) < 0
	case ir.ULE:
		return x.umax.UCmp(y.umin) <= 0
	case ir.SLT:
		return x.smax.SCmp(y.smin) < 0
	case ir.SLE:
		return x.smax.SCmp(y.smin) <= 0
	}
	return certain(p.Swapped(), y, x)
}

func (f *Fact) logic(code ir.Opcode, x, y *Fact) {
	switch code {
	case ir.And:
		f.zero, f.one = x.zero.Or(y.zero), x.one.And(y.one)
		f.umax = umin(x.umax, y.umax)
	case ir.Or:
		f.zero, f.one = x.zero.And(y.zero), x.one.Or(y.one)
		f.umin = umax(x.umin, y.umin)
	default:
		f.zero = x.zero.And(y.zero).Or(x.one.And(y.one))
		f.one = x.zero.And(y.one).Or(x.one.And(y.zero))
	}
	f.keepSignBits(min(x.signBits(), y.signBits()))
}

func (f *Fact) keepSignBits(n int) {
	greatest := num.LowBits(f.width(), f.width()-n)
	f.boundSigned(greatest.Not(), greatest)
}

func (f *Fact) sum(code ir.Opcode, flags ir.Flags, x, y *Fact) {
	// x - y is the complement of ~x + y, and wraps exactly when that sum does.
	if code == ir.Sub {
		complement := x.not()
		f.sum(ir.Add, flags, &complement, y)
		*f = f.not()
		return
	}
	// A bit of the sum is known where both operands' bits are, and the carry is
	// the same for the least operands as for the greatest.
	least, greatest := x.one.Add(y.one), x.zero.Not().Add(y.zero.Not())
	known := x.zero.Or(x.one).And(y.zero.Or(y.one)).And(least.Xor(greatest).Not())
	f.zero, f.one = least.Not().And(known), least.And(known)

	switch low, high := x.umin.UAddOverflows(y.umin), x.umax.UAddOverflows(y.umax); {
	case low == high:
		f.umin, f.umax = x.umin.Add(y.umin), x.umax.Add(y.umax)
	case flags.Has(ir.NUW):
		f.umin = x.umin.Add(y.umin)
	}
	low, high := x.smin.SAddOverflows(y.smin), x.smax.SAddOverflows(y.smax)
	if !low && (!high || flags.Has(ir.NSW)) {
		f.smin = x.smin.Add(y.smin)
	}
	if !high && (!low || flags.Has(ir.NSW)) {
		f.smax = x.smax.Add(y.smax)
	}
}

func (f *Fact) not() Fact {
	return Fact{zero: f.one, one: f.zero, umin: f.umax.Not(), umax: f.umin.Not(), smin: f.smax.Not(), smax: f.smin.Not()}
}

func (f *Fact) product(x, y *Fact) {
	width := f.width()
	f.zero = num.LowBits(width, min(width, x.PossibleBits().TrailingZeros()+y.PossibleBits().TrailingZeros()))
	// The low bits of a product are known as far as those of both factors are.
	low := num.LowBits(width, min(x.zero.Or(x.one).Not().TrailingZeros(), y.zero.Or(y.one).Not().TrailingZeros()))
	f.zero, f.one = f.zero.Or(x.one.Mul(y.one).Not().And(low)), x.one.Mul(y.one).And(low)
	if !x.umax.UMulOverflows(y.umax) {
		f.umin, f.umax = x.umin.Mul(y.umin), x.umax.Mul(y.umax)
	}
	lo, hi := f.smax, f.smin
	for _, a := range [...]num.Int{x.smin, x.smax} {
		for _, b := range [...]num.Int{y.smin, y.smax} {
			if a.SMulOverflows(b) {
				return
			}
			lo, hi = smin(lo, a.Mul(b)), smax(hi, a.Mul(b))
		}
	}
	f.smin, f.smax = lo, hi
}

// magnitude returns the greatest absolute value, as an unsigned number.
func (f *Fact) magnitude() num.Int { return umax(f.smin.Abs(), f.smax.Abs()) }

func (f *Fact) signedDivision(code ir.Opcode, x, y *Fact) {
	zero, one := num.Zero(f.width()), num.One(f.width())
	if code == ir.SRem {
		// A remainder has the dividend's sign, and is nearer to zero than either operand.
		most := umax(y.magnitude(), one).Sub(one)
		f.boundSigned(smax(smin(x.smin, zero), most.Neg()), smin(smax(x.smax, zero), most))
		return
	}
	least := one
	if y.smin.Negative() == y.smax.Negative() {
		least = umax(umin(y.smin.Abs(), y.smax.Abs()), one)
	}
	if most := x.magnitude().UDiv(least); !most.Negative() {
		f.boundSigned(most.Neg(), most)
	}
}

func (f *Fact) shift(code ir.Opcode, x, amount *Fact) {
	width := f.width()
	least, most := int(amount.umin.Clamp(uint64(width-1))), int(amount.umax.Clamp(uint64(width-1)))
	if least == most {
		f.zero, f.one = fold.Shift(code, x.PossibleBits(), least).Not(), fold.Shift(code, x.one, least)
	}
	switch code {
	case ir.Shl:
		f.zero = f.zero.Or(num.LowBits(width, min(width, x.PossibleBits().TrailingZeros()+least)))
		f.keepSignBits(max(1, x.signBits()-most))
		if x.umax.LeadingZeros() >= most {
			f.umin, f.umax = x.umin.Shl(least), x.umax.Shl(most)
		}
	case ir.LShr:
		f.umin, f.umax = x.umin.LShr(most), x.umax.LShr(least)
	default:
		f.smin = smin(x.smin.AShr(least), x.smin.AShr(most))
		f.smax = smax(x.smax.AShr(least), x.smax.AShr(most))
	}
}

func (f *Fact) resize(code ir.Opcode, flags ir.Flags, x Fact) {
	width := f.width()
	if flags.Has(ir.NNeg) {
		x.zero = x.zero.Or(num.MinSigned(x.width()))
		x.tighten()
	}
	extend := num.Int.ZExt
	if code == ir.SExt {
		extend = num.Int.SExt
	}
	f.zero, f.one = extend(x.PossibleBits(), width).Not(), extend(x.one, width)
	cut := x.width() - width
	if code == ir.ZExt || code == ir.Trunc && x.umax.LeadingZeros() >= cut {
		f.umin, f.umax = x.umin.ZExt(width), x.umax.ZExt(width)
	}
	if code == ir.SExt || code == ir.Trunc && x.signBits() > cut {
		f.smin, f.smax = x.smin.SExt(width), x.smax.SExt(width)
	}
}

// saturated relies on these operations being monotonic in each operand.
func (f *Fact) saturated(id ir.Intrinsic, x, y *Fact) {
	at := func(x, y num.Int) num.Int {
		t := ir.Int(f.width())
		result, _ := fold.Op{Code: ir.Call, Intrinsic: id, From: t, To: t}.Lane(x, y)
		return result
	}
	switch id {
	case ir.UAddSat:
		f.boundUnsigned(at(x.umin, y.umin), at(x.umax, y.umax))
	case ir.USubSat:
		f.boundUnsigned(at(x.umin, y.umax), at(x.umax, y.umin))
	case ir.SAddSat:
		f.boundSigned(at(x.smin, y.smin), at(x.smax, y.smax))
	default:
		f.boundSigned(at(x.smin, y.smax), at(x.smax, y.smin))
	}
}

func (f *Fact) intrinsic(id ir.Intrinsic, x, y *Fact) {
	width := f.width()
	count := func(n int) num.Int { return num.FromUint(width, uint64(n)) }
	if _, ok := fold.Order(id); ok {
		*f = x.join(y)
	}
	switch id {
	case ir.UMin:
		f.umax = umin(x.umax, y.umax)
	case ir.UMax:
		f.umin = umax(x.umin, y.umin)
	case ir.SMin:
		f.smax = smin(x.smax, y.smax)
	case ir.SMax:
		f.smin = smax(x.smin, y.smin)
	case ir.Abs:
		f.umax = x.magnitude()
	case ir.BitReverse:
		f.zero, f.one = x.zero.Reverse(), x.one.Reverse()
	case ir.BSwap:
		f.zero, f.one = x.zero.SwapBytes(), x.one.SwapBytes()
	case ir.UAddSat, ir.SAddSat, ir.USubSat, ir.SSubSat:
		f.saturated(id, x, y)
	case ir.CtPop:
		f.umin, f.umax = count(x.one.OnesCount()), count(x.PossibleBits().OnesCount())
	case ir.Ctlz:
		f.umin, f.umax = count(x.umax.LeadingZeros()), count(x.umin.LeadingZeros())
	case ir.Cttz:
		f.umin, f.umax = count(x.PossibleBits().TrailingZeros()), count(x.one.TrailingZeros())
	case ir.SCmp, ir.UCmp:
		f.smin, f.smax = num.Ones(width), num.One(width)
	}
}
