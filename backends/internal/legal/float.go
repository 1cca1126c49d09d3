package legal

import (
	"math"

	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/ir/num"
)

// Float is an Int that encodes a float or a double.
type Float struct{ Int }

// format describes an IEEE 754 encoding.
type format struct {
	bits, fraction, bias int
}

func formatOf(bits int) format {
	f := num.Double
	if bits == 32 {
		f = num.Single
	}
	return format{f.Width(), f.FractionBits(), f.Bias()}
}

// Real returns the float of the given width that is nearest to v.
func (b *Builder) Real(bits int, v float64) Float {
	if bits == 32 {
		return Float{b.Number(32, int64(math.Float32bits(float32(v))))}
	}
	return Float{b.Number(64, int64(math.Float64bits(v)))}
}

// InRegister returns the bits of x, a float or a small vector, in a
// floating-point register.
func (x Int) InRegister() mir.Value { return x.b.Floating(mir.FromBits, int64(x.Bits/8), x.Words...) }

// FromRegister returns the bits of a floating-point register.
func (b *Builder) FromRegister(bits int, f mir.Value) Int {
	return b.Build(bits, func(i int) mir.Value { return b.BitsOf(f, int64(bits/8), i) })
}

func (x Float) apply(op mir.Op, others ...mir.Value) mir.Value {
	return x.b.Floating(op, int64(x.Bits/8), append([]mir.Value{x.InRegister()}, others...)...)
}

func (x Float) real(v float64) Float { return x.b.Real(x.Bits, v) }

// unless returns x, or other if the truth value is set.
func (x Float) unless(cond Int, other Float) Float { return Float{cond.Choose(other.Int, x.Int)} }

// Arith applies FAdd, FSub, FMul or FDiv.
func (x Float) Arith(op mir.Op, y Float) Float {
	return Float{x.b.FromRegister(x.Bits, x.apply(op, y.InRegister()))}
}

// Sqrt returns the square root.
func (x Float) Sqrt() Float { return Float{x.b.FromRegister(x.Bits, x.apply(mir.FSqrt))} }

// Convert returns a float as a double, or a double as a float.
func (x Float) Convert() Float { return Float{x.b.FromRegister(32+64-x.Bits, x.apply(mir.FResize))} }

// Canonical makes a signalling NaN quiet.
func (x Float) Canonical() Float { return x.Arith(mir.FMul, x.real(1)) }

func (x Float) signBit() Int { return x.b.Literal(num.MinSigned(x.Bits)) }

// Negated flips the sign bit.
func (x Float) Negated() Float { return Float{x.Xor(x.signBit())} }

// Magnitude clears the sign bit.
func (x Float) Magnitude() Float { return Float{x.And(x.signBit().Not())} }

// WithSignOf returns x with the sign bit of y.
func (x Float) WithSignOf(y Float) Float { return Float{x.Magnitude().Or(y.And(y.signBit()))} }

// Relates returns whether x stands to y in one of the given ways.
func (x Float) Relates(ways num.Order, y Float) Int {
	const ordered = num.Less | num.Equal | num.Greater
	test := func(op mir.Op, p, q Float) Int { return x.b.Wrap(1, p.apply(op, q.InRegister())) }
	switch ways {
	case 0:
		return x.b.Number(1, 0)
	case num.Equal:
		return test(mir.FEq, x, y)
	case num.Less:
		return test(mir.FLess, x, y)
	case num.Greater:
		return test(mir.FLess, y, x)
	case num.Less | num.Equal:
		return test(mir.FLessEq, x, y)
	case num.Greater | num.Equal:
		return test(mir.FLessEq, y, x)
	case num.Less | num.Greater:
		return test(mir.FLess, x, y).Or(test(mir.FLess, y, x))
	case num.Unordered:
		return test(mir.FUnordered, x, y)
	}
	return x.Relates(ways^(ordered|num.Unordered), y).Not()
}

// IsNaN returns whether x is not a number.
func (x Float) IsNaN() Int { return x.Relates(num.Unordered, x) }

func (x Float) isFinite() Int { return x.Magnitude().Relates(num.Less, x.real(math.Inf(1))) }

// InClass returns whether x is of one of the classes.
func (x Float) InClass(classes num.Class) Int {
	b, magnitude := x.b, x.Magnitude().Int
	normal := x.Like(1).ShlBy(formatOf(x.Bits).fraction)
	inf := x.real(math.Inf(1)).Int
	quiet := inf.Or(normal.ShrBy(1, false))
	result := b.Number(1, 0)
	for _, band := range []struct {
		positive, negative num.Class
		from, to           Int
	}{
		{num.PosZero, num.NegZero, x.Like(0), x.Like(1)},
		{num.PosSubnormal, num.NegSubnormal, x.Like(1), normal},
		{num.PosNormal, num.NegNormal, normal, inf},
		{num.PosInf, num.NegInf, inf, inf.Plus(1)},
		{num.SignalingNaN, num.SignalingNaN, inf.Plus(1), quiet},
		{num.QuietNaN, num.QuietNaN, quiet, x.signBit()},
	} {
		if classes&(band.positive|band.negative) == 0 {
			continue
		}
		in := magnitude.Sub(band.from).Is(mir.LtU, band.to.Sub(band.from))
		if classes&band.negative == 0 {
			in = in.And(x.Sign().Not())
		} else if classes&band.positive == 0 {
			in = in.And(x.Sign())
		}
		result = result.Or(in)
	}
	return result
}

// Extreme returns whichever of x and y is Less or Greater, with -0 below +0.
// One NaN among them is the result if it spreads, and is otherwise ignored.
func (x Float) Extreme(way num.Order, y Float, nanSpreads bool) Float {
	tie := x.Or(y.Int)
	if way == num.Greater {
		tie = x.And(y.Int)
	}
	result := y.unless(x.Relates(way, y), x).unless(x.Relates(num.Equal, y), Float{tie})
	nan := x.Arith(mir.FAdd, y)
	if nanSpreads {
		return result.unless(x.Relates(num.Unordered, y), nan)
	}
	return result.unless(y.IsNaN(), x.unless(x.IsNaN(), nan))
}

// RoundEven rounds to the nearest integer, by adding a number so large that
// the sum has no fraction.
func (x Float) RoundEven() Float {
	large := x.real(math.Ldexp(1, formatOf(x.Bits).fraction))
	rounded := x.Magnitude().Arith(mir.FAdd, large).Arith(mir.FSub, large).WithSignOf(x)
	return rounded.unless(x.Magnitude().Relates(num.Greater|num.Equal, large), x)
}

// Floor rounds down.
func (x Float) Floor() Float {
	near := x.RoundEven()
	return near.unless(near.Relates(num.Greater, x), near.Arith(mir.FSub, x.real(1)))
}

// Ceil rounds up.
func (x Float) Ceil() Float { return x.Negated().Floor().Negated() }

// Truncate rounds toward zero.
func (x Float) Truncate() Float { return x.Magnitude().Floor().WithSignOf(x) }

// RoundAway rounds to the nearest integer, and halves away from zero.
func (x Float) RoundAway() Float {
	below := x.Magnitude().Floor()
	up := x.Magnitude().Arith(mir.FSub, below).Relates(num.Greater|num.Equal, x.real(0.5))
	return below.unless(up, below.Arith(mir.FAdd, x.real(1))).WithSignOf(x)
}

// fitsSignedWord reports whether the machine's conversions cover an integer type.
func (b *Builder) fitsSignedWord(bits int, signed bool) bool {
	return bits < b.WordBits() || bits == b.WordBits() && signed
}

// ToFloat rounds x to a float of the given width.
func (x Int) ToFloat(bits int, signed bool) Float {
	b := x.b
	if b.fitsSignedWord(x.Bits, signed) {
		return Float{b.FromRegister(bits, b.Floating(mir.FromInt, int64(bits/8), x.word(0, signed)))}
	}
	parts := unpacked{b.Number(1, 0), x, b.Number(b.WordBits(), 0)}
	if signed {
		parts.negative, parts.mantissa = x.Sign(), x.Abs()
	}
	return parts.pack(formatOf(bits))
}

// ToInt truncates x to an integer, which is arbitrary if x is out of range.
func (x Float) ToInt(bits int, signed bool) Int {
	if x.b.fitsSignedWord(bits, signed) {
		return x.b.Wrap(bits, x.apply(mir.ToInt))
	}
	u := x.unpack()
	zero := u.exponent.Like(0)
	down := zero.Sub(u.exponent).Pick(mir.LtS, zero.Like(int64(x.Bits-1)))
	left, right := u.mantissa.ZExt(bits).Shl(u.exponent), u.mantissa.Shr(down, false).ZExt(bits)
	magnitude := u.exponent.Is(mir.LtS, zero).Choose(right, left)
	if !signed {
		return magnitude
	}
	return magnitude.NegateIf(u.negative)
}

// ToIntSaturated is ToInt that gives the nearest limit, and zero for a NaN.
func (x Float) ToIntSaturated(bits int, signed bool) Int {
	b := x.b
	low, high := b.Number(bits, 0), b.Number(bits, -1)
	floor, beyond := 0.0, math.Ldexp(1, bits)
	if signed {
		low, high = b.Literal(num.MinSigned(bits)), b.Literal(num.MaxSigned(bits))
		floor, beyond = -beyond/2, beyond/2
	}
	result := x.Relates(num.Less, x.real(floor)).Choose(low, x.ToInt(bits, signed))
	result = x.Relates(num.Greater|num.Equal, x.real(beyond)).Choose(high, result)
	return x.IsNaN().Choose(result.Like(0), result)
}
