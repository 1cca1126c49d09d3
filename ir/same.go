package ir

import "slices"

// SameValue reports whether a and b are one value, or constants that are equal
// however they are written.
func SameValue(a, b Value) bool {
	x, xIsConst := a.(*Const)
	y, yIsConst := b.(*Const)
	switch {
	case a == b:
		return true
	case !xIsConst || !yIsConst || x.Ty != y.Ty:
		return false
	case x.Kind != y.Kind:
		return sameMembers(x, y)
	case x.Kind == ExprConst:
		e, f := x.Expr, y.Expr
		if e.Op != f.Op || e.Pred != f.Pred || e.Flags != f.Flags || e.ElemType != f.ElemType || !slices.Equal(e.Indices, f.Indices) {
			return false
		}
	case x.Kind == IntConst || x.Kind == FloatConst:
		return x.Bits.Eq(y.Bits)
	}
	return x.Bytes == y.Bytes && slices.EqualFunc(x.Operands(), y.Operands(), SameValue)
}

// sameMembers compares constants of one type that have different forms.
func sameMembers(x, y *Const) bool {
	if !x.Ty.IsAggregate() && !x.Ty.IsVector() || x.Kind == ExprConst || y.Kind == ExprConst {
		return false
	}
	n := x.Ty.Members()
	if x.Kind != AggregateConst && y.Kind != AggregateConst && x.Kind != StringConst && y.Kind != StringConst {
		n = min(n, 1) // both are uniform
	}
	for i := range n {
		if !SameValue(x.Member(i), y.Member(i)) {
			return false
		}
	}
	return true
}
