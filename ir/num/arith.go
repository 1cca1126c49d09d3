package num

import (
	"cmp"
	"math/big"
	"math/bits"
)

// Eq reports whether x and y have the same width and bits.
func (x Int) Eq(y Int) bool { return x.width == y.width && x.UCmp(y) == 0 }

// UCmp compares as unsigned numbers, giving -1, 0 or 1.
func (x Int) UCmp(y Int) int {
	if x.wide == nil {
		return cmp.Compare(x.word, y.word)
	}
	return x.wide.Cmp(y.wide)
}

// SCmp compares as signed numbers, giving -1, 0 or 1.
func (x Int) SCmp(y Int) int {
	switch {
	case x.Negative() == y.Negative():
		return x.UCmp(y)
	case x.Negative():
		return -1
	}
	return 1
}

// Add returns x + y, wrapped.
func (x Int) Add(y Int) Int {
	if x.wide == nil {
		return FromUint(x.width, x.word+y.word)
	}
	return adopt(x.width, new(big.Int).Add(x.wide, y.wide))
}

// Sub returns x - y, wrapped.
func (x Int) Sub(y Int) Int {
	if x.wide == nil {
		return FromUint(x.width, x.word-y.word)
	}
	return adopt(x.width, new(big.Int).Sub(x.wide, y.wide))
}

// Mul returns x * y, wrapped.
func (x Int) Mul(y Int) Int {
	if x.wide == nil {
		return FromUint(x.width, x.word*y.word)
	}
	return adopt(x.width, new(big.Int).Mul(x.wide, y.wide))
}

// Neg returns -x, wrapped.
func (x Int) Neg() Int { return Zero(x.width).Sub(x) }

// Abs returns the magnitude; the least signed value is its own.
func (x Int) Abs() Int {
	if x.Negative() {
		return x.Neg()
	}
	return x
}

// UDiv returns the unsigned quotient. y must not be zero.
func (x Int) UDiv(y Int) Int {
	if x.wide == nil {
		return Int{width: x.width, word: x.word / y.word}
	}
	return adopt(x.width, new(big.Int).Quo(x.wide, y.wide))
}

// URem returns the unsigned remainder. y must not be zero.
func (x Int) URem(y Int) Int {
	if x.wide == nil {
		return Int{width: x.width, word: x.word % y.word}
	}
	return adopt(x.width, new(big.Int).Rem(x.wide, y.wide))
}

// SDiv returns the signed quotient, rounded to zero and wrapped. y must not be zero.
func (x Int) SDiv(y Int) Int {
	q := x.Abs().UDiv(y.Abs())
	if x.Negative() != y.Negative() {
		return q.Neg()
	}
	return q
}

// SRem returns the signed remainder, which has the sign of x. y must not be zero.
func (x Int) SRem(y Int) Int {
	r := x.Abs().URem(y.Abs())
	if x.Negative() {
		return r.Neg()
	}
	return r
}

// And returns the bitwise conjunction.
func (x Int) And(y Int) Int {
	if x.wide == nil {
		return Int{width: x.width, word: x.word & y.word}
	}
	return adopt(x.width, new(big.Int).And(x.wide, y.wide))
}

// Or returns the bitwise disjunction.
func (x Int) Or(y Int) Int {
	if x.wide == nil {
		return Int{width: x.width, word: x.word | y.word}
	}
	return adopt(x.width, new(big.Int).Or(x.wide, y.wide))
}

// Xor returns the bitwise difference.
func (x Int) Xor(y Int) Int {
	if x.wide == nil {
		return Int{width: x.width, word: x.word ^ y.word}
	}
	return adopt(x.width, new(big.Int).Xor(x.wide, y.wide))
}

// Not returns the complement.
func (x Int) Not() Int {
	if x.wide == nil {
		return FromUint(x.width, ^x.word)
	}
	m := bigMask(x.width)
	return adopt(x.width, m.Xor(m, x.wide))
}

// Shl shifts left by n >= 0; from the width on, the result is zero.
func (x Int) Shl(n int) Int {
	if x.wide == nil {
		return FromUint(x.width, x.word<<uint(n))
	}
	return adopt(x.width, new(big.Int).Lsh(x.wide, uint(min(n, x.width))))
}

// LShr shifts right by n >= 0, bringing in zeros.
func (x Int) LShr(n int) Int {
	if x.wide == nil {
		return Int{width: x.width, word: x.word >> uint(n)}
	}
	return adopt(x.width, new(big.Int).Rsh(x.wide, uint(n)))
}

// AShr shifts right by n >= 0, bringing in the sign.
func (x Int) AShr(n int) Int {
	if x.Negative() {
		return x.Not().LShr(n).Not()
	}
	return x.LShr(n)
}

// ZExt zero-extends or truncates to width bits.
func (x Int) ZExt(width int) Int {
	if x.wide == nil || width <= 64 {
		return FromUint(width, x.Uint64())
	}
	return FromBig(width, x.wide)
}

// SExt sign-extends or truncates to width bits.
func (x Int) SExt(width int) Int {
	if x.wide == nil || width <= 64 {
		return FromInt(width, x.Int64())
	}
	return adopt(width, x.SignedBig())
}

// Trunc keeps the low width bits.
func (x Int) Trunc(width int) Int { return x.ZExt(width) }

// Extract returns the width bits that start at bit low.
func (x Int) Extract(low, width int) Int { return x.LShr(low).Trunc(width) }

// Concat returns x above low.
func (x Int) Concat(low Int) Int {
	width := x.width + low.width
	return x.ZExt(width).Shl(low.width).Or(low.ZExt(width))
}

// Reverse returns the bits in the opposite order.
func (x Int) Reverse() Int {
	if x.wide == nil {
		return Int{width: x.width, word: bits.Reverse64(x.word) >> (64 - uint(x.width))}
	}
	half := x.width / 2
	return x.Trunc(half).Reverse().Concat(x.Extract(half, x.width-half).Reverse())
}

// SwapBytes returns the bytes in the opposite order. The width must be a multiple of 8.
func (x Int) SwapBytes() Int {
	if x.wide == nil {
		return Int{width: x.width, word: bits.ReverseBytes64(x.word) >> (64 - uint(x.width))}
	}
	half := x.width / 16 * 8
	return x.Trunc(half).SwapBytes().Concat(x.Extract(half, x.width-half).SwapBytes())
}

// UAddOverflows reports whether the unsigned sum wraps.
func (x Int) UAddOverflows(y Int) bool { return x.Add(y).UCmp(x) < 0 }

// SAddOverflows reports whether the signed sum wraps.
func (x Int) SAddOverflows(y Int) bool {
	return x.Negative() == y.Negative() && x.Add(y).Negative() != x.Negative()
}

// USubOverflows reports whether the unsigned difference wraps.
func (x Int) USubOverflows(y Int) bool { return x.UCmp(y) < 0 }

// SSubOverflows reports whether the signed difference wraps.
func (x Int) SSubOverflows(y Int) bool {
	return x.Negative() != y.Negative() && x.Sub(y).Negative() != x.Negative()
}

// UMulOverflows reports whether the unsigned product wraps.
func (x Int) UMulOverflows(y Int) bool {
	return !x.IsZero() && y.UCmp(Ones(x.width).UDiv(x)) > 0
}

// SMulOverflows reports whether the signed product wraps.
func (x Int) SMulOverflows(y Int) bool {
	limit := MaxSigned(x.width)
	if x.Negative() != y.Negative() {
		limit = MinSigned(x.width)
	}
	return !x.IsZero() && y.Abs().UCmp(limit.UDiv(x.Abs())) > 0
}

// Range is the half-open interval [Lo, Hi), which may wrap around. It is
// empty when the ends are equal.
type Range struct{ Lo, Hi Int }

// Contains reports whether x is in the range.
func (r Range) Contains(x Int) bool { return x.Sub(r.Lo).UCmp(r.Hi.Sub(r.Lo)) < 0 }
