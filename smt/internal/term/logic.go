package term

// Not returns the complement.
func (t *Term) Not() *Term {
	switch t.op {
	case OpNot:
		return t.args[0]
	case OpConcat:
		return t.args[0].Not().Concat(t.args[1].Not())
	}
	return t.b.node(shape{op: OpNot, width: t.width, args: [3]*Term{t}})
}

func opposite(x, y *Term) bool {
	return x.op == OpNot && x.args[0] == y || y.op == OpNot && y.args[0] == x
}

// And returns the bitwise conjunction.
func (t *Term) And(u *Term) *Term {
	x, y := ordered(t, u)
	switch {
	case x == y, y.isOnes():
		return x
	case y.isZero():
		return y
	case opposite(x, y):
		return x.Like(0)
	}
	if r := absorb(x, y); r != nil {
		return r
	}
	if r := absorb(y, x); r != nil {
		return r
	}
	if r := piecewise(x, y, (*Term).And); r != nil {
		return r
	}
	return binary(OpAnd, x.Width(), x, y)
}

// absorb simplifies x & y where y is built from x, or returns nil.
func absorb(x, y *Term) *Term {
	if y.op == OpAnd {
		for _, a := range y.Args() {
			if a == x {
				return y
			}
			if opposite(a, x) {
				return x.Like(0)
			}
		}
	}
	if y.op != OpNot || y.args[0].op != OpAnd {
		return nil
	}
	both := y.args[0].args
	for i, a := range both[:2] {
		if opposite(a, x) {
			return x
		}
		if a == x {
			return x.And(both[1-i].Not())
		}
	}
	// The two arms of a branch meet again: (p & c) | (p & ~c) is p.
	if x.op == OpNot && x.args[0].op == OpAnd {
		other := x.args[0].args
		for i := range 4 {
			if both[i/2] == other[i%2] && opposite(both[1-i/2], other[1-i%2]) {
				return both[i/2].Not()
			}
		}
	}
	return nil
}

// piecewise applies a bitwise operator on each side of a boundary that both
// operands have, or returns nil. It makes masks, shifts and extensions meet in
// one form. A constant, which comes last, has a boundary anywhere.
func piecewise(x, y *Term, op func(x, y *Term) *Term) *Term {
	at := 0
	switch {
	case x.op == OpConcat && (y.IsConst() || y.op == OpConcat):
		at = x.args[1].Width()
	case y.IsConst() && !x.IsConst():
		const mostEdges = 2
		edges := y.value.Xor(y.value.AShr(1))
		if edges.OnesCount() <= mostEdges {
			at = edges.BitLen()
		}
	}
	if at == 0 {
		return nil
	}
	high := x.Width() - at
	return op(x.Top(high), y.Top(high)).Concat(op(x.Extract(0, at), y.Extract(0, at)))
}

// Or returns the bitwise disjunction.
func (t *Term) Or(u *Term) *Term {
	switch {
	case u.isZero() && t.width == u.width:
		return t
	case t.isZero() && t.width == u.width:
		return u
	}
	return t.Not().And(u.Not()).Not()
}

// Implies returns the implication of two truth values.
func (t *Term) Implies(u *Term) *Term { return t.And(u.Not()).Not() }

// Xor returns the bitwise difference.
func (t *Term) Xor(u *Term) *Term {
	x, y := ordered(t, u)
	switch {
	case x == y:
		return x.Like(0)
	case y.isZero():
		return x
	case y.isOnes():
		return x.Not()
	case x.op == OpNot:
		return x.args[0].Xor(y).Not()
	case y.op == OpNot:
		return x.Xor(y.args[0]).Not()
	}
	if r := piecewise(x, y, (*Term).Xor); r != nil {
		return r
	}
	return binary(OpXor, x.Width(), x, y)
}

// All returns the conjunction of truth values.
func (b *Builder) All(terms ...*Term) *Term {
	all := b.True
	for _, t := range terms {
		all = all.And(t)
	}
	return all
}

// Any returns the disjunction of truth values.
func (b *Builder) Any(terms ...*Term) *Term {
	some := b.False
	for _, t := range terms {
		some = some.Or(t)
	}
	return some
}

// Ite returns x where the truth value t holds, and y elsewhere.
func (t *Term) Ite(x, y *Term) *Term {
	sameWidth(t, t.b.True)
	sameWidth(x, y)
	switch {
	case t.IsTrue(), x == y:
		return x
	case t.IsFalse():
		return y
	case t.op == OpNot:
		return t.args[0].Ite(y, x)
	case x.op == OpIte && x.args[0] == t:
		return t.Ite(x.args[1], y)
	case y.op == OpIte && y.args[0] == t:
		return t.Ite(x, y.args[2])
	case x.IsTrue(), x == t:
		return t.Or(y)
	case x.IsFalse():
		return t.Not().And(y)
	case y.IsTrue():
		return t.Implies(x)
	case y.IsFalse(), y == t:
		return t.And(x)
	case x.op == OpConcat && y.op == OpConcat && (x.args[0] == y.args[0] || x.args[1] == y.args[1]):
		return t.Ite(x.args[0], y.args[0]).Concat(t.Ite(x.args[1], y.args[1]))
	}
	return t.b.intern(shape{op: OpIte, width: x.width, args: [3]*Term{t, x, y}})
}

// choosesConst reports whether t chooses between a constant and something else.
func (t *Term) choosesConst() bool {
	return t.op == OpIte && (t.args[1].IsConst() || t.args[2].IsConst())
}

// Eq returns whether t and u are equal.
func (t *Term) Eq(u *Term) *Term {
	t.b.tick()
	x, y := ordered(t, u)
	switch {
	case x == y:
		return x.b.True
	case x.IsConst():
		return x.b.False
	case x.width == 1:
		return x.Xor(y).Not()
	case x.op == OpNot && (y.IsConst() || y.op == OpNot):
		return x.args[0].Eq(y.Not())
	case x.choosesConst() && y.IsConst():
		return x.args[0].Ite(x.args[1].Eq(y), x.args[2].Eq(y))
	case x.op == OpIte && y.op == OpIte && x.args[0] == y.args[0] && (x.args[1] == y.args[1] || x.args[2] == y.args[2]):
		return x.args[0].Ite(x.args[1].Eq(y.args[1]), x.args[2].Eq(y.args[2]))
	case x.op == OpSExt && y.op == OpSExt && x.args[0].width == y.args[0].width:
		return x.args[0].Eq(y.args[0])
	case x.op == OpAdd && x.args[1].IsConst() && y.IsConst():
		return x.args[0].Eq(y.Sub(x.args[1]))
	case x.op == OpConcat && (y.IsConst() || y.op == OpConcat && x.args[0].width == y.args[0].width):
		return x.eqByParts(y)
	case y.op == OpConcat && y.args[1].op == OpExtract && y.args[1].args[0] == x && y.args[1].detail == 0:
		return y.eqByParts(x)
	}
	if r := eqOffsets(x, y); r != nil {
		return r
	}
	if d, ok := constantDifference(x, y); ok {
		return x.b.Bool(d.IsZero())
	}
	return binary(OpEq, 1, x, y)
}

// eqOffsets moves the constants of p+c = q+d to one side, or returns nil. The
// bytes of two accesses then share their comparisons.
func eqOffsets(x, y *Term) *Term {
	split := func(t *Term) (base, offset *Term) {
		if t.hasOffset() {
			return t.args[0], t.args[1]
		}
		return t, t.Like(0)
	}
	if !x.hasOffset() && !y.hasOffset() {
		return nil
	}
	p, c := split(x)
	q, d := split(y)
	if p.id > q.id {
		p, c, q, d = q, d, p, c
	}
	switch {
	case p == q:
		return c.Eq(d)
	case c.isZero():
		return nil
	}
	return p.Eq(q.Add(d.Sub(c)))
}

// eqByParts compares each half of the concatenation t with the same bits of u.
func (t *Term) eqByParts(u *Term) *Term {
	high, low := t.args[0], t.args[1]
	return high.Eq(u.Top(high.Width())).And(low.Eq(u.Extract(0, low.Width())))
}

// Ne returns whether t and u differ.
func (t *Term) Ne(u *Term) *Term { return t.Eq(u).Not() }

// Is returns whether t equals the constant v.
func (t *Term) Is(v int) *Term { return t.Eq(t.Like(v)) }

// Ult returns whether t < u as unsigned numbers.
func (t *Term) Ult(u *Term) *Term {
	sameWidth(t, u)
	switch {
	case t == u, u.isZero(), t.isOnes():
		return t.b.False
	case t.isZero(), u.isOnes():
		return t.Ne(u)
	case u.IsConst() && u.value.IsOne():
		return t.Is(0)
	case t.width == 1:
		return t.Not().And(u)
	}
	if n := min(t.constantTop(), u.constantTop()); n > 0 && n < t.Width() {
		if t.Top(n) != u.Top(n) {
			return t.Top(n).Ult(u.Top(n))
		}
		return t.Extract(0, t.Width()-n).Ult(u.Extract(0, t.Width()-n))
	}
	return binary(OpUlt, 1, t, u)
}

// constantTop returns how many of the top bits are plainly constant.
func (t *Term) constantTop() int {
	if t.op == OpConcat {
		t = t.args[0]
	}
	if t.IsConst() {
		return t.Width()
	}
	return 0
}

// Slt returns whether t < u as signed numbers.
func (t *Term) Slt(u *Term) *Term {
	sameWidth(t, u)
	switch {
	case t == u:
		return t.b.False
	case u.isZero():
		return t.Sign()
	case t.isOnes():
		return u.Sign().Not()
	case t.op == OpSExt && u.op == OpSExt && t.args[0].width == u.args[0].width:
		return t.args[0].Slt(u.args[0])
	case t.constantTop() > 0 && u.constantTop() > 0:
		if t.Sign() != u.Sign() {
			return t.Sign()
		}
		return t.Ult(u)
	}
	return binary(OpSlt, 1, t, u)
}

// Ule returns whether t <= u as unsigned numbers.
func (t *Term) Ule(u *Term) *Term { return u.Ult(t).Not() }

// Sle returns whether t <= u as signed numbers.
func (t *Term) Sle(u *Term) *Term { return u.Slt(t).Not() }

// Below returns whether t, unsigned, is less than n, which need not fit in t.
func (t *Term) Below(n uint64) *Term {
	if t.width < 64 && n>>t.width != 0 {
		return t.b.True
	}
	return t.Ult(t.b.Uint(t.Width(), n))
}
