package legal

import (
	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/ir/num"
)

// addWords returns x+y, and 1 if that wrapped.
func (b *Builder) addWords(x, y mir.Value) (sum, carry mir.Value) {
	sum = b.Binary(mir.Add, x, y)
	if b.Values[y].Kind == mir.Constant {
		x = y
	}
	return sum, b.Compare(mir.LtU, sum, x)
}

// Add returns x + y.
func (x Int) Add(y Int) Int {
	b := x.b
	if len(x.Words) == 1 {
		return x.bitwise(mir.Add, y)
	}
	carry := b.Const(0)
	return b.Build(x.Bits, func(i int) mir.Value {
		sum, generated := b.addWords(x.Words[i], y.Words[i])
		sum, rippled := b.addWords(sum, carry)
		carry = b.Binary(mir.Or, generated, b.faultyRipple(rippled))
		return sum
	})
}

// Sub returns x - y.
func (x Int) Sub(y Int) Int {
	b := x.b
	if len(x.Words) == 1 {
		return x.bitwise(mir.Sub, y)
	}
	borrow := b.Const(0)
	return b.Build(x.Bits, func(i int) mir.Value {
		partial := b.Binary(mir.Sub, x.Words[i], y.Words[i])
		difference := b.Binary(mir.Sub, partial, borrow)
		borrow = b.Binary(mir.Or, b.Compare(mir.LtU, x.Words[i], y.Words[i]), b.Compare(mir.LtU, partial, borrow))
		return difference
	})
}

// Plus returns x + n.
func (x Int) Plus(n int) Int { return x.Add(x.Like(int64(n))) }

// NegateIf returns -x if the truth value is set, else x.
func (x Int) NegateIf(negate Int) Int {
	mask := negate.Resize(x.Bits, true)
	return x.Xor(mask).Sub(mask)
}

// Abs returns the magnitude of the signed x.
func (x Int) Abs() Int { return x.NegateIf(x.Sign()) }

// Mul returns x * y.
func (x Int) Mul(y Int) Int {
	if _, ok := x.Constant(); ok {
		x, y = y, x
	}
	if c, ok := y.Constant(); ok {
		if terms, few := signedDigits(c); few {
			return x.sumOfShifts(terms)
		}
	}
	b, product := x.b, x.Like(0)
	for i, xi := range x.Words {
		carry := b.Const(0)
		for j, yj := range y.Words[:len(y.Words)-i] {
			sum, first := b.addWords(product.Words[i+j], b.Binary(mir.Mul, xi, yj))
			sum, second := b.addWords(sum, carry)
			product.Words[i+j] = sum
			if i+j+1 < len(product.Words) {
				carry = b.Binary(mir.Add, b.mulHigh(xi, yj), b.Binary(mir.Add, first, second))
			}
		}
	}
	return product
}

// term is plus or minus a power of two.
type term struct {
	shift    int
	negative bool
}

// maxTerms is where shifts and adds stop being cheaper than a multiplication.
const maxTerms = 3

// signedDigits writes c as the fewest terms, its non-adjacent form, unless
// those are too many.
func signedDigits(c num.Int) (terms []term, few bool) {
	for !c.IsZero() {
		if len(terms) == maxTerms {
			return nil, false
		}
		t := term{shift: c.TrailingZeros()}
		t.negative = t.shift+1 < c.Width() && c.Bit(t.shift+1)
		if power := num.One(c.Width()).Shl(t.shift); t.negative {
			c = c.Add(power)
		} else {
			c = c.Sub(power)
		}
		terms = append(terms, t)
	}
	return terms, true
}

func (x Int) sumOfShifts(terms []term) Int {
	sum := x.Like(0)
	for i := len(terms) - 1; i >= 0; i-- {
		if t := x.b.faultyTerm(terms[i]); t.negative {
			sum = sum.Sub(x.ShlBy(t.shift))
		} else {
			sum = sum.Add(x.ShlBy(t.shift))
		}
	}
	return sum
}

// mulHigh returns the high word of a product, from half words if need be.
func (b *Builder) mulHigh(x, y mir.Value) mir.Value {
	if b.MulHigh {
		return b.Binary(mir.MulHigh, x, y)
	}
	half := b.WordBits() / 2
	low := func(v mir.Value) mir.Value { return b.ZeroExtend(v, half) }
	high := func(v mir.Value) mir.Value { return b.shift(mir.LShr, v, half) }
	mulAdd := func(p, q, r mir.Value) mir.Value { return b.Binary(mir.Add, b.Binary(mir.Mul, p, q), r) }
	first := mulAdd(high(x), low(y), high(b.Binary(mir.Mul, low(x), low(y))))
	second := mulAdd(low(x), high(y), low(first))
	return mulAdd(high(x), high(y), b.Binary(mir.Add, high(first), high(second)))
}

// DivRem returns the quotient and the remainder. Whichever goes unused costs
// little or nothing.
func (x Int) DivRem(y Int, signed bool) (quotient, remainder Int) {
	b := x.b
	native := func(op mir.Op) Int { return b.Wrap(x.Bits, b.Binary(op, x.word(0, signed), y.word(0, signed))) }
	switch c, known := y.Constant(); {
	case signed && len(x.Words) == 1 && b.SignedDivide:
		return native(mir.SDiv), native(mir.SRem)
	case signed:
		quotient, remainder = x.Abs().DivRem(y.Abs(), false)
		return quotient.NegateIf(x.Sign().Xor(y.Sign())), remainder.NegateIf(x.Sign())
	case known && c.IsPowerOfTwo():
		return x.ShrBy(c.TrailingZeros(), false), x.And(y.Plus(-1))
	case len(x.Words) == 1:
		return native(mir.UDiv), native(mir.URem)
	}
	// Long division. The dividend's bits leave the top of the quotient as the
	// quotient's own come in at the bottom.
	state := b.Loop([]Int{x, x.Like(0), b.Number(b.WordBits(), int64(x.Bits))}, func(s []Int) ([]Int, Int) {
		rest := s[1].ShlBy(1).Or(s[0].Sign().ZExt(x.Bits))
		fits := rest.Is(mir.GeU, y)
		rest = fits.Choose(rest.Sub(y), rest)
		steps := s[2].Plus(-1)
		return []Int{s[0].ShlBy(1).Or(fits.ZExt(x.Bits)), rest, steps}, steps.IsZero().Not()
	})
	return state[0], state[1]
}

// Checked applies Add, Sub or Mul, and also returns whether that overflowed.
func (x Int) Checked(op mir.Op, y Int, signed bool) (result, overflow Int) {
	switch op {
	case mir.Add:
		if result = x.Add(y); !signed {
			return result, result.Is(mir.LtU, x)
		}
		return result, result.Xor(x).And(result.Xor(y)).Sign()
	case mir.Sub:
		if result = x.Sub(y); !signed {
			return result, x.Is(mir.LtU, y)
		}
		return result, x.Xor(y).And(x.Xor(result)).Sign()
	}
	exact := x.Resize(2*x.Bits, signed).Mul(y.Resize(2*x.Bits, signed))
	result = exact.ZExt(x.Bits)
	return result, exact.Is(mir.Ne, result.Resize(exact.Bits, signed))
}

// Saturated applies Add, Sub or Shl, and gives the nearest limit on overflow.
func (x Int) Saturated(op mir.Op, y Int, signed bool) Int {
	var result, overflow Int
	if op == mir.Shl {
		result = x.Shl(y)
		overflow = result.Shr(y, signed).Is(mir.Ne, x)
	} else {
		result, overflow = x.Checked(op, y, signed)
	}
	limit := x.Like(-1)
	if signed {
		limit = x.b.Literal(num.MaxSigned(x.Bits)).Xor(x.ShrBy(x.Bits-1, true))
	} else if op == mir.Sub {
		limit = x.Like(0)
	}
	return overflow.Choose(limit, result)
}
