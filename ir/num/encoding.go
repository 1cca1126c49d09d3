package num

// Join returns the positive float with an exponent field, and the low bits of fraction as its fraction field.
func (f Float) Join(exponent int, fraction Int) Int {
	high := uint64(exponent)
	if f.Explicit() {
		high = high<<1 | min(high, 1)
	}
	return FromUint(f.Width()-f.FractionBits(), high).Concat(fraction.ZExt(f.FractionBits()))
}

// special is the exponent field of infinities and NaNs.
func (f Float) special() int { return 2*f.Bias() + 1 }

// exponent returns the exponent field, which in no format straddles two limbs.
func (f Float) exponent(x Int) int {
	at := f.exponentAt()
	return int(x.Limb(at/64)>>(at%64)) & f.special()
}

// Fraction returns the fraction field, whose top bit makes a NaN quiet.
func (f Float) Fraction(x Int) Int { return x.Trunc(f.FractionBits()) }

// SignBit returns the encoding of -0.
func (f Float) SignBit() Int { return MinSigned(f.Width()) }

// Inf returns positive infinity.
func (f Float) Inf() Int { return f.Join(f.special(), Int{width: 1}) }

// NaN returns the positive quiet NaN with no payload.
func (f Float) NaN() Int { return f.Join(f.special(), MinSigned(f.FractionBits())) }

// Greatest returns the greatest finite value.
func (f Float) Greatest() Int { return f.Join(f.special()-1, Ones(f.FractionBits())) }

// WithSign returns x with its sign bit set or clear.
func (f Float) WithSign(x Int, negative bool) Int {
	if x.Negative() == negative {
		return x
	}
	return f.Neg(x)
}

// Neg flips the sign bit.
func (f Float) Neg(x Int) Int { return x.Xor(f.SignBit()) }

// Abs clears the sign bit.
func (f Float) Abs(x Int) Int { return f.WithSign(x, false) }

// IsCanonical reports whether the integer bit, if it is stored, is set just where
// the exponent is not zero. Pseudo-denormals, unnormals, pseudo-infinities and pseudo-NaNs break that.
func (f Float) IsCanonical(x Int) bool {
	return !f.Explicit() || x.Bit(f.FractionBits()) == (f.exponent(x) != 0)
}

// Class returns the one kind that x is of.
func (f Float) Class(x Int) Class {
	var fromZero uint
	switch field, whole := f.exponent(x), x.TrailingZeros() >= f.FractionBits(); {
	case field == f.special() && x.Bit(f.FractionBits()-1):
		return QuietNaN
	case field == f.special() && !whole:
		return SignalingNaN
	case field == f.special():
		fromZero = 3
	case field != 0:
		fromZero = 2
	case !whole:
		fromZero = 1
	}
	if x.Negative() {
		return NegZero >> fromZero
	}
	return PosZero << fromZero
}

// IsNaN reports whether x is a NaN.
func (f Float) IsNaN(x Int) bool { return f.Class(x)&(QuietNaN|SignalingNaN) != 0 }

// IsInf reports whether x is an infinity.
func (f Float) IsInf(x Int) bool { return f.Class(x)&(NegInf|PosInf) != 0 }

// IsZero reports whether x is either zero.
func (f Float) IsZero(x Int) bool { return f.Class(x)&(NegZero|PosZero) != 0 }

// IsFinite reports whether x is neither infinite nor NaN.
func (f Float) IsFinite(x Int) bool { return f.exponent(x) != f.special() }

// Quiet returns x with the bit set that makes a NaN quiet.
func (f Float) Quiet(x Int) Int { return x.Or(One(f.Width()).Shl(f.FractionBits() - 1)) }

// Carry returns the positive NaN that has as much as fits of the top of the
// payload of a NaN in format from. If that is all zeros, it is infinity.
func (f Float) Carry(from Float, nan Int) Int {
	payload, grows := from.Fraction(nan), f.FractionBits()-from.FractionBits()
	if grows > 0 {
		return f.Join(f.special(), payload.ZExt(f.FractionBits()).Shl(grows))
	}
	return f.Join(f.special(), payload.LShr(-grows))
}

// Step returns the float that is n steps further from zero than x, wrapping around past the NaNs.
func (f Float) Step(x Int, n int64) Int {
	if !f.Explicit() {
		return x.Add(FromInt(f.Width(), n))
	}
	packed := x.Extract(f.exponentAt(), 1+f.ExponentBits()).Concat(f.Fraction(x))
	packed = packed.Add(FromInt(packed.width, n))
	return f.WithSign(f.Join(int(packed.Extract(f.FractionBits(), f.ExponentBits()).word), packed), packed.Negative())
}
