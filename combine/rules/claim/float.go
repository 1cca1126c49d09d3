package claim

import (
	"math/big"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Floats are only known by where they lie among the integers. One that comes
// from an integer is Whole: an integer or an infinity, and never a NaN or a negative zero.

// infinity is the magnitude that stands for one. Every finite float is less.
var infinity = new(big.Int).Lsh(one, 1024)

// Float is a value with its format.
type Float struct {
	Value
	Format num.Format
}

// Converted returns the float nearest to z.
func Converted(z *Term, format num.Format, poison *Term) Value {
	b, name := z.b, z.b.Int(int64(format))
	// Up to here every integer is a float. Rounding keeps order, so no greater one comes out less.
	exact := b.Int(1 << (format.FractionBits() + 1))
	beyond := z.Abs().Apply(Round, name).Apply(Place, name).Apply(Quot, b.Int(2)).Max(exact)
	v := Defined(z.Apply(Round, name), b.Int(int64(format.Width())))
	v.Poison, v.Whole = poison, exact.Less(z).Choose(beyond, z.Less(exact.Neg()).Choose(beyond.Neg(), z))
	return v
}

func (f Float) place() *Term {
	if f.Whole != nil {
		return f.Whole.Add(f.Whole)
	}
	return f.IsZero().Choose(f.Bits.b.Int(0), f.Bits.Apply(Place, f.Bits.b.Int(int64(f.Format))))
}

func (f Float) magnitude() *Term { return f.Bits.Apply(Low, f.Width.Plus(-1)) }

// IsZero is when f is a zero of either sign.
func (f Float) IsZero() *Term { return f.magnitude().IsZero() }

// integerPart rounds towards zero.
func (f Float) integerPart() *Term {
	if f.Whole != nil {
		return f.Whole
	}
	return f.place().Divide(f.Bits.b.Int(2))
}

// IsNaN is when f is one.
func (f Float) IsNaN() *Term {
	b := f.Bits.b
	if f.Whole != nil {
		return b.Bool(false)
	}
	return b.Int(int64(f.Format.Inf())).Less(f.magnitude())
}

func (f Float) isInfinite() *Term { return f.Bits.b.Big(infinity).AtMost(f.integerPart().Abs()) }

// ToInteger is fptoui or fptosi.
func (f Float) ToInteger(width *Term, signed bool) Value {
	result := Defined(f.integerPart(), width)
	result.Poison = width.b.Any(f.Poison, f.IsNaN(), f.isInfinite(), result.read(signed).Equal(f.integerPart()).Not())
	return result
}

// Saturate is llvm.fptoui.sat or llvm.fptosi.sat.
func (f Float) Saturate(width *Term, signed bool) Value {
	z, far := f.integerPart(), width.Apply(Pow2)
	z = f.isInfinite().Choose(z.Negative().Choose(far.Neg(), far), z)
	result := Defined(f.IsNaN().Choose(width.b.Int(0), clamp(z, width, signed)), width)
	result.Poison = f.Poison
	return result
}

// Compare is fcmp. One of the two must be Whole.
func (f Float) Compare(p ir.Predicate, other Float) Value {
	b, x, y := f.Bits.b, f.place(), other.place()
	allows := func(order num.Order) *Term { return b.Bool(num.Order(p)&order != 0) }
	ordered := x.Less(y).Choose(allows(num.Less), y.Less(x).Choose(allows(num.Greater), allows(num.Equal)))
	result := Defined(b.Any(f.IsNaN(), other.IsNaN()).Choose(allows(num.Unordered), ordered).AsNumber(), b.Int(1))
	result.Poison = b.Any(f.Poison, other.Poison)
	return result
}

// Arithmetic is fadd, fsub or fmul of Whole floats. It also says when the
// result, though not poison, may be something else than it gives.
func (f Float) Arithmetic(code ir.Opcode, other Float) (result Value, unknown *Term) {
	b, x, y := f.Bits.b, f.Whole, other.Whole
	z, unknown := x.Add(y), b.Any(f.isInfinite(), other.isInfinite())
	switch code {
	case ir.FSub:
		z = x.Sub(y)
	case ir.FMul:
		z = x.Apply(Times, y)
		unknown = b.Any(unknown, b.All(x.IsZero(), y.Negative()), b.All(y.IsZero(), x.Negative()))
	}
	result = Converted(z, f.Format, b.Any(f.Poison, other.Poison))
	return result, b.All(unknown, result.Poison.Not())
}

func round(z *big.Int, format num.Format) uint64 {
	return format.FromInt(num.FromBig(z.BitLen()+1, z), true)
}

func place(bits uint64, format num.Format) *big.Int {
	n := new(big.Int)
	switch {
	case format.IsNaN(bits):
	case format.IsInf(bits):
		n.Lsh(infinity, 1)
	default:
		_, accuracy := big.NewFloat(format.Float64(format.Abs(bits))).Int(n)
		n.Add(n.Lsh(n, 1), truth(accuracy != big.Exact))
	}
	if bits&format.SignBit() != 0 {
		n.Neg(n)
	}
	return n
}
