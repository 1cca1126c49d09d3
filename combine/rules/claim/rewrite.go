package claim

import (
	"math/big"
	"slices"
)

// basic does what every Builder does. Like rewrite, it returns nil if the term stays as it is.
func (b *Builder) basic(op Op, args []*Term) *Term {
	if op == All {
		return b.conjunction(args)
	}
	x, y := args[0], args[len(args)-1]
	switch {
	case op == Not && x.Op == Not:
		return x.Args[0]
	case op == Not && x.Op == Truth:
		return b.Bool(x.IsFalse())
	case op == Choose && (x.IsTrue() || args[1] == y):
		return args[1]
	case op == Choose && x.IsFalse():
		return y
	case op == Choose && x.Op == Not:
		return b.Make(Choose, x.Args[0], y, args[1])
	case op == Equal || op == Less:
		if d := y.Sub(x); d.Op == Const {
			return b.Bool(compute(op, []*big.Int{zero, d.Value}).Sign() != 0)
		}
	case x.Op == Const && y.Op == Const:
		if v := compute(op, []*big.Int{x.Value, y.Value}); v != nil && op.IsCondition() {
			return b.Bool(v.Sign() != 0)
		} else if v != nil {
			return b.Big(v)
		}
	case op == Times && x.Op == Const && (b.plain || exponent(x) == nil):
		return y.Scale(x.Value)
	case op == Times && y.Op == Const && (b.plain || exponent(y) == nil):
		return x.Scale(y.Value)
	case op == Bit && x.Op == Const:
		return b.bitOfConstant(x.Value, y)
	case op == Bit && x.Op == Choose:
		return x.Args[0].Choose(x.Args[1].Apply(Bit, y), x.Args[2].Apply(Bit, y))
	}
	return nil
}

func (b *Builder) conjunction(args []*Term) *Term {
	var parts []*Term
	for _, arg := range args {
		if !arg.IsTrue() {
			parts = append(parts, arg.Conjuncts()...)
		}
	}
	parts = slices.Compact(slices.SortedFunc(slices.Values(parts), byID))
	switch {
	case len(parts) == 0:
		return b.Bool(true)
	case len(parts) == 1:
		return parts[0]
	case slices.ContainsFunc(parts, func(t *Term) bool { return t.IsFalse() || t.Op == Not && slices.Contains(parts, t.Args[0]) }):
		return b.Bool(false)
	}
	return b.intern(Term{Op: All, Args: parts})
}

// bitOfConstant says that i lies in one of the runs of ones.
func (b *Builder) bitOfConstant(c *big.Int, i *Term) *Term {
	var runs []*Term
	end := c.BitLen() + 1
	for from := 0; from < end; from++ {
		if c.Bit(from) == 0 {
			continue
		}
		inside := b.Int(int64(from)).AtMost(i)
		for from < end && c.Bit(from) == 1 {
			from++
		}
		if from < end {
			inside = b.All(inside, i.Less(b.Int(int64(from))))
		}
		runs = append(runs, inside)
	}
	return b.Any(runs...)
}

// exponent returns an n, not negative, for which t is surely 2^n, or nil.
func exponent(t *Term) *Term {
	switch {
	case t.Op == Const && t.Value.Sign() > 0 && int(t.Value.TrailingZeroBits()) == t.Value.BitLen()-1:
		return t.b.Int(int64(t.Value.BitLen() - 1))
	case t.Op == Pow2 && t.b.NonNegative(t.Args[0]):
		return t.Args[0]
	}
	return nil
}

// rewrite applies the identities that may rest on what the Builder knows. The
// prover's lemmas hold a proof of each.
func (b *Builder) rewrite(op Op, args []*Term) *Term {
	x, y := args[0], args[len(args)-1]
	switch op {
	case Low, Wrap:
		return b.cut(op, x, y)
	case Up, Down:
		switch {
		case x.Is(0) || y.Is(0):
			return x
		case op == Up && (x.Is(1) || x.Is(-1)):
			return y.Apply(Pow2).Scale(x.Value)
		case op == Down && (x.Op == Low || x.Op == Wrap) && x.Args[1] == y.Plus(1) && b.NonNegative(y):
			sign := x.Apply(Wrap, x.Args[1]).Negative()
			return sign.Choose(b.Int(map[Op]int64{Low: 1, Wrap: -1}[x.Op]), b.Int(0))
		}
	case Quot, Rem:
		if n := exponent(y); n != nil {
			return x.Apply(map[Op]Op{Quot: Down, Rem: Low}[op], n)
		}
		if b.within(x, b.Int(0), y) {
			return map[Op]*Term{Quot: b.Int(0), Rem: x}[op]
		}
	case Size, Zeros, Ones:
		if n := exponent(x); n != nil {
			return map[Op]*Term{Size: n.Plus(1), Zeros: n, Ones: b.Int(1)}[op]
		}
	case Less:
		return b.compare(op, x, y)
	case And, Or, Xor, Times, Equal:
		if t := b.oneWay(op, x, y); t != nil {
			return t
		}
		return b.oneWay(op, y, x)
	}
	return nil
}

// within reports whether from <= t < to is known.
func (b *Builder) within(t, from, to *Term) bool {
	return b.NonNegative(t.Sub(from)) && b.NonNegative(to.Sub(t).Plus(-1))
}

// cut simplifies Low and Wrap.
func (b *Builder) cut(op Op, z, n *Term) *Term {
	from, to := b.Int(0), n.Apply(Pow2)
	if op == Wrap {
		to = n.Plus(-1).Apply(Pow2)
		from = to.Neg()
	}
	keeps := func(t *Term) bool { return (t.Op == Low || t.Op == Wrap) && b.NonNegative(t.Args[1].Sub(n)) }
	switch {
	case (op == Low || b.NonNegative(n.Plus(-1))) && b.within(z, from, to):
		return z
	case op == Low && z.Is(-1):
		return to.Plus(-1)
	case z.Op == Up && z.Args[0] == n.Apply(Pow2).Plus(-1):
		return z.Args[1].Apply(Pow2).Neg().Apply(op, n)
	case keeps(z):
		return z.Args[0].Apply(op, n)
	case z.Op == Sum && len(z.Args) == 1 && z.Coefs[0].Cmp(big.NewInt(-1)) == 0 && keeps(z.Args[0]):
		return b.Big(z.Value).Sub(z.Args[0].Args[0]).Apply(op, n)
	case z.Op == Sum:
		if i := slices.Index(z.Args, n.Apply(Pow2)); i >= 0 {
			return z.Sub(z.Args[i].Scale(z.Coefs[i])).Apply(op, n)
		}
	}
	return nil
}

// oneWay simplifies a commutative operation by the form of y.
func (b *Builder) oneWay(op Op, x, y *Term) *Term {
	switch {
	case op == Equal && x.Op == Ones && y.Is(1):
		return x.Args[0].IsPow2()
	case op == Equal:
		return b.compare(op, x, y)
	case op == Times:
		if n := exponent(y); n != nil {
			return x.Apply(Up, n)
		}
		return nil
	case op == And && y.Is(0), op != Xor && x == y:
		return y
	case x == y:
		return b.Int(0)
	case y.Is(0):
		return x
	}
	switch n := exponent(y.Plus(1)); {
	case n != nil && op == And:
		return x.Apply(Low, n)
	case n != nil && op == Xor && b.within(x, b.Int(0), y.Plus(1)):
		return x.Neg().Plus(-1).Apply(Low, n)
	}
	return nil
}

func (b *Builder) compare(op Op, x, y *Term) *Term {
	isTable := func(t *Term) bool { return t.Op == Choose && t.Args[1].Op == Const && t.Args[2].Op == Const }
	switch {
	case isTable(x) && y.Op == Const:
		return x.Args[0].Choose(x.Args[1].Apply(op, y), x.Args[2].Apply(op, y))
	case b.NonNegative(y.Sub(x).Plus(-1)):
		return b.Bool(op == Less)
	case op == Less && b.NonNegative(x.Sub(y)):
		return b.Bool(false)
	}
	return nil
}
