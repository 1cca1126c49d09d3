package encode

import (
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/smt/internal/term"
)

// valueChanging are the flags that allow results other than the exact one.
const valueChanging = ir.Reassoc | ir.ARcp | ir.Contract | ir.AFn

func (s scalar) float() lane {
	x := s.args[0].number()
	switch s.in.Op {
	case ir.UIToFP, ir.SIToFP:
		s.needDefaultEnvironment()
		return s.flagged(lane{bits: format(s.to).FromInt(x, s.in.Op == ir.SIToFP), poison: s.broken(ir.NNeg, x.Sign)})
	case ir.FPToUI, ir.FPToSI:
		s.needCanonical(s.from, s.args...)
		f, w := format(s.from), s.width(s.to)
		return lane{bits: f.ToInt(x, w), poison: f.FitsInt(x, w, s.in.Op == ir.FPToSI).Not()}
	case ir.FCmp:
		s.needCanonical(s.from, s.args...)
		s.needDefaultEnvironment()
		return s.plain(fcmp(format(s.from), s.in.Pred, x, s.args[1].number())).taint(s.badOperands())
	case ir.FNeg:
		return s.finish(s.args[0].mapNumber(format(s.to).Neg))
	case ir.FPTrunc, ir.FPExt:
		return s.rounded(format(s.from).Convert(x, format(s.to)), s.args...)
	}
	return s.floatBinary(s.in.Op, s.args[0], s.args[1])
}

func (s scalar) floatBinary(op ir.Opcode, a, b lane) lane {
	f, x, y := format(s.to), a.number(), b.number()
	switch op {
	case ir.FAdd:
		return s.rounded(f.Add(x, y), a, b)
	case ir.FSub:
		return s.rounded(f.Add(x, f.Neg(y)), a, b)
	case ir.FMul:
		return s.rounded(f.Mul(x, y), a, b)
	case ir.FDiv:
		return s.rounded(f.Div(x, s.zeroOperand(1).number()), a, b)
	}
	return s.rounded(f.Rem(x, y), a, b)
}

// mapNumber applies an operation on the sign to both forms of a float.
func (l lane) mapNumber(f func(expr) expr) lane {
	return lane{bits: f(l.bits), alt: f(l.number()), poison: l.poison}
}

func fcmp(f term.Format, p ir.Predicate, x, y expr) expr {
	b := x.Builder()
	has := func(outcome ir.Predicate) expr { return b.Bool(p&outcome != 0) }
	var ordered expr
	switch p & ir.FORD {
	case ir.FFalse, ir.FORD:
		ordered = has(ir.FORD)
	case ir.FOEQ, ir.FONE:
		ordered = f.Equal(x, y).Eq(has(ir.FOEQ))
	case ir.FOLT, ir.FOGE:
		ordered = f.Less(x, y).Eq(has(ir.FOLT))
	default:
		ordered = f.Less(y, x).Eq(has(ir.FOGT))
	}
	return f.IsNaN(x).Or(f.IsNaN(y)).Ite(has(ir.FUNO), ordered)
}

// inClass returns whether l is in one of the classes.
func inClass(f term.Format, l lane, classes ir.FPClass) expr {
	x := l.number()
	b := x.Builder()
	either := func(c expr, yes, no ir.FPClass) expr { return c.Ite(b.Bool(classes&yes != 0), b.Bool(classes&no != 0)) }
	return f.IsNaN(x).Ite(either(f.Payload(l.bits).Sign(), ir.QuietNaN, ir.SignalingNaN),
		f.IsInf(x).Ite(either(x.Sign(), ir.NegInf, ir.PosInf),
			f.IsZero(x).Ite(either(x.Sign(), ir.NegZero, ir.PosZero),
				f.IsTiny(x).Ite(either(x.Sign(), ir.NegSubnormal, ir.PosSubnormal),
					either(x.Sign(), ir.NegNormal, ir.PosNormal)))))
}

// needDefaultEnvironment refuses functions whose subnormals or rounding differ
// from IEEE's defaults.
func (r *run) needDefaultEnvironment() {
	if r.frame().fn.Attrs.FlushesSubnormals() {
		panic(unsupported("a mode that may flush subnormals"))
	}
}

// OnlyCanonical is the bound on a proof in which an x86_fp80 from outside is read as a number.
const OnlyCanonical = "no x86_fp80 operand is a pseudo-denormal, an unnormal, a pseudo-infinity or a pseudo-NaN"

// needCanonical leaves out the runs that take for a number an encoding of which no rule says what it is.
func (r *run) needCanonical(t *ir.Type, floats ...lane) {
	if t != ir.X86FP80 {
		return
	}
	for _, l := range floats {
		odd := r.All(r.reach, l.poison.Not(), format(t).IsCanonical(l.number()).Not())
		r.unfinished = r.unfinished.Or(odd)
		r.caveat(odd, OnlyCanonical)
	}
}

// excluded returns whether nnan or ninf rules out a float of type t.
func (s scalar) excluded(t *ir.Type, l lane) expr {
	if s.in.Flags.Has(ir.NNaN | ir.NInf | ir.NSZ) {
		s.needCanonical(t, l)
	}
	return s.broken(ir.NNaN, func() expr { return format(t).IsNaN(l.number()) }).
		Or(s.broken(ir.NInf, func() expr { return format(t).IsInf(l.number()) }))
}

func (s scalar) badOperands() expr {
	bad := s.False
	for i, a := range s.args {
		// The second operand of ldexp and powi is an integer.
		if id := s.in.Intrinsic(); i == 0 || id != ir.LdExp && id != ir.PowI {
			bad = bad.Or(s.excluded(s.from, a))
		}
	}
	return bad
}

// eitherZero returns l with a free sign where it is zero and when holds.
func (s scalar) eitherZero(f term.Format, l lane, when expr) lane {
	x := l.number()
	if when = when.And(f.IsZero(x)); when.IsFalse() {
		return l
	}
	c := s.pick("zero", 1, x)
	c.Default = x.Sign()
	return l.mapNumber(func(x expr) expr { return f.WithSign(x, when.Ite(c.Var, x.Sign())) })
}

// zeroOperand returns an operand as nsz lets it be read. That is needed only
// where the sign of a zero can show in a result that is not zero.
func (s scalar) zeroOperand(i int) lane {
	if !s.in.Flags.Has(ir.NSZ) {
		return s.args[i]
	}
	l := s.eitherZero(format(s.from), s.args[i], s.True)
	s.hintOperand(i, s.index, l.bits)
	return l
}

// finish applies the fast-math flags to the result of an operation on floats.
func (s scalar) finish(l lane) lane { return s.flagged(l.taint(s.badOperands())) }

// flagged applies what the fast-math flags say of a result alone.
func (s scalar) flagged(l lane) lane {
	l = l.taint(s.excluded(s.to, l))
	l = s.eitherZero(format(s.to), l, s.Bool(s.in.Flags.Has(ir.NSZ) && !s.zeroIsChosen))
	s.hintResult(s.index, l.bits)
	return l
}

// passThrough applies the flags of a phi or a select, which concern only the
// value that is passed on.
func (r *run) passThrough(in *ir.Instr, v value) value {
	if !in.Flags.Has(ir.NNaN | ir.NInf | ir.NSZ) {
		return v
	}
	types := r.laneTypes(in.Type())
	return build(len(v), func(i int) lane { return scalar{run: r, in: in, index: i, to: types[i]}.finish(v[i]) })
}

// rounded finishes the result of arithmetic on the given float operands.
func (s scalar) rounded(number expr, operands ...lane) lane {
	s.needDefaultEnvironment()
	s.needCanonical(s.from, operands...)
	if s.in.Flags&valueChanging != 0 || s.isReorderable(s.in) {
		s.loose = true
		if s.isTarget {
			s.approximate(s.True, "fast-math operations give their exact result")
		}
	}
	return s.finish(s.someNaN(number, operands))
}

// isReorderable reports whether a loop hint gives in the freedom of reassoc.
func (r *run) isReorderable(in *ir.Instr) bool {
	if r.reorderable == nil {
		r.reorderable = new(meaning.Reorderable(ir.Reach(r.entry)))
	}
	return (*r.reorderable)[in]
}

// someNaN returns number, with any of the allowed NaNs in place of a NaN.
func (s scalar) someNaN(number expr, operands []lane) lane {
	from, to := format(s.from), format(s.to)
	isNaN := to.IsNaN(number)
	if isNaN.IsFalse() || s.in.Flags.Has(ir.NNaN) {
		return s.plain(number)
	}
	choice := func(kind string, key expr, guess func(expr, term.Format) expr) expr {
		c := s.pick(kind, 1, key)
		c.ForNaN = guess
		return c.Var
	}
	payload := to.Payload(to.NaN(s.Builder))
	for _, o := range operands {
		carries := from.IsNaN(o.number())
		if carries.IsFalse() {
			continue
		}
		offered := from.Payload(o.bits)
		take := choice("nan.payload", number.Concat(o.number()), func(want expr, f term.Format) expr {
			n := min(offered.Width(), int(f.Fraction), int(to.Fraction))
			return offered.Top(n).Extract(0, n-1).Eq(f.Payload(want).Top(n).Extract(0, n-1)).
				And(offered.Sign().Implies(f.Payload(want).Sign()))
		})
		n := payload.Width()
		payload = carries.And(take).Ite(offered.Pad(max(n, offered.Width())).Top(n), payload)
	}
	rest := payload.Extract(0, payload.Width()-1)
	quiet := choice("nan.quiet", number, func(want expr, f term.Format) expr { return f.Payload(want).Sign() })
	quiet = s.Any(quiet, payload.Sign(), rest.Is(0), s.Bool(s.in.Intrinsic() == ir.Canonicalize))
	sign := choice("nan.sign", number, func(want expr, _ term.Format) expr { return want.Sign() })
	return lane{bits: isNaN.Ite(to.Special(sign, quiet.Concat(rest)), number), alt: number, poison: s.False}
}
