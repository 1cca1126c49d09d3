package encode

import (
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/smt/internal/term"
)

// floatIntrinsic evaluates the intrinsics whose first operand is a float.
func (s scalar) floatIntrinsic() lane {
	f, a := format(s.from), s.args[0]
	x := a.number()
	switch id := s.in.Intrinsic(); id {
	case ir.FAbs:
		return s.finish(a.mapNumber(func(x expr) expr { return f.WithSign(x, s.False) }))
	case ir.CopySign:
		sign := s.zeroOperand(1).bits.Sign()
		return s.finish(a.mapNumber(func(x expr) expr { return f.WithSign(x, sign) }))
	case ir.Sqrt:
		return s.rounded(f.Sqrt(x), a)
	case ir.FMA, ir.FMulAdd:
		y, z := s.args[1].number(), s.args[2].number()
		result := f.FMA(x, y, z)
		if id == ir.FMulAdd {
			result = s.pick("fuse", 1, result).Var.Ite(result, f.Add(f.Mul(x, y), z))
		}
		return s.rounded(result, s.args...)
	case ir.MinNum, ir.MaxNum, ir.Minimum, ir.Maximum, ir.MinimumNum, ir.MaximumNum:
		return s.floatExtreme(id, a, s.args[1])
	case ir.Floor, ir.Ceil, ir.FTrunc, ir.Rint, ir.NearbyInt, ir.Round, ir.RoundEven:
		return s.rounded(f.Round(x, rounding(id)), a)
	case ir.Canonicalize:
		return s.rounded(f.Convert(x, f), a)
	case ir.IsFPClass:
		s.needCanonical(s.from, a)
		return s.plain(inClass(f, a, ir.FPClass(s.args[1].bits.Value().Uint64())))
	case ir.LdExp:
		return s.rounded(scale(f, x, s.args[1].bits), a)
	case ir.FPToSISat, ir.FPToUISat:
		s.needCanonical(s.from, a)
		w, signed := s.width(s.to), id == ir.FPToSISat
		outside := f.IsNaN(x).Ite(s.Zero(w), s.limit(w, signed, x.Sign()))
		return s.plain(f.FitsInt(x, w, signed).Ite(f.ToInt(x, w), outside))
	case ir.LRound, ir.LLRound, ir.LRint, ir.LLRint:
		s.needCanonical(s.from, a)
		w, whole := s.width(s.to), f.Round(x, rounding(id))
		result := f.FitsInt(whole, w, true).Ite(f.ToInt(whole, w), s.pick("unspecified", w, x).Var)
		s.hintResult(s.index, result)
		return s.plain(result)
	}
	return s.inexact()
}

func rounding(id ir.Intrinsic) term.Rounding {
	switch id {
	case ir.Floor:
		return term.Down
	case ir.Ceil:
		return term.Up
	case ir.FTrunc:
		return term.TowardZero
	case ir.Round, ir.LRound, ir.LLRound:
		return term.NearestAway
	}
	return term.NearestEven
}

// inexact treats a function of the mathematics library as unknown.
func (s scalar) inexact() lane {
	id := s.in.Intrinsic()
	if !id.IsInexact() {
		panic(unsupported("%v", id))
	}
	s.approximate(s.True, "library functions such as "+id.String()+" give equal results for equal arguments")
	all := s.args[0].number()
	floats := s.args[:1]
	if len(s.args) > 1 {
		all = all.Concat(s.args[1].number())
	}
	if id == ir.Pow {
		floats = s.args
	}
	return s.rounded(s.Apply(id.String()+s.to.String(), s.width(s.to), all), floats...)
}

func (s scalar) floatExtreme(id ir.Intrinsic, a, b lane) lane {
	if a.number().ID() > b.number().ID() {
		a, b = b, a
	}
	f, x, y := format(s.to), a.number(), b.number()
	first := f.Before(y, x)
	if id == ir.MinNum || id == ir.Minimum || id == ir.MinimumNum {
		first = f.Before(x, y)
	}
	number := f.IsNaN(x).Ite(y, f.IsNaN(y).Ite(x, first.Ite(x, y)))
	if s.in.Flags.Has(ir.NSZ) && s.Release >= meaning.ExtremesKeepZeros {
		number, s.zeroIsChosen = s.eitherZero(f, s.plain(number), f.Equal(x, y).And(x.Ne(y))).bits, true
	}
	switch legacy := id == ir.MinNum || id == ir.MaxNum; {
	case id == ir.Minimum || id == ir.Maximum:
		number = f.IsNaN(x).Or(f.IsNaN(y)).Ite(f.NaN(s.Builder), number)
	case legacy && s.Release < meaning.OrderedMinNum:
		number = s.eitherZero(f, s.plain(number), f.Equal(x, y).And(x.Ne(y))).bits
	case legacy:
		signals := inClass(f, a, ir.SignalingNaN).Or(inClass(f, b, ir.SignalingNaN))
		number = signals.And(s.pick("signal", 1, number).Var).Ite(f.NaN(s.Builder), number)
	}
	return s.rounded(number, a, b)
}

// roomy returns a format with f's precision in which no scaled value of f is
// subnormal or infinite.
func roomy(f term.Format) term.Format {
	return term.Format{Exponent: f.Exponent + 3, Fraction: f.Fraction}
}

// scale returns x * 2^n, rounded once.
func scale(f term.Format, x, n expr) expr {
	wide := roomy(f)
	// Beyond this distance every finite value has overflowed or vanished.
	reach := int(f.Exponent) + 2
	n = n.SExt(max(n.Width(), reach))
	far := n.Sign().Concat(n.Sign().Not().SExt(reach - 1))
	n = n.Fits(reach, true).Ite(n.Extract(0, reach), far)
	y := f.Convert(x, wide)
	field := y.Extract(int(f.Fraction), int(wide.Exponent))
	scaled := y.Sign().Concat(field.Add(n.SExt(field.Width()))).Concat(wide.Payload(y))
	return f.IsZero(x).Or(f.IsFinite(x).Not()).Ite(x, wide.Convert(scaled, f))
}

// splitFloat evaluates frexp.
func (r *run) splitFloat(in *ir.Instr, args []value) value {
	t := in.Arg(0).Type().Scalar()
	f := format(t)
	wide := roomy(f)
	exponent := func(x expr) expr {
		field := f.Convert(x, wide).Extract(int(f.Fraction), int(wide.Exponent))
		return f.IsZero(x).Ite(field.Like(0), field.Sub(field.Like(1<<(wide.Exponent-1)-2)))
	}
	fractions := r.lanewise(in, args, func(s scalar) lane {
		s.to = t
		x := s.args[0].number()
		return s.rounded(scale(f, x, exponent(x).Neg()), s.args...)
	})
	exponents := r.lanewise(in, args, func(s scalar) lane {
		x, w := s.args[0].number(), s.width(in.Type().Fields[1].Scalar())
		result := f.IsFinite(x).Ite(exponent(x).SExt(w), s.pick("unspecified", w, x).Var)
		s.hintResult(len(fractions)+s.index, result)
		return s.plain(result)
	})
	return append(fractions, exponents...)
}

func (r *run) reduce(in *ir.Instr, args []value) value {
	id, t := in.Intrinsic(), in.Type()
	lanes := args[0]
	if len(args) == 2 {
		lanes = append(value{lanes[0]}, args[1]...)
	}
	total, hints := lanes[0], len(r.hints)
	if len(lanes) == 1 && t.IsFloat() {
		lanes = value{total, total} // the flags still apply, and a NaN may be quieted
	}
	for _, l := range lanes[1:] {
		r.spend()
		s := scalar{run: r, in: in, from: t, to: t, args: []lane{total, l}}
		switch id {
		case ir.ReduceFAdd:
			total = s.floatBinary(ir.FAdd, total, l)
		case ir.ReduceFMul:
			total = s.floatBinary(ir.FMul, total, l)
		case ir.ReduceFMin, ir.ReduceFMax, ir.ReduceFMinimum, ir.ReduceFMaximum:
			if id <= ir.ReduceFMax && r.Release >= meaning.OrderedMinNum && !in.Flags.Has(ir.NNaN) {
				signals := inClass(format(t), l, ir.SignalingNaN).Or(inClass(format(t), lanes[0], ir.SignalingNaN))
				r.unchecked(signals, "the order in which a signaling NaN is reduced")
			}
			total = s.floatExtreme(id-ir.ReduceFMin+ir.MinNum, total, l)
		default:
			total = r.plain(combiner(id)(total.bits, l.bits))
		}
		total = total.taint(s.args[0].poison.Or(l.poison))
	}
	r.hints = r.hints[:hints] // only the last step has a result
	r.hintResult(0, total.bits)
	return value{total}
}
