package legal

import "github.com/irrefute/irrefute/backends/internal/mir"

// ShlBy returns x << n.
func (x Int) ShlBy(n int) Int {
	return x.b.Build(x.Bits, func(i int) mir.Value { return x.window(i*x.b.WordBits() - n) })
}

// ShrBy returns x >> n, for an n below x's width.
func (x Int) ShrBy(n int, signed bool) Int {
	if len(x.Words) == 1 {
		return x.Shr(x.b.Number(x.b.WordBits(), int64(n)), signed)
	}
	wide := x.Padded(signed)
	return wide.Resize(wide.Bits+n, signed).Extract(n, wide.Bits).ZExt(x.Bits)
}

// shiftCount returns an amount as a word. Junk above its low byte does no
// harm, since the machine takes the count modulo the word size.
func (x Int) shiftCount() mir.Value {
	if x.Bits >= 8 {
		return x.Words[0]
	}
	return x.Unsigned()
}

// Shl returns x << n, for an n of any width. If n is too large, the result is
// arbitrary.
func (x Int) Shl(n Int) Int {
	b := x.b
	if len(x.Words) == 1 {
		return b.Wrap(x.Bits, b.Binary(mir.Shl, x.Words[0], n.shiftCount()))
	}
	if c, ok := n.Constant(); ok {
		return x.ShlBy(int(c.Clamp(uint64(x.Bits - 1))))
	}
	x = x.shiftWords(n, Int.ShlBy)
	count := n.shiftCount()
	return b.Build(x.Bits, func(i int) mir.Value {
		v := b.Binary(mir.Shl, x.Words[i], count)
		if i == 0 {
			return v
		}
		return b.Binary(mir.Or, v, b.spillOver(mir.LShr, x.Words[i-1], count))
	})
}

// Shr returns x >> n, as Shl does.
func (x Int) Shr(n Int, signed bool) Int {
	b, op := x.b, mir.LShr
	if signed {
		op = mir.AShr
	}
	if len(x.Words) == 1 {
		return b.Wrap(x.Bits, b.Binary(op, x.faultyShiftee(x.word(0, signed)), n.shiftCount()))
	}
	if c, ok := n.Constant(); ok {
		return x.ShrBy(int(c.Clamp(uint64(x.Bits-1))), signed)
	}
	wide := x.Padded(signed).shiftWords(n, func(x Int, n int) Int { return x.ShrBy(n, signed) })
	count := n.shiftCount()
	return b.Build(x.Bits, func(i int) mir.Value {
		if i == len(wide.Words)-1 {
			return b.Binary(op, wide.Words[i], count)
		}
		return b.Binary(mir.Or, b.Binary(mir.LShr, wide.Words[i], count), b.spillOver(mir.Shl, wide.Words[i+1], count))
	})
}

// shiftWords does the part of a shift by n that moves whole words.
func (x Int) shiftWords(n Int, shiftBy func(Int, int) Int) Int {
	b, count := x.b, n.Unsigned()
	for step := b.WordBits(); step < x.Bits; step *= 2 {
		set := b.Compare(mir.Ne, b.Binary(mir.And, count, b.Const(int64(step))), b.Const(0))
		x = b.Wrap(1, set).Choose(shiftBy(x, step), x)
	}
	return x
}

// spillOver shifts v by the word size less count. It takes two steps, so that
// a count of zero gives zero.
func (b *Builder) spillOver(op mir.Op, v, count mir.Value) mir.Value {
	return b.Binary(op, b.shift(op, v, 1), b.Binary(mir.Xor, count, b.Const(-1)))
}

// Funnel shifts x joined above low by n modulo their width. It returns the high
// half of a shift to the left, or the low half of one to the right.
func (x Int) Funnel(low, n Int, left bool) Int {
	b := x.b
	width := b.Number(b.WordBits(), int64(x.Bits))
	// Horner's rule by half words avoids a long division.
	count, half := width.Like(0), b.WordBits()/2
	if len(n.Words) == 1 || x.Bits&(x.Bits-1) == 0 {
		_, count = n.ZExt(b.WordBits()).DivRem(width, false)
	} else {
		for at := (n.Bits - 1) / half * half; at >= 0; at -= half {
			digit := n.Extract(at, min(half, n.Bits-at)).ZExt(b.WordBits())
			_, count = count.ShlBy(half).Or(digit).DivRem(width, false)
		}
	}
	rest := width.Plus(-1).Sub(count)
	if left {
		return x.Shl(count).Or(low.Shr(rest, false).ShrBy(1, false))
	}
	return low.Shr(count, false).Or(x.Shl(rest).ShlBy(1))
}

// stripes returns the word in which every other group of n bits is set, the
// lowest included.
func (b *Builder) stripes(n int) mir.Value { return b.Const(int64(^uint64(0) / (1<<n + 1))) }

// onesCount adds up ever larger groups of the bits of v, which has that width.
func (b *Builder) onesCount(v mir.Value, width int) mir.Value {
	for n := 1; n < min(width, 8); n *= 2 {
		odd := b.Binary(mir.And, b.shift(mir.LShr, v, n), b.stripes(n))
		v = b.Binary(mir.Add, b.Binary(mir.And, v, b.stripes(n)), odd)
	}
	if width <= 8 {
		return v
	}
	return b.shift(mir.LShr, b.Binary(mir.Mul, v, b.Const(0x0101010101010101)), b.WordBits()-8)
}

// OnesCount returns the number of bits set, as a word.
func (x Int) OnesCount() Int {
	b, sum := x.b, x.b.Const(0)
	for i := range x.Words {
		sum = b.Binary(mir.Add, sum, b.onesCount(x.word(i, false), x.bitsOfWord(i)))
	}
	return b.Wrap(b.WordBits(), sum)
}

// TrailingZeros returns the number of zeros below the lowest one, as a word.
func (x Int) TrailingZeros() Int { return x.Not().And(x.Plus(-1)).OnesCount() }

// LeadingZeros returns the number of zeros above the highest one, as a word.
func (x Int) LeadingZeros() Int {
	b := x.b
	top, rest := x.word(0, false), b.Const(int64(x.Bits))
	for i := 1; i < len(x.Words); i++ {
		w := x.word(i, false)
		top, rest = b.Choose(w, w, top), b.Choose(w, b.Const(int64(x.Bits-i*b.WordBits())), rest)
	}
	width := x.bitsOfWord(0)
	for n := 1; n < width; n *= 2 {
		top = b.Binary(mir.Or, top, b.shift(mir.LShr, top, n))
	}
	return b.Wrap(b.WordBits(), b.Binary(mir.Sub, rest, b.onesCount(top, width)))
}

// Reverse reverses the order of x's groups of unit bits: 1 or 8.
func (x Int) Reverse(unit int) Int {
	b, span := x.b, unit
	for span < x.bitsOfWord(0) {
		span *= 2
	}
	reversed := b.Build(span*len(x.Words), func(i int) mir.Value {
		v := x.Words[len(x.Words)-1-i]
		for n := unit; n < span; n *= 2 {
			down := b.Binary(mir.And, b.shift(mir.LShr, v, n), b.stripes(n))
			v = b.Binary(mir.Or, down, b.shift(mir.Shl, b.Binary(mir.And, v, b.stripes(n)), n))
		}
		return v
	})
	return reversed.Extract(reversed.Bits-x.Bits, x.Bits)
}
