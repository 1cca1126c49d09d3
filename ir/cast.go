package ir

import "github.com/irrefute/irrefute/ir/num"

// Format returns the format of half, bfloat, float, double or a small float, or
// of a vector of one of them. For any other type it returns false.
func (t *Type) Format() (num.Format, bool) {
	switch t.Scalar().Kind {
	case HalfKind:
		return num.Half, true
	case BFloatKind:
		return num.BFloat, true
	case FloatKind:
		return num.Single, true
	case DoubleKind:
		return num.Double, true
	case SmallFloatKind:
		return num.NewFormat(t.Scalar().Ints[0], t.Scalar().Ints[1]), true
	}
	return 0, false
}

// SmallFloat returns a float type that LLVM lacks and no file can hold. Only the
// interpreter knows it, so that a claim about all formats can be tried on every
// value of small ones.
func SmallFloat(exponentBits, fractionBits int) *Type {
	return intern(Type{Kind: SmallFloatKind, Bits: 1 + exponentBits + fractionBits, Ints: []int{exponentBits, fractionBits}})
}

// CanCast reports whether the cast op may go from one type to the other.
func (l *Layout) CanCast(op Opcode, from, to *Type) bool {
	x, y := from.Scalar(), to.Scalar()
	if op == BitCast {
		return canBitCast(from, to)
	}
	if from.IsVector() != to.IsVector() || from.Lanes(1) != to.Lanes(1) || from.Scalable != to.Scalable {
		return false
	}
	switch op {
	case Trunc:
		return x.IsInt() && y.IsInt() && x.Bits > y.Bits
	case ZExt, SExt:
		return x.IsInt() && y.IsInt() && x.Bits < y.Bits
	case FPTrunc:
		return x.IsFloat() && y.IsFloat() && x.Bits > y.Bits
	case FPExt:
		return x.IsFloat() && y.IsFloat() && x.Bits < y.Bits
	case FPToUI, FPToSI:
		return x.IsFloat() && y.IsInt()
	case UIToFP, SIToFP:
		return x.IsInt() && y.IsFloat()
	case PtrToInt:
		return x.IsPointer() && y.IsInt()
	case PtrToAddr:
		return x.IsPointer() && y.IsInt() && y.Bits == l.IndexBits(x.AddrSpace)
	case IntToPtr:
		return x.IsInt() && y.IsPointer()
	case AddrSpaceCast:
		return x.IsPointer() && y.IsPointer() && x.AddrSpace != y.AddrSpace
	}
	return false
}

func canBitCast(from, to *Type) bool {
	x, y := from.Scalar(), to.Scalar()
	if from.Scalable != to.Scalable {
		return false
	}
	if x.IsPointer() || y.IsPointer() {
		return x.IsPointer() && y.IsPointer() && x.AddrSpace == y.AddrSpace && from.Lanes(1) == to.Lanes(1)
	}
	return x.Bits > 0 && x.Bits*from.Lanes(1) == y.Bits*to.Lanes(1)
}
