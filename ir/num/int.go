// Package num is the arithmetic of the IR: two's-complement integers of any
// width and IEEE floats, as immutable values that do not depend on the host.
//
// Integers of up to 64 bits live in a machine word and never allocate. The
// operands of a binary operation must have the same width.
package num

import (
	"math/big"
	"math/bits"
	"strconv"
)

// Int is a bit-vector. It has no sign: operations say how they read it.
// Compare with Eq, not ==.
type Int struct {
	width int
	word  uint64   // the value, when width <= 64
	wide  *big.Int // the value in [0, 2^width), when width > 64; never changed
}

func wordMask(width int) uint64 { return ^uint64(0) >> (64 - uint(width)) }

func bigMask(width int) *big.Int {
	one := big.NewInt(1)
	m := new(big.Int).Lsh(one, uint(width))
	return m.Sub(m, one)
}

// FromUint returns v, truncated or zero-extended to width bits.
func FromUint(width int, v uint64) Int {
	if width <= 64 {
		return Int{width: width, word: v & wordMask(width)}
	}
	return Int{width: width, wide: new(big.Int).SetUint64(v)}
}

// FromInt returns v, truncated or sign-extended to width bits.
func FromInt(width int, v int64) Int {
	if width <= 64 || v >= 0 {
		return FromUint(width, uint64(v))
	}
	return FromBig(width, big.NewInt(v))
}

// FromBool returns an i1.
func FromBool(b bool) Int {
	if b {
		return Int{width: 1, word: 1}
	}
	return Int{width: 1}
}

// FromBig returns v modulo 2^width. It does not keep v.
func FromBig(width int, v *big.Int) Int { return adopt(width, new(big.Int).Set(v)) }

// adopt is FromBig for a number that nobody else holds.
func adopt(width int, v *big.Int) Int {
	if v.Sign() < 0 || v.BitLen() > width {
		v.And(v, bigMask(width))
	}
	if width <= 64 {
		return Int{width: width, word: v.Uint64()}
	}
	return Int{width: width, wide: v}
}

// Zero returns 0.
func Zero(width int) Int { return FromUint(width, 0) }

// One returns 1.
func One(width int) Int { return FromUint(width, 1) }

// Ones returns -1, the greatest unsigned value.
func Ones(width int) Int { return FromInt(width, -1) }

// MinSigned returns the value with only the sign bit set.
func MinSigned(width int) Int { return One(width).Shl(width - 1) }

// MaxSigned returns the value with all but the sign bit set.
func MaxSigned(width int) Int { return MinSigned(width).Not() }

// LowBits returns the value whose n low bits are set.
func LowBits(width, n int) Int { return Ones(width).Shl(n).Not() }

// Width returns the number of bits.
func (x Int) Width() int { return x.width }

// Uint64 returns the low 64 bits, zero-extended.
func (x Int) Uint64() uint64 {
	if x.wide == nil {
		return x.word
	}
	var low uint64
	for i, w := range x.wide.Bits() {
		if i*bits.UintSize >= 64 {
			break
		}
		low |= uint64(w) << (i * bits.UintSize)
	}
	return low
}

// Int64 returns the low 64 bits, sign-extended.
func (x Int) Int64() int64 {
	if x.wide != nil {
		return int64(x.Uint64())
	}
	spare := 64 - uint(x.width)
	return int64(x.word<<spare) >> spare
}

// Clamp returns the unsigned value, or limit if that is smaller.
func (x Int) Clamp(limit uint64) uint64 {
	if x.BitLen() > 64 {
		return limit
	}
	return min(x.Uint64(), limit)
}

// Big returns the unsigned value in a number of the caller's own.
func (x Int) Big() *big.Int {
	if x.wide == nil {
		return new(big.Int).SetUint64(x.word)
	}
	return new(big.Int).Set(x.wide)
}

// SignedBig returns the signed value in a number of the caller's own.
func (x Int) SignedBig() *big.Int {
	if !x.Negative() {
		return x.Big()
	}
	v := x.Not().Big()
	return v.Not(v)
}

// String returns the signed value in decimal.
func (x Int) String() string {
	if x.wide == nil {
		return strconv.FormatInt(x.Int64(), 10)
	}
	return x.SignedBig().String()
}

// Bit reports whether bit i is set.
func (x Int) Bit(i int) bool {
	if x.wide == nil {
		return x.word>>uint(i)&1 != 0
	}
	return x.wide.Bit(i) != 0
}

// Negative reports whether the sign bit is set.
func (x Int) Negative() bool { return x.Bit(x.width - 1) }

// IsZero reports whether no bit is set.
func (x Int) IsZero() bool { return x.BitLen() == 0 }

// IsOne reports whether only the lowest bit is set.
func (x Int) IsOne() bool { return x.BitLen() == 1 }

// IsOnes reports whether every bit is set.
func (x Int) IsOnes() bool { return x.OnesCount() == x.width }

// IsMinSigned reports whether only the sign bit is set.
func (x Int) IsMinSigned() bool { return x.TrailingZeros() == x.width-1 }

// IsPowerOfTwo reports whether exactly one bit is set.
func (x Int) IsPowerOfTwo() bool { return x.OnesCount() == 1 }

// BitLen returns the number of bits that the unsigned value needs.
func (x Int) BitLen() int {
	if x.wide == nil {
		return bits.Len64(x.word)
	}
	return x.wide.BitLen()
}

// LeadingZeros returns the number of clear bits at the top.
func (x Int) LeadingZeros() int { return x.width - x.BitLen() }

// SignBits returns the number of top bits that equal the sign bit, at least 1.
func (x Int) SignBits() int {
	if x.Negative() {
		return x.Not().LeadingZeros()
	}
	return x.LeadingZeros()
}

// TrailingZeros returns the number of clear bits at the bottom.
func (x Int) TrailingZeros() int {
	switch {
	case x.IsZero():
		return x.width
	case x.wide == nil:
		return bits.TrailingZeros64(x.word)
	}
	return int(x.wide.TrailingZeroBits())
}

// OnesCount returns the number of set bits.
func (x Int) OnesCount() int {
	if x.wide == nil {
		return bits.OnesCount64(x.word)
	}
	n := 0
	for _, w := range x.wide.Bits() {
		n += bits.OnesCount(uint(w))
	}
	return n
}
