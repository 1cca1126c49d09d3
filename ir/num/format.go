package num

import (
	"math"
	"math/bits"
)

// Format is a Float that fits a machine word. Its methods take and return encodings
// in the low bits of a word, and round to nearest, ties to even. Whenever
// arithmetic gives a NaN, it is the one that NaN returns: which other NaNs the
// IR allows there is the interpreter's business.
type Format uint16

// NewFormat returns the format with fields of the given sizes. Arithmetic is
// exact for Double and for formats with at most 8 and 23 bits.
func NewFormat(exponentBits, fractionBits int) Format {
	return Format(exponentBits<<8 | fractionBits)
}

// ExponentBits returns the size of the exponent field.
func (f Format) ExponentBits() int { return int(f >> 8) }

// FractionBits returns the size of the fraction field, one less than the precision.
func (f Format) FractionBits() int { return int(f & 63) }

// Width returns the size of an encoding.
func (f Format) Width() int { return 1 + f.ExponentBits() + f.FractionBits() }

// Bias returns the exponent bias, which is also the greatest exponent.
func (f Format) Bias() int { return 1<<((f>>8-1)&63) - 1 }

// SignBit returns the encoding of -0.
func (f Format) SignBit() uint64 { return 1 << ((f>>8 + f) & 63) }

// QuietBit returns the bit that makes a NaN quiet.
func (f Format) QuietBit() uint64 { return 1 << ((f - 1) & 63) }

// Inf returns positive infinity.
func (f Format) Inf() uint64 { return f.SignBit() - 1<<(f&63) }

// NaN returns the positive quiet NaN with no payload.
func (f Format) NaN() uint64 { return f.Inf() | f.QuietBit() }

// Abs clears the sign bit.
func (f Format) Abs(x uint64) uint64 { return x & (f.SignBit() - 1) }

// IsNaN reports whether x is a NaN.
func (f Format) IsNaN(x uint64) bool { return f.Abs(x) > f.Inf() }

// IsInf reports whether x is an infinity.
func (f Format) IsInf(x uint64) bool { return f.Abs(x) == f.Inf() }

// Class is a set of kinds of float, with the bits of llvm.is.fpclass and nofpclass.
type Class uint16

// The kinds of float.
const (
	SignalingNaN Class = 1 << iota
	QuietNaN
	NegInf
	NegNormal
	NegSubnormal
	NegZero
	PosZero
	PosSubnormal
	PosNormal
	PosInf
)

// Class returns the one kind that x is of.
func (f Format) Class(x uint64) Class {
	var fromZero uint
	switch abs := f.Abs(x); {
	case abs >= f.NaN():
		return QuietNaN
	case abs > f.Inf():
		return SignalingNaN
	case abs == f.Inf():
		fromZero = 3
	case abs>>f.FractionBits() != 0:
		fromZero = 2
	case abs != 0:
		fromZero = 1
	}
	if x&f.SignBit() != 0 {
		return NegZero >> fromZero
	}
	return PosZero << fromZero
}

// Float64 returns the value of x, exactly. A NaN keeps its sign, quiet bit and payload.
func (f Format) Float64(x uint64) float64 {
	abs, fraction := f.Abs(x), f&63
	sign := x >> ((f>>8 + f) & 63) << 63
	switch {
	case f == Double:
		return math.Float64frombits(x)
	case abs >= f.Inf():
		return math.Float64frombits(sign | Double.Inf() | abs<<(52-fraction))
	case abs>>fraction != 0:
		return math.Float64frombits(sign | (abs<<(52-fraction) + uint64(1023-f.Bias())<<52))
	}
	unit := math.Float64frombits(sign | uint64(1024-f.Bias()-int(fraction))<<52)
	return float64(int64(abs)) * unit
}

// FromFloat64 rounds v to the format.
func (f Format) FromFloat64(v float64) uint64 {
	switch {
	case math.IsNaN(v):
		return f.NaN()
	case f == Double:
		return math.Float64bits(v)
	case f == Single:
		return uint64(math.Float32bits(float32(v)))
	}
	x := math.Float64bits(v)
	sign, abs := x>>63<<((f>>8+f)&63), Double.Abs(x)
	dropped := uint64(52 - f&63)
	if rebias := uint64(1023-f.Bias()) << 52; abs >= rebias+1<<52 {
		abs -= rebias // A carry out of the fraction steps the exponent, up to infinity.
	} else {
		dropped = min(dropped+1+rebias>>52-abs>>52, 55)
		abs = abs&(1<<52-1) | 1<<52
	}
	dropped &= 63
	abs += 1<<(dropped-1) - 1 + abs>>dropped&1
	return sign | min(abs>>dropped, f.Inf())
}

// Convert rounds x, which is in format from, to f.
func (f Format) Convert(from Format, x uint64) uint64 { return f.FromFloat64(from.Float64(x)) }

// FromUint64 rounds an unsigned integer to the format.
func (f Format) FromUint64(v uint64) uint64 { return f.FromFloat64(f.nearly(v)) }

// FromInt64 rounds a signed integer to the format.
func (f Format) FromInt64(v int64) uint64 {
	if v < 0 {
		return f.SignBit() | f.FromUint64(-uint64(v))
	}
	return f.FromUint64(uint64(v))
}

// nearly returns a float64 that rounds to f as v does. Bits that a double
// cannot hold are folded into its last one, so that only f's rounding counts.
func (f Format) nearly(v uint64) float64 {
	if extra := bits.Len64(v) - 53; extra > 0 && f != Double {
		low := uint64(1)<<extra - 1
		v = (v | (v&low + low)) &^ low
	}
	return float64(v)
}

// FromInt rounds an integer of any width to the format.
func (f Format) FromInt(x Int, signed bool) uint64 {
	if signed && x.Negative() {
		return f.SignBit() | f.FromInt(x.Neg(), false)
	}
	extra := max(x.BitLen()-64, 0)
	top := x.LShr(extra).Uint64()
	if x.TrailingZeros() < extra {
		top |= 1
	}
	return f.FromFloat64(math.Ldexp(f.nearly(top), extra))
}

// ToInt rounds x toward zero. If that does not fit the width, it returns false
// and the nearest integer that does, or zero for a NaN.
func (f Format) ToInt(x uint64, width int, signed bool) (Int, bool) {
	v := math.Trunc(f.Float64(x))
	least, greatest, low, limit := Zero(width), Ones(width), 0.0, math.Ldexp(1, width)
	if signed {
		limit = math.Ldexp(1, width-1)
		least, greatest, low = MinSigned(width), MaxSigned(width), -limit
	}
	switch {
	case math.IsNaN(v):
		return Zero(width), false
	case v < low || math.IsInf(v, -1):
		return least, false
	case v >= limit:
		return greatest, false
	}
	_, exp := math.Frexp(v)
	extra := max(exp-53, 0)
	return FromInt(width, int64(math.Ldexp(v, -extra))).Shl(extra), true
}

// Float64s is Float64 for many values at once.
func (f Format) Float64s(dst []float64, src []uint64) {
	sign, least, inf := f.SignBit(), uint64(1)<<f.FractionBits(), f.Inf()
	signShift, shift, rebias := (64-f.Width())&63, (52-f.FractionBits())&63, uint64(1023-f.Bias())<<52
	for i, x := range src[:len(dst)] {
		if abs := x &^ sign; abs-least < inf-least {
			dst[i] = math.Float64frombits(x&sign<<signShift | (abs<<shift + rebias))
		} else {
			dst[i] = f.Float64(x)
		}
	}
}

// FromFloat64s is FromFloat64 for many values at once.
func (f Format) FromFloat64s(dst []uint64, src []float64) {
	signShift, dropped, rebias := (f.Width()-1)&63, (52-f.FractionBits())&63, uint64(1023-f.Bias())<<52
	least, inf, half := rebias+1<<52, f.Inf(), uint64(1)<<dropped>>1
	for i, v := range src[:len(dst)] {
		x := math.Float64bits(v)
		if abs := x << 1 >> 1; abs-least <= 0x7ff<<52-least && half != 0 {
			abs -= rebias
			dst[i] = x>>63<<signShift | min((abs+half-1+abs>>dropped&1)>>dropped, inf)
		} else {
			dst[i] = f.FromFloat64(v)
		}
	}
}
