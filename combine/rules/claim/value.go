package claim

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// Value is an integer of the IR, or a float's encoding. Bits is from 0 to
// 2^Width - 1, even where it is poison.
type Value struct {
	Bits, Width, Poison *Term
	// Whole, unless nil, is the number that a float is; see Converted.
	Whole *Term
}

// Defined returns the low bits of z, as a value that is not poison.
func Defined(z, width *Term) Value {
	return Value{Bits: z.Apply(Low, width), Width: width, Poison: z.b.Bool(false)}
}

// IsSet reports whether a value of one bit is true.
func (v Value) IsSet() *Term { return v.Bits.Equal(v.Bits.b.Int(1)) }

func (v Value) signed() *Term { return v.Bits.Apply(Wrap, v.Width) }

func (v Value) read(signed bool) *Term {
	if signed {
		return v.signed()
	}
	return v.Bits
}

// Operation is an instruction on integers.
type Operation struct {
	Code      ir.Opcode
	Pred      ir.Predicate
	Intrinsic ir.Intrinsic
	// Flags holds, for each flag that the instruction may have, when it does.
	Flags map[ir.Flags]*Term
	// Width is that of the result.
	Width *Term
	Args  []Value
}

// Outcome is what an Operation does.
type Outcome struct {
	Value
	// Undefined is when it has undefined behaviour.
	Undefined *Term
}

// Apply gives the meaning of an operation whose types are valid, and reports
// whether there is one. A cast goes to any width.
func (o Operation) Apply() (Outcome, bool) {
	b := o.Width.b
	a := application{Operation: o, Builder: b, undefined: b.Bool(false)}
	for _, arg := range o.Args {
		a.poison = append(a.poison, arg.Poison)
	}
	x, y := o.Args[0], o.Args[min(1, len(o.Args)-1)]
	var z *Term
	switch o.Code {
	case ir.Add, ir.Sub, ir.Mul, ir.Shl:
		z = a.arithmetic(x, y)
	case ir.LShr, ir.AShr:
		a.poison = append(a.poison, o.Width.AtMost(y.Bits))
		a.promise(ir.Exact, x.Bits.Apply(Low, y.Bits).IsZero())
		z = x.read(o.Code == ir.AShr).Apply(Down, y.Bits)
	case ir.UDiv, ir.URem, ir.SDiv, ir.SRem:
		z = a.division(x, y)
	case ir.And, ir.Or, ir.Xor:
		a.promise(ir.Disjoint, a.logic(ir.And, x, y).IsZero())
		z = a.logic(o.Code, x, y)
	case ir.Trunc, ir.ZExt, ir.SExt:
		a.promise(ir.NNeg, x.signed().Negative().Not())
		a.promiseToFit(x.Bits, x.signed())
		z = x.read(o.Code == ir.SExt)
	case ir.ICmp:
		a.promise(ir.SameSign, x.signed().Negative().Equal(y.signed().Negative()))
		z = compare(o.Pred, x, y).AsNumber()
	case ir.Select:
		a.poison = []*Term{x.Poison, x.IsSet().Choose(y.Poison, o.Args[2].Poison)}
		z = x.IsSet().Choose(y.Bits, o.Args[2].Bits)
	case ir.Call:
		z = a.intrinsic(x, y)
	}
	for flag := range o.Flags {
		if !a.read.Has(flag) {
			z = nil
		}
	}
	if z == nil {
		return Outcome{}, false
	}
	return Outcome{Value{Bits: z.Apply(Low, o.Width), Width: o.Width, Poison: b.Any(a.poison...)}, a.undefined}, true
}

type application struct {
	Operation
	*Builder
	poison    []*Term // the ways to be
	undefined *Term
	read      ir.Flags // those that have been given a meaning
}

func (a *application) promise(flag ir.Flags, kept *Term) {
	if a.read |= flag; a.Flags[flag] != nil {
		a.poison = append(a.poison, a.All(a.Flags[flag], kept.Not()))
	}
}

func (a *application) promiseToFit(unsigned, signed *Term) {
	a.promise(ir.NUW, unsigned.Apply(Low, a.Width).Equal(unsigned))
	a.promise(ir.NSW, signed.Apply(Wrap, a.Width).Equal(signed))
}

func (a *application) arithmetic(x, y Value) *Term {
	exact := func(signed bool) *Term {
		switch a.Code {
		case ir.Add:
			return x.read(signed).Add(y.read(signed))
		case ir.Sub:
			return x.read(signed).Sub(y.read(signed))
		case ir.Mul:
			return x.read(signed).Apply(Times, y.read(signed))
		}
		return x.read(signed).Apply(Up, y.Bits)
	}
	if a.Code == ir.Shl {
		a.poison = append(a.poison, a.Width.AtMost(y.Bits))
	}
	a.promiseToFit(exact(false), exact(true))
	return exact(false)
}

func (a *application) division(x, y Value) *Term {
	a.undefined = a.Any(y.Poison, y.Bits.IsZero())
	quotient, remainder := x.Bits.Apply(Quot, y.Bits), x.Bits.Apply(Rem, y.Bits)
	if a.Code == ir.SDiv || a.Code == ir.SRem {
		// A poison dividend could be the least value.
		a.undefined = a.Any(a.undefined, a.All(a.Any(x.Poison, isLeast(x)), y.signed().Equal(a.Int(-1))))
		quotient, remainder = x.signed().Divide(y.signed()), x.signed().Modulo(y.signed())
	}
	if a.Code == ir.URem || a.Code == ir.SRem {
		return remainder
	}
	a.promise(ir.Exact, remainder.IsZero())
	return quotient
}

func isLeast(x Value) *Term { return x.Bits.Equal(x.Width.Plus(-1).Apply(Pow2)) }

// logic keeps conditions as conditions, so that a conjunction can be taken apart.
func (a *application) logic(code ir.Opcode, x, y Value) *Term {
	switch {
	case !a.Width.Is(1):
		return x.Bits.Apply(map[ir.Opcode]Op{ir.And: And, ir.Or: Or, ir.Xor: Xor}[code], y.Bits)
	case code == ir.And:
		return a.All(x.IsSet(), y.IsSet()).AsNumber()
	case code == ir.Or:
		return a.Any(x.IsSet(), y.IsSet()).AsNumber()
	}
	return x.IsSet().Equal(y.IsSet()).Not().AsNumber()
}

func compare(p ir.Predicate, x, y Value) *Term {
	switch p {
	case ir.EQ:
		return x.Bits.Equal(y.Bits)
	case ir.ULT, ir.SLT:
		return x.read(p == ir.SLT).Less(y.read(p == ir.SLT))
	case ir.UGT, ir.SGT:
		return compare(p.Swapped(), y, x)
	}
	return compare(p.Inverse(), x, y).Not()
}

// clamp returns the number of a width that is nearest to z.
func clamp(z, width *Term, signed bool) *Term {
	if half := width.Plus(-1).Apply(Pow2); signed {
		return z.Min(half.Plus(-1)).Max(half.Neg())
	}
	return z.Min(width.Apply(Pow2).Plus(-1)).Max(z.b.Int(0))
}

var signedIntrinsics = []ir.Intrinsic{ir.SMin, ir.SMax, ir.SCmp, ir.SAddSat, ir.SSubSat, ir.SShlSat}

func (a *application) intrinsic(x, y Value) *Term {
	signed := slices.Contains(signedIntrinsics, a.Intrinsic)
	left, right := x.read(signed), y.read(signed)
	saturate := func(z *Term) *Term { return clamp(z, a.Width, signed) }
	switch a.Intrinsic {
	case ir.SMin, ir.UMin:
		return left.Less(right).Choose(x.Bits, y.Bits)
	case ir.SMax, ir.UMax:
		return left.Less(right).Choose(y.Bits, x.Bits)
	case ir.SCmp, ir.UCmp:
		return right.Less(left).AsNumber().Sub(left.Less(right).AsNumber())
	case ir.SAddSat, ir.UAddSat:
		return saturate(left.Add(right))
	case ir.SSubSat, ir.USubSat:
		return saturate(left.Sub(right))
	case ir.SShlSat, ir.UShlSat:
		a.poison = append(a.poison, a.Width.AtMost(y.Bits))
		return saturate(left.Apply(Up, y.Bits))
	case ir.Abs:
		a.poison = append(a.poison, a.All(y.IsSet(), isLeast(x)))
		return x.signed().Abs()
	case ir.CtPop:
		return x.Bits.Apply(Ones)
	case ir.Ctlz, ir.Cttz:
		a.poison = append(a.poison, a.All(y.IsSet(), x.Bits.IsZero()))
		if a.Intrinsic == ir.Ctlz {
			return a.Width.Sub(x.Bits.Apply(Size))
		}
		return x.Bits.IsZero().Choose(a.Width, x.Bits.Apply(Zeros))
	case ir.BitReverse:
		return x.Bits.Apply(Reverse, a.Width)
	case ir.FShl, ir.FShr:
		n := a.Args[2].Bits.Apply(Rem, a.Width)
		if a.Intrinsic == ir.FShr {
			n = a.Width.Sub(n)
		}
		return x.Bits.Apply(Up, n).Apply(Or, y.Bits.Apply(Down, a.Width.Sub(n)))
	}
	return nil
}
