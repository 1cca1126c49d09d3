package ir

// CanCast reports whether the cast op may go from one type to the other.
func (l *Layout) CanCast(op Opcode, from, to *Type) bool {
	x, y := from.Scalar(), to.Scalar()
	if op == BitCast {
		return l.canBitCast(from, to)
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

func (l *Layout) canBitCast(from, to *Type) bool {
	x, y := from.Scalar(), to.Scalar()
	if from.Scalable != to.Scalable {
		return false
	}
	if x.IsPointer() && y.IsByte() || x.IsByte() && y.IsPointer() {
		return l.Bits(x)*uint64(from.Lanes(1)) == l.Bits(y)*uint64(to.Lanes(1))
	}
	if x.IsPointer() || y.IsPointer() {
		return x.IsPointer() && y.IsPointer() && x.AddrSpace == y.AddrSpace && from.Lanes(1) == to.Lanes(1)
	}
	return x.Bits > 0 && x.Bits*from.Lanes(1) == y.Bits*to.Lanes(1)
}
