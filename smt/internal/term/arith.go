package term

// Add returns the wrapped sum. A constant is kept as the outermost addend, so
// that addresses with one base differ in plain sight.
func (t *Term) Add(u *Term) *Term {
	x, y := ordered(t, u)
	switch {
	case y.isZero():
		return x
	case x.width == 1:
		return x.Xor(y)
	case x.hasOffset() && y.IsConst():
		return x.args[0].Add(x.args[1].Add(y))
	case x.hasOffset():
		return x.args[0].Add(y).Add(x.args[1])
	case y.hasOffset():
		return x.Add(y.args[0]).Add(y.args[1])
	case x.op == OpSub && x.args[1] == y:
		return x.args[0]
	case y.op == OpSub && y.args[1] == x:
		return y.args[0]
	}
	return binary(OpAdd, x.Width(), x, y)
}

func (t *Term) hasOffset() bool { return t.op == OpAdd && t.args[1].IsConst() }

// Sub returns the wrapped difference.
func (t *Term) Sub(u *Term) *Term {
	sameWidth(t, u)
	switch {
	case t == u:
		return t.Like(0)
	case u.IsConst():
		return t.Add(t.b.Const(u.value.Neg()))
	case t.width == 1:
		return t.Xor(u)
	case t.hasOffset():
		return t.args[0].Sub(u).Add(t.args[1])
	case u.hasOffset():
		return t.Sub(u.args[0]).Sub(u.args[1])
	case t.op == OpAdd && t.args[0] == u:
		return t.args[1]
	case t.op == OpAdd && t.args[1] == u:
		return t.args[0]
	}
	return binary(OpSub, t.Width(), t, u)
}

// Neg returns the wrapped negation.
func (t *Term) Neg() *Term { return t.Like(0).Sub(t) }

// Abs returns the magnitude; the least signed value is its own.
func (t *Term) Abs() *Term { return t.Sign().Ite(t.Neg(), t) }

// needs returns how many low bits plainly suffice for t, read with or without
// a sign.
func (t *Term) needs(signed bool) int {
	extra := 0
	if signed {
		extra = 1
	}
	switch {
	case t.IsConst() && signed:
		return t.Width() - t.value.SignBits() + 1
	case t.IsConst():
		return max(t.value.BitLen(), 1)
	case t.op == OpSExt && signed:
		return t.args[0].Width()
	case t.op == OpConcat && t.args[0].isZero():
		return t.args[1].Width() + extra
	}
	return t.Width()
}

// Mul returns the wrapped product, computed no wider than it needs to be.
func (t *Term) Mul(u *Term) *Term {
	x, y := ordered(t, u)
	w := x.Width()
	switch {
	case x.IsConst():
		return binary(OpMul, w, x, y)
	case y.isZero():
		return y
	case w == 1:
		return x.And(y)
	case y.isOnes():
		return x.Neg()
	case y.IsConst() && y.value.IsPowerOfTwo():
		return x.Shl(x.Like(y.value.TrailingZeros()))
	case y.IsConst() && x.op == OpMul && x.args[1].IsConst():
		return x.args[0].Mul(x.args[1].Mul(y))
	}
	for _, signed := range []bool{false, true} {
		if n := x.needs(signed) + y.needs(signed); n < w {
			return x.Extract(0, n).Mul(y.Extract(0, n)).Extend(w, signed)
		}
	}
	return binary(OpMul, w, x, y)
}

// UDiv returns the unsigned quotient; division by zero sets every bit.
func (t *Term) UDiv(u *Term) *Term {
	sameWidth(t, u)
	if u.IsConst() && u.value.IsPowerOfTwo() {
		return t.LShr(t.Like(u.value.TrailingZeros()))
	}
	if n := max(t.needs(false), u.needs(false)); n < t.Width() {
		return u.Is(0).Ite(t.Like(-1), t.Extract(0, n).UDiv(u.Extract(0, n)).ZExt(t.Width()))
	}
	return binary(OpUDiv, t.Width(), t, u)
}

// URem returns the unsigned remainder; division by zero leaves t.
func (t *Term) URem(u *Term) *Term {
	sameWidth(t, u)
	if u.IsConst() && u.value.IsPowerOfTwo() {
		return t.And(u.Sub(u.Like(1)))
	}
	if n := max(t.needs(false), u.needs(false)); n < t.Width() {
		return t.Extract(0, n).URem(u.Extract(0, n)).ZExt(t.Width())
	}
	return binary(OpURem, t.Width(), t, u)
}

// SDiv returns the signed quotient; division by zero gives -1, or 1 if t is
// negative.
func (t *Term) SDiv(u *Term) *Term {
	sameWidth(t, u)
	if t.Sign().IsFalse() && u.Sign().IsFalse() {
		return t.UDiv(u)
	}
	return binary(OpSDiv, t.Width(), t, u)
}

// SRem returns the signed remainder; division by zero leaves t.
func (t *Term) SRem(u *Term) *Term {
	sameWidth(t, u)
	if t.Sign().IsFalse() && u.Sign().IsFalse() {
		return t.URem(u)
	}
	return binary(OpSRem, t.Width(), t, u)
}

// Fits returns whether t keeps its value when cut to width bits.
func (t *Term) Fits(width int, signed bool) *Term {
	switch {
	case t.needs(signed) <= width:
		return t.b.True
	case signed:
		top := t.Top(t.Width() - width + 1)
		return top.Is(0).Or(top.Is(-1))
	}
	return t.Top(t.Width() - width).Is(0)
}
