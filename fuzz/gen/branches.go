package gen

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// A merge is a block that begins with phis, made before the edges that lead to it.
type merge struct {
	block *ir.Block
	phis  []*ir.Instr
}

func (g *generator) newMerge(types ...*ir.Type) merge {
	m := merge{block: g.block()}
	for _, t := range types {
		m.phis = append(m.phis, ir.AtEnd(m.block).Phi(t))
	}
	return m
}

// resultTypes returns the types for a statement's phis.
func (g *generator) resultTypes() []*ir.Type {
	if g.oneIn(5) {
		return []*ir.Type{g.valueType(), g.valueType()}
	}
	return []*ir.Type{g.valueType()}
}

// edge records the values on one edge from the current block to m. They must
// not be computed later than the branch.
func (g *generator) edge(m merge, values ...ir.Value) *ir.Block {
	for i, phi := range m.phis {
		v := values[i]
		if earlier := phi.IncomingValue(g.b.Block); earlier != nil {
			v = earlier
		}
		phi.AddIncoming(v, g.b.Block)
	}
	return m.block
}

// valuesFor returns values for m's phis. The first takes what is pending in s.
func (g *generator) valuesFor(m merge, s scope) []ir.Value {
	values := make([]ir.Value, len(m.phis))
	for i, phi := range m.phis {
		values[i] = g.gather(s, phi.Type())
	}
	return values
}

// arrive goes on in m.
func (g *generator) arrive(m merge) {
	g.enter(m.block)
	for _, phi := range m.phis {
		g.keep(phi)
	}
}

// arm fills a block that ends by going to m.
func (g *generator) arm(b *ir.Block, m merge, fill func()) {
	s := g.open()
	g.enter(b)
	fill()
	g.b.Br(g.edge(m, g.valuesFor(m, s)...))
	g.close(s)
}

func (g *generator) branch(cond ir.Value, yes, no *ir.Block) { g.weigh(g.b.CondBr(cond, yes, no)) }

// phiOf is a select, spelled with a branch.
func (g *generator) phiOf(cond, x, y ir.Value) *ir.Instr {
	side, after := g.block(), g.newMerge(x.Type())
	g.branch(cond, side, g.edge(after, y))
	g.enter(side)
	g.b.Br(g.edge(after, x))
	g.enter(after.block)
	return after.phis[0]
}

// condition returns an i1. It often tests what an earlier compare did, so that
// one outcome may imply another.
func (g *generator) condition() ir.Value {
	if v := g.latest(); v != nil && v.Type() == ir.I1 {
		return g.operand(ir.I1)
	}
	var cond ir.Value
	switch earlier, choice := g.latestCompare(), g.intn(8); {
	case choice >= 5 && earlier != nil:
		cond = g.b.Cmp(g.intPredicate(), earlier.Arg(0), pick[ir.Value](g, earlier.Arg(1), g.constant(earlier.Arg(1).Type())))
	case choice == 4:
		t := g.theme
		t.shape = ir.I1
		cond = g.convert(g.expand(compareIdioms, t), ir.I1)
	case choice == 3:
		cond = g.operand(ir.I1)
	case choice == 2 && g.theme.floaty:
		cond = g.b.Cmp(ir.FOEQ+ir.Predicate(g.intn(14)), g.operand(g.theme.float), g.constant(g.theme.float))
	default:
		x := g.operand(g.theme.scalar)
		var y ir.Value = g.constant(x.Type())
		if g.oneIn(3) {
			y = g.operand(x.Type(), x)
		}
		cond = g.b.Cmp(g.intPredicate(), x, y)
	}
	if g.may(Poison, 16) {
		cond = g.b.Unary(ir.Freeze, cond)
	}
	g.offer(cond)
	return cond
}

func (g *generator) latestCompare() *ir.Instr {
	for _, v := range slices.Backward(g.values) {
		if in, ok := v.Value.(*ir.Instr); ok && in.Op == ir.ICmp && in.Arg(0).Type().IsInt() {
			return in
		}
	}
	return nil
}

// ifElse makes a diamond or a triangle.
func (g *generator) ifElse() {
	cond, after := g.condition(), g.newMerge(g.resultTypes()...)
	yes := g.block()
	if g.oneIn(3) {
		g.branch(cond, yes, g.edge(after, g.valuesFor(after, g.open())...))
		g.arm(yes, after, g.nested)
		g.arrive(after)
		return
	}
	no := g.block()
	g.branch(cond, yes, no)
	twins := g.oneIn(3)
	before := g.choices
	g.arm(yes, after, g.nested)
	if twins { // The same choices give nearly the same code, to be hoisted or sunk.
		g.choices = before
	}
	g.arm(no, after, g.nested)
	g.arrive(after)
}

// web makes an acyclic graph of blocks that pass one value along, and often
// branch on it: short circuits, threads to jump, phis of phis.
func (g *generator) web() {
	t := pick(g, g.theme.scalar, g.theme.scalar, ir.I1, g.valueType())
	nodes := make([]merge, g.between(3, 6))
	for i := range nodes {
		nodes[i] = g.newMerge(t)
	}
	g.webBranch(nodes, nil, g.open())
	last := len(nodes) - 1
	for i, node := range nodes[:last] {
		if len(node.block.Edges()) == 0 {
			node.phis[0].Erase()
			continue
		}
		s := g.open()
		g.arrive(node)
		if g.oneIn(3) {
			g.nested()
		}
		g.webBranch(nodes[i+1:], node.phis[0], s)
		g.close(s)
	}
	g.arrive(nodes[last])
}

// webBranch ends a block of a web with a branch to one or two of the later ones.
func (g *generator) webBranch(later []merge, incoming ir.Value, s scope) {
	t := later[0].phis[0].Type()
	first := later[g.few(len(later))]
	if len(later) == 1 || incoming != nil && g.oneIn(4) {
		g.b.Br(g.edge(first, g.gather(s, t)))
		return
	}
	var cond ir.Value
	if incoming != nil && !g.oneIn(3) {
		cond = g.convert(incoming, ir.I1)
	} else {
		cond = g.condition()
	}
	second := pick(g, later...)
	if second.block == first.block && !g.oneIn(8) {
		second = later[len(later)-1]
	}
	x, y := g.gather(s, t), g.operandOrConstant(t, 2)
	if g.oneIn(6) {
		y = g.b.Select(g.condition(), g.constant(t), y)
	}
	if g.coin() {
		x, y = y, x
	}
	g.branch(cond, g.edge(first, x), g.edge(second, y))
}

// earlyExit leaves the function on some inputs, which tells later steps something.
func (g *generator) earlyExit() {
	leave, stay := g.block(), g.block()
	g.branch(g.condition(), leave, stay)
	s := g.open()
	g.enter(leave)
	if g.result == nil {
		g.result = g.asPassable(g.valueType())
	}
	if g.coin() {
		g.nested()
	}
	g.ret(s)
	g.close(s)
	g.enter(stay)
	g.nested()
}

// guardedDivision divides only where that is defined, so it must not be hoisted.
func (g *generator) guardedDivision() {
	t := g.theme.scalar
	divisor := g.operand(t)
	code, guard := pick(g, ir.UDiv, ir.URem), pick(g, ir.NE, ir.SGT)
	if g.may(SignedDivision, 2) {
		code = pick(g, ir.SDiv, ir.SRem)
	}
	dividend := g.operandOrConstant(t, 3)
	divide, after := g.block(), g.newMerge(t)
	g.branchEitherWay(g.b.Cmp(guard, divisor, ir.Zero(t)), divide, g.edge(after, g.operandOrConstant(t, 2)))
	g.arm(divide, after, func() { g.keep(g.b.Binary(code, dividend, divisor)) })
	g.arrive(after)
}

// likelyCondition returns a fact about a value that holds on many inputs.
func (g *generator) likelyCondition() ir.Value {
	if g.theme.floaty && g.coin() {
		return g.b.Cmp(pick(g, ir.FORD, ir.FUNE, ir.FONE, ir.FOGE, ir.FULE), g.operand(g.theme.float), ir.Zero(g.theme.float))
	}
	t := g.theme.scalar
	x := g.operand(t)
	switch g.intn(4) {
	case 0:
		return g.b.Cmp(pick(g, ir.NE, ir.ULE, ir.SGE, ir.SLE, ir.UGE), x, g.constant(t))
	case 1:
		return g.b.Cmp(pick(g, ir.ULT, ir.SLT, ir.SGE, ir.UGE, ir.NE), x, g.operand(t, x))
	case 2:
		return g.b.Cmp(ir.EQ, g.b.Binary(ir.And, x, g.constant(t)), ir.Zero(t))
	}
	return g.b.Cmp(pick(g, ir.SGE, ir.NE), x, ir.Zero(t))
}

// assumption states a fact, and then gives the optimizer a use for it.
func (g *generator) assumption() {
	cond := g.likelyCondition()
	if g.may(Branches, 3) {
		holds, fails := g.block(), g.block()
		g.branch(cond, holds, fails)
		g.enter(fails)
		if g.may(Traps, 2) {
			g.b.Intrinsic(ir.Trap, ir.Void)
		}
		g.b.Unreachable()
		g.enter(holds)
	} else {
		g.b.Intrinsic(ir.Assume, ir.Void, cond)
	}
	g.step((*generator).idiom)
}

// bounded returns a value of integer type t that is between 0 and limit.
func (g *generator) bounded(t *ir.Type, limit int) ir.Value {
	if limit == 0 {
		return ir.Zero(t)
	}
	for _, i := range slices.Backward(g.indices) {
		if i.limit <= limit && !g.oneIn(4) {
			return g.b.Resize(pick(g, ir.ZExt, ir.SExt), i.Value, t)
		}
	}
	from := t
	if g.theme.scalar.Bits >= 8 && g.theme.scalar.Bits <= 64 && g.coin() {
		from = g.theme.scalar
	}
	x, top := g.operand(from), ir.ConstInt(from, int64(limit))
	switch choice := g.intn(6); {
	case choice == 3 && g.has(Division):
		x = g.b.Binary(ir.URem, x, ir.ConstInt(from, int64(limit+1)))
	case choice == 4 && g.mayCall(ir.UMin, 1):
		x = g.b.Intrinsic(ir.UMin, from, x, top)
	case choice == 5:
		x = g.b.Select(g.b.Cmp(ir.ULE, x, top), x, ir.Zero(from))
	default:
		x = g.b.Binary(ir.And, x, ir.ConstInt(from, int64(floorPowerOfTwo(limit+1)-1)))
	}
	return g.b.Resize(ir.ZExt, x, t)
}

// An index is a value known to be between 0 and a limit below 128, in a type of
// at least 8 bits.
type index struct {
	ir.Value
	limit int
}
