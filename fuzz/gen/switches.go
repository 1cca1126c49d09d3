package gen

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// switchStatement makes a switch that could become a table, a bit test, a
// select or a tree of compares.
func (g *generator) switchStatement() {
	v, cases, covered := g.switchCases()
	after := g.newMerge(g.resultTypes()...)
	arms := make([]*ir.Block, 1+g.intn(min(len(cases), 8)))
	for i := range arms {
		arms[i] = g.block()
	}
	direct := g.valuesFor(after, g.open())
	otherwise := g.block()
	sw := g.b.Switch(v, otherwise)
	for i, c := range cases {
		to := arms[i%len(arms)]
		if i >= len(arms) && g.coin() {
			if to = pick(g, arms...); g.oneIn(6) {
				to = g.edge(after, direct...)
			}
		}
		sw.AddCase(ir.ConstBits(v.Type(), c), to)
	}
	g.weigh(sw)

	fill := g.switchArms(after.phis[0].Type(), v)
	for i, arm := range arms {
		g.arm(arm, after, func() { fill(i) })
	}
	if covered && g.may(Assumptions, 2) {
		g.enter(otherwise)
		g.b.Unreachable()
	} else {
		g.arm(otherwise, after, func() { fill(len(arms)) })
	}
	g.arrive(after)
}

// switchArms returns what fills arm i of a switch on v, whose result has type t.
func (g *generator) switchArms(t *ir.Type, v ir.Value) func(i int) {
	give := func(v ir.Value) { g.values = append(g.values, available{v, true}) }
	switch style := g.intn(5); {
	case style == 0 && t.IsInt(): // a linear function of the arm, perhaps a wrapping one
		base, slope := g.intBits(t.Bits), g.intBits(t.Bits)
		return func(i int) { give(ir.ConstBits(t, base.Add(slope.Mul(num.FromInt(t.Bits, int64(i)))))) }
	case style <= 2:
		return func(int) {
			if g.may(Poison, 24) {
				give(ir.Poison(t))
			} else {
				give(g.constant(t))
			}
		}
	}
	return func(i int) {
		switch {
		case g.oneIn(4):
			give(v)
		case i < 3 && g.coin():
			g.nested()
		}
	}
}

// switchCases returns a value and distinct cases for it, and whether they are
// all the values that it can have.
func (g *generator) switchCases() (v ir.Value, cases []num.Int, covered bool) {
	if g.may(BackendShapes, 5) {
		v, cases = g.chunkedCases()
		return v, cases, false
	}
	t := g.theme.scalar
	if g.may(WideIntegers|BackendShapes, 4) {
		t = g.intAtLeast(128)
	}
	n := 2 + g.few(8)
	if g.may(BackendShapes, 2) {
		n = g.between(4, 24)
	}
	base, stride := num.Zero(t.Bits), num.One(t.Bits)
	if g.coin() {
		base = g.intBits(t.Bits)
	}
	v = g.operand(t)
	add := func(c num.Int) {
		if !slices.ContainsFunc(cases, c.Eq) {
			cases = append(cases, c)
		}
	}
	switch g.weighted(4, 2, 2, 3, 2) {
	case 1: // strided, perhaps only in the high word
		stride = pick(g, g.powerOfTwo(t.Bits), num.FromInt(t.Bits, 3))
	case 2: // sparse
		for range n {
			add(g.intBits(t.Bits))
		}
		return v, cases, false
	case 3: // masked
		n = min(floorPowerOfTwo(n), 1<<min(t.Bits, 5))
		shift := g.few(t.Bits - num.FromInt(32, int64(n-1)).BitLen() + 1)
		base, stride = num.Zero(t.Bits), stride.Shl(shift)
		v = g.b.Binary(ir.And, v, ir.ConstBits(t, num.FromInt(t.Bits, int64(n-1)).Shl(shift)))
		covered = g.coin()
	case 4: // on something that could be folded into the cases
		v = g.fact(t)
	}
	for i := range n {
		if covered || i == 0 || !g.oneIn(5) {
			add(base.Add(stride.Mul(num.FromInt(t.Bits, int64(i)))))
		}
	}
	return v, cases, covered
}
