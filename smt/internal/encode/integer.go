package encode

import (
	"math/bits"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// wraps returns whether a sum, difference or product does not fit.
func wraps(op ir.Opcode, x, y expr, signed bool) expr {
	w := x.Width()
	switch {
	case op == ir.Mul:
		return x.Extend(2*w, signed).Mul(y.Extend(2*w, signed)).Fits(w, signed).Not()
	case op == ir.Add && signed:
		return x.Sign().Eq(y.Sign()).And(x.Add(y).Sign().Ne(x.Sign()))
	case op == ir.Add:
		return x.Add(y).Ult(x)
	case signed:
		return x.Sign().Ne(y.Sign()).And(x.Sub(y).Sign().Ne(x.Sign()))
	}
	return x.Ult(y)
}

// loses returns whether a left shift cannot be undone.
func loses(x, by expr, signed bool) expr {
	if signed {
		return x.Shl(by).AShr(by).Ne(x)
	}
	return x.Shl(by).LShr(by).Ne(x)
}

func tooFar(by expr) expr { return by.Below(uint64(by.Width())).Not() }

func arithmetic(op ir.Opcode, x, y expr) expr {
	return [...]func(x, y expr) expr{
		ir.Add: expr.Add, ir.Sub: expr.Sub, ir.Mul: expr.Mul,
		ir.UDiv: expr.UDiv, ir.SDiv: expr.SDiv, ir.URem: expr.URem, ir.SRem: expr.SRem,
		ir.Shl: expr.Shl, ir.LShr: expr.LShr, ir.AShr: expr.AShr, ir.And: expr.And, ir.Or: expr.Or, ir.Xor: expr.Xor,
	}[op](x, y)
}

func (s scalar) integer() lane {
	op, x, y := s.in.Op, s.args[0].bits, s.args[1].bits
	l := lane{bits: arithmetic(op, x, y), poison: s.False}
	switch op {
	case ir.Add, ir.Sub, ir.Mul:
		l.poison = s.broken(ir.NUW, func() expr { return wraps(op, x, y, false) }).
			Or(s.broken(ir.NSW, func() expr { return wraps(op, x, y, true) }))
	case ir.Shl:
		l.poison = s.Any(tooFar(y), s.broken(ir.NUW, func() expr { return loses(x, y, false) }),
			s.broken(ir.NSW, func() expr { return loses(x, y, true) }))
	case ir.LShr, ir.AShr:
		l.poison = tooFar(y).Or(s.broken(ir.Exact, func() expr { return l.bits.Shl(y).Ne(x) }))
	case ir.Or:
		l.poison = s.broken(ir.Disjoint, func() expr { return x.And(y).Is(0).Not() })
	case ir.UDiv, ir.URem:
		s.forbid(s.args[1].poison.Or(y.Is(0)))
		l.poison = s.broken(ir.Exact, func() expr { return x.URem(y).Is(0).Not() })
	case ir.SDiv, ir.SRem:
		// A poison dividend could be the least value.
		least := s.args[0].poison.Or(x.Eq(s.Const(num.MinSigned(x.Width()))))
		s.forbid(s.Any(s.args[1].poison, y.Is(0), least.And(y.Is(-1))))
		l.poison = s.broken(ir.Exact, func() expr { return x.SRem(y).Is(0).Not() })
	}
	return l
}

func (s scalar) resize() lane {
	x, w := s.args[0].bits, s.width(s.to)
	return lane{bits: x.Extend(w, s.in.Op == ir.SExt), poison: s.Any(
		s.broken(ir.NNeg, x.Sign),
		s.broken(ir.NUW, func() expr { return x.Fits(w, false).Not() }),
		s.broken(ir.NSW, func() expr { return x.Fits(w, true).Not() }),
	)}
}

func holds(p ir.Predicate, x, y expr) expr {
	switch p {
	case ir.EQ:
		return x.Eq(y)
	case ir.ULT:
		return x.Ult(y)
	case ir.SLT:
		return x.Slt(y)
	case ir.UGT, ir.SGT:
		return holds(p.Swapped(), y, x)
	}
	return holds(p.Inverse(), x, y).Not()
}

func (s scalar) icmp() lane {
	x, y := s.args[0].bits, s.args[1].bits
	if s.from.IsPointer() {
		s.compareAddresses(s.args[0], s.args[1])
		x, y = s.addressOf(s.args[0]), s.addressOf(s.args[1])
	}
	return lane{bits: holds(s.in.Pred, x, y), poison: s.broken(ir.SameSign, func() expr { return x.Sign().Ne(y.Sign()) })}
}

// extreme returns x if it stands to y as p says, and else y.
func extreme(p ir.Predicate) func(x, y expr) expr {
	return func(x, y expr) expr {
		if x.ID() > y.ID() {
			x, y = y, x // the same term, whichever way round the operands came
		}
		return holds(p, x, y).Ite(x, y)
	}
}

func binaryOf(op ir.Opcode) func(x, y expr) expr {
	return func(x, y expr) expr { return arithmetic(op, x, y) }
}

// combiner returns the operation of an intrinsic that folds two integers to one.
func combiner(id ir.Intrinsic) func(x, y expr) expr {
	switch id {
	case ir.SMin, ir.ReduceSMin:
		return extreme(ir.SLT)
	case ir.SMax, ir.ReduceSMax:
		return extreme(ir.SGT)
	case ir.UMin, ir.ReduceUMin:
		return extreme(ir.ULT)
	case ir.UMax, ir.ReduceUMax:
		return extreme(ir.UGT)
	}
	return binaryOf([...]ir.Opcode{ir.Add, ir.Mul, ir.And, ir.Or, ir.Xor}[id-ir.ReduceAdd])
}

func countOnes(x expr) expr {
	w := x.Width()
	if w == 1 {
		return x
	}
	n := bits.Len(uint(w))
	return countOnes(x.Extract(0, w/2)).ZExt(n).Add(countOnes(x.Top(w - w/2)).ZExt(n))
}

func leadingZeros(x expr) expr {
	w := x.Width()
	count := x.Builder().Int(bits.Len(uint(w)), w)
	for i := range w {
		count = x.Bit(i).Ite(count.Like(w-1-i), count)
	}
	return count.ZExt(w)
}

// reverse returns the pieces of x in the opposite order.
func reverse(x expr, piece int) expr {
	out := x.Top(piece)
	for low := x.Width() - 2*piece; low >= 0; low -= piece {
		out = x.Extract(low, piece).Concat(out)
	}
	return out
}

func funnel(high, low, by expr, left bool) expr {
	w := high.Width()
	by = by.URem(by.Like(w)).ZExt(2 * w)
	if left {
		return high.Concat(low).Shl(by).Top(w)
	}
	return high.Concat(low).LShr(by).Extract(0, w)
}

// limit returns the least or the greatest integer.
func (w *world) limit(width int, signed bool, least expr) expr {
	if signed {
		return least.Ite(w.Const(num.MinSigned(width)), w.Const(num.MaxSigned(width)))
	}
	return least.Ite(w.Zero(width), w.Ones(width))
}

func (s scalar) saturate(op ir.Opcode, signed bool) lane {
	x, y := s.args[0].bits, s.args[1].bits
	least := s.Bool(op == ir.Sub)
	if signed {
		least = x.Sign()
	}
	bound := s.limit(x.Width(), signed, least)
	if op == ir.Shl {
		return lane{bits: loses(x, y, signed).Ite(bound, x.Shl(y)), poison: tooFar(y)}
	}
	return s.plain(wraps(op, x, y, signed).Ite(bound, arithmetic(op, x, y)))
}

// integerIntrinsic evaluates the intrinsics from abs to the saturating ones,
// except those that report overflow.
func (s scalar) integerIntrinsic() lane {
	x, y := s.args[0].bits, s.args[min(1, len(s.args)-1)].bits
	switch id := s.in.Intrinsic(); id {
	case ir.Abs:
		return lane{bits: x.Abs(), poison: y.And(x.Eq(s.Const(num.MinSigned(x.Width()))))}
	case ir.SMin, ir.SMax, ir.UMin, ir.UMax:
		return s.plain(combiner(id)(x, y))
	case ir.SCmp, ir.UCmp:
		less := x.Ult(y)
		if id == ir.SCmp {
			less = x.Slt(y)
		}
		return s.plain(less.Concat(x.Ne(y)).SExt(s.width(s.to)))
	case ir.CtPop:
		return s.plain(countOnes(x).ZExt(x.Width()))
	case ir.Ctlz:
		return lane{bits: leadingZeros(x), poison: y.And(x.Is(0))}
	case ir.Cttz:
		return lane{bits: leadingZeros(reverse(x, 1)), poison: y.And(x.Is(0))}
	case ir.BSwap:
		return s.plain(reverse(x, 8))
	case ir.BitReverse:
		return s.plain(reverse(x, 1))
	case ir.FShl, ir.FShr:
		return s.plain(funnel(x, y, s.args[2].bits, id == ir.FShl))
	case ir.SAddSat, ir.UAddSat:
		return s.saturate(ir.Add, id == ir.SAddSat)
	case ir.SSubSat, ir.USubSat:
		return s.saturate(ir.Sub, id == ir.SSubSat)
	case ir.SShlSat, ir.UShlSat:
		return s.saturate(ir.Shl, id == ir.SShlSat)
	}
	panic(unsupported("%v", s.in.Intrinsic()))
}

func (r *run) withOverflow(in *ir.Instr, args []value) value {
	nth := in.Intrinsic() - ir.SAddOverflow
	op, signed := [...]ir.Opcode{ir.Add, ir.Sub, ir.Mul}[nth/2], nth%2 == 0
	results := r.lanewise(in, args, func(s scalar) lane { return s.plain(arithmetic(op, s.args[0].bits, s.args[1].bits)) })
	flags := r.lanewise(in, args, func(s scalar) lane { return s.plain(wraps(op, s.args[0].bits, s.args[1].bits, signed)) })
	return append(results, flags...)
}
