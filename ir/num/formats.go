package num

// Float is a binary floating-point format of any width. Its methods take and
// return encodings, round to nearest, ties to even, and answer NaN with the one
// from NaN, as those of Format do on machine words.
//
// They take the integer bit of Extended to be what the exponent implies, and
// give only such encodings. What the others mean is the caller's business: see IsCanonical.
type Float uint16

// A format is the size of its exponent in the high byte, and that of its fraction in the low seven bits.
const explicitBit = 1 << 7

// The formats of half, bfloat, float and double, which fit a machine word.
const (
	Half   Format = 5<<8 | 10
	BFloat Format = 8<<8 | 7
	Single Format = 8<<8 | 23
	Double Format = 11<<8 | 52
)

// The formats of x86_fp80 and fp128, which do not.
const (
	Extended Float = 15<<8 | explicitBit | 63
	Quad     Float = 15<<8 | 112
)

// Float returns the same format, with methods on integers of any width.
func (f Format) Float() Float { return Float(f) }

// Word returns the same format with methods on machine words, if it fits one.
func (f Float) Word() (Format, bool) {
	if f == 0 || f == Extended || f == Quad {
		return 0, false
	}
	return Format(f), true
}

// ExponentBits returns the size of the exponent field.
func (f Float) ExponentBits() int { return int(f >> 8) }

// FractionBits returns the size of the fraction field, one less than the precision.
func (f Float) FractionBits() int { return int(f & (explicitBit - 1)) }

// Explicit reports whether the integer bit is stored, between the exponent and the fraction.
func (f Float) Explicit() bool { return f&explicitBit != 0 }

// exponentAt returns the lowest bit of the exponent field.
func (f Float) exponentAt() int { return f.FractionBits() + int(f&explicitBit)/explicitBit }

// Width returns the size of an encoding.
func (f Float) Width() int { return 1 + f.ExponentBits() + f.exponentAt() }

// Bias returns the exponent bias, which is also the greatest exponent.
func (f Float) Bias() int { return 1<<(f.ExponentBits()-1) - 1 }
