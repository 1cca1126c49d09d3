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

// newFloats is the release that brought f0x, the named values, and decimals that have to be rounded.
const newFloats ir.Release = 23

// hexLetter returns the letter after 0x in an old literal that spells the type's
// own encoding, or 0 for the types that are written as doubles.
func hexLetter(t *ir.Type) byte {
	return [...]byte{
		ir.HalfKind: 'H', ir.BFloatKind: 'R', ir.X86FP80Kind: 'K', ir.FP128Kind: 'L', ir.PPCFP128Kind: 'M',
	}[t.Kind]
}

// float returns the encoding of the literal in the float type t.
func (p *parser) float(at token, t *ir.Type) num.Int {
	text := at.text
	switch {
	case text[0] == 'f':
		if p.readableFrom(newFloats); len(text) != len("f0x")+t.Bits/4 {
			p.failAt(at, "a constant of type %v has %d hexadecimal digits", t, t.Bits/4)
		}
		return num.FromBig(t.Bits, hugeNumber(text[len("f0x"):], 16))
	case strings.HasPrefix(text, "0x") && !strings.Contains(text, "."):
		return p.oldHexadecimal(at, t, text[len("0x"):])
	case t.Bits <= 64 && !strings.ContainsAny(text, "xn"):
		double, _ := strconv.ParseFloat(text, 64) // out of range is infinity, as in LLVM
		if n, exact := narrow(t, math.Float64bits(double)); exact {
			return n
		}
	}
	p.readableFrom(newFloats)
	format, ok := t.Float()
	if !ok {
		return p.pairOfDoubles(at)
	}
	return p.newLiteral(at, format)
}

func (p *parser) oldHexadecimal(at token, t *ir.Type, digits string) num.Int {
	if digits != "" && digits[0] == hexLetter(t) {
		return p.ownEncoding(at, t, digits[1:])
	}
	double, err := strconv.ParseUint(digits, 16, 64)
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

// newLiteral reads an infinity, a NaN, or a number that is rounded to the nearest value of the format.
func (p *parser) newLiteral(at token, f num.Float) (n num.Int) {
	switch word, payload, isNaN := strings.Cut(strings.TrimLeft(at.text, "+-"), "(0x"); {
	case word == "inf":
		n = f.Inf()
	case word == "qnan":
		n = f.NaN()
	case isNaN:
		bits := hugeNumber(strings.TrimSuffix(payload, ")"), 16)
		if bits.BitLen() >= f.FractionBits() {
			p.failAt(at, "the payload of this NaN has more than %d bits", f.FractionBits()-1)
		}
		if word == "snan" && bits.Sign() == 0 { // That would be an infinity.
			bits.SetBit(bits, f.FractionBits()-2, 1)
		}
		if n = f.Inf().Or(num.FromBig(f.Width(), bits)); word == "nan" {
			n = n.Or(f.NaN())
		}
	default:
		exact := p.fraction(at)
		if n = f.FromRat(exact); f.IsInf(n) || f.IsZero(n) && exact.Sign() != 0 {
			p.failAt(at, "%.40s is out of the range of its type", at.text)
		}
	}
	return f.WithSign(n, at.text[0] == '-')
}

// fraction returns the exact value of a number.
func (p *parser) fraction(at token) *big.Rat {
	const mostExponent = 2 * maxDigits
	letters := "eE"
	if strings.Contains(at.text, "x") {
		letters = "pP"
	}
	exponent := 0
	if i := strings.IndexAny(at.text, letters); i >= 0 {
		exponent, _ = strconv.Atoi(at.text[i+1:]) // One that is too large gives the largest.
	}
	if len(at.text) > maxDigits || exponent > mostExponent || exponent < -mostExponent {
		p.failAt(at, "a float is limited to %d digits, and its exponent to %d", maxDigits, mostExponent)
	}
	exact, _ := new(big.Rat).SetString(at.text) // The lexer has seen that it is a number.
	return exact
}

// pairOfDoubles reads a ppc_fp128, whose low word is the greater double.
func (p *parser) pairOfDoubles(at token) num.Int {
	const precision = 106
	double := num.Double.Float()
	if strings.Contains(at.text, "n") {
		return num.Zero(64).Concat(p.newLiteral(at, double))
	}
	exact, _ := new(big.Float).SetPrec(precision).SetRat(p.fraction(at)).Rat(nil)
	high := p.newLiteral(at, double)
	rounded, _ := double.Big(high).Rat(nil)
	return double.FromRat(exact.Sub(exact, rounded)).Concat(high)
}

func appendFloat(b []byte, t *ir.Type, n num.Int, release ir.Release) []byte {
	if t.Bits == 32 || t.Bits == 64 || t.Bits == 16 && release >= newFloats {
		if f := math.Float64frombits(widen(t, n)); !math.IsNaN(f) && !math.IsInf(f, 0) {
			decimal := strconv.AppendFloat(b, f, 'e', 6, 64)
			if back, _ := strconv.ParseFloat(string(decimal[len(b):]), 64); back == f {
				return decimal
			}
		}
	}
	switch {
	case release >= newFloats:
		return appendNewLiteral(b, t, n)
	case t.Bits == 16:
		return fmt.Appendf(b, "0x%c%04X", hexLetter(t), n.Uint64())
	case t.Bits == 80:
		return fmt.Appendf(b, "0xK%04X%016X", n.LShr(64).Uint64(), n.Uint64())
	case t.Bits == 128:
		return fmt.Appendf(b, "0x%c%016X%016X", hexLetter(t), n.Uint64(), n.LShr(64).Uint64())
	}
	return fmt.Appendf(b, "0x%016X", widen(t, n))
}

func appendNewLiteral(b []byte, t *ir.Type, n num.Int) []byte {
	if f, ok := t.Float(); ok {
		sign := "+"
		if n.Negative() {
			sign = "-"
		}
		switch size := f.Abs(n); {
		case size.Eq(f.Inf()):
			return append(b, sign+"inf"...)
		case size.Eq(f.NaN()):
			return append(b, sign+"qnan"...)
		}
	}
	return fmt.Appendf(b, "f0x%0*X", t.Bits/4, n.Big())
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
