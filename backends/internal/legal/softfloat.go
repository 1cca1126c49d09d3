package legal

import (
	"math"

	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/ir/num"
)

// unpacked is the number ±mantissa × 2^exponent. The exponent is a signed word.
type unpacked struct {
	negative, mantissa, exponent Int
}

// unpack takes a finite float apart. The mantissa is as wide as the float.
func (x Float) unpack() unpacked {
	f := formatOf(x.Bits)
	field := x.Extract(f.fraction, f.bits-1-f.fraction).ZExt(x.b.WordBits())
	subnormal := field.IsZero()
	mantissa := x.b.Join(x.ZExt(f.fraction), subnormal.Not()).ZExt(x.Bits)
	return unpacked{x.Sign(), mantissa, field.Or(subnormal.ZExt(field.Bits)).Plus(-f.bias - f.fraction)}
}

// normalized returns the same number with a mantissa of the given width, in
// which exactly spare bits are clear above the highest one.
func (u unpacked) normalized(bits, spare int) unpacked {
	mantissa := u.mantissa.ZExt(bits)
	shift := mantissa.LeadingZeros().Plus(-spare)
	return unpacked{u.negative, mantissa.Shl(shift), u.exponent.Sub(shift)}
}

// shrSticky shifts right by a word that is not negative, and sets the lowest
// bit if any that fell off was set, which is all that rounding needs to know.
func (x Int) shrSticky(n Int) Int {
	n = n.Pick(mir.LtU, n.Like(int64(x.Bits-1)))
	kept := x.Shr(n, false)
	return kept.Or(kept.Shl(n).Is(mir.Ne, x).ZExt(x.Bits))
}

// pack rounds to the nearest float, and ties to even.
func (u unpacked) pack(f format) Float {
	b := u.mantissa.b
	n := u.normalized(max(u.mantissa.Bits, f.bits), 0)
	mantissa, field := n.mantissa, n.exponent.Plus(n.mantissa.Bits-1+f.bias)
	if excess := mantissa.Bits - f.bits; excess > 0 {
		mantissa = mantissa.Extract(excess, f.bits).Or(mantissa.ZExt(excess).IsZero().Not().ZExt(f.bits))
	}
	clamped := field.Pick(mir.GtS, field.Like(1))
	mantissa = mantissa.shrSticky(clamped.Sub(field))

	dropped := f.bits - 1 - f.fraction
	kept, rest := mantissa.ShrBy(dropped, false), mantissa.ZExt(dropped).ZExt(b.WordBits())
	roundUp := rest.Or(kept.ZExt(1).ZExt(rest.Bits)).Is(mir.GtU, rest.Like(1<<(dropped-1)))
	// The leading one adds itself to the exponent field, as does a carry.
	result := Float{clamped.Plus(-1).ZExt(f.bits).ShlBy(f.fraction).Add(kept).Add(roundUp.ZExt(f.bits))}
	result = result.unless(field.Is(mir.GtS, field.Like(int64(2*f.bias))), b.Real(f.bits, math.Inf(1)))
	result = result.unless(u.mantissa.IsZero(), b.Real(f.bits, 0))
	return Float{result.Or(u.negative.ZExt(f.bits).ShlBy(f.bits - 1))}
}

// isOrdinary returns whether x is finite and not zero.
func (x Float) isOrdinary() Int { return x.isFinite().And(x.Magnitude().IsZero().Not()) }

// or returns x, or the result of exact if the truth value is set.
func (x Float) or(cond Int, exact func() Float) Float {
	return Float{x.b.If(cond, []Int{x.Int}, func() []Int { return []Int{exact().Int} })[0]}
}

// Rem returns the remainder of a division toward zero, which is exact.
func (x Float) Rem(y Float) Float {
	valid := x.isFinite().And(y.Relates(num.Less|num.Greater, y.real(0)))
	product := x.Arith(mir.FMul, y)
	trivial := product.Arith(mir.FDiv, product).unless(valid, x)
	return trivial.or(valid.And(x.Magnitude().Relates(num.Greater|num.Equal, y.Magnitude())), func() Float {
		n, d := x.unpack().normalized(x.Bits, 1), y.unpack().normalized(x.Bits, 1)
		var rest Int
		x.b.Loop([]Int{n.mantissa, n.exponent}, func(s []Int) ([]Int, Int) {
			rest = s[0].Is(mir.GeU, d.mantissa).Choose(s[0].Sub(d.mantissa), s[0])
			return []Int{rest.ShlBy(1), s[1].Plus(-1)}, s[1].Is(mir.GtS, d.exponent)
		})
		return unpacked{n.negative, rest, d.exponent}.pack(formatOf(x.Bits))
	})
}

// MulAdd returns x*y + z, rounded once.
func (x Float) MulAdd(y, z Float) Float {
	// The machine's answer is right if the product is zero or not finite, and
	// if z is zero or not finite, but for a product that overflows or vanishes.
	product := x.Arith(mir.FMul, y)
	ordinary := x.isOrdinary().And(y.isOrdinary())
	trivial := product.Arith(mir.FAdd, z).unless(ordinary, product.unless(z.isFinite().Not(), z.Canonical()))
	return trivial.or(ordinary.And(z.isOrdinary()), func() Float {
		wide := 2 * x.Bits
		ux, uy := x.unpack(), y.unpack()
		exact := unpacked{ux.negative.Xor(uy.negative), ux.mantissa.ZExt(wide).Mul(uy.mantissa.ZExt(wide)), ux.exponent.Add(uy.exponent)}
		p, q := exact.normalized(wide, 2), z.unpack().normalized(wide, 2)
		exponent := p.exponent.Pick(mir.GtS, q.exponent)
		aligned := func(u unpacked) Int { return u.mantissa.shrSticky(exponent.Sub(u.exponent)).NegateIf(u.negative) }
		sum := aligned(p).Add(aligned(q))
		return unpacked{sum.Sign(), sum.Abs(), exponent}.pack(formatOf(x.Bits))
	})
}

// Scale returns x × 2^n.
func (x Float) Scale(n Int) Float {
	f := formatOf(x.Bits)
	n = n.Resize(max(n.Bits, x.b.WordBits()), true)
	enough := int64(4 * f.bias)
	n = n.Pick(mir.LtS, n.Like(enough)).Pick(mir.GtS, n.Like(-enough)).ZExt(x.b.WordBits())
	u := x.unpack()
	u.exponent = u.exponent.Add(n)
	return x.Canonical().unless(x.isFinite(), u.pack(f))
}

// Split returns a fraction of magnitude in [1/2, 1) and a power of two, as a
// word, whose product is x. Zeros, infinities and NaNs have the power 0.
func (x Float) Split() (fraction Float, power Int) {
	f, ordinary := formatOf(x.Bits), x.isOrdinary()
	u := x.unpack().normalized(x.Bits, f.bits-1-f.fraction)
	fraction = Float{x.real(0.5).Or(u.mantissa.ZExt(f.fraction).ZExt(x.Bits))}.WithSignOf(x)
	return x.Canonical().unless(ordinary, fraction), ordinary.Choose(u.exponent.Plus(f.fraction+1), u.exponent.Like(0))
}
