package num

import (
	"math"
	"math/big"
)

// The arithmetic of Float finds each result exactly, or with a last bit that
// stands for all that follow, and rounds that once.

// exact is the number ±digits * 2^exp. Its digits are its own.
type exact struct {
	negative bool
	digits   *big.Int
	exp      int
}

// unpack returns the value of a finite x.
func (f Float) unpack(x Int) exact {
	digits, field := f.Fraction(x).Big(), f.exponent(x)
	if field != 0 {
		digits.SetBit(digits, f.FractionBits(), 1)
	}
	return exact{x.Negative(), digits, max(field, 1) - f.Bias() - f.FractionBits()}
}

// Rounding says which neighbour stands for a value between two.
type Rounding uint8

// The roundings.
const (
	TowardZero Rounding = iota
	Down
	Up
	NearestEven
	NearestAway
)

// to returns e rounded to a multiple of 2^exp, and with that exponent.
func (e exact) to(exp int, how Rounding) exact {
	dropped := exp - e.exp
	if dropped <= 0 || e.digits.Sign() == 0 {
		return exact{e.negative, e.digits.Lsh(e.digits, uint(max(-dropped, 0))), exp}
	}
	half, more := e.digits.Bit(dropped-1) != 0, int(e.digits.TrailingZeroBits()) < dropped-1
	kept := e.digits.Rsh(e.digits, uint(dropped))
	var away bool
	switch how {
	case Down, Up:
		away = (half || more) && e.negative == (how == Down)
	case NearestEven:
		away = half && (more || kept.Bit(0) != 0)
	case NearestAway:
		away = half
	case TowardZero:
	}
	if away {
		kept.Add(kept, big.NewInt(1))
	}
	return exact{e.negative, kept, exp}
}

// pack rounds e to the format.
func (f Float) pack(e exact) Int {
	fraction := f.FractionBits()
	e = e.to(max(e.exp+e.digits.BitLen()-1, 1-f.Bias())-fraction, NearestEven)
	// A subnormal has field 0, and a carry out of the digits steps the exponent.
	field := e.exp + fraction + f.Bias() + max(e.digits.BitLen()-fraction, 0) - 1
	switch {
	case e.digits.Sign() == 0:
		field = 0
	case field >= f.special():
		return f.WithSign(f.Inf(), e.negative)
	}
	return f.WithSign(f.Join(field, adopt(fraction, e.digits)), e.negative)
}

func (e exact) plus(o exact) exact {
	exp := min(e.exp, o.exp)
	e, o = e.to(exp, TowardZero), o.to(exp, TowardZero)
	if e.negative == o.negative {
		return exact{e.negative, e.digits.Add(e.digits, o.digits), exp}
	}
	sign := e.digits.Sub(e.digits, o.digits).Sign()
	return exact{sign != 0 && e.negative == (sign > 0), e.digits.Abs(e.digits), exp}
}

func (e exact) times(o exact) exact {
	return exact{e.negative != o.negative, e.digits.Mul(e.digits, o.digits), e.exp + o.exp}
}

// sticky returns e with one more bit, which is set if it was cut short.
func (e exact) sticky(short bool) exact {
	if e = e.to(e.exp-1, TowardZero); short {
		e.digits.SetBit(e.digits, 0, 1)
	}
	return e
}

// quotient rounds e / o.
func (f Float) quotient(e, o exact) Int {
	e = e.to(e.exp-o.digits.BitLen()-f.FractionBits()-3, TowardZero)
	digits, rest := e.digits.QuoRem(e.digits, o.digits, new(big.Int))
	return f.pack(exact{e.negative != o.negative, digits, e.exp - o.exp}.sticky(rest.Sign() != 0))
}

// Add returns x + y.
func (f Float) Add(x, y Int) Int {
	switch {
	case f.IsFinite(x) && f.IsFinite(y):
		return f.pack(f.unpack(x).plus(f.unpack(y)))
	case f.IsNaN(x) || f.IsNaN(y) || f.IsInf(x) && f.IsInf(y) && x.Negative() != y.Negative():
		return f.NaN()
	case f.IsInf(x):
		return f.WithSign(f.Inf(), x.Negative())
	}
	return f.WithSign(f.Inf(), y.Negative())
}

// Sub returns x - y.
func (f Float) Sub(x, y Int) Int { return f.Add(x, f.Neg(y)) }

// Mul returns x * y.
func (f Float) Mul(x, y Int) Int {
	switch {
	case f.IsFinite(x) && f.IsFinite(y):
		return f.pack(f.unpack(x).times(f.unpack(y)))
	case f.IsNaN(x) || f.IsNaN(y) || f.IsZero(x) || f.IsZero(y):
		return f.NaN()
	}
	return f.WithSign(f.Inf(), x.Negative() != y.Negative())
}

// FMA returns x*y + z, rounded once.
func (f Float) FMA(x, y, z Int) Int {
	switch {
	case !f.IsFinite(x) || !f.IsFinite(y):
		return f.Add(f.Mul(x, y), z)
	case !f.IsFinite(z):
		return f.Convert(f, z)
	}
	return f.pack(f.unpack(x).times(f.unpack(y)).plus(f.unpack(z)))
}

// Div returns x / y.
func (f Float) Div(x, y Int) Int {
	switch negative := x.Negative() != y.Negative(); {
	case f.IsNaN(x) || f.IsNaN(y) || f.IsInf(x) && f.IsInf(y) || f.IsZero(x) && f.IsZero(y):
		return f.NaN()
	case f.IsInf(x) || f.IsZero(y):
		return f.WithSign(f.Inf(), negative)
	case f.IsInf(y):
		return f.WithSign(Zero(f.Width()), negative)
	}
	return f.quotient(f.unpack(x), f.unpack(y))
}

// Rem returns the remainder of the division rounded toward zero, as C's fmod does.
func (f Float) Rem(x, y Int) Int {
	switch {
	case !f.IsFinite(x) || f.IsNaN(y) || f.IsZero(y):
		return f.NaN()
	case f.IsInf(y):
		return f.Convert(f, x)
	}
	e, o := f.unpack(x), f.unpack(y)
	exp := min(e.exp, o.exp)
	e, o = e.to(exp, TowardZero), o.to(exp, TowardZero)
	e.digits.Rem(e.digits, o.digits)
	return f.pack(e)
}

// Sqrt returns the square root.
func (f Float) Sqrt(x Int) Int {
	switch {
	case x.Negative() && !f.IsZero(x):
		return f.NaN()
	case f.IsZero(x) || !f.IsFinite(x):
		return f.Convert(f, x)
	}
	e := f.unpack(x)
	e = e.to(e.exp&^1-2*(f.FractionBits()+3), TowardZero)
	root := new(big.Int).Sqrt(e.digits)
	short := new(big.Int).Mul(root, root).Cmp(e.digits) != 0
	return f.pack(exact{false, root, e.exp / 2}.sticky(short))
}

// Round returns an integer next to x, as a float.
func (f Float) Round(x Int, how Rounding) Int {
	if !f.IsFinite(x) {
		return f.Convert(f, x)
	}
	e := f.unpack(x)
	return f.pack(e.to(max(e.exp, 0), how))
}

// Ldexp returns x * 2^n.
func (f Float) Ldexp(x Int, n int64) Int {
	if !f.IsFinite(x) {
		return f.Convert(f, x)
	}
	const beyond = 1 << 20 // every finite value has overflowed or vanished
	e := f.unpack(x)
	e.exp += int(min(max(n, -beyond), beyond))
	return f.pack(e)
}

// Frexp splits x into a fraction from 1/2 up to 1 and a power of two. Zero,
// an infinity or a NaN is its own fraction, with exponent 0.
func (f Float) Frexp(x Int) (fraction Int, exp int) {
	if f.IsFinite(x) && !f.IsZero(x) {
		e := f.unpack(x)
		exp = e.exp + e.digits.BitLen()
	}
	return f.Ldexp(x, int64(-exp)), exp
}

// Compare returns the one way in which x compares to y.
func (f Float) Compare(x, y Int) Order {
	switch {
	case f.IsNaN(x) || f.IsNaN(y):
		return Unordered
	case x.Eq(y) || f.IsZero(x) && f.IsZero(y):
		return Equal
	case x.Negative() || y.Negative():
		x, y = y, x // among negative encodings, and between the signs, the order of the bits is reversed
	}
	if x.UCmp(y) < 0 {
		return Less
	}
	return Greater
}

// Convert rounds x, which is in format from, to f.
func (f Float) Convert(from Float, x Int) Int {
	switch {
	case from.IsNaN(x):
		return f.NaN()
	case from.IsInf(x):
		return f.WithSign(f.Inf(), x.Negative())
	}
	return f.pack(from.unpack(x))
}

// FromFloat64 rounds v to the format.
func (f Float) FromFloat64(v float64) Int {
	if word, ok := f.Word(); ok {
		return FromUint(f.Width(), word.FromFloat64(v))
	}
	return f.Convert(Double.Float(), FromUint(64, math.Float64bits(v)))
}

// Float64 returns x, rounded if need be.
func (f Float) Float64(x Int) float64 {
	if word, ok := f.Word(); ok {
		return word.Float64(x.word)
	}
	return math.Float64frombits(Double.Float().Convert(f, x).word)
}

// FromInt rounds an integer of any width to the format.
func (f Float) FromInt(x Int, signed bool) Int {
	if word, ok := f.Word(); ok {
		return FromUint(f.Width(), word.FromInt(x, signed))
	}
	if signed && x.Negative() {
		return f.pack(exact{true, x.Neg().Big(), 0})
	}
	return f.pack(exact{false, x.Big(), 0})
}

// ToInt rounds x toward zero. If that does not fit the width, it returns false
// and the nearest integer that does, or zero for a NaN.
func (f Float) ToInt(x Int, width int, signed bool) (Int, bool) {
	if word, ok := f.Word(); ok {
		return word.ToInt(x.word, width, signed)
	}
	limit, magnitude := Ones(width), Ones(width)
	switch {
	case f.IsNaN(x):
		return Zero(width), false
	case signed && x.Negative():
		limit, magnitude = MinSigned(width), MinSigned(width)
	case signed:
		limit, magnitude = MaxSigned(width), MaxSigned(width)
	case x.Negative():
		limit, magnitude = Zero(width), Zero(width)
	}
	whole := f.unpack(x).to(0, TowardZero).digits
	if f.IsInf(x) || whole.Cmp(magnitude.Big()) > 0 {
		return limit, false
	}
	if x.Negative() {
		whole.Neg(whole)
	}
	return adopt(width, whole), true
}

// FromRat rounds a fraction to the format.
func (f Float) FromRat(r *big.Rat) Int {
	return f.quotient(exact{r.Sign() < 0, new(big.Int).Abs(r.Num()), 0}, exact{false, r.Denom(), 0})
}

// Big returns the value of x, which must not be a NaN, exactly and with the format's precision.
func (f Float) Big(x Int) *big.Float {
	v := new(big.Float).SetPrec(uint(f.FractionBits() + 1))
	if f.IsInf(x) {
		return v.SetInf(x.Negative())
	}
	e := f.unpack(x)
	if v.SetMantExp(v.SetInt(e.digits), e.exp); e.negative {
		v.Neg(v)
	}
	return v
}
