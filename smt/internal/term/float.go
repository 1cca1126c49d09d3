package term

import "github.com/irrefute/irrefute/ir/num"

// Format is a binary IEEE 754 format. Its methods take and give bit patterns,
// round to nearest with ties to even, and answer NaN with the one from NaN:
// which NaN a program may get is the caller's business.
type Format struct {
	Exponent, Fraction uint8 // widths of the fields
	// Explicit is set if the integer bit is stored, above the fraction. Only IsCanonical
	// says anything of a value in which that bit does not suit the exponent.
	Explicit bool
}

// FormatOf returns a format of the IR.
func FormatOf(f num.Float) Format {
	return Format{uint8(f.ExponentBits()), uint8(f.FractionBits()), f.Explicit()}
}

// Rounding says which neighbouring integer Round picks.
type Rounding uint8

// The roundings.
const (
	TowardZero Rounding = iota
	Down
	Up
	NearestEven
	NearestAway
)

// Width returns the number of bits in a value.
func (f Format) Width() int {
	if f.Explicit {
		return 2 + int(f.Exponent) + int(f.Fraction)
	}
	return 1 + int(f.Exponent) + int(f.Fraction)
}

func (f Format) precision() int { return int(f.Fraction) + 1 }
func (f Format) bias() int      { return 1<<(f.Exponent-1) - 1 }

// holds reports whether every value of g is one of f.
func (f Format) holds(g Format) bool { return f.Exponent >= g.Exponent && f.Fraction >= g.Fraction }

func (f Format) exponent(x *Term) *Term {
	return x.Extract(f.Width()-1-int(f.Exponent), int(f.Exponent))
}
func (f Format) magnitude(x *Term) *Term { return x.Extract(0, f.Width()-1) }

// Payload returns the fraction field, whose top bit makes a NaN quiet.
func (f Format) Payload(x *Term) *Term { return x.Extract(0, int(f.Fraction)) }

// Special returns the infinity or NaN with that sign and fraction field.
func (f Format) Special(sign, payload *Term) *Term {
	return f.join(sign, sign.b.Ones(int(f.Exponent)), payload)
}

func (f Format) join(sign, exponent, fraction *Term) *Term {
	if f.Explicit {
		fraction = exponent.Is(0).Not().Concat(fraction)
	}
	return sign.Concat(exponent).Concat(fraction)
}

// IsCanonical returns whether the integer bit, if it is stored, is set just where the exponent is not zero.
func (f Format) IsCanonical(x *Term) *Term {
	if x = withAnySign(x); !f.Explicit || x.isFloat() && x.to == f {
		return x.b.True
	}
	return x.Bit(int(f.Fraction)).Xor(f.IsTiny(x))
}

// withAnySign returns the term of which x only changes the sign, or else x.
func withAnySign(x *Term) *Term {
	if x.op == OpConcat && x.args[0].width == 1 && x.args[1].op == OpExtract && x.args[1].detail == 0 {
		if whole := x.args[1].args[0]; whole.width == x.width {
			return whole
		}
	}
	return x
}

// NaN returns the positive quiet NaN with an empty payload.
func (f Format) NaN(b *Builder) *Term { return f.Special(b.False, b.True.Pad(int(f.Fraction))) }

func (f Format) infinity(sign *Term) *Term { return f.Special(sign, sign.b.Zero(int(f.Fraction))) }

// Neg flips the sign bit.
func (f Format) Neg(x *Term) *Term { return f.WithSign(x, x.Sign().Not()) }

// WithSign replaces the sign bit.
func (f Format) WithSign(x, sign *Term) *Term { return sign.Concat(f.magnitude(x)) }

// IsZero returns whether x is either zero.
func (f Format) IsZero(x *Term) *Term {
	if f.Explicit {
		return f.IsTiny(x).And(f.Payload(x).Is(0))
	}
	return f.magnitude(x).Is(0)
}

// IsFinite returns whether x is neither infinite nor NaN.
func (f Format) IsFinite(x *Term) *Term { return f.exponent(x).Is(-1).Not() }

// IsTiny returns whether x is zero or subnormal.
func (f Format) IsTiny(x *Term) *Term { return f.exponent(x).Is(0) }

// IsInf returns whether x is either infinity.
func (f Format) IsInf(x *Term) *Term { return f.exponent(x).Is(-1).And(f.Payload(x).Is(0)) }

// IsNaN returns whether x is a NaN. For the result of an operation it looks at
// the operands, which spares the solver the circuit.
func (f Format) IsNaN(x *Term) *Term {
	b := x.b
	if x = withAnySign(x); !x.isFloat() || x.to != f || x.op == opFMA {
		return f.exponent(x).Is(-1).And(f.Payload(x).Is(0).Not())
	}
	// The record keeps a long chain of operations linear.
	return b.remember(slice{x, -2, 1}, func() *Term { return givesNaN(x.shape) })
}

// givesNaN returns whether an operation other than FMA has a NaN result.
func givesNaN(s shape) *Term {
	f, x, y := s.from, s.args[0], s.args[1]
	b := x.b
	switch s.op {
	case opFromSigned, opFromUnsigned:
		return b.False
	case opFAdd:
		return b.Any(f.IsNaN(x), f.IsNaN(y), b.All(f.IsInf(x), f.IsInf(y), x.Sign().Xor(y.Sign())))
	case opFMul, opFMA:
		return b.Any(f.IsNaN(x), f.IsNaN(y), f.IsInf(x).And(f.IsZero(y)), f.IsZero(x).And(f.IsInf(y)))
	case opFDiv:
		return b.Any(f.IsNaN(x), f.IsNaN(y), f.IsInf(x).And(f.IsInf(y)), f.IsZero(x).And(f.IsZero(y)))
	case opFRem:
		return b.Any(f.IsFinite(x).Not(), f.IsNaN(y), f.IsZero(y))
	case opFSqrt:
		return f.IsNaN(x).Or(x.Sign().And(f.IsZero(x).Not()))
	}
	return f.IsNaN(x)
}

// plainSign returns the sign of a float operation, if that needs no circuit, or nil.
func (t *Term) plainSign() *Term {
	x, y := t.args[0], t.args[1]
	switch t.op {
	case opFromUnsigned:
		return t.b.False
	case opFromSigned:
		return x.Sign()
	case opFMul, opFDiv:
		return x.Sign().Xor(y.Sign()).And(t.to.IsNaN(t).Not())
	case opFRem, opFSqrt, opFRound, opFConvert:
		return x.Sign().And(t.to.IsNaN(t).Not())
	}
	return nil
}

// Equal returns whether x and y, if neither is NaN, are the same number.
func (f Format) Equal(x, y *Term) *Term { return x.Eq(y).Or(f.IsZero(x).And(f.IsZero(y))) }

// Less returns whether x < y, if neither is NaN.
func (f Format) Less(x, y *Term) *Term {
	return f.Before(x, y).And(f.IsZero(x).And(f.IsZero(y)).Not())
}

// Before is Less with -0 before +0.
func (f Format) Before(x, y *Term) *Term {
	mx, my := f.magnitude(x), f.magnitude(y)
	return x.Sign().Ite(y.Sign().Implies(my.Ult(mx)), y.Sign().Not().And(mx.Ult(my)))
}

// FitsInt returns whether x, rounded toward zero, is an integer of that width.
func (f Format) FitsInt(x *Term, width int, signed bool) *Term {
	below := func(power int) *Term { return f.exponent(x).Below(uint64(f.bias() + power)) }
	if !signed {
		return f.IsFinite(x).And(x.Sign().Ite(below(0), below(width)))
	}
	least := x.Sign().And(below(width))
	if whole := min(width-1, int(f.Fraction)); whole > 0 {
		least = least.And(f.Payload(x).Top(whole).Is(0))
	}
	return f.IsFinite(x).And(below(width - 1).Or(least))
}

func (f Format) operate(op Op, args ...*Term) *Term {
	s := shape{op: op, from: f, to: f, width: int32(f.Width())}
	copy(s.args[:], args)
	return args[0].b.float(s)
}

// Add returns x + y.
func (f Format) Add(x, y *Term) *Term { return f.operate(opFAdd, x, y) }

// Mul returns x * y.
func (f Format) Mul(x, y *Term) *Term { return f.operate(opFMul, x, y) }

// Div returns x / y.
func (f Format) Div(x, y *Term) *Term { return f.operate(opFDiv, x, y) }

// Rem returns C's fmod, which has the sign of x.
func (f Format) Rem(x, y *Term) *Term { return f.operate(opFRem, x, y) }

// FMA returns x*y + z, rounded once.
func (f Format) FMA(x, y, z *Term) *Term { return f.operate(opFMA, x, y, z) }

// Sqrt returns the square root.
func (f Format) Sqrt(x *Term) *Term { return f.operate(opFSqrt, x) }

// Round returns an integer next to x, as a float.
func (f Format) Round(x *Term, how Rounding) *Term {
	return x.b.float(shape{op: opFRound, from: f, to: f, width: x.width, detail: uint64(how), args: [3]*Term{x}})
}

// Convert returns x in another format.
func (f Format) Convert(x *Term, to Format) *Term {
	return x.b.float(shape{op: opFConvert, from: f, to: to, width: int32(to.Width()), args: [3]*Term{x}})
}

// FromInt returns the float nearest to the integer x.
func (f Format) FromInt(x *Term, signed bool) *Term {
	op := opFromUnsigned
	if signed {
		op = opFromSigned
	}
	return x.b.float(shape{op: op, to: f, width: int32(f.Width()), args: [3]*Term{x}})
}

// ToInt rounds toward zero. The result means something only if FitsInt.
func (f Format) ToInt(x *Term, width int) *Term {
	return x.b.float(shape{op: opToInt, from: f, width: int32(width), args: [3]*Term{x}})
}

// float builds a float operation. Its rewrites only remove steps that are
// exact; none rests on a theorem about double rounding.
func (b *Builder) float(s shape) *Term {
	x := s.args[0]
	switch s.op {
	case opFAdd, opFMul, opFMA:
		x, y := ordered(x, s.args[1])
		s.args[0], s.args[1] = x, y
		if f := s.to; s.op == opFAdd && y == b.True.Pad(f.Width()) ||
			s.op == opFMul && y == f.join(b.False, b.Int(int(f.Exponent), f.bias()), b.Zero(int(f.Fraction))) {
			return f.Convert(x, f) // x + -0 and x * 1
		}
	case opFromSigned, opFromUnsigned:
		if x.op == OpConcat && x.args[0].isZero() {
			return s.to.FromInt(x.args[1], false)
		}
		if x.op == OpSExt && s.op == opFromSigned {
			return s.to.FromInt(x.args[0], true)
		}
	case opFConvert:
		if x.isFloat() && x.to == s.from && x.isExactConversion() {
			s.op, s.from, s.args = x.op, x.from, x.args
			return b.float(s)
		}
		if s.from == s.to {
			return s.to.IsNaN(x).Ite(s.to.NaN(b), x)
		}
	}
	return b.node(s)
}

func (t *Term) isExactConversion() bool {
	switch t.op {
	case opFConvert:
		return t.to.holds(t.from)
	case opFromUnsigned:
		return t.args[0].Width() <= min(t.to.precision(), t.to.bias()+1)
	case opFromSigned:
		return t.args[0].Width()-1 <= min(t.to.precision(), t.to.bias())
	}
	return false
}

// Lower returns t with each float operation replaced by its circuit.
func (t *Term) Lower() *Term {
	r := &Rewriter{done: t.b.lowered}
	r.replace = func(u *Term) *Term {
		if !u.isFloat() {
			return nil
		}
		s := u.shape
		for i, a := range u.Args() {
			s.args[i] = r.Rewrite(a)
		}
		return circuit(s)
	}
	return r.Rewrite(t)
}
