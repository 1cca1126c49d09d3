package asm

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// integer returns the literal at the given width. Like LLVM, it wraps one that does not fit.
func (p *parser) integer(at token, width int) num.Int {
	if n, err := strconv.ParseInt(at.text, 10, 64); err == nil {
		return num.FromInt(width, n)
	}
	digits, base := at.text, 10
	if isLetter(digits[0]) {
		digits, base = digits[len("u0x"):], 16
	} else if len(digits) > maxDigits {
		p.failAt(at, "a decimal number is limited to %d digits; write it as u0x and hexadecimal", maxDigits)
	}
	n := hugeNumber(digits, base)
	if at.text[0] == 's' && n.Sign() != 0 { // the highest bit that is set is the sign
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(n.BitLen())))
	}
	return num.FromBig(width, n)
}

// hugeNumber converts valid digits; hexadecimal ones in linear time.
func hugeNumber(digits string, base int) *big.Int {
	if base == 10 {
		n, _ := new(big.Int).SetString(digits, base)
		return n
	}
	bytes := make([]byte, (len(digits)+1)/2)
	for i := range len(digits) {
		bytes[len(bytes)-1-i/2] |= hexValue(digits[len(digits)-1-i]) << (i % 2 * 4)
	}
	return new(big.Int).SetBytes(bytes)
}

func appendInteger(b []byte, n num.Int) []byte {
	switch significant := n.Width() - n.SignBits() + 1; {
	case significant <= 64:
		return strconv.AppendInt(b, n.Int64(), 10)
	case significant > 3*maxDigits:
		return n.Big().Append(append(b, "u0x"...), 16)
	}
	return n.SignedBig().Append(b, 10)
}

// hexLetter returns the letter after 0x in a literal that spells the type's
// own encoding, or 0 for the types that are written as doubles.
func hexLetter(t *ir.Type) byte {
	return [...]byte{
		ir.HalfKind: 'H', ir.BFloatKind: 'R', ir.X86FP80Kind: 'K', ir.FP128Kind: 'L', ir.PPCFP128Kind: 'M',
	}[t.Kind]
}

// float returns the encoding of the literal in the float type t.
func (p *parser) float(at token, t *ir.Type) num.Int {
	digits, isHexadecimal := strings.CutPrefix(at.text, "0x")
	var double uint64
	var err error
	switch {
	case !isHexadecimal:
		f, _ := strconv.ParseFloat(at.text, 64) // out of range is infinity, as in LLVM
		double = math.Float64bits(f)
	case digits != "" && digits[0] == hexLetter(t):
		return p.ownEncoding(at, t, digits[1:])
	default:
		double, err = strconv.ParseUint(digits, 16, 64)
	}
	if err != nil || t.Bits > 64 {
		p.failAt(at, "%.40s is not how a constant of type %v is written", at.text, t)
	}
	n, exact := narrow(t, double)
	if !exact {
		p.failAt(at, "%.40s is not exactly a value of type %v", at.text, t)
	}
	return n
}

func (p *parser) ownEncoding(at token, t *ir.Type, digits string) num.Int {
	if digits == "" || span(digits, 0, isHex) < len(digits) || len(digits) > t.Bits/4 {
		p.failAt(at, "expected at most %d hexadecimal digits", t.Bits/4)
	}
	word := func(digits string, width int) num.Int { return num.FromBig(width, hugeNumber(digits, 16)) }
	switch {
	case t.Bits == 80:
		split := min(4, len(digits))
		return word(digits[:split], 16).Concat(word(digits[split:], 64))
	case t.Bits == 128 && len(digits) >= 16: // the low word comes first
		return word(digits[16:], 64).Concat(word(digits[:16], 64))
	case t.Bits == 128:
		return word(digits, 64).Concat(num.Zero(64))
	}
	return word(digits, t.Bits)
}

func appendFloat(b []byte, t *ir.Type, n num.Int) []byte {
	switch t.Bits {
	case 16:
		return fmt.Appendf(b, "0x%c%04X", hexLetter(t), n.Uint64())
	case 80:
		return fmt.Appendf(b, "0xK%04X%016X", n.LShr(64).Uint64(), n.Uint64())
	case 128:
		return fmt.Appendf(b, "0x%c%016X%016X", hexLetter(t), n.Uint64(), n.LShr(64).Uint64())
	}
	double := widen(t, n)
	if f := math.Float64frombits(double); !math.IsNaN(f) && !math.IsInf(f, 0) {
		decimal := strconv.AppendFloat(b, f, 'e', 6, 64)
		if back, _ := strconv.ParseFloat(string(decimal[len(b):]), 64); back == f {
			return decimal
		}
	}
	return fmt.Appendf(b, "0x%016X", double)
}

// widen and narrow differ from the conversions of arithmetic: they never round,
// and leave a signalling NaN as it is.

func widen(t *ir.Type, n num.Int) uint64 {
	f, _ := t.Format()
	return math.Float64bits(f.Float64(n.Uint64()))
}

func narrow(t *ir.Type, double uint64) (n num.Int, exact bool) {
	f, _ := t.Float()
	if v := math.Float64frombits(double); math.IsNaN(v) {
		n = f.WithSign(f.Carry(num.Double.Float(), num.FromUint(64, double)), math.Signbit(v))
	} else {
		n = f.FromFloat64(v)
	}
	return n, widen(t, n) == double
}
