// Package legal expands operations on integers of any width, and on floats,
// into the word operations that a machine has. It calls no run-time library.
//
// Every scalar is an Int, a float as its encoding. The bits of an Int's top
// word that lie above its width are junk; each operation that cares extends
// its operands first, and the machine IR's builder drops the extensions that
// it can see are idle.
package legal

import (
	"math/bits"

	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/ir/num"
)

// Builder builds machine IR out of Ints.
type Builder struct {
	mir.Builder
	spare []mir.Value
}

// Int is a scalar in machine words, the least significant first. The operands
// of a binary operation have the same width. A truth value has one bit.
type Int struct {
	b     *Builder
	Bits  int
	Words []mir.Value
}

// WordBits returns the width of a register.
func (b *Builder) WordBits() int { return int(b.Word()) * 8 }

// WordsIn returns how many words hold that many bits.
func (b *Builder) WordsIn(bits int) int { return (bits + b.WordBits() - 1) / b.WordBits() }

// Build returns the Int that has the given words, which are asked for in order.
func (b *Builder) Build(bits int, word func(i int) mir.Value) Int {
	n := b.WordsIn(bits)
	if len(b.spare) < n {
		b.spare = make([]mir.Value, n+1024)
	}
	x := Int{b, bits, b.spare[:n:n]}
	b.spare = b.spare[n:]
	for i := range x.Words {
		x.Words[i] = word(i)
	}
	return x
}

// Wrap returns the Int that is the low bits of one word.
func (b *Builder) Wrap(bits int, v mir.Value) Int {
	return b.Build(bits, func(int) mir.Value { return v })
}

// Fresh returns an Int for a copy or a label to define.
func (b *Builder) Fresh(bits int) Int {
	return b.Build(bits, func(int) mir.Value { return b.Variable(false) })
}

// Number returns n, truncated or sign-extended.
func (b *Builder) Number(bits int, n int64) Int {
	if bits == 1 {
		n &= 1
	}
	return b.Build(bits, func(i int) mir.Value { return b.Const(n >> (i * b.WordBits())) })
}

// Literal returns a constant.
func (b *Builder) Literal(n num.Int) Int {
	if n.Width() <= 64 {
		return b.Number(n.Width(), n.Int64())
	}
	return b.Build(n.Width(), func(i int) mir.Value {
		low := i * b.WordBits()
		return b.Const(n.Extract(low, min(b.WordBits(), n.Width()-low)).Int64())
	})
}

// Constant returns the value of x, if it is known.
func (x Int) Constant() (num.Int, bool) {
	var n num.Int
	for i, w := range x.Words {
		c, ok := x.b.Constant(w)
		if !ok {
			return num.Int{}, false
		}
		if word := num.FromInt(x.bitsOfWord(i), c); i == 0 {
			n = word
		} else {
			n = word.Concat(n)
		}
	}
	return n, true
}

// Like returns n with the width of x.
func (x Int) Like(n int64) Int { return x.b.Number(x.Bits, n) }

// Unsigned returns x as one word: zero-extended or truncated.
func (x Int) Unsigned() mir.Value { return x.word(0, false) }

func (x Int) bitsOfWord(i int) int { return min(x.b.WordBits(), x.Bits-i*x.b.WordBits()) }

// word returns one of x's words without junk.
func (x Int) word(i int, signed bool) mir.Value {
	if signed {
		return x.b.SignExtend(x.Words[i], x.bitsOfWord(i))
	}
	return x.b.ZeroExtend(x.Words[i], x.bitsOfWord(i))
}

// shift shifts a word by a constant.
func (b *Builder) shift(op mir.Op, v mir.Value, n int) mir.Value {
	return b.Binary(op, v, b.Const(int64(n)))
}

// Resize truncates or extends x.
func (x Int) Resize(bits int, signed bool) Int {
	b := x.b
	if bits <= x.Bits {
		return Int{b, bits, x.Words[:b.WordsIn(bits)]}
	}
	last := len(x.Words) - 1
	top, fill := x.word(last, signed), b.Const(0)
	if signed {
		fill = b.shift(mir.AShr, top, b.WordBits()-1)
	}
	return b.Build(bits, func(i int) mir.Value {
		switch {
		case i < last:
			return x.Words[i]
		case i == last:
			return top
		}
		return fill
	})
}

// ZExt zero-extends or truncates x.
func (x Int) ZExt(bits int) Int { return x.Resize(bits, false) }

// Padded extends x to a whole number of words.
func (x Int) Padded(signed bool) Int { return x.Resize(len(x.Words)*x.b.WordBits(), signed) }

// window returns the word that starts at a bit of x, which may lie before or
// after x. What lies outside x's words is zero.
func (x Int) window(at int) mir.Value {
	b, w := x.b, x.b.WordBits()
	index, offset := at>>bits.TrailingZeros(uint(w)), at&(w-1)
	v := b.Const(0)
	if 0 <= index && index < len(x.Words) {
		v = b.shift(mir.LShr, x.Words[index], offset)
	}
	if index++; offset != 0 && 0 <= index && index < len(x.Words) {
		v = b.Binary(mir.Or, v, b.shift(mir.Shl, x.Words[index], w-offset))
	}
	return v
}

// Extract returns the given number of bits of x, from bit low up.
func (x Int) Extract(low, bits int) Int {
	x = x.ZExt(min(x.Bits, low+bits))
	return x.b.Build(bits, func(i int) mir.Value { return x.window(low + i*x.b.WordBits()) })
}

// Join lays Ints end to end, the least significant first.
func (b *Builder) Join(parts ...Int) Int {
	total := 0
	for _, part := range parts {
		total += part.Bits
	}
	joined, at := b.Number(total, 0), 0
	for _, part := range parts {
		joined.insert(at, part)
		at += part.Bits
	}
	return joined
}

// insert puts part at bit low of x, which is still being built and has zeros there.
func (x Int) insert(low int, part Int) {
	b, w, clean := x.b, x.b.WordBits(), part.Padded(false)
	for i := low / w; i < b.WordsIn(low+part.Bits); i++ {
		x.Words[i] = b.Binary(mir.Or, x.Words[i], clean.window(i*w-low))
	}
}

func (x Int) bitwise(op mir.Op, y Int) Int {
	return x.b.Build(x.Bits, func(i int) mir.Value { return x.b.Binary(op, x.Words[i], y.Words[i]) })
}

// And returns x & y.
func (x Int) And(y Int) Int { return x.bitwise(mir.And, y) }

// Or returns x | y.
func (x Int) Or(y Int) Int { return x.bitwise(mir.Or, y) }

// Xor returns x ^ y.
func (x Int) Xor(y Int) Int { return x.bitwise(mir.Xor, y) }

// Not returns ^x.
func (x Int) Not() Int { return x.Xor(x.Like(-1)) }

// Choose returns then if the truth value x is set, else otherwise.
func (x Int) Choose(then, otherwise Int) Int {
	flag := x.Unsigned()
	return x.b.Build(then.Bits, func(i int) mir.Value { return x.b.Choose(flag, then.Words[i], otherwise.Words[i]) })
}

// Is compares x with y.
func (x Int) Is(cond mir.Cond, y Int) Int {
	b, signed := x.b, cond.Signed()
	x, y = x.Padded(signed), y.Padded(signed)
	last := len(x.Words) - 1
	if last > 0 && (cond == mir.Eq || cond == mir.Ne) {
		differences := b.Const(0)
		for _, w := range x.Xor(y).Words {
			differences = b.Binary(mir.Or, differences, w)
		}
		return b.Wrap(1, b.Compare(cond, differences, b.Const(0)))
	}
	// The highest word that differs decides, and only the top one has a sign.
	var flag mir.Value
	for i, xi := range x.Words {
		wordCond := cond.Unsigned()
		if i == last {
			wordCond = cond
		}
		if here := b.Compare(wordCond, xi, y.Words[i]); i == 0 {
			flag = here
		} else {
			flag = b.Choose(b.Compare(mir.Eq, xi, y.Words[i]), flag, here)
		}
	}
	return b.Wrap(1, flag)
}

// IsZero returns whether x is zero.
func (x Int) IsZero() Int { return x.Is(mir.Eq, x.Like(0)) }

// Sign returns x's top bit.
func (x Int) Sign() Int { return x.Extract(x.Bits-1, 1) }

// Pick returns x if x cond y, else y: a minimum or a maximum.
func (x Int) Pick(cond mir.Cond, y Int) Int { return x.Is(cond, y).Choose(x, y) }
