package term

import "fmt"

// slice names a result of Extract or Trunc. Both descend into operands, which
// without a record would take time exponential in the depth of a shared term.
type slice struct {
	of         *Term
	low, width int // low is -1 for Trunc
}

func (b *Builder) remember(key slice, build func() *Term) *Term {
	r := b.slices[key]
	if r == nil {
		r = build()
		b.slices[key] = r
	}
	return r
}

// Extract returns the width bits that start at bit low.
func (t *Term) Extract(low, width int) *Term {
	switch {
	case low < 0 || width < 1 || low+width > t.Width():
		panic(fmt.Sprintf("term: %d bits from bit %d of %d", width, low, t.width))
	case width == t.Width():
		return t
	case t.IsConst():
		return t.b.Const(t.value.Extract(low, width))
	}
	return t.b.remember(slice{t, low, width}, func() *Term { return t.extract(low, width) })
}

func (t *Term) extract(low, width int) *Term {
	x, y := t.args[0], t.args[1]
	if t.isFloat() && low == t.Width()-1 {
		if sign := t.plainSign(); sign != nil {
			return sign
		}
	}
	switch t.op {
	case OpExtract:
		return x.Extract(int(t.detail)+low, width)
	case OpNot:
		return x.Extract(low, width).Not()
	case OpConcat:
		switch at := y.Width(); {
		case low >= at:
			return x.Extract(low-at, width)
		case low+width <= at:
			return y.Extract(low, width)
		default:
			return x.Extract(0, low+width-at).Concat(y.Extract(low, at-low))
		}
	case OpSExt:
		low = min(low, x.Width()-1)
		return x.Extract(low, min(width, x.Width()-low)).SExt(width)
	case OpIte:
		if y.IsConst() && t.args[2].IsConst() {
			return x.Ite(y.Extract(low, width), t.args[2].Extract(low, width))
		}
	}
	return t.b.intern(shape{op: OpExtract, width: int32(width), detail: uint64(low), args: [3]*Term{t}})
}

// Bit returns bit i as a truth value.
func (t *Term) Bit(i int) *Term { return t.Extract(i, 1) }

// Top returns the n highest bits.
func (t *Term) Top(n int) *Term { return t.Extract(t.Width()-n, n) }

// Sign returns the highest bit.
func (t *Term) Sign() *Term { return t.Top(1) }

// Trunc returns the low bits, and unlike Extract computes them in the narrow
// width where it can. Extract suits a value that will be put together again.
func (t *Term) Trunc(width int) *Term {
	if width == t.Width() || t.arity == 0 {
		return t.Extract(0, width)
	}
	return t.b.remember(slice{t, -1, width}, func() *Term {
		x, y := t.args[0], t.args[1]
		switch t.op {
		case OpNot:
			return x.Trunc(width).Not()
		case OpAnd, OpXor, OpAdd, OpSub, OpMul:
			return t.rebuild([3]*Term{x.Trunc(width), y.Trunc(width)})
		case OpIte:
			return x.Ite(y.Trunc(width), t.args[2].Trunc(width))
		case OpConcat:
			if width <= y.Width() {
				return y.Trunc(width)
			}
		case OpSExt, OpExtract:
			if t.detail == 0 && width <= x.Width() {
				return x.Trunc(width)
			}
		}
		return t.Extract(0, width)
	})
}

// Concat returns t above low. Chains lean right, with neighbours merged.
func (t *Term) Concat(low *Term) *Term {
	if t.op == OpConcat {
		return t.args[0].Concat(t.args[1].Concat(low))
	}
	if r := adjoin(t, low); r != nil {
		return r
	}
	if low.op == OpConcat {
		if r := adjoin(t, low.args[0]); r != nil {
			return r.Concat(low.args[1])
		}
	}
	return binary(OpConcat, t.Width()+low.Width(), t, low)
}

// adjoin returns high above low if that is one constant or one slice, or nil.
func adjoin(high, low *Term) *Term {
	switch {
	case high.IsConst() && low.IsConst():
		return high.b.Const(high.value.Concat(low.value))
	case high.op == OpNot && low.op == OpNot:
		if r := adjoin(high.args[0], low.args[0]); r != nil {
			return r.Not()
		}
	case high.op == OpExtract && low.op == OpExtract && high.args[0] == low.args[0] &&
		high.detail == low.detail+uint64(low.width):
		return low.args[0].Extract(int(low.detail), high.Width()+low.Width())
	}
	return nil
}

// ZExt zero-extends or truncates.
func (t *Term) ZExt(width int) *Term {
	if width <= t.Width() {
		return t.Trunc(width)
	}
	return t.b.Zero(width - t.Width()).Concat(t)
}

// SExt sign-extends or truncates.
func (t *Term) SExt(width int) *Term {
	switch {
	case width <= t.Width():
		return t.Trunc(width)
	case t.op == OpSExt:
		return t.args[0].SExt(width)
	case t.op == OpConcat && t.args[0].IsConst():
		return t.args[0].SExt(width - t.args[1].Width()).Concat(t.args[1])
	}
	return t.b.node(shape{op: OpSExt, width: int32(width), args: [3]*Term{t}})
}

// Extend is SExt if signed, and ZExt if not.
func (t *Term) Extend(width int, signed bool) *Term {
	if signed {
		return t.SExt(width)
	}
	return t.ZExt(width)
}

// Pad appends zeros below t, up to the given width.
func (t *Term) Pad(width int) *Term {
	if width == t.Width() {
		return t
	}
	return t.Concat(t.b.Zero(width - t.Width()))
}

// Shl shifts left; from the width on, the result is zero.
func (t *Term) Shl(by *Term) *Term { return t.shift(OpShl, by) }

// LShr shifts right, bringing in zeros.
func (t *Term) LShr(by *Term) *Term { return t.shift(OpLShr, by) }

// AShr shifts right, bringing in the sign.
func (t *Term) AShr(by *Term) *Term { return t.shift(OpAShr, by) }

func (t *Term) shift(op Op, by *Term) *Term {
	sameWidth(t, by)
	w := t.Width()
	if t.isZero() {
		return t
	}
	if !by.IsConst() || t.IsConst() {
		return binary(op, w, t, by)
	}
	kept := w - int(by.value.Clamp(uint64(w)))
	switch {
	case op == OpAShr:
		return t.Top(max(kept, 1)).SExt(w)
	case kept == 0:
		return t.Like(0)
	case op == OpShl:
		return t.Extract(0, kept).Pad(w)
	}
	return t.Top(kept).ZExt(w)
}

// Normalize shifts t left until its top bit is set, and returns that with the
// distance, as a number of the given width. For zero the distance means
// nothing.
func (t *Term) Normalize(width int) (shifted, distance *Term) {
	w := t.Width()
	if t.op == OpConcat && t.args[0].isZero() {
		shifted, distance = t.args[1].Normalize(width)
		return shifted.Pad(w), distance.Add(distance.Like(t.args[0].Width()))
	}
	distance = t.b.False
	step := 1
	for step < w {
		step *= 2
	}
	for step /= 2; step > 0; step /= 2 {
		empty := t.Top(step).Is(0)
		t = empty.Ite(t.Extract(0, w-step).Pad(w), t)
		distance = distance.Concat(empty)
	}
	return t, distance.ZExt(width)
}
